
# Labelled bars in panels side by side. Published times are grey.
left = 36.0 + 7.2 * label_letters
right = 24.0
bottom = 96.0
gap = 36.0
width = int(left + right + (panels == 1 ? 600 : 360 * panels))
height = 180 + 26 * bars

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

# The columns are the row, the value, half its spread, its line type and its text.
plot_bars = "plot $bars using 2:1:(base):2:($1 - 0.35):($1 + 0.35):4 " . \
            "with boxxyerror linecolor variable, " . \
            "$bars using ($3 > 0 ? $2 : NaN):1:3 with xerrorbars pointtype 0 linecolor 'black', " . \
            "$bars using ($2 + $3):1:5 with labels left offset 0.4, 0"
