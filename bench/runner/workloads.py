"""The sections on the work of real tools, beside llvmpipe and pixman."""

from dataclasses import dataclass

from run import BenchError, Run, Timing, Word, fastest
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


@dataclass(frozen=True)
class Contest:
    kind: str
    peer: str
    peer_frames: int
    our_frames: int
    # The sides take turns, since a shared host is slow for seconds at a time.
    turns: int


def take_turn(run: Run, contest: Contest, name: str, sets: list[str]) -> list[Timing]:
    """The peer, rastrum with each instruction set, and rastrum on two threads."""
    picture = run.folder / f"{name}.{contest.kind}.png"
    theirs: list[Word] = ["--seed", run.seed, "--frames", run.frames or contest.peer_frames]
    command: list[Word] = [run.program(PROGRAM), name, "--peer", *theirs, "--png", picture]
    options: list[Word] = ["--frames", run.frames or contest.our_frames, "--psnr", picture]
    return [
        Timing.parse(run.output(*command, cores=1, env=LLVMPIPE)),
        *(run.time(PROGRAM, name, 1, *options, isa=isa) for isa in sets),
        run.time(PROGRAM, name, 2, *options),
    ]


def table_of(run: Run, contest: Contest) -> dict[str, str]:
    if not run.program(PROGRAM).exists():
        raise BenchError(f"{PROGRAM} is not built")
    sets = run.instruction_sets[:2]
    columns = [f"Ratio, {isa}" for isa in sets]
    table = Table(["Workload", "What", contest.peer, "rastrum", *columns, "Two threads"], 2)
    scores: list[list[Ratio]] = []
    for entry in run.chosen(contest.kind):
        turns = [take_turn(run, contest, entry.name, sets) for _ in range(contest.turns)]
        peer, *ours, two = (fastest(side) for side in zip(*turns, strict=True))
        scores.append([run.score(entry.name, timing, peer, LEAST_PSNR) for timing in ours])
        ratios = [*scores[-1], run.score(entry.name, two, ours[0], LEAST_PSNR)]
        cells = [ms(peer.ms), ms(ours[0].ms), *map(times, ratios)]
        table.add(code(entry.name), entry.description, *cells)
    means = (times(mean(column)) for column in zip(*scores, strict=True))
    table.add("Geometric mean", "", "", "", *means, "")
    return {contest.kind: str(table)}


def tools(run: Run) -> dict[str, str]:
    return table_of(run, Contest("tools", "llvmpipe", peer_frames=2, our_frames=10, turns=3))


def flat(run: Run) -> dict[str, str]:
    return table_of(run, Contest("flat", "pixman", peer_frames=40, our_frames=40, turns=5))
