heading = 'Ray casting by number of projections, with start-up'
subheading = 'size 512³, detector 1024², view near, step 0.25'
hardware = 'Measured on NVIDIA H100 80GB HBM3; NVIDIA H100 80GB HBM3/PCIe/SSE2'
x_label = 'projections'
value_label = 'time with start-up and set-up (s)'
panels = 1
lowest = 1.251416e-01
highest = 2.990000e+02
any_extrapolated = 1
relative = 0
key_letters = 26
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
1 0.163477 0
4 0.182308 0
16 0.231838 0
100 0.601913 0
400 1.90303 0
END
$panel0_1 << END
1 0.158651 0
4 0.176757 0
16 0.226535 0
100 0.599966 0
400 1.91315 0
END
$panel0_2 << END
1 0.294754 0
4 0.886174 0
16 3.2024 1
100 19.411 1
400 79.3445 1
END
$panel0_3 << END
1 0.125142 0
4 0.140276 0
16 0.193436 0
100 0.588255 0
400 1.97382 0
END
$panel0_4 << END
1 0.157508 0
4 0.16867 0
16 0.193963 0
100 0.38871 0
400 1.06852 0
END
$panel0_5 << END
1 6.38 0
16 16.2 0
100 70.5 0
400 245 0
END
$panel0_6 << END
1 1.6 0
16 5.16 0
100 25.1 0
400 99.8 0
END
$panel0_7 << END
1 3.22 0
16 6.94 0
100 27.4 0
400 103 0
END
$panel0_8 << END
1 9.4 0
16 20.6 0
100 86.4 0
400 299 0
END
$panel0_9 << END
1 3.8 0
16 7.5 0
100 28.4 0
400 107 0
END
$panel0_10 << END
1 12.1 0
16 15.5 0
100 36.4 0
400 115 0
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
     $panel0_4 using 1:2:(13 - $3) with points linetype 5 dashtype 1 pointtype variable pointsize 0.80 notitle, \
     keyentry with linespoints linetype 3 dashtype 2 pointtype 2 pointsize 0.60 title 'CUDA 1.1, Quadro FX 5600', \
     $panel0_5 using 1:2 with lines linetype 3 dashtype 2 notitle, \
     $panel0_5 using 1:2:(2 - $3) with points linetype 3 dashtype 2 pointtype variable pointsize 0.60 notitle, \
     keyentry with linespoints linetype 4 dashtype 2 pointtype 2 pointsize 0.60 title 'CUDA 2.0, Quadro FX 5600', \
     $panel0_6 using 1:2 with lines linetype 4 dashtype 2 notitle, \
     $panel0_6 using 1:2:(2 - $3) with points linetype 4 dashtype 2 pointtype variable pointsize 0.60 notitle, \
     keyentry with linespoints linetype 7 dashtype 2 pointtype 2 pointsize 0.60 title 'OpenGL, Quadro FX 5600', \
     $panel0_7 using 1:2 with lines linetype 7 dashtype 2 notitle, \
     $panel0_7 using 1:2:(2 - $3) with points linetype 7 dashtype 2 pointtype variable pointsize 0.60 notitle, \
     keyentry with linespoints linetype 3 dashtype 3 pointtype 2 pointsize 0.60 title 'CUDA 1.1, GeForce 8800 GTX', \
     $panel0_8 using 1:2 with lines linetype 3 dashtype 3 notitle, \
     $panel0_8 using 1:2:(2 - $3) with points linetype 3 dashtype 3 pointtype variable pointsize 0.60 notitle, \
     keyentry with linespoints linetype 4 dashtype 3 pointtype 2 pointsize 0.60 title 'CUDA 2.0, GeForce 8800 GTX', \
     $panel0_9 using 1:2 with lines linetype 4 dashtype 3 notitle, \
     $panel0_9 using 1:2:(2 - $3) with points linetype 4 dashtype 3 pointtype variable pointsize 0.60 notitle, \
     keyentry with linespoints linetype 7 dashtype 3 pointtype 2 pointsize 0.60 title 'OpenGL, GeForce 8800 GTX', \
     $panel0_10 using 1:2 with lines linetype 7 dashtype 3 notitle, \
     $panel0_10 using 1:2:(2 - $3) with points linetype 7 dashtype 3 pointtype variable pointsize 0.60 notitle
unset key
unset ylabel
unset multiplot
