# Reads the list of cases, then the figures that bench/run gathered. A missing figure is "".

NF == 3 { beside[$1] = $2; description[$1] = $3 }

NF == 5 {
    key = $1 SUBSEP $2 SUBSEP $3 SUBSEP $4
    if ($1 == "machine") fact[++fact_count] = $2
    if (!(key in figures) || $5 + 0 < figures[key] + 0) figures[key] = $5
}

BEGIN {
    scene_count = split(scenes, scene, " ")
    case_count = split(cases, wide_case, " ")
}

function figure(side, name, setting, what) {
    return (side, name, setting, what) in figures ? figures[side, name, setting, what] : ""
}

function ours(name, setting) { return figure("ours", name, setting, "ms") }
function peer(name, setting) { return figure("peer", name, setting, "ms") }
function divide(a, b) { return a == "" || b + 0 == 0 ? "" : a / b }

# The peer's time over rastrum's. The narrower instruction sets meet the peer's two cores.
function ratio(name, setting) {
    return divide(peer(name, setting ~ /avx2|sse2/ ? "two" : setting), ours(name, setting))
}

function geometric_mean(setting,    i, sum) {
    for (i = 1; i <= scene_count; i++) {
        if (ratio(scene[i], setting) == "") return ""
        sum += log(ratio(scene[i], setting))
    }
    return scene_count ? exp(sum / scene_count) : ""
}
