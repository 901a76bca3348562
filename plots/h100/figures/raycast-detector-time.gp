heading = 'Ray casting by detector size'
subheading = 'size 512³, projections 400, step 0.25'
hardware = 'Measured on NVIDIA H100 80GB HBM3; NVIDIA H100 80GB HBM3/PCIe/SSE2'
x_label = 'detector (pixels)'
value_label = 'compute time (s)'
panels = 2
lowest = 2.061300e-01
highest = 2.722090e+02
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
set xtics ('512²' 512, '768²' 768, '1024²' 1024, '1536²' 1536, '2048²' 2048) 
set xrange [435.2:2124.8]
$panel0_0 << END
512 0.461062 0
768 0.99018 0
1024 1.72524 0
1536 3.83874 1
2048 6.76847 1
END
$panel0_1 << END
512 0.453338 0
768 0.993867 0
1024 1.74059 0
1536 3.89533 1
2048 6.88583 1
END
$panel0_2 << END
512 17.2471 1
768 43.5156 1
1024 79.101 1
1536 156.034 1
2048 272.209 1
END
$panel0_3 << END
512 0.456154 0
768 0.997411 0
1024 1.75004 0
1536 3.91 1
2048 6.90683 1
END
$panel0_4 << END
512 0.332635 0
768 0.547406 0
1024 0.894998 0
1536 1.93206 0
2048 3.43578 1
END
set title 'view near'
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
$panel1_0 << END
512 0.271001 0
768 0.526283 0
1024 0.886485 0
1536 1.90201 0
2048 3.3309 1
END
$panel1_1 << END
512 0.238408 0
768 0.495324 0
1024 0.857496 0
1536 1.8765 0
2048 3.31627 1
END
$panel1_2 << END
512 8.60795 1
768 18.2389 1
1024 34.4471 1
1536 83.0293 1
2048 136.874 1
END
$panel1_3 << END
512 0.240566 0
768 0.50057 0
1024 0.86758 0
1536 1.89722 0
2048 3.34981 1
END
$panel1_4 << END
512 0.20613 0
768 0.383849 0
1024 0.5535 0
1536 1.01289 0
2048 1.71104 0
END
set title 'view far'
plot keyentry with linespoints linetype 3 dashtype 1 pointtype 5 pointsize 1.40 title 'CUDA 1.1', \
     $panel1_0 using 1:2 with lines linetype 3 dashtype 1 notitle, \
     $panel1_0 using 1:2:(5 - $3) with points linetype 3 dashtype 1 pointtype variable pointsize 1.40 notitle, \
     keyentry with linespoints linetype 4 dashtype 1 pointtype 7 pointsize 1.25 title 'CUDA 2.0', \
     $panel1_1 using 1:2 with lines linetype 4 dashtype 1 notitle, \
     $panel1_1 using 1:2:(7 - $3) with points linetype 4 dashtype 1 pointtype variable pointsize 1.25 notitle, \
     keyentry with linespoints linetype 7 dashtype 1 pointtype 9 pointsize 1.10 title 'OpenGL', \
     $panel1_2 using 1:2 with lines linetype 7 dashtype 1 notitle, \
     $panel1_2 using 1:2:(9 - $3) with points linetype 7 dashtype 1 pointtype variable pointsize 1.10 notitle, \
     keyentry with linespoints linetype 8 dashtype 1 pointtype 11 pointsize 0.95 title 'GL compute', \
     $panel1_3 using 1:2 with lines linetype 8 dashtype 1 notitle, \
     $panel1_3 using 1:2:(11 - $3) with points linetype 8 dashtype 1 pointtype variable pointsize 0.95 notitle, \
     keyentry with linespoints linetype 5 dashtype 1 pointtype 13 pointsize 0.80 title 'CUDA tuned', \
     $panel1_4 using 1:2 with lines linetype 5 dashtype 1 notitle, \
     $panel1_4 using 1:2:(13 - $3) with points linetype 5 dashtype 1 pointtype variable pointsize 0.80 notitle
unset key
unset ylabel
unset multiplot
