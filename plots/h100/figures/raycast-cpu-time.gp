heading = 'Ray casting on the CPU and the GPU'
subheading = 'size 512³, detector 512², view near, projections 400, step 0.25'
hardware = 'Measured on Intel(R) Xeon(R) Processor; NVIDIA H100 80GB HBM3; NVIDIA H100 80GB HBM3/PCIe/SSE2'
x_label = 'series'
value_label = 'time from host to host (s)'
panels = 1
lowest = 3.538380e-01
highest = 4.008380e+03
any_extrapolated = 1
relative = 0
bars = 8
label_letters = 19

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
set ytics ('CPU, 1 thread' 0, 'CPU tuned, 1 thread' 1, 'CPU' 2, 'CPU tuned' 3, 'CUDA 2.0' 4, 'OpenGL' 5, 'GL compute' 6, 'CUDA tuned' 7) scale 0
$bars << END
0 4008.38 4 "4010†"
1 902.516 4 "903†"
2 264.719 4 "265†"
3 59.1909 4 "59.2†"
4 0.474366 4 "0.474"
5 17.3335 4 "17.3†"
6 0.52262 4 "0.523"
7 0.353838 4 "0.354"
END
set title ''
evaluate plot_bars
unset ytics
unset multiplot
