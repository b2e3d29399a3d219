"""The sections on rastrum-bench's ten scenes and its other cases."""

from chart import bar_chart
from peers import Duel, Peers
from run import Run, Timing, Word
from table import Table, code, mean, ms, times

PROGRAM = "rastrum-bench"
WEAKEST_SHOWN = 8


def scene_names(run: Run) -> list[str]:
    return [entry.name for entry in run.chosen("score")]


def scenes(run: Run, peers: Peers) -> dict[str, str]:
    one = {name: peers.duel(name, 1) for name in scene_names(run)}
    two = {name: peers.duel(name, 2) for name in scene_names(run)}
    table = Table(
        ["Scene", "Peer, 1 core", "rastrum", "Ratio", "Peer, 2 cores", "rastrum", "Ratio"]
    )
    for name in one:
        cells = ((ms(d.peer.ms), ms(d.ours.ms), times(d.ratio)) for d in (one[name], two[name]))
        table.add(code(name), *(cell for three in cells for cell in three))
    means = [mean(duel.ratio for duel in duels.values()) for duels in (one, two)]
    table.add("Geometric mean", "", "", times(means[0]), "", "", times(means[1]))
    bars = {name: (one[name].ratio or 0, two[name].ratio or 0) for name in one}
    run.charts["performance.svg"] = bar_chart(bars, (means[0] or 0, means[1] or 0))
    return {"scenes": str(table)}


def isa(run: Run, peers: Peers) -> dict[str, str]:
    table = Table(["rastrum on two cores, with", "Geometric mean", "Weakest scene"])
    for name in run.instruction_sets:
        ratios = {scene: peers.duel(scene, 2, isa=name).ratio for scene in scene_names(run)}
        weakest = min(ratios.items(), key=lambda item: item[1] or 0)
        table.add(name, times(mean(ratios.values())), f"{code(weakest[0])}, {times(weakest[1])}")
    return {"isa": str(table)}


def scale(run: Run, peers: Peers) -> dict[str, str]:
    table = Table(["Scene", "Scale 0.1, ms", "Ratio", "Scale 1", "Ratio", "Scale 10", "Ratio"])
    for name in scene_names(run):
        duels = [peers.duel(name, 2, scale=factor) for factor in (0.1, 1, 10)]
        table.add(code(name), *(cell for d in duels for cell in (ms(d.ours.ms), times(d.ratio))))
    return {"scale": str(table)}


def threads(run: Run, peers: Peers) -> dict[str, str]:
    """The settings take turns, because the machine drifts by more than they differ."""
    table = Table(["Scene", "One core, ms", "Two cores", "Speed-up"])
    for name in scene_names(run):
        frames = peers.frames_for(name)
        rounds = [
            [run.time(PROGRAM, name, cores, "--frames", frames).ms for cores in (1, 2)]
            for _ in range(5)
        ]
        one, two = (min(column) for column in zip(*rounds, strict=True))
        table.add(code(name), ms(one), ms(two), times(one / two))
    return {"threads": str(table)}


def memory(run: Run, peers: Peers) -> dict[str, str]:
    table = Table(["Scene", "Peer's peak, MiB", "rastrum's", "Allocations in steady frames"])
    for name in scene_names(run):
        peer, _, frames = peers.best(name, 2, 1)
        ours = run.time(PROGRAM, name, 2, "--frames", frames, "--usage", "--allocations").figures
        figures = (peer.figures["peak_mib"], ours["peak_mib"], ours["allocations"])
        table.add(code(name), *(f"{figure:.0f}" for figure in figures))
    return {"memory": str(table)}


def startup(run: Run, peers: Peers) -> dict[str, str]:
    def least(timings: list[Timing]) -> float:
        return min(timing.figures["elapsed_ms"] for timing in timings)

    first: list[Word] = ["--frames", 0]
    ours = least([run.time(PROGRAM, "thumbnail", 2, *first, "--usage") for _ in range(5)])
    table = Table(["Context, uploads and the first `thumbnail`", "ms", "Ratio"])
    table.add("rastrum", ms(ours), "")
    for peer in peers.available:
        theirs = least([peers.time(peer, "thumbnail", 2, *first) for _ in range(5)])
        table.add(peer, ms(theirs), times(theirs / ours))
    return {"startup": str(table)}


def cases_beside_llvmpipe(run: Run, peers: Peers) -> Table:
    def weaker(duels: list[Duel]) -> float:
        return min(duel.ratio or 0 for duel in duels)

    results = {
        entry: [peers.duel(entry.name + size, 2) for size in ("", ".small")]
        for entry in run.chosen("peer", "twin")
    }
    table = Table(["Case", "What", "Large, ms", "Over llvmpipe", "Small, ms", "Over llvmpipe"], 2)
    for entry, duels in sorted(results.items(), key=lambda result: weaker(result[1])):
        cells = (cell for duel in duels for cell in (ms(duel.ours.ms), times(duel.ratio)))
        table.add(code(entry.name), entry.description, *cells)
    return table


def cases_beside_scenes(run: Run) -> Table:
    """Each handles as many pixels or primitives as its scene, so this is the feature's cost."""
    measured: dict[str, float] = {}

    def time(name: str) -> float:
        if name not in measured:
            frames = run.frames or (20 if name.endswith(".small") else 4)
            measured[name] = run.time(PROGRAM, name, 2, "--frames", frames).ms
        return measured[name]

    table = Table(["Case", "What", "Beside", "Large, ms", "Speed", "Small, ms", "Speed"], 3)
    entries = run.chosen(*(entry.name for entry in run.catalogue))
    for entry in sorted(entries, key=lambda e: time(e.beside) / time(e.name)):
        pairs = [(time(entry.name + size), time(entry.beside + size)) for size in ("", ".small")]
        cells = (cell for ours, scene in pairs for cell in (ms(ours), times(scene / ours)))
        table.add(code(entry.name), entry.description, code(entry.beside), *cells)
    return table


def wide(run: Run, peers: Peers) -> dict[str, str]:
    table = cases_beside_llvmpipe(run, peers)
    weakest = Table(table.heading, table.text_columns, table.rows[:WEAKEST_SHOWN])
    tables = {"weakest": weakest, "wide": table, "costs": cases_beside_scenes(run)}
    return {name: str(table) for name, table in tables.items() if table.rows}


def gltf(run: Run, peers: Peers) -> dict[str, str]:
    table = Table(["`pbr_lights` on one core, with", "llvmpipe, ms", "rastrum", "Ratio"])
    for name in run.instruction_sets:
        duel = peers.duel("pbr_lights", 1, isa=name)
        table.add(name, ms(duel.peer.ms), ms(duel.ours.ms), times(duel.ratio))
    return {"gltf": str(table)}
