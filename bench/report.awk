# Prints one section's tables as Markdown. Follows figures.awk.

function show(format, value) { return value == "" ? "n/a" : sprintf(format, value) }
function ms(value) { return show(value + 0 < 1 ? "%.3f" : value + 0 < 10 ? "%.2f" : "%.1f", value) }
function times(value) { return show("%.2fx", value) }
function code(name) { return "`" name "`" }
function mark(value, met) { return value == "" ? "" : met ? " met" : " **missed**" }
function at_least(value, target) { return times(value) mark(value, value + 0 >= target) }
function at_most(value, target) { return times(value) mark(value, value + 0 <= target) }
function is_large(name) { return name != "triangle" && name != "thumbnail" }

# Cells are given with "|" between them.
function row(cells) {
    gsub(/\|/, " | ", cells)
    print "| " cells " |"
}

function heading(cells, text_columns,    count, i, rule, unused) {
    row(cells)
    count = split(cells, unused, "|")
    for (i = 1; i <= count; i++) rule = rule (i <= text_columns ? "|---" : "|--:")
    print rule "|"
}

function psnr(name) { return figure("ours", name, "picture", "psnr_db") }

function picture_check(name,    least) {
    least = name == "lines" ? 24 : name == "cubes" || name == "foliage" ? 33 : 45
    return show("%.1f", psnr(name)) mark(psnr(name), psnr(name) + 0 >= least)
}

function duel(name, setting) {
    return ms(peer(name, setting)) "|" ms(ours(name, setting)) "|" \
        at_least(ratio(name, setting), name == "triangle" ? 2 : 3)
}

function report_scenes(    i, name) {
    heading("Scene|Best peer, 1 core|rastrum|Ratio|Best peer, 2 cores|rastrum|Ratio|PSNR, dB", 1)
    for (i = 1; i <= scene_count; i++) {
        name = scene[i]
        row(code(name) "|" \
            duel(name, "one") "|" duel(name, "two") "|" picture_check(name))
    }
    row("Geometric mean|||" at_least(geometric_mean("one"), 5) "|||" \
        at_least(geometric_mean("two"), 5) "|")
    print "\nTimes are in ms. Targets: a mean of 5x, and 3x on each scene (`triangle` 2x), with a"
    print "PSNR against llvmpipe of 45 dB (`cubes` and `foliage` 33, `lines` 24)."
}

function report_isa(    i, name) {
    heading("Scene|Peer|avx2|Ratio|sse2|Ratio", 1)
    for (i = 1; i <= scene_count; i++) {
        name = scene[i]
        row(code(name) "|" ms(peer(name, "two")) "|" ms(ours(name, "avx2")) "|" \
            at_least(ratio(name, "avx2"), 1.5) "|" ms(ours(name, "sse2")) "|" \
            times(ratio(name, "sse2")))
    }
    row("Geometric mean|||" at_least(geometric_mean("avx2"), 3.5) "||" \
        at_least(geometric_mean("sse2"), 1.5))
    print "\nTimes are in ms, on two cores; the peer keeps its widest vectors. Targets: for avx2 a"
    print "mean of 3.5x, and 1.5x on each scene; for sse2 a mean of 1.5x."
}

# The greater of the two tenfold steps.
function growth(name, what,    low, high) {
    low = divide(figure("ours", name, "scale-1", what), figure("ours", name, "scale-0.1", what))
    high = divide(figure("ours", name, "scale-10", what), figure("ours", name, "scale-1", what))
    return at_most(low > high ? low : high, 10)
}

function report_scale(    i, name) {
    heading("Scene|Scale 0.1, ms|Ratio|Scale 10, ms|Ratio|Growth of time|Growth of memory", 1)
    for (i = 1; i <= scene_count; i++) {
        name = scene[i]
        row(code(name) "|" ms(ours(name, "tenth")) "|" at_least(ratio(name, "tenth"), 2) "|" \
            ms(ours(name, "tenfold")) "|" at_least(ratio(name, "tenfold"), 2) "|" \
            growth(name, "ms") "|" growth(name, "peak_mib"))
    }
    print "\nOn two cores. Growth is the greater of the steps from 0.1 to 1 and from 1 to 10."
    print "Targets: 2x the peer at both scales, and growth of at most 10x."
}

function large_at_least(name, value, target) {
    return is_large(name) ? at_least(value, target) : times(value)
}

function report_threads(    i, name, one, two, serial, busiest) {
    heading("Scene|Two cores over one|Time with 16 threads|Serial part|Busiest of 16 cores|" \
        "Predicted on 16 cores", 1)
    for (i = 1; i <= scene_count; i++) {
        name = scene[i]
        one = ours(name, "threads-1")
        two = ours(name, "threads-2")
        serial = divide(figure("ours", name, "model", "serial_ms"), one)
        busiest = figure("ours", name, "model", "busiest_share")
        row(code(name) "|" large_at_least(name, divide(one, two), 1.8) \
            "|" at_most(divide(ours(name, "threads-16"), two), 1.2) "|" \
            show("%.1f%%", 100 * serial) "|" show("%.1f%%", 100 * busiest) "|" \
            large_at_least(name, 1 / (serial + (1 - serial) * busiest), 10))
    }
    print "\nTargets: 1.8x on two cores and 10x predicted on 16, except for `triangle` and"
    print "`thumbnail`; 16 threads on two cores take at most 1.2x as long as two threads."
}

function report_memory(    i, name, mine, theirs, allocations) {
    heading("Scene|Peer's peak, MiB|rastrum's peak, MiB|Allocations in steady frames", 1)
    for (i = 1; i <= scene_count; i++) {
        name = scene[i]
        mine = figure("ours", name, "two", "peak_mib")
        theirs = figure("peer", name, "two", "peak_mib")
        allocations = figure("ours", name, "steady", "allocations")
        row(code(name) "|" show("%.1f", theirs) "|" mine mark(theirs, mine + 0 < theirs + 0) "|" \
            allocations mark(allocations, allocations + 0 == 0))
    }
    print "\nOn two cores. Targets: a peak below the peer's, and no allocations."
}

function report_startup(    i, mine, theirs) {
    mine = figure("ours", "thumbnail", "start", "elapsed_ms")
    heading("Renderer|Context, uploads and first `thumbnail` frame, ms|Ratio", 1)
    row("rastrum|" ms(mine) "|")
    for (i = 1; i <= fact_count; i++) {
        theirs = figure("peer", "thumbnail", "start-" fact[i], "elapsed_ms")
        if (theirs != "") row(fact[i] "|" ms(theirs) "|" at_least(divide(theirs, mine), 10))
    }
    print "\nOn two cores, the best of five starts, with warm shader caches. Target: 10x."
}

# How a case compares with what it is measured beside: higher is better.
function standing(name, size) {
    if (beside[name] ~ /^(peer|twin)$/) return ratio(name size, "wide")
    return divide(ours(beside[name] size, "wide"), ours(name size, "wide"))
}

function wide_cells(name, size) {
    return ms(ours(name size, "wide")) "|" times(standing(name, size))
}

# Fills `ranked` with the cases of one kind, weakest first, and returns how many there are.
function rank_cases(with_peer, ranked,    count, i, j, name) {
    for (i = 1; i <= case_count; i++) {
        name = wide_case[i]
        if ((beside[name] ~ /^(peer|twin)$/) != with_peer) continue
        for (j = count++; j > 0 && standing(ranked[j], "") > standing(name, ""); j--)
            ranked[j + 1] = ranked[j]
        ranked[j + 1] = name
    }
    return count
}

function report_wide(    count, i, name, ranked) {
    count = rank_cases(1, ranked)
    if (count) heading("Case|What|Large, ms|Speed over llvmpipe|Small, ms|Speed|PSNR, dB", 2)
    for (i = 1; i <= count; i++) {
        name = ranked[i]
        row(code(name) "|" description[name] "|" wide_cells(name, "") "|" \
            wide_cells(name, ".small") "|" show("%.1f", psnr(name)))
    }
    if (count) print ""
    count = rank_cases(0, ranked)
    if (count) heading("Case|What|Beside|Large, ms|Speed over that scene|Small, ms|Speed", 3)
    for (i = 1; i <= count; i++) {
        name = ranked[i]
        row(code(name) "|" description[name] "|" code(beside[name]) "|" wide_cells(name, "") "|" \
            wide_cells(name, ".small"))
    }
    if (count) print ""
    print "On two cores, weakest first. Above 1x the case is faster than what it stands beside."
}

function report_machine(    i) {
    heading("Item|Used", 2)
    for (i = 1; i <= fact_count; i++) row(fact[i] "|" figure("machine", fact[i], "-", "text"))
}

END {
    if (section == "scenes") report_scenes()
    if (section == "isa") report_isa()
    if (section == "scale") report_scale()
    if (section == "threads") report_threads()
    if (section == "memory") report_memory()
    if (section == "startup") report_startup()
    if (section == "wide") report_wide()
    if (section == "machine") report_machine()
}
