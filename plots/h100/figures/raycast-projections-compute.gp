heading = 'Ray casting by number of projections'
subheading = 'size 512³, detector 1024², view near, step 0.25'
hardware = 'Measured on NVIDIA H100 80GB HBM3; NVIDIA H100 80GB HBM3/PCIe/SSE2'
x_label = 'projections'
value_label = 'compute time (s)'
panels = 1
lowest = 3.250130e-03
highest = 7.910100e+01
any_extrapolated = 1
relative = 0
key_letters = 10
linear_range = 12

# Curves in panels side by side, with one legend to their right.
left = 84.0
right = 76.0 + 7.2 * key_letters
bottom = 112.0
gap = 56.0
width = int(left + right + (panels == 1 ? 520 : 330 * panels))
height = 500
footnote = 'Hollow markers are scaled from shorter runs.'

set key at screen 1 - (right - 12) / width, 1 - 84.0 / height left top Left reverse \
    samplen 3 spacing 1.3
set grid ytics linetype 1 linewidth 0.6 linecolor rgb '#dddddd'
set xlabel x_label
set ylabel value_label
set format y '%g'
base = relative ? 1 : 0
headroom = (highest - base) / 15 + relative * 0.005
set yrange [base - relative * headroom:highest + headroom]
if (highest > linear_range * lowest) {
  set logscale y
  set ylabel value_label . ', logarithmic'
  set yrange [lowest / 1.6:highest * 1.6]
}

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
set xtics ('1' 1, '4' 4, '16' 16, '100' 100, '400' 400) 
set logscale x
set xrange [0.7411344491069477:539.7131390694253]
$panel0_0 << END
1 0.00465315 0
4 0.0175689 0
16 0.0707502 0
100 0.433271 0
400 1.72524 0
END
$panel0_1 << END
1 0.00476557 0
4 0.0181989 0
16 0.071483 0
100 0.437195 0
400 1.74059 0
END
$panel0_2 << END
1 0.177379 0
4 0.764252 0
16 3.08096 1
100 19.2564 1
400 79.101 1
END
$panel0_3 << END
1 0.00479768 0
4 0.0181472 0
16 0.0714955 0
100 0.439066 0
400 1.75004 0
END
$panel0_4 << END
1 0.00325013 0
4 0.0102911 0
16 0.0387027 0
100 0.225964 0
400 0.894998 0
END
set title ''
plot keyentry with linespoints linetype 3 dashtype 1 pointtype 5 pointsize 1.40 title 'CUDA 1.1', \
     $panel0_0 using 1:2 with lines linetype 3 dashtype 1 notitle, \
     $panel0_0 using 1:2:(5 - $3) with points linetype 3 dashtype 1 pointtype variable pointsize 1.40 notitle, \
     keyentry with linespoints linetype 4 dashtype 1 pointtype 7 pointsize 1.25 title 'CUDA 2.0', \
     $panel0_1 using 1:2 with lines linetype 4 dashtype 1 notitle, \
     $panel0_1 using 1:2:(7 - $3) with points linetype 4 dashtype 1 pointtype variable pointsize 1.25 notitle, \
     keyentry with linespoints linetype 7 dashtype 1 pointtype 9 pointsize 1.10 title 'OpenGL', \
     $panel0_2 using 1:2 with lines linetype 7 dashtype 1 notitle, \
     $panel0_2 using 1:2:(9 - $3) with points linetype 7 dashtype 1 pointtype variable pointsize 1.10 notitle, \
     keyentry with linespoints linetype 8 dashtype 1 pointtype 11 pointsize 0.95 title 'GL compute', \
     $panel0_3 using 1:2 with lines linetype 8 dashtype 1 notitle, \
     $panel0_3 using 1:2:(11 - $3) with points linetype 8 dashtype 1 pointtype variable pointsize 0.95 notitle, \
     keyentry with linespoints linetype 5 dashtype 1 pointtype 13 pointsize 0.80 title 'CUDA tuned', \
     $panel0_4 using 1:2 with lines linetype 5 dashtype 1 notitle, \
     $panel0_4 using 1:2:(13 - $3) with points linetype 5 dashtype 1 pointtype variable pointsize 0.80 notitle
unset key
unset ylabel
unset multiplot
