heading = 'The cost of a block''s shape, near view'
subheading = 'size 512³, view near, projections 400, step 0.25'
hardware = 'Measured on NVIDIA H100 80GB HBM3; NVIDIA H100 80GB HBM3/PCIe/SSE2'
x_label = 'block'
value_label = 'compute time over the curve''s best'
panels = 3
lowest = 1.000000e+00
highest = 2.155172e+00
any_extrapolated = 1
relative = 1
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
set xtics ('16×16' 0, '32×8' 1, '32×16' 2, '64×4' 3, '64×8' 4, '128×2' 5, '128×4' 6, '256×1' 7, '256×2' 8, '512×1' 9) rotate by 45 right
set xrange [-0.5:9.5]
$panel0_0 << END
0 1.0027 0
1 1.00031 0
2 1 0
3 1.00113 0
4 1.00124 0
5 1.00617 0
6 1.00186 0
7 1.01441 0
8 1.00524 0
9 1.00771 0
END
$panel0_1 << END
0 1.00371 0
1 1.00121 0
2 1.00598 0
3 1 0
4 1.00345 0
5 1.00455 0
6 1.00215 0
7 1.00999 0
8 1.00398 0
9 1.00358 0
END
$panel0_2 << END
0 1.03879 0
1 1.08836 0
2 1 0
3 1.28879 0
4 1.17241 0
5 1.59483 0
6 1.24569 0
7 2.11638 0
8 1.48491 0
9 2.15517 0
END
set title 'detector 512²'
plot keyentry with linespoints linetype 4 dashtype 1 pointtype 5 pointsize 1.40 title 'CUDA 2.0', \
     $panel0_0 using 1:2 with lines linetype 4 dashtype 1 notitle, \
     $panel0_0 using 1:2:(5 - $3) with points linetype 4 dashtype 1 pointtype variable pointsize 1.40 notitle, \
     keyentry with linespoints linetype 8 dashtype 1 pointtype 7 pointsize 1.25 title 'GL compute', \
     $panel0_1 using 1:2 with lines linetype 8 dashtype 1 notitle, \
     $panel0_1 using 1:2:(7 - $3) with points linetype 8 dashtype 1 pointtype variable pointsize 1.25 notitle, \
     keyentry with linespoints linetype 4 dashtype 2 pointtype 2 pointsize 0.60 title 'CUDA 2.0, GeForce 8800 GTX', \
     $panel0_2 using 1:2 with lines linetype 4 dashtype 2 notitle, \
     $panel0_2 using 1:2:(2 - $3) with points linetype 4 dashtype 2 pointtype variable pointsize 0.60 notitle
unset key
unset ylabel
$panel1_0 << END
0 1.0015 0
1 1.00104 0
2 1 0
3 1.00162 0
4 1.00076 0
5 1.00169 0
6 1.00056 0
7 1.00177 0
8 1.00149 0
9 1.00186 0
END
$panel1_1 << END
0 1.00093 0
1 1 0
2 1.00253 0
3 1.00014 0
4 1.00096 0
5 1.00044 0
6 1.00135 0
7 1.00053 0
8 1.00225 0
9 1.00105 0
END
$panel1_2 << END
0 1 0
1 1.0283 0
2 1.00943 0
3 1.0283 0
4 1.04717 0
5 1.14151 0
6 1.08491 0
7 1.59434 0
8 1.15094 0
9 1.57547 0
END
set title 'detector 1024²'
plot keyentry with linespoints linetype 4 dashtype 1 pointtype 5 pointsize 1.40 title 'CUDA 2.0', \
     $panel1_0 using 1:2 with lines linetype 4 dashtype 1 notitle, \
     $panel1_0 using 1:2:(5 - $3) with points linetype 4 dashtype 1 pointtype variable pointsize 1.40 notitle, \
     keyentry with linespoints linetype 8 dashtype 1 pointtype 7 pointsize 1.25 title 'GL compute', \
     $panel1_1 using 1:2 with lines linetype 8 dashtype 1 notitle, \
     $panel1_1 using 1:2:(7 - $3) with points linetype 8 dashtype 1 pointtype variable pointsize 1.25 notitle, \
     keyentry with linespoints linetype 4 dashtype 2 pointtype 2 pointsize 0.60 title 'CUDA 2.0, GeForce 8800 GTX', \
     $panel1_2 using 1:2 with lines linetype 4 dashtype 2 notitle, \
     $panel1_2 using 1:2:(2 - $3) with points linetype 4 dashtype 2 pointtype variable pointsize 0.60 notitle
unset key
unset ylabel
$panel2_0 << END
0 1.00103 1
1 1.00305 1
2 1 1
3 1.00342 1
4 1.001 1
5 1.00567 1
6 1.00183 1
7 1.01204 1
8 1.0052 1
9 1.01238 1
END
$panel2_1 << END
0 1.00018 1
1 1.00176 1
2 1 1
3 1.00246 1
4 1.00097 1
5 1.00426 1
6 1.00229 1
7 1.01027 1
8 1.00592 1
9 1.01195 1
END
$panel2_2 << END
0 1 0
1 1.00733 0
2 1.00489 0
3 1.03667 0
4 1.01467 0
5 1.03912 0
6 1.05379 0
7 1.0978 0
8 1.09535 0
9 1.07824 0
END
set title 'detector 2048²'
plot keyentry with linespoints linetype 4 dashtype 1 pointtype 5 pointsize 1.40 title 'CUDA 2.0', \
     $panel2_0 using 1:2 with lines linetype 4 dashtype 1 notitle, \
     $panel2_0 using 1:2:(5 - $3) with points linetype 4 dashtype 1 pointtype variable pointsize 1.40 notitle, \
     keyentry with linespoints linetype 8 dashtype 1 pointtype 7 pointsize 1.25 title 'GL compute', \
     $panel2_1 using 1:2 with lines linetype 8 dashtype 1 notitle, \
     $panel2_1 using 1:2:(7 - $3) with points linetype 8 dashtype 1 pointtype variable pointsize 1.25 notitle, \
     keyentry with linespoints linetype 4 dashtype 2 pointtype 2 pointsize 0.60 title 'CUDA 2.0, GeForce 8800 GTX', \
     $panel2_2 using 1:2 with lines linetype 4 dashtype 2 notitle, \
     $panel2_2 using 1:2:(2 - $3) with points linetype 4 dashtype 2 pointtype variable pointsize 0.60 notitle
unset key
unset ylabel
unset multiplot
