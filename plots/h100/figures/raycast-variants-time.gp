heading = 'Ray casting by variant'
subheading = 'size 512³, detector 1024², view near, projections 400'
hardware = 'Measured on Intel(R) Xeon(R) Processor; NVIDIA H100 80GB HBM3; NVIDIA H100 80GB HBM3/PCIe/SSE2'
x_label = 'series'
value_label = 'compute time (s)'
panels = 2
lowest = 1.034150e-01
highest = 9.854410e+02
any_extrapolated = 1
relative = 0
bars = 9
label_letters = 11

# Labelled bars in panels side by side. Published times are grey.
left = 36.0 + 7.2 * label_letters
right = 24.0
bottom = 96.0
gap = 36.0
width = int(left + right + (panels == 1 ? 600 : 360 * panels))
height = 180 + 26 * bars
footnote = '† Scaled from a shorter run.'

unset key
set grid xtics linetype 1 linewidth 0.6 linecolor rgb '#dddddd'
set style fill solid noborder
set xlabel value_label
set format x '%g'
set yrange [bars - 0.4:-0.6]
if (highest > 30 * lowest) {
  base = 10**floor(log10(lowest / 1.5))
  set logscale x
  set xlabel value_label . ', logarithmic'
  set xrange [base:highest * (highest / base)**0.2]
} else {
  base = 0
  set xrange [0:highest * 1.2]
}

shade(colour) = colour == 0 ? 0xaaaaaa : int('0x' . word(colours, (int(colour) - 1) % 10 + 1)[2:])
plot_bars = "plot $bars using 2:1:(base):2:($1 - 0.35):($1 + 0.35):(shade($3)) " . \
            "with boxxyerror linecolor rgb variable, $bars using 2:1:4 with labels left offset 0.4, 0"

# The page, for every figure. `gnuplot FILE > figure.svg` draws it, and so does
# `gnuplot -e "format = 'png'" FILE > figure.png`. Margins are in pixels.
if (!exists('format')) { format = 'svg' }
set encoding utf8
widen(width, text, letter) = width > 32 + letter * strlen(text) ? width : 32 + letter * strlen(text)
width = widen(widen(widen(width, heading, 11), subheading, 7), hardware, 7)
if (format eq 'png') {
  set terminal pngcairo size 2 * width, 2 * height noenhanced font 'DejaVu Sans,10' \
      fontscale 1.8 linewidth 2 pointscale 2
} else {
  set terminal svg size width, height dynamic noenhanced font 'DejaVu Sans,12' background 'white'
}

# Mostly Okabe and Ito's colours, which colour-blind readers can tell apart.
colours = '#882255 #999933 #56b4e9 #0072b2 #000000 #332288 #d55e00 #e69f00 #009e73 #cc79a7'
set for [i = 1:10] linetype i linecolor rgb word(colours, i) linewidth 1.6 pointsize 0.8
set linetype cycle 10
set border 3 linecolor rgb '#555555'
set tics nomirror out scale 0.5 textcolor rgb '#222222'
set title offset 0, -0.6

set label 1 heading at screen 16.0 / width, 1 - 20.0 / height font 'DejaVu Sans Bold,13'
set label 2 subheading at screen 16.0 / width, 1 - 42.0 / height textcolor rgb '#444444'
set label 3 hardware at screen 16.0 / width, 14.0 / height font ',9' textcolor rgb '#444444'
if (any_extrapolated) {
  set label 4 footnote at screen 16.0 / width, 30.0 / height font ',9' textcolor rgb '#444444'
}

set multiplot layout 1, panels spacing screen gap / width \
    margins screen left / width, 1 - right / width, bottom / height, 1 - 84.0 / height
set ytics ('cpu plain' 0, 'cpu tuned' 1, 'cuda atlas' 2, 'cuda plain' 3, 'cuda tuned' 4, 'cuda half' 5, 'gl fragment' 6, 'gl plain' 7, 'gl tuned' 8) scale 0
$bars << END
0 985.441 4 "985†"
1 167.625 4 "168†"
2 1.72524 4 "1.73"
3 1.74059 4 "1.74"
4 0.894998 4 "0.895"
5 0.449466 4 "0.449"
6 79.101 4 "79.1†"
7 1.75004 4 "1.75"
8 0.902973 4 "0.903"
END
set title 'sampling steps'
evaluate plot_bars
unset ytics
$bars << END
0 349.945 4 "350†"
1 87.9903 4 "88.0†"
2 0.401722 4 "0.402"
3 0.39549 4 "0.395"
4 0.133746 4 "0.134"
5 0.103415 4 "0.103"
6 17.1725 4 "17.2†"
7 0.396787 4 "0.397"
8 0.205029 4 "0.205"
END
set title 'sampling slices'
evaluate plot_bars
unset ytics
unset multiplot
