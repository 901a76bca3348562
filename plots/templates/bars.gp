
# Labelled bars in panels side by side. Published times are grey.
left = 36.0 + 7.2 * label_letters
right = 24.0
bottom = 96.0
gap = 36.0
width = int(left + right + (panels == 1 ? 600 : 360 * panels))
height = 180 + 26 * bars
footnote = '† Scaled from a shorter run.'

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

shade(colour) = colour == 0 ? 0xaaaaaa : int('0x' . word(colours, (int(colour) - 1) % 10 + 1)[2:])
plot_bars = "plot $bars using 2:1:(base):2:($1 - 0.35):($1 + 0.35):(shade($3)) " . \
            "with boxxyerror linecolor rgb variable, $bars using 2:1:4 with labels left offset 0.4, 0"
