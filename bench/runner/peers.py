"""The OpenGL renderers that rastrum-bench's scenes are timed beside, through bench/peer/peer.sh."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from run import ROOT, BenchError, Run, Timing, Word, fastest
from table import Ratio

BENCH = ROOT / "bench"
LLVMPIPES = ("llvmpipe-debian", "llvmpipe-new")
ALL_PEERS = (*LLVMPIPES, "swiftshader")

# The pictures of lines and cut-outs differ most, as do those of the peers among themselves.
LEAST_PSNR = {"lines": 24, "cubes": 33, "foliage": 33}
LEAST_SCENE_PSNR = 45
# OpenGL shears a wide line. It leaves to the renderer the width of a multisampled one, and which
# samples an alpha covers.
LEAST_CASE_PSNR = {"lines_msaa": 17, "wide_lines": 17, "alpha_coverage": 24}
LEAST_OTHER_PSNR = 33


@dataclass(frozen=True)
class Duel:
    ours: Timing
    peer: Timing
    ratio: Ratio


class Peers:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.measured: dict[tuple[Word, ...], tuple[Timing, Path, int]] = {}
        hooks = ("usage.h", "variants.h", "variants.c", "peer_hooks.h", "peer/peer_gles.c")
        self.assemble("peer", [BENCH / name for name in hooks])
        twins = BENCH / "twins"
        self.assemble("twin", [twins / "twin.h", *sorted(twins.glob("*.c")), BENCH / "variants.c"])
        self.available = [peer for peer in ALL_PEERS if self.answers(peer)]
        if not set(self.available) & set(LLVMPIPES):
            raise BenchError("no llvmpipe can be had here")

    def assemble(self, kind: str, sources: list[Path]) -> None:
        """peer.sh compiles the one peer_gles.c that lies beside it."""
        folder = self.run.folder / kind
        folder.mkdir()
        for name in ("peer.sh", "scenes.h"):
            shutil.copy(BENCH / "peer" / name, folder)
        text = "".join(source.read_text(encoding="utf-8") for source in sources)
        (folder / "peer_gles.c").write_text("#define _POSIX_C_SOURCE 200809L\n" + text, "utf-8")

    def answers(self, peer: str) -> bool:
        try:
            self.run.facts[peer] = self.time(peer, "triangle", 1, "--frames", 0).renderer
        except BenchError as error:
            print(f"bench: {peer} is left out: {error}", file=sys.stderr)
            self.run.facts[peer] = "Not available, and left out"
            return False
        return True

    def beside(self, name: str) -> str:
        return next(e.beside for e in self.run.catalogue if e.name == name.removesuffix(".small"))

    def time(self, peer: str, name: str, cores: int, *options: Word) -> Timing:
        script = self.run.folder / ("twin" if self.beside(name) == "twin" else "peer") / "peer.sh"
        headers = {"CPATH": f"{BENCH}:{BENCH / 'twins'}:{BENCH / 'peer'}"}
        return Timing.parse(
            self.run.output(
                script, peer, cores, name, "--seed", self.run.seed, *options, env=headers
            )
        )

    def frames_for(self, name: str, *options: Word) -> int:
        """About a tenth of a second of rastrum's time, which is far longer on a peer."""
        if self.run.frames:
            return self.run.frames
        trial = self.run.time("rastrum-bench", name, 2, "--frames", 1, *options)
        return max(3, min(100, int(50 / (trial.ms + 0.01))))

    def best(self, name: str, cores: int, scale: float) -> tuple[Timing, Path, int]:
        """The best peer's time, llvmpipe's picture, and the number of frames."""
        key = (name, cores, scale)
        if key not in self.measured:
            frames = self.frames_for(name, "--scale", scale)
            picture = self.run.folder / f"{name}-{scale}.png"
            timings = []
            for peer in self.available:
                if peer in LLVMPIPES or self.beside(name) == "score":
                    keep: list[Word] = [] if picture.exists() else ["--png", picture]
                    options: list[Word] = ["--scale", scale, "--frames", frames, *keep]
                    timings.append(self.time(peer, name, cores, *options))
            self.measured[key] = (fastest(timings), picture, frames)
        return self.measured[key]

    def least_psnr(self, name: str) -> float:
        if self.beside(name) == "score":
            return LEAST_PSNR.get(name, LEAST_SCENE_PSNR)
        return LEAST_CASE_PSNR.get(name.removesuffix(".small"), LEAST_OTHER_PSNR)

    def duel(self, name: str, cores: int, isa: str = "", scale: float = 1) -> Duel:
        """Like the peers, rastrum runs several times."""
        peer, picture, frames = self.best(name, cores, scale)
        options: list[Word] = ["--scale", scale, "--frames", frames, "--psnr", picture]
        runs = (self.run.time("rastrum-bench", name, cores, *options, isa=isa) for _ in range(2))
        ours = fastest(runs)
        return Duel(ours, peer, self.run.score(name, ours, peer, self.least_psnr(name)))
