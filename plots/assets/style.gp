# Paul Tol's high- and medium-contrast colours, which colour-blind readers can tell apart. Each has its own
# lightness, point shape and dashes, so that the series also differ in grey. Three of his other
# colours follow black, for many cards, and then two greys for bars.
colour(look) = word("#004488 #BB5566 #DDAA33 #6699CC #997700 #EE99AA #000000 #009988 #AA4499 #EE7733 #777777 #DDDDDD", look)
faint(look, opacity) = sprintf("#%02X%s", int(255 * (1 - opacity)), colour(look)[2:])
set style line 1 linecolor rgb colour(1) pointtype 5 dashtype solid
set style line 2 linecolor rgb colour(2) pointtype 9 dashtype (6, 3)
set style line 3 linecolor rgb colour(3) pointtype 13 dashtype (2, 2)
set style line 4 linecolor rgb colour(4) pointtype 11 dashtype (8, 2, 2, 2)
set style line 5 linecolor rgb colour(5) pointtype 15 dashtype (12, 3)
set style line 6 linecolor rgb colour(6) pointtype 7 dashtype (4, 5)
set style line 7 linecolor rgb colour(7) pointtype 7 dashtype solid
set style line 8 linecolor rgb colour(8) pointtype 5 dashtype (2, 2)
set style line 9 linecolor rgb colour(9) pointtype 9 dashtype (12, 3)
set style line 10 linecolor rgb colour(10) pointtype 13 dashtype (6, 3)
set style line 11 linecolor rgb colour(11)
set style line 12 linecolor rgb colour(12)
marker = 1 # scales every point
guide =  "#555555"
shade = "#E4E4E4"

# Viridis: its lightness rises steadily.
set palette defined (0 "#440154", 1 "#3B528B", 2 "#21918C", 3 "#5EC962", 4 "#FDE725")

set clip two # or a guide that spans the plot is lost when its ends round to just outside
set border 3 front linewidth 1
set tics out nomirror scale 0.5, 0
set key Left reverse samplen 2
set errorbars 0.6
set pointintervalbox 0.001 # or each error bar would blank out what lies behind its middle
