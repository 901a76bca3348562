
# A panel for each kind of operation. A device's roof is what its memory can feed, up to its ceiling.
left = 84.0
right = 76.0 + 7.2 * key_letters
bottom = 96.0
gap = 92.0
width = int(left + right + (panels == 1 ? 480 : 340 * panels))
height = 500

set key at screen 1 - (right - 12) / width, 1 - 84.0 / height left top Left reverse \
    samplen 3 spacing 1.3
set grid linetype 1 linewidth 0.6 linecolor rgb '#dddddd'
set logscale xy
set format xy '%g'
set samples 400
roof(intensity, bandwidth, ceiling) = intensity * bandwidth < ceiling ? intensity * bandwidth : ceiling
