"""Shaders whose pictures differ from llvmpipe's, and why.

Each reason comes with an edit that takes the cause away. The edited shader must then match.
"""

import re
from dataclasses import dataclass, replace

from cases import Case


@dataclass(frozen=True)
class Reason:
    text: str
    pattern: str
    replacement: str

    def remove_from(self, case: Case) -> Case:
        fragment = re.sub(self.pattern, self.replacement, case.fragment)
        return replace(case, name=f"{case.name}-edited", fragment=fragment)


KNOWN: dict[str, Reason] = {}
