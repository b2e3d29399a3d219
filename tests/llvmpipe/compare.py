"""Compares translated GLSL with llvmpipe: the pictures, or the speed on one thread."""

import argparse
import os
import pickle
import statistics
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image  # type: ignore[import]

import cases
import inputs
import llvmpipe
from cases import Case
from differences import KNOWN
from inputs import Drawing, Pixels, Uniform
from translated import ISAS, Build, StepError, Workshop, digest

# With many twos in the size, no pixel's centre lies on a simple fraction, where shaders have edges.
PICTURE_SIZE, TIMED_SIZE, TIMED_FRAMES = (320, 192), (1280, 720), 3
# Pictures match if no more than this share of pixels is off by more than this many 255ths. The two
# round texture weights differently, and a pixel on a shader's own edge may fall to either side.
MOST_SHARE, TOLERANCE = 0.002, 3


@dataclass(frozen=True)
class Reference:
    case: Case  # In the version of GLSL that llvmpipe took.
    drawing: Drawing
    uniforms: Sequence[Uniform]


def reference(case: Case, folder: Path, size: tuple[int, int], frames: int = 1) -> Reference | str:
    """What llvmpipe draws, or why it refuses the shader. Only the first call takes time."""
    setting = [Path(str(module.__file__)).read_bytes() for module in (inputs, llvmpipe)]
    path = (
        folder / case.name / f"llvmpipe-{digest(case, size, frames, setting, llvmpipe.version())}"
    )
    if not path.exists():
        desktop = replace(
            case,
            vertex=case.vertex.replace("300 es", "330", 1),
            fragment=case.fragment.replace("300 es", "330", 1),
        )
        result: Reference | str = ""
        for attempt in (case, desktop):
            try:
                result = Reference(attempt, *llvmpipe.draw(attempt, size, frames))
                break
            except llvmpipe.InvalidShaderError as error:
                result = str(error)
        if isinstance(result, Reference) and size != PICTURE_SIZE:
            result = replace(result, drawing=Drawing(np.zeros(0, np.uint8), result.drawing.seconds))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(result))
    kept: Reference | str = pickle.loads(path.read_bytes())
    return kept


def share_wrong(case: Case, ours: Pixels, theirs: Pixels) -> float:
    """In the worst moment. A random shader's red and green are exact."""
    tolerances = [0, 0, 1, 0] if case.group == "random" else [TOLERANCE] * 4
    wrong = (np.abs(ours.astype(int) - theirs) > tolerances).any(axis=-1)
    return float(wrong.mean(axis=(1, 2)).max())


def picture_fault(shop: Workshop, wanted: Reference, builds: Sequence[Build]) -> str | None:
    case, theirs = wanted.case, wanted.drawing.pixels
    libraries = {build: shop.compile(case, wanted.uniforms, build) for build in builds}
    if len(builds) > 1:
        floats = {
            build: shop.draw(case, library, build.isa, PICTURE_SIZE, "floats").pixels.tobytes()
            for build, library in libraries.items()
        }
        if others := [str(build) for build in builds if floats[build] != floats[builds[0]]]:
            raise StepError(f"{', '.join(others)} and {builds[0]} give different bits")
    if not theirs.any() and case.group != "random":
        raise StepError("llvmpipe drew nothing")
    ours = shop.draw(case, libraries[builds[0]], builds[0].isa, PICTURE_SIZE).pixels
    share = share_wrong(case, ours, theirs)
    if share <= (0 if case.group == "random" else MOST_SHARE):
        return None
    gap = np.minimum(np.abs(ours.astype(int) - theirs) * 16, 255).astype(np.uint8)
    sheet = np.concatenate(np.concatenate([ours, theirs, gap], axis=2))[..., :3]
    Image.fromarray(sheet).save(path := shop.folder / case.name / "difference.png")
    return f"{share:.2%} of pixels differ: see {path}"


def check_pictures(
    shop: Workshop, chosen: Sequence[Case], builds: Sequence[Build], jobs: int
) -> bool:
    def check(wanted: Reference | str, edited: Reference | str | None) -> tuple[str, str]:
        if isinstance(wanted, str):
            return "invalid", wanted
        try:
            if (fault := picture_fault(shop, wanted, builds)) is None:
                return "match", ""
            if not isinstance(edited, Reference):
                return "FAILED", fault
            if remaining := picture_fault(shop, edited, builds[:1]):
                return "FAILED", f"with its known cause removed, {remaining}"
            return "explained", f"{fault.split(':')[0]}: {KNOWN[wanted.case.name].text}"
        except StepError as error:
            return "FAILED", str(error)

    counts: dict[str, int] = {}
    with ThreadPoolExecutor(jobs) as pool:
        pending = []
        for case in chosen:
            wanted, reason, edited = (
                reference(case, shop.folder, PICTURE_SIZE),
                KNOWN.get(case.name),
                None,
            )
            if reason:
                edited = reference(reason.remove_from(case), shop.folder, PICTURE_SIZE)
            pending.append(pool.submit(check, wanted, edited))
        for case, future in zip(chosen, pending, strict=True):
            verdict, detail = future.result()
            # Only other people's shaders may be invalid.
            if verdict == "invalid" and case.group != "transitions":
                verdict = "FAILED"
            counts[verdict] = counts.get(verdict, 0) + 1
            if verdict != "match":
                print(f"{verdict:9} {case.name}: {detail}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    return "FAILED" not in counts


def report_speed(shop: Workshop, chosen: Sequence[Case], builds: Sequence[Build]) -> None:
    ratios: dict[str, list[list[float]]] = {}
    print(f"{'ms, and times as fast':44}{'llvmpipe':>9}", *(f"{build!s:>15}" for build in builds))
    for case in chosen:
        wanted = reference(case, shop.folder, TIMED_SIZE, TIMED_FRAMES)
        if isinstance(wanted, str):
            continue
        theirs, times = wanted.drawing.seconds, []
        for build in builds:
            library = shop.compile(wanted.case, wanted.uniforms, build)
            times.append(
                shop.draw(case, library, build.isa, TIMED_SIZE, frames=TIMED_FRAMES).seconds
            )
        for group in (case.group, "all"):
            ratios.setdefault(group, []).append([theirs / ours for ours in times])
        columns = (f"{1e3 * ours:8.2f} {theirs / ours:5.2f}x" for ours in times)
        print(f"{case.name:44}{1e3 * theirs:9.2f}", *columns, flush=True)
    for group, rows in sorted(ratios.items(), reverse=True):
        summaries = (
            f"{statistics.geometric_mean(each):7.2f}x {min(each):5.2f}x"
            for each in zip(*rows, strict=True)
        )
        print(f"{f'{group} ({len(rows)}): geometric mean, least':53}", *summaries)


def usable_isas() -> list[str]:
    flags = Path("/proc/cpuinfo").read_text().split()
    return [
        isa
        for isa, flag in zip(ISAS, ("", "avx2", "avx512vl"), strict=True)
        if not flag or flag in flags
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/check-glsl", description=__doc__)
    parser.add_argument(
        "names", nargs="*", help="groups or shaders: own, transitions/cube, 'glmark2/bump*', random"
    )
    parser.add_argument("--speed", action="store_true", help="time them instead")
    parser.add_argument(
        "--isa", action="append", choices=[*ISAS, "all"], help="default: the widest"
    )
    parser.add_argument(
        "--compiler", action="append", help="default: gcc; builds must agree to the bit"
    )
    parser.add_argument("--seeds", type=int, default=16, help="how many random shaders there are")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--tree", type=Path, default=Path("build"), help="the build folder")
    options = parser.parse_args()

    tree = options.tree.resolve()
    every = [
        *cases.own(),
        *cases.glmark2(),
        *([] if options.speed else cases.language()),
        *cases.transitions(tree / "llvmpipe/node_modules/gl-transitions"),
        *cases.random_cases(range(0 if options.speed else options.seeds)),
    ]
    for name in options.names:
        if not any(case.is_named(name) for case in every):
            parser.error(f"no shader is named {name}")
    chosen = [case for case in every if any(map(case.is_named, options.names or ["*"]))]
    isas = options.isa or usable_isas()[-1:]
    builds = [
        Build(compiler, isa)
        for compiler in options.compiler or ["gcc"]
        for isa in (usable_isas()[::-1] if "all" in isas else isas)
    ]
    shop = Workshop(tree / "llvmpipe", tree / "bin/rastrum-shader", tree / "tests/bin/glsl-runner")
    # At its quickest llvmpipe rounds filtered texels to 8 bits, which many shaders amplify.
    os.environ["GALLIVM_PERF"] = "" if options.speed else "no_aos_sampling"
    print(llvmpipe.version())
    if not options.speed:
        return int(not check_pictures(shop, chosen, builds, options.jobs))
    report_speed(shop, chosen, builds)
    return 0


if __name__ == "__main__":
    sys.exit(main())
