"""Translates a case, compiles it and draws it with rastrum. Each step's results are kept."""

import hashlib
import os
import struct
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import inputs
from cases import Case
from inputs import Drawing, Uniform

HERE = Path(__file__).resolve().parent
INCLUDES = [HERE, *(HERE.parents[1] / part / "include" for part in ("math", "raster", "effects"))]
FLAGS = "-std=c11 -O2 -fPIC -ffp-contract=off -fno-math-errno -fno-strict-aliasing"
WARNINGS = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wno-missing-field-initializers -Werror"
AVX2 = "-mavx2 -mbmi -mbmi2 -mpopcnt"
ISAS = {
    "sse2": "-DRST_LANES=4",
    "avx2": f"-DRST_LANES=8 {AVX2}",
    "avx512": f"-DRST_LANES=16 {AVX2} -mavx512f -mavx512bw -mavx512dq -mavx512vl",
}


class StepError(Exception):
    pass


@dataclass(frozen=True)
class Build:
    compiler: str
    isa: str

    def __str__(self) -> str:
        return f"{self.compiler}-{self.isa}"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def run(command: Sequence[object], folder: Path) -> bytes:
    done = subprocess.run([str(word) for word in command], cwd=folder, capture_output=True)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines() or [f"status {done.returncode}"]
        message = next((line for line in lines if "error" in line), lines[0])
        raise StepError(f"{Path(str(command[0])).name}: {message}")
    return done.stdout


def subject_source(case: Case, uniforms: Sequence[Uniform]) -> str:
    values, textures, is_surface = "", "", int(case.is_surface)
    for uniform in uniforms:
        if uniform.is_sampler:
            arguments = f"{uniform.kind}, {inputs.picture_index(uniform.name)}, {is_surface}"
            textures += f"    slots[shader_slot_{uniform.name}] = make({arguments});\n"
            continue
        for index, moment in enumerate(case.moments):
            numbers = ", ".join(
                f"{float(np.float32(value)).hex()}f" if uniform.kind == "float" else str(int(value))
                for value in inputs.values_of(uniform, moment)
            )
            arguments = f"u->{uniform.name}, {uniform.kind}, {numbers}"
            values += f"    if (moment == {index}) SET_UNIFORM({arguments});\n"
    return f"""#include "shader.c"

static void subject_uniforms(int32_t moment, void *uniforms)
{{
    shader_uniforms *u = uniforms;
    (void)moment, (void)u;
{values}}}

static void subject_textures(rst_texture_slot *slots, texture_maker *make)
{{
    (void)slots, (void)make;
{textures}}}

const subject subject_to_draw = {{
    &shader, {is_surface}, {len(case.moments)}, subject_uniforms, subject_textures}};
"""


class Workshop:
    """Works in `folder`, where each case has a folder with its GLSL and its C."""

    def __init__(self, folder: Path, translator: Path, runner: Path) -> None:
        self.folder, self.translator, self.runner = folder, translator, runner
        self.translator_digest = digest(translator.stat().st_mtime_ns, translator)
        self.prefixes: dict[Build, Path] = {}
        self.lock = threading.Lock()
        folder.mkdir(parents=True, exist_ok=True)
        inputs.pictures().tofile(folder / "pictures")
        for name in ("square", "surface"):
            vertices, indices = inputs.mesh(name == "surface")
            vertices.tofile(folder / f"{name}.vertices")
            indices.tofile(folder / f"{name}.indices")

    @staticmethod
    def command(build: Build) -> list[str]:
        flags = f"{FLAGS} {WARNINGS} {ISAS[build.isa]}".split()
        return [build.compiler, *flags, *(f"-I{folder}" for folder in INCLUDES)]

    def prefix(self, build: Build) -> Path:
        """The headers, precompiled: reading them takes longer than compiling most shaders."""
        with self.lock:
            if build not in self.prefixes:
                command = self.command(build)
                text = run([*command, "-E", "-P", "-dD", HERE / "subject.h"], self.folder)
                header = self.folder / f"{build}-{digest(command, text)}.h"
                compiled = header.with_suffix(".h.gch")
                if not compiled.exists():
                    for old in self.folder.glob(f"{build}-*.h*"):
                        old.unlink()
                    header.write_text('#include "subject.h"\n')
                    stamps = ["-Xclang", "-fno-pch-timestamp"] if "clang" in build.compiler else []
                    run([*command, *stamps, "-x", "c-header", header, "-o", compiled], self.folder)
                self.prefixes[build] = header
            return self.prefixes[build]

    def translate(self, case: Case) -> Path:
        folder = self.folder / case.name
        stamp = folder / f"translated-{digest(case.vertex, case.fragment, self.translator_digest)}"
        if not stamp.exists():
            folder.mkdir(parents=True, exist_ok=True)
            for old in folder.glob("translated-*"):
                old.unlink()
            (folder / "shader.vert").write_text(case.vertex, encoding="utf-8")
            (folder / "shader.frag").write_text(case.fragment, encoding="utf-8")
            run([self.translator, "shader.vert", "shader.frag", "-o", "."], folder)
            stamp.touch()
        return folder

    def compile(self, case: Case, uniforms: Sequence[Uniform], build: Build) -> Path:
        folder, prefix = self.translate(case), self.prefix(build)
        source = subject_source(case, uniforms)
        translation = [(folder / name).read_bytes() for name in ("shader.c", "shader.h")]
        library = folder / f"{build}-{digest(prefix, source, translation)}.so"
        if not library.exists():
            for old in folder.glob(f"{build}-*.so"):
                old.unlink()
            (folder / "subject.c").write_text(source)
            run(
                [*self.command(build), "-include", prefix, "-shared", "subject.c", "-o", "new"],
                folder,
            )
            os.replace(folder / "new", library)
        return library

    def draw(
        self,
        case: Case,
        library: Path,
        isa: str,
        size: tuple[int, int],
        form: str = "bytes",
        frames: int = 1,
    ) -> Drawing:
        output = run([self.runner, library, isa, *size, form, frames], self.folder)
        moments = np.frombuffer(output, np.uint8).reshape(len(case.moments), -1)
        seconds = [struct.unpack("d", moment[-8:].tobytes())[0] for moment in moments]
        pixels = moments[:, :-8].reshape(len(case.moments), size[1], size[0], -1)
        return Drawing(pixels, sum(seconds) / len(seconds))
