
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
