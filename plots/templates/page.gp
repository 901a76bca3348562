
# `gnuplot FILE > figure.svg` draws this figure, and so does
# `gnuplot -e "format = 'pdf'" FILE > figure.pdf`, or the same with png. Lengths are in points, and
# the scales make each format's type the size that its font names. A PNG has 288 pixels an inch.
if (!exists('format')) { format = 'svg' }
set encoding utf8
if (format eq 'png') {
  set terminal pngcairo size 4 * width, 4 * height noenhanced font 'DejaVu Sans,8' \
      fontscale 3 linewidth 4 dashlength 0.5 pointscale 2.6
}
if (format eq 'pdf') {
  set terminal pdfcairo size width / 72, height / 72 noenhanced font 'DejaVu Sans,8' \
      fontscale 0.75 linewidth 2 dashlength 1 pointscale 0.62
}
if (format eq 'svg') {
  set terminal svg size width * 4 / 3, height * 4 / 3 noenhanced font 'DejaVu Sans,8' \
      fontscale 4.0 / 3 linewidth 1.3 dashlength 0.8 background 'white'
}

dot = format eq 'svg' ? 0.9 : 1  # the usual size of a marker
set pointsize dot
across(x) = x / width
down(y) = 1 - y / height

unset key
set border 3 linewidth 0.6 linecolor rgb '#555555'
set tics nomirror out scale 0.4 textcolor rgb '#222222'
set xtics offset 0, 0.3
set ytics offset 0.5, 0
set grid linetype 1 linewidth 0.5 linecolor rgb '#dddddd'
set errorbars 0.7
set multiplot
