"""The sections on the work of real tools, beside llvmpipe and pixman."""

from run import BenchError, Run, Timing, Word
from table import Ratio, Table, code, mean, ms, times

PROGRAM = "rastrum-bench-tools"
LEAST_PSNR = 40

# On one core llvmpipe is at its best without a thread of its own, and keeping freed memory.
LLVMPIPE = {
    "GALLIUM_DRIVER": "llvmpipe",
    "LIBGL_ALWAYS_SOFTWARE": "1",
    "LP_NUM_THREADS": "0",
    "MALLOC_TRIM_THRESHOLD_": "1000000000",
    "MALLOC_MMAP_THRESHOLD_": "33554432",
}


def contest(run: Run, kind: str, peer_name: str, peer_frames: int, our_frames: int) -> str:
    if not run.program(PROGRAM).exists():
        raise BenchError(f"{PROGRAM} is not built")
    sets = run.instruction_sets[:2]
    columns = [f"Ratio, {isa}" for isa in sets]
    table = Table(["Workload", "What", peer_name, "rastrum", *columns, "Two threads"], 2)
    scores: list[list[Ratio]] = []
    for entry in run.chosen(kind):
        picture = run.folder / f"{entry.name}.{kind}.png"
        theirs: list[Word] = ["--seed", run.seed, "--frames", run.frames or peer_frames]
        command: list[Word] = [
            run.program(PROGRAM),
            entry.name,
            "--peer",
            *theirs,
            "--png",
            picture,
        ]
        peer = Timing.parse(run.output(*command, cores=1, env=LLVMPIPE))
        options: list[Word] = ["--frames", run.frames or our_frames, "--psnr", picture]
        ours = [run.time(PROGRAM, entry.name, 1, *options, isa=isa) for isa in sets]
        scores.append([run.score(entry.name, timing, peer, LEAST_PSNR) for timing in ours])
        two = run.time(PROGRAM, entry.name, 2, *options)
        ratios = [*scores[-1], run.score(entry.name, two, ours[0], LEAST_PSNR)]
        cells = [ms(peer.ms), ms(ours[0].ms), *map(times, ratios)]
        table.add(code(entry.name), entry.description, *cells)
    means = (times(mean(column)) for column in zip(*scores, strict=True))
    table.add("Geometric mean", "", "", "", *means, "")
    return str(table)


def tools(run: Run) -> dict[str, str]:
    return {"tools": contest(run, "tools", "llvmpipe", peer_frames=2, our_frames=10)}


def flat(run: Run) -> dict[str, str]:
    return {"flat": contest(run, "flat", "pixman", peer_frames=40, our_frames=40)}
