"""The scenes' ratios as an SVG bar chart."""

WIDTH, LEFT, TOP, BAR, GROUP = 720, 144, 44, 12, 34
COLORS = {"one core": "#8fb8de", "two cores": "#1f5fa6"}
BOLD = ' font-weight="bold"'


def label(x: float, y: float, anchor: str, text: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{text}</text>'


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{color}"/>'


def bar_chart(scenes: dict[str, tuple[float, float]], means: tuple[float, float]) -> str:
    groups = {**scenes, "geometric mean": means}
    unit = (WIDTH - LEFT - 50) / max(1, *(max(pair) for pair in groups.values()))
    bottom = TOP + len(groups) * GROUP
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 28}"'
        ' font-family="sans-serif" font-size="13" fill="#222">',
        box(0, 0, WIDTH, bottom + 28, "#fff"),
        label(LEFT, 26, "start", "rastrum's speed over the best peer's", BOLD),
    ]
    for place, (name, color) in enumerate(COLORS.items()):
        left = WIDTH - 220 + 100 * place
        parts += [box(left, 15, BAR, BAR, color), label(left + 17, 26, "start", name)]
    for place, (name, pair) in enumerate(groups.items()):
        top = TOP + place * GROUP + 4
        parts.append(label(LEFT - 8, top + BAR + 5, "end", name, "" if name in scenes else BOLD))
        for y, ratio, color in zip((top, top + BAR + 1), pair, COLORS.values(), strict=True):
            end = LEFT + ratio * unit
            parts.append(box(LEFT, y, ratio * unit, BAR, color))
            parts.append(label(end + 4, y + BAR - 2, "start", f"{ratio:.1f}x", ' font-size="11"'))
    parts.append(box(LEFT + unit, TOP, 1, bottom - TOP + 2, "#222"))
    parts.append(label(LEFT + unit, bottom + 17, "middle", "best peer"))
    return "\n".join([*parts, "</svg>\n"])
