
# A dot for each candidate of a tuning, in the order tried, and a line for the best so far.
left = 84.0
right = 24.0
bottom = 96.0
gap = 0.0
width = 640
height = 440

unset key
set grid ytics linetype 1 linewidth 0.6 linecolor rgb '#dddddd'
set xlabel 'candidates tried'
set ylabel 'time (ms)'
set format y '%g'
set xrange [0:tried + 1]
if (tried < 12) { set xtics 1 }
set yrange [0:highest * 1.07]
is_logarithmic = highest > 4 * lowest
if (is_logarithmic) {
  set logscale y
  set ylabel 'time (ms), logarithmic'
  set yrange [lowest / 1.3:highest * 1.3]
}

# The columns are the count tried, the candidate's time and the best time.
plot_progress = "plot $candidates using 1:2 with points pointtype 7 pointsize 0.4 " . \
                "linecolor rgb '#999999', $candidates using 1:3 with steps linetype colour"
