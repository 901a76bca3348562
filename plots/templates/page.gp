
# The page, for every figure. `gnuplot FILE > figure.svg` draws it, and so does
# `gnuplot -e "format = 'pdf'" FILE > figure.pdf`, or the same with png. Margins are in pixels.
if (!exists('format')) { format = 'svg' }
set encoding utf8
widen(width, text, letter) = width > 32 + letter * strlen(text) ? width : 32 + letter * strlen(text)
width = widen(widen(width, heading, 11), subheading, 7)
width = widen(widen(width, footnote, 7), hardware, 7)
if (format eq 'png') {
  set terminal pngcairo size 2 * width, 2 * height noenhanced font 'DejaVu Sans,10' \
      fontscale 1.8 linewidth 2 pointscale 2
}
if (format eq 'pdf') {
  set terminal pdfcairo size width / 96.0, height / 96.0 noenhanced font 'DejaVu Sans,10' \
      fontscale 0.68 linewidth 1.4 pointscale 0.75
}
if (format eq 'svg') {
  set terminal svg size width, height noenhanced font 'DejaVu Sans,12' background 'white'
}

# For cpu, cuda and gl, from Okabe and Ito's colours, which colour-blind readers can tell apart.
# Then for a curve of several backends, and for a published bar.
colours = '#d55e00 #009e73 #0072b2 #444444 #aaaaaa'
set for [i = 1:5] linetype i linecolor rgb word(colours, i) linewidth 1.6 pointsize 0.8
set border 3 linecolor rgb '#555555'
set tics nomirror out scale 0.5 textcolor rgb '#222222'
set title offset 0, -0.6
set errorbars 0.8

set label 1 heading at screen 16.0 / width, 1 - 20.0 / height font 'DejaVu Sans Bold,13'
set label 2 subheading at screen 16.0 / width, 1 - 42.0 / height textcolor rgb '#444444'
set label 3 footnote at screen 16.0 / width, 30.0 / height font ',9' textcolor rgb '#444444'
set label 4 hardware at screen 16.0 / width, 14.0 / height font ',9' textcolor rgb '#444444'

set multiplot layout 1, panels spacing screen gap / width \
    margins screen left / width, 1 - right / width, bottom / height, 1 - 84.0 / height
