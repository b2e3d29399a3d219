"""Shaders whose pictures differ from llvmpipe's, and why.

Each reason comes with an edit that takes the cause away. The edited shader must then match.
"""

import re
from dataclasses import dataclass, replace

from cases import Case


@dataclass(frozen=True)
class Reason:
    text: str
    edits: dict[str, str]  # Patterns, and their replacements.

    def remove_from(self, case: Case) -> Case:
        fragment = case.fragment
        for pattern, replacement in self.edits.items():
            fragment = re.sub(pattern, replacement, fragment)
        return replace(case, name=f"{case.name}-edited", fragment=fragment)


SINE_HASH = Reason(
    "a hash magnifies the last bits of sin",
    {r"fract\(sin\(": "fract(sin(0.01 * ", r"(43758|12345)\.\d+": "4.3758"},
)
SINE_HASHES = """BlockDissolve FilmBurn GridFlip Mosaic PuzzleRight StaticFade StripDatamoshGlitch
    TVStatic burn0 crosshatch fragment luminance_melt old_tv_lost_signal perlin randomNoisex
    randomsquares static_wipe wind"""

FINEST_LEVEL = {r"(texture(?:2D|Offset)\((?:[^()]|\([^()]*\))*)\)": r"\1, -16.0)"}

KNOWN = {f"transitions/{name}": SINE_HASH for name in SINE_HASHES.split()} | {
    "transitions/ButterflyWaveScrawler": Reason(
        "it magnifies the error of llvmpipe's acos 120 times",
        {r"acos\(dot\(o, h\)\)": "atan(sqrt(1.0 - o.x * o.x), o.x)"},
    ),
    "glmark2/bump-height": Reason("it magnifies the rounding of mip levels 13 times", FINEST_LEVEL),
    "glmark2/light-refract": Reason("its mip levels depend on other texels", FINEST_LEVEL),
    "language/sampling": Reason(
        "between two mip levels, an offset counts texels of the nearer", FINEST_LEVEL
    ),
}
