
# One cell for each pair of values, in the backend's colour, which fades out by 1.5 times the best.
left = 84.0
right = 24.0
bottom = 96.0
gap = 0.0
width = int(left + right + (columns < 5 ? 320 : 60 * columns))
height = 180 + 32 * rows

unset key
unset colorbox
set xlabel x_label
set ylabel y_label
set xrange [-0.55:columns - 0.45]
set yrange [-0.55:rows - 0.45]
set cbrange [0:1]
fade(ratio) = ratio >= 1.5 ? 1 : sqrt(log(ratio) / log(1.5))

# The columns are x, y, the time over the best, and its text.
plot_cells = "set palette defined (0 word(colours, colour), 1 '#eeeeee'); " . \
             "plot $cells using 1:2:(0.48):(0.46):(fade($3)) " . \
             "with boxxyerror fillstyle transparent solid 0.7 noborder linecolor palette, " . \
             "$cells using 1:2:4 with labels"
