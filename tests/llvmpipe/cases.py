"""The shaders that are compared, completed as the programs that they come from would."""

import fnmatch
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from random_shaders import random_shader

OWN = Path(__file__).parent / "shaders"
LANGUAGE = Path(__file__).parent / "language"
GLMARK2 = Path("/usr/share/glmark2/shaders")

Values = Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Case:
    name: str
    vertex: str
    fragment: str
    is_surface: bool = False
    # Each gives a picture. Uniforms that they do not name get values from inputs.py.
    moments: Sequence[Values] = field(default_factory=lambda: [{}])

    @property
    def group(self) -> str:
        return self.name.split("/")[0]

    def is_named(self, pattern: str) -> bool:
        return pattern == self.group or fnmatch.fnmatch(self.name, pattern)


SQUARE = """#version 300 es
in vec2 position;
out vec2 uv;
void main() { uv = 0.5 * position + 0.5; gl_Position = vec4(position, 0, 1); }
"""

TRANSITION = """#version 300 es
precision highp float;
precision highp int;
#define texture2D texture
precision highp sampler2D;
uniform sampler2D from, to;
uniform float progress, ratio;
in vec2 _uv;
out vec4 _color;
vec4 getFromColor(vec2 uv) { return texture(from, uv); }
vec4 getToColor(vec2 uv) { return texture(to, uv); }
%s
void main() { _color = transition(_uv); }
"""


def transitions(package: Path) -> Iterator[Case]:
    for entry in json.loads((package / "gl-transitions.json").read_text(encoding="utf-8")):
        defaults = {
            name: value if isinstance(value, list) else [value]
            for name, value in entry["defaultParams"].items()
        }
        yield Case(
            f"transitions/{entry['name']}",
            SQUARE.replace("uv", "_uv"),
            TRANSITION % entry["glsl"],
            moments=[defaults | {"progress": [at], "ratio": [5 / 3]} for at in (0.31, 0.68)],
        )


# Fragment shaders whose vertex shader has another name, or that have several.
GLMARK2_PARTNERS = {
    "desktop-blur": ["desktop"],
    "effect-2d-convolution": ["effect-2d"],
    "light-basic": ["light-basic", "pulsar", "pulsar-light"],
    "light-basic-tex": ["light-basic", "light-basic-texgen"],
    "light-basic-tex-bilinear": ["light-basic"],
    "light-cel": ["light-phong"],
} | {
    f"terrain-{name}": ["terrain-texture"]
    for name in ("blur", "luminance", "noise", "normalmap", "overlay")
}

GLMARK2_CONSTANTS = {
    "LightSourcePosition": "vec4(20.0, 20.0, 10.0, 1.0)",
    "LightSourceHalfVector": "vec3(0.408, 0.408, 0.816)",
    "MaterialDiffuse": "vec4(0.7, 0.8, 0.9, 1.0)",
    "TextureSize": "vec2(512.0)",
    "TextureStepX": "(1.0 / 512.0)",
    "TextureStepY": "(1.0 / 512.0)",
    "RefractiveIndex": "1.2",
    "PI": "3.14159265",
    "HIGHP_OR_DEFAULT": "highp",
    "MEDIUMP_OR_DEFAULT": "highp",
    # glmark2 binds these inputs by name; rastrum goes by what a name means.
    "tvertex0": "a_normal",
    "tvertex1": "a_tangent",
    "tvertex2": "a_color",
    "vtxcolor": "a_color",
    "uvIn": "a_texcoord",
}


def glmark2_source(name: str, stage: str) -> str:
    def read(file: str) -> str:
        return (GLMARK2 / file).read_text(encoding="utf-8")

    place = "vUv" if name.startswith("terrain") else "TextureCoord"
    taps = (
        f"texture2D(Texture0, {place} + vec2({x}.0, {y}.0) / 512.0) / 9.0"
        for x in (-1, 0, 1)
        for y in (-1, 0, 1)
    )
    loops = "VertexLoops" if stage == "vert" else "FragmentLoops"
    steps = {
        "conditionals": read("conditionals-step-conditional.all") * 3,
        "function": read("function-call.all") * 2,
        "loop": read("loop-step-loop.all").replace("$NLOOPS$", loops),
    }
    holes = {
        "MAIN": steps.get(name, ""),
        "PROCESS": read("function-step-medium.all"),
        "CONVOLUTION": f"result = {' + '.join(taps)};",
        "DO_LIGHTS": "gl_FragColor = compute_color(LightSourcePosition, vec4(0.8));",
    }
    text = re.sub(r"\$(\w+)\$", lambda hole: holes[hole[1]], read(f"{name}.{stage}"))
    defines = "".join(
        f"#define {word} {value}\n"
        for word, value in GLMARK2_CONSTANTS.items()
        if not re.search(rf"\b(float|vec\d) +{word} *=", text)
    )
    return f"#version 100\nprecision highp float;\nprecision highp sampler2D;\n{defines}{text}"


def glmark2() -> Iterator[Case]:
    for name in sorted(path.stem for path in GLMARK2.glob("*.frag")):
        for index, partner in enumerate(GLMARK2_PARTNERS.get(name, [name])):
            vertex = glmark2_source(partner, "vert")
            yield Case(
                f"glmark2/{name}+{partner}" if index else f"glmark2/{name}",
                vertex,
                glmark2_source(name, "frag"),
                is_surface="uniform mat4" in vertex,
            )


def own() -> Iterator[Case]:
    for path in sorted(OWN.glob("*.frag")):
        vertex = path.with_suffix(".vert")
        text = vertex.read_text() if vertex.exists() else SQUARE
        yield Case(f"own/{path.stem}", text, path.read_text(), is_surface=vertex.exists())


def language() -> Iterator[Case]:
    vertex, frame = ((LANGUAGE / f"frame.{stage}").read_text() for stage in ("vert", "frag"))
    for path in sorted(LANGUAGE.glob("*.bands")):
        lines = path.read_text().splitlines()
        bands = "\n".join(f"    case {i}: {{ {line} break; }}" for i, line in enumerate(lines))
        fragment = frame.replace("BANDS", str(len(lines))).replace("CASES", bands)
        yield Case(f"language/{path.stem}", vertex, fragment, is_surface=True)


def random_cases(seeds: range) -> Iterator[Case]:
    for seed in seeds:
        yield Case(
            f"random/{seed}", SQUARE, random_shader(seed), moments=[{"steps": [2]}, {"steps": [4]}]
        )
