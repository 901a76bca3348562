heading = 'The cost of a block''s shape, far view'
subheading = 'size 512³, view far, projections 400, step 0.25'
hardware = 'Measured on NVIDIA H100 80GB HBM3; NVIDIA H100 80GB HBM3/PCIe/SSE2'
x_label = 'block'
value_label = 'compute time over the curve''s best'
panels = 3
lowest = 1.000000e+00
highest = 2.822430e+00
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
0 1.01399 0
1 1.0002 0
2 1.01867 0
3 1 0
4 1.0018 0
5 1.00951 0
6 1.00148 0
7 1.02121 0
8 1.00485 0
9 1.00906 0
END
$panel0_1 << END
0 1.01204 0
1 1.00257 0
2 1.02206 0
3 1 0
4 1.00527 0
5 1.00664 0
6 1.00497 0
7 1.01262 0
8 1.0028 0
9 1.00552 0
END
$panel0_2 << END
0 1 0
1 1.15165 0
2 1.28848 0
3 1.44812 0
4 1.47092 0
5 1.50513 0
6 1.41391 0
7 1.59635 0
8 1.41391 0
9 1.60775 0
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
0 1.00785 0
1 1.00329 0
2 1.0071 0
3 1.00366 0
4 1.00604 0
5 1.00237 0
6 1.00334 0
7 1 0
8 1.00237 0
9 1.00029 0
END
$panel1_1 << END
0 1.01099 0
1 1.00808 0
2 1.01579 0
3 1.00599 0
4 1.01146 0
5 1.00507 0
6 1.00901 0
7 1.00209 0
8 1.0066 0
9 1 0
END
$panel1_2 << END
0 1 0
1 1.03738 0
2 1.08411 0
3 1.28972 0
4 1.18692 0
5 2.07477 0
6 1.72897 0
7 2.82243 0
8 2.03738 0
9 2.36449 0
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
0 1 1
1 1.00248 1
2 1.00041 1
3 1.00321 1
4 1.00129 1
5 1.00574 1
6 1.0016 1
7 1.01021 1
8 1.00475 1
9 1.00899 1
END
$panel2_1 << END
0 1 1
1 1.00377 1
2 1.00372 1
3 1.00409 1
4 1.00469 1
5 1.00753 1
6 1.00745 1
7 1.01194 1
8 1.0093 1
9 1.01514 1
END
$panel2_2 << END
0 1 0
1 1.04651 0
2 1.02326 0
3 1.12957 0
4 1.09635 0
5 1.31894 0
6 1.23588 0
7 1.98339 0
8 1.5515 0
9 1.9701 0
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
