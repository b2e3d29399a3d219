"""The sections that time whole processes, or hand over to another program's own benchmark."""

import json
import shlex
import shutil
import subprocess
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from run import ROOT, BenchError, Run, Word
from table import Table, ms, times

LIGHTHOUSE = ROOT / "samples/models/lighthouse.obj"
QUALITIES = {"draft": 7, "normal": 7, "best": 2}  # With the number of runs.
FORMATS = {
    "OBJ with normals": ("obj", 1_000_000),
    "Binary PLY": ("ply", 1_000_000),
    "ASCII PLY": ("ascii.ply", 1_000_000),
    "Binary STL": ("stl", 1_500_000),
    "3MF": ("3mf", 1_000_000),
}
RELATIONSHIPS = (
    '<Relationships><Relationship Id="r" Target="/3D/3dmodel.model"'
    ' Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
)
ODIFF_VERSION = "4.5.0"
ODIFF_DIFFERENT = 22


def whole(run: Run, runs: int, *command: Word, status: int = 0) -> tuple[float, float]:
    """The least milliseconds and the peak MiB of a command that must end in `status`."""
    run.need_packages("hyperfine", "time")
    report = run.folder / "report"
    run.output("time", "--quiet", "--format=%M", f"--output={report}", *command, status=status)
    peak = float(report.read_text(encoding="ascii")) / 1024
    options: list[Word] = ["--shell=none", "--ignore-failure", "--runs", runs]
    run.output("hyperfine", *options, "--export-json", report, shlex.join(map(str, command)))
    return json.loads(report.read_text(encoding="utf-8"))["results"][0]["min"] * 1000, peak


@contextmanager
def private_display(run: Run) -> Iterator[list[str]]:
    """Gives the words that put a command on a 1080p Xvfb, and on llvmpipe."""
    run.need_packages("xvfb", "xdotool", "f3d", "libgl1-mesa-dri")
    command = shlex.split("Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1920x1080x24")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            number = server.stdout.readline().decode().strip() if server.stdout else ""
            if not number:
                raise BenchError("Xvfb did not start")
            drivers = "SDL_VIDEODRIVER=x11 LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=llvmpipe"
            yield ["env", f"DISPLAY=:{number}", *drivers.split()]
        finally:
            server.terminate()


def public_model(run: Run, name: str) -> Path:
    return Path(run.setting("RASTRUM_PUBLIC_DATA")) / "models/gltf" / name


def generated_model(run: Run, kind: str, triangles: int) -> Path:
    """A torus, which is kept for later runs."""
    path = run.build / "bench-models" / f"torus-{triangles}.{kind}"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        command = [str(run.program("rastrum-bench-make-model")), kind, str(triangles)]
        contents = subprocess.check_output(command)
        partial = path.with_suffix(".part")
        if kind == "3mf":
            with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as package:
                package.writestr("_rels/.rels", RELATIONSHIPS)
                package.writestr("3D/3dmodel.model", contents)
        else:
            partial.write_bytes(contents)
        partial.rename(path)
    return path


def render(run: Run, runs: int, model: Path, *options: Word) -> tuple[float, float]:
    output = run.folder / "rendered.png"
    return whole(run, runs, run.program("rastrum"), "render", model, "-o", output, *options)


def models(run: Run) -> dict[str, str]:
    subjects = {
        "Fox": public_model(run, "Fox.glb"),
        "WaterBottle": public_model(run, "WaterBottle/WaterBottle.gltf"),
        "STL of 1.5 million triangles": generated_model(run, "stl", 1_500_000),
    }
    pictures = Table(
        ["Model", "f3d, ms", *(f"`{name}`" for name in QUALITIES), "Peak MiB, in turn"]
    )
    with private_display(run) as display:
        for name, model in subjects.items():
            if not model.exists():
                pictures.add(name, "Not present", "", "", "", "")
                continue
            f3d = [*display, "f3d", "--dry-run", "--resolution", "512,512", "--no-background"]
            peer, peer_peak = whole(run, 3, *f3d, model, "--output", run.folder / "f3d.png")
            ours = [
                render(run, n, model, "--size", 512, "--quality", q) for q, n in QUALITIES.items()
            ]
            peaks = ", ".join(f"{peak:.0f}" for _, peak in [(peer, peer_peak), *ours])
            pictures.add(name, ms(peer), *(f"{ms(t)}, {times(peer / t)}" for t, _ in ours), peaks)

    def load(runs: int, reader: str, model: Path) -> float:
        program = run.program("rastrum-bench-load")
        return min(float(run.output(program, reader, model)) for _ in range(runs))

    loading = Table(["Loading", "Triangles", "assimp, ms", "rastrum", "Ratio", "Bare read"])
    for name, (kind, triangles) in FORMATS.items():
        model = generated_model(run, kind, triangles)
        own, peer, read = (
            load(5, "rastrum", model),
            load(2, "assimp", model),
            load(5, "read", model),
        )
        loading.add(name, f"{triangles:,}", ms(peer), ms(own), times(peer / own), ms(read))
    return {"models": str(pictures), "loading": str(loading)}


def tenfold(run: Run) -> dict[str, str]:
    table = Table(["Whole process", "ms", "Ten times the triangles", "Peak MiB", "Ten times"])
    for name, (kind, triangles) in FORMATS.items():
        small, large = (render(run, 2, generated_model(run, kind, triangles * n)) for n in (1, 10))
        table.add(name, ms(small[0]), ms(large[0]), f"{small[1]:.0f}", f"{large[1]:.0f}")
    return {"tenfold": str(table)}


def find_odiff(run: Run) -> Path:
    """Its native binary, without the start of Node."""
    prefix = run.build / f"odiff-{ODIFF_VERSION}"
    if not prefix.exists():
        if not shutil.which("npm"):
            run.need_packages("npm")
        run.output(
            "npm", "install", "--ignore-scripts", "--prefix", prefix, f"odiff-bin@{ODIFF_VERSION}"
        )
    return next(prefix.glob("node_modules/@odiff/*/odiff"))


def compare(run: Run) -> dict[str, str]:
    odiff = find_odiff(run)
    first, twin, second, difference = (run.folder / f"compared-{n}.png" for n in range(4))
    for azimuth, picture in ((35, first), (36, second)):
        options: list[Word] = ["--size", "1920x1080", "--shadows", "--azimuth", azimuth]
        run.output(run.program("rastrum"), "render", LIGHTHOUSE, *options, "-o", picture)
    # A byte after the end, so that both files have to be decoded.
    twin.write_bytes(first.read_bytes() + b"\n")
    table = Table(["Two pictures of 1920x1080", f"odiff {ODIFF_VERSION}, ms", "rastrum", "Ratio"])
    for name, files in {
        "Equal pixels": [first, twin],
        "Different": [first, second],
        "Different, with a picture of that": [first, second, difference],
    }.items():
        differ = second in files
        ours, _ = whole(run, 11, run.program("rastrum"), "compare", *files, status=int(differ))
        peer, _ = whole(run, 11, odiff, "--threshold", 0, *files, status=ODIFF_DIFFERENT * differ)
        table.add(name, ms(peer), ms(ours), times(peer / ours))
    return {"compare": str(table)}


def wait_for_rest(process: "subprocess.Popen[bytes]") -> None:
    """A viewer has loaded its model and drawn it once it uses no more of the processor."""
    before = None
    while process.poll() is None:
        ticks = Path(f"/proc/{process.pid}/stat").read_text(encoding="utf-8").split()[13:15]
        if ticks == before:
            return
        before = ticks
        time.sleep(0.4)
    raise BenchError(f"{process.args!r} ended with status {process.returncode}")


def orbit(run: Run, display: list[str], *viewer: Word) -> float:
    """The median milliseconds from a move of the pointer to the new picture."""
    with subprocess.Popen([*display, *map(str, viewer)], stdout=subprocess.DEVNULL) as process:
        try:
            wait_for_rest(process)
            run.output(*display, "xdotool", "mousemove", 40, 540, "mousedown", 1)
            return float(run.output(*display, run.program("rastrum-bench-window"), "drag"))
        finally:
            run.output(*display, "xdotool", "mouseup", 1)
            process.terminate()


def window(run: Run) -> dict[str, str]:
    model = public_model(run, "WaterBottle/WaterBottle.gltf")
    model = model if model.exists() else LIGHTHOUSE
    table = Table([f"{model.stem} in a window of 1920x1080", "Median ms", "Over f3d"])
    with private_display(run) as display:
        showing = float(run.output(*display, run.program("rastrum-bench-window"), "present"))
        table.add("Showing a finished frame", ms(showing), "")
        f3d = orbit(run, display, "f3d", "--dry-run", "--quiet", "--resolution", "1920,1080", model)
        table.add("Orbiting in f3d, with one sample", ms(f3d), "")
        for samples in (1, 4):
            options: list[Word] = ["--size", "1920x1080", "--samples", samples, model]
            ours = orbit(run, display, run.program("rastrum-view"), *options)
            table.add(
                f"Orbiting in `rastrum view --samples {samples}`", ms(ours), times(f3d / ours)
            )
    return {"window": str(table)}


def glsl(run: Run) -> dict[str, str]:
    options = [word for name in run.instruction_sets[:2] for word in ("--isa", name)]
    return {"glsl": f"```\n{run.output(ROOT / 'tools/check-glsl', '--speed', *options)}```"}


def python(run: Run) -> dict[str, str]:
    prefix = run.build / "pyrender"
    if not prefix.exists():
        packages = ("--channel", "conda-forge", "python=3.11", "pyrender", "numpy<2")
        run.output("micromamba", "create", "--yes", "--prefix", prefix, *packages)
    public = (public_model(run, name) for name in ("Fox.glb", "WaterBottle/WaterBottle.gltf"))
    subjects = [LIGHTHOUSE, *(model for model in public if model.exists())]
    command: list[Word] = [prefix / "bin/python", "-B", ROOT / "bench/python_views.py", *subjects]
    return {"python": run.output(*command, env={"PYTHONPATH": str(run.build / "python")}).strip()}
