heading = 'Ray casting by API'
subheading = 'size 512³, detector 1024², projections 400, step 0.25'
hardware = 'Measured on NVIDIA H100 80GB HBM3; NVIDIA H100 80GB HBM3/PCIe/SSE2'
x_label = 'series'
value_label = 'time with start-up and set-up (s)'
panels = 2
lowest = 7.427961e-01
highest = 5.270000e+02
any_extrapolated = 1
relative = 0
bars = 12
label_letters = 26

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
set ytics ('CUDA 1.1' 0, 'CUDA 1.1, Quadro FX 5600' 1, 'CUDA 1.1, GeForce 8800 GTX' 2, 'CUDA 2.0' 3, 'CUDA 2.0, Quadro FX 5600' 4, 'CUDA 2.0, GeForce 8800 GTX' 5, 'OpenGL' 6, 'OpenGL, Quadro FX 5600' 7, 'OpenGL, GeForce 8800 GTX' 8, 'GL compute' 9, 'CUDA tuned' 10, 'GL tuned' 11) scale 0
$bars << END
0 1.90303 4 "1.90"
1 245 0 "245"
2 299 0 "299"
3 1.91315 4 "1.91"
4 99.8 0 "99.8"
5 107 0 "107"
6 79.3445 4 "79.3†"
7 103 0 "103"
8 115 0 "115"
9 1.97382 4 "1.97"
10 1.06852 4 "1.07"
11 1.14968 4 "1.15"
END
set title 'view near'
evaluate plot_bars
unset ytics
$bars << END
0 1.08248 4 "1.08"
1 515 0 "515"
2 527 0 "527"
3 1.04651 4 "1.05"
4 90.9 0 "90.9"
5 108 0 "108"
6 34.7322 4 "34.7†"
7 109 0 "109"
8 116 0 "116"
9 1.10122 4 "1.10"
10 0.742796 4 "0.743"
11 0.820538 4 "0.821"
END
set title 'view far'
evaluate plot_bars
unset ytics
unset multiplot
