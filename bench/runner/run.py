"""One run of the benchmark: its settings, the programs that it starts, and what went wrong."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from table import Ratio

ROOT = Path(__file__).resolve().parents[2]
Word = str | int | float | Path


class BenchError(Exception):
    """A section cannot go on."""


@dataclass(frozen=True)
class Timing:
    """What rastrum-bench and its kin print: one line of times, then a line for each figure."""

    ms: float
    renderer: str
    figures: dict[str, float]

    @staticmethod
    def parse(output: str) -> "Timing":
        lines = [line.split("\t") for line in output.splitlines()]
        main = next((cells for cells in lines if len(cells) == 4), None)
        if main is None:
            raise BenchError(f"no time in: {output}")
        figures: dict[str, float] = {}
        for name, value in (cells for cells in lines if len(cells) == 2):
            figures[name] = min(float(value), figures.get(name, float("inf")))
        return Timing(float(main[1]), main[3], figures)


def fastest(timings: Iterable[Timing]) -> Timing:
    return min(timings, key=lambda timing: timing.ms)


@dataclass(frozen=True)
class Entry:
    """A line of a program's --list."""

    name: str
    beside: str
    description: str


@dataclass
class Run:
    build: Path
    seed: int
    frames: int | None = None
    names: Sequence[str] = ()
    faults: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    charts: dict[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.build / "bench-results"

    def program(self, name: str) -> Path:
        return self.build / "bin" / name

    def setting(self, name: str) -> str:
        """From CMake's cache."""
        cache = (self.build / "CMakeCache.txt").read_text(encoding="utf-8")
        found = re.search(rf"^{name}:\w+=(.*)$", cache, re.MULTILINE)
        return found[1] if found else ""

    def output(
        self,
        *command: Word,
        cores: int = 2,
        env: Mapping[str, str] | None = None,
        status: int = 0,
    ) -> str:
        """Both streams of a command that is confined to so many cores, and must end in `status`."""
        words = [str(word) for word in command]
        if sys.stderr.isatty():
            print(
                f"\r{' '.join([Path(words[0]).name, *words[1:]]):70.70}", end="\r", file=sys.stderr
            )
        allowed = ",".join(str(core) for core in sorted(os.sched_getaffinity(0))[:cores])
        result = subprocess.run(
            ["taskset", "--cpu-list", allowed, *words],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, **(env or {})},
            text=True,
            check=False,
        )
        if result.returncode != status:
            raise BenchError(f"status {result.returncode} from {words}:\n{result.stdout[-2000:]}")
        return result.stdout

    def need_packages(self, *names: str) -> None:
        self.output(ROOT / "tools/need-packages", *names)

    def time(self, program: str, name: str, cores: int, *options: Word, isa: str = "") -> Timing:
        """Options that come later replace the usual ones."""
        usual: list[Word] = ["--seed", self.seed, "--threads", cores]
        env = {"RASTRUM_ISA": isa} if isa else None
        return Timing.parse(
            self.output(self.program(program), name, *usual, *options, cores=cores, env=env)
        )

    def score(self, name: str, ours: Timing, peer: Timing, least_psnr: float) -> Ratio:
        """The peer's time over ours, if the pictures agree."""
        psnr = ours.figures["psnr_db"]
        if psnr >= least_psnr:
            return peer.ms / ours.ms
        self.faults.append(
            f"{name} on {ours.renderer}: the picture is wrong: {psnr} dB, under {least_psnr}"
        )
        return None

    @cached_property
    def catalogue(self) -> list[Entry]:
        programs = (self.program(name) for name in ("rastrum-bench", "rastrum-bench-tools"))
        listing = "".join(self.output(path, "--list") for path in programs if path.exists())
        return [Entry(*line.split("\t")) for line in listing.splitlines()]

    def chosen(self, *kinds: str) -> list[Entry]:
        """The entries that are measured beside one of `kinds`, of those that were asked for."""
        return [
            entry
            for entry in self.catalogue
            if entry.beside in kinds and (not self.names or entry.name in self.names)
        ]

    @cached_property
    def instruction_sets(self) -> list[str]:
        """Those that this processor runs, widest first."""
        version = self.output(self.program("rastrum-bench"), "--version")
        return [name for name in ("avx512", "avx2", "sse2", "neon") if name in version]
