# Prints the scenes' ratios as an SVG bar chart. Follows figures.awk.

function label(x, y, anchor, text, style) {
    printf "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"%s>%s</text>\n", x, y, anchor, style, text
}

function box(x, y, width, height, color) {
    printf "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n",
        x, y, width, height, color
}

function bar(y, value, color) {
    if (value == "") return
    box(LEFT, y, value * unit, BAR, color)
    label(LEFT + value * unit + 4, y + BAR - 2, "start", sprintf("%.1fx", value), " font-size=\"11\"")
}

function group(position, name, one, two, style,    y) {
    y = TOP + position * GROUP + 4
    label(LEFT - 8, y + BAR + 5, "end", name, style)
    bar(y, one, ONE_CORE)
    bar(y + BAR + 1, two, TWO_CORES)
}

END {
    WIDTH = 720; LEFT = 144; TOP = 44; BAR = 12; GROUP = 34
    ONE_CORE = "#8fb8de"; TWO_CORES = "#1f5fa6"; BOLD = " font-weight=\"bold\""
    most = 1
    for (i = 1; i <= scene_count; i++) {
        if (ratio(scene[i], "one") + 0 > most) most = ratio(scene[i], "one")
        if (ratio(scene[i], "two") + 0 > most) most = ratio(scene[i], "two")
    }
    unit = (WIDTH - LEFT - 50) / most
    bottom = TOP + (scene_count + 1) * GROUP

    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"", WIDTH, bottom + 28
    print " font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">"
    box(0, 0, WIDTH, bottom + 28, "#fff")
    label(LEFT, 26, "start", "rastrum's speed over the best peer's", BOLD)
    box(WIDTH - 220, 15, BAR, BAR, ONE_CORE)
    label(WIDTH - 203, 26, "start", "one core")
    box(WIDTH - 120, 15, BAR, BAR, TWO_CORES)
    label(WIDTH - 103, 26, "start", "two cores")
    for (i = 1; i <= scene_count; i++)
        group(i - 1, scene[i], ratio(scene[i], "one"), ratio(scene[i], "two"))
    group(scene_count, "geometric mean", geometric_mean("one"), geometric_mean("two"), BOLD)
    box(LEFT + unit, TOP, 1, bottom - TOP + 2, "#222")
    label(LEFT + unit, bottom + 17, "middle", "best peer")
    print "</svg>"
}
