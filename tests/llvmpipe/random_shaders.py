"""Seeded fragment shaders with nested control flow.

All that steers control flow is exact in any implementation: whole numbers, and floats that hold
small ones. Red and green show a hash of that state, so one wrong step changes the pixel. Blue shows
inexact functions of it.
"""

import random
from collections.abc import Callable

PRELUDE = """#version 300 es
precision highp float;
precision highp int;
uniform int steps;
uniform highp sampler2D image;
out vec4 color;
struct Pair { int n; vec2 v; };
uint trail = 1u;
float shade = 0.0;
int note(int n) { trail = trail * 31u + uint(n); return n & 255; }
"""

LOCALS = """int c = a ^ 5, table[4] = int[4](a, b, 3, steps);
float x = float(a & 15), y = float(b & 15);
Pair pair = Pair(b, vec2(x, y));
ivec3 triple = ivec3(a, b, 7);
"""

STATE = "a + 3 * b + 5 * c + int(x + 7.0 * y + pair.v.x) + pair.n + table[c & 3] + triple.y"

SMOOTH = (
    "sin({})",
    "cos({})",
    "atan({}, 3.0)",
    "sqrt(abs({}))",
    "exp(-abs({}) / 9.0)",
    "log(1.0 + abs({}))",
    "pow(abs({}) / 40.0 + 0.1, 0.7)",
    "tanh({} / 20.0)",
    "smoothstep(-9.0, 30.0, {})",
    "normalize(vec2({}, 5.0)).x",
    "asin(clamp({} / 40.0, -0.5, 0.5) * 0.02)",
)


class Writer:
    """Writes one shader. Whole numbers stay from 0 to 255, and floats from 0 to 31."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.functions = 0
        self.calls_left = 0
        self.in_main = False
        self.counters: list[str] = []

    def below(self, limit: int) -> int:
        # Only random() is promised to give the same numbers in every version of Python.
        return int(self.random.random() * limit)

    def word(self, *words: str) -> str:
        return words[self.below(len(words))]

    def one_of(self, *forms: Callable[[], str]) -> str:
        return forms[self.below(len(forms))]()

    def integer(self, depth: int = 2) -> str:
        if depth == 0:
            constant = str(self.below(20))
            return self.word("a", "b", "c", "pair.n", "steps", constant, *self.counters)

        def part() -> str:
            return self.integer(self.below(depth))

        return self.one_of(
            lambda: f"(({part()} {self.word(*'+-*^|&')} {part()}) & 255)",
            lambda: f"({part()} {self.word('/', '%')} (1 + {part()}))",
            lambda: f"({part()} >> ({part()} & 3))",
            lambda: f"{self.word('min', 'max')}({part()}, {part()})",
            lambda: f"({self.condition(depth - 1)} ? {part()} : {part()})",
            lambda: f"table[{part()} & 3]",
            lambda: f"triple[{part()} % 3]",
            lambda: f"int({self.real(depth - 1)})",
            lambda: f"int(texelFetch(image, ivec2({part()}, {part()}), 0).g * 255.0 + 0.5)",
        )

    def real(self, depth: int = 2) -> str:
        if depth == 0:
            return self.word("x", "y", "pair.v.x", "pair.v.y", f"{self.below(9)}.0")

        def part() -> str:
            return self.real(self.below(depth))

        return self.one_of(
            lambda: f"mod({part()} {self.word(*'+-*')} {part()}, 32.0)",
            lambda: f"abs({part()} - {part()})",
            lambda: f"{self.word('floor', 'ceil', 'trunc', 'roundEven')}({part()} * 0.75)",
            lambda: f"{self.word('min', 'max', 'step')}({part()}, {part()})",
            lambda: f"mod((mat2(pair.v, {part()}, 1.0) * vec2({part()}, 2.0)).x, 32.0)",
            lambda: f"float({self.integer(depth - 1)} & 31)",
        )

    def condition(self, depth: int = 1) -> str:
        order = self.word("<", "<=", ">", ">=")
        simple = self.one_of(
            lambda: f"({self.integer(depth)} {order} {self.integer(0)})",
            lambda: f"(({self.integer(depth)} & {1 + self.below(3)}) == 0)",
            lambda: f"({self.real(depth)} {order} {self.real(0)})",
            lambda: f"(steps {order} {2 + self.below(3)})",
            lambda: f"any(lessThan(pair.v, vec2({self.real(0)})))",
        )
        if depth == 0 or self.below(3):
            return simple
        # The right side has an effect, which shows whether it was evaluated.
        return f"({simple} {self.word('&&', '||', '^^')} note({self.integer(0)}) % 3 == 1)"

    def assignment(self) -> str:
        # No expression with an effect is an operand beside another, whose order would be open.
        return self.one_of(
            lambda: f"{self.word('a', 'b', 'c', 'pair.n')} = {self.pure(self.integer)};",
            lambda: f"{self.word('x', 'y', 'pair.v.x', 'pair.v.y')} = {self.pure(self.real)};",
            lambda: f"table[{self.integer(0)} & 3] = {self.pure(self.integer)};",
            lambda: f"triple[{self.integer(0)} % 3] = {self.pure(self.integer)};",
            lambda: f"note({self.pure(self.integer)});",
            lambda: f"shade += {self.word(*SMOOTH).format(self.real(0))};",
            lambda: f"shade += textureLod(image, vec2(x, {self.real(0)}) / 37.0, 0.0).r;",
            self.call,
        )

    @staticmethod
    def pure(expression: Callable[[], str]) -> str:
        while "note(" in (text := expression()):
            pass
        return text

    def call(self) -> str:
        if not self.functions or not self.calls_left:
            return "pair = Pair(c, pair.v.yx);"
        self.calls_left -= 1
        return f"c = f{self.below(self.functions)}({self.integer(0)}, b);"

    def exit(self) -> str:
        ways = ["break;", "continue;"] * 2 if self.counters else []
        ways.append("{ finish(a); return; }" if self.in_main else f"return {self.integer(0)};")
        if self.below(8) == 0:
            return f"if ({self.integer(0)} + a % 7 == 9) discard;"
        return f"if ((a + b) % 3 == {self.below(3)} && {self.condition(0)}) {self.word(*ways)}"

    def loop(self, depth: int) -> str:
        counter = f"i{len(self.counters)}"
        bound = self.word("3", "steps", f"({self.integer(0)} & 3)")
        self.counters.append(counter)
        body = self.block(depth - 1)
        self.counters.pop()
        return self.word(
            f"for (int {counter} = 0; {counter} < {bound}; {counter}++) {body}",
            f"{{ int {counter} = 0; while ({counter}++ < {bound}) {body} }}",
            f"{{ int {counter} = 0; do {body} while (++{counter} < {bound}); }}",
        )

    def switch(self, depth: int) -> str:
        cases = (
            f"{label}: {self.statement(depth - 1)} {self.word('break;', 'break;', '')}\n"
            for label in ("case 0", "case 1: case 3", "default")
        )
        return f"switch ({self.integer(0)} % 5) {{\n{''.join(cases)}}}"

    def statement(self, depth: int) -> str:
        if depth == 0:
            return self.assignment() if self.below(4) else self.exit()
        return self.one_of(
            self.assignment,
            lambda: self.statement(0),
            lambda: f"if ({self.condition()}) {self.block(depth - 1)}",
            lambda: f"if ({self.condition()}) {self.block(depth - 1)} else {self.block(depth - 1)}",
            lambda: self.loop(depth),
            lambda: self.loop(depth),
            lambda: self.switch(depth),
        )

    def block(self, depth: int) -> str:
        return "{\n" + "".join(self.statement(depth) + "\n" for _ in range(2)) + "}"

    def shader(self) -> str:
        text = PRELUDE + (
            "void finish(int n) {\nnote(n);\nuint hash = trail * 2654435761u;\n"
            "color = vec4(vec2(hash >> 24, hash >> 16 & 255u) / 255.0,\n"
            "             0.5 + 0.5 * shade / (4.0 + abs(shade)), 1);\n}\n"
        )
        for _ in range(2):
            self.calls_left = 1
            text += f"int f{self.functions}(int a, inout int b) {{\n{LOCALS}{self.block(1)}\n"
            text += f"return note({STATE});\n}}\n"
            self.functions += 1
        self.in_main, self.calls_left = True, 3
        text += "void main() {\nint a = int(gl_FragCoord.x) & 255, b = int(gl_FragCoord.y) & 255;\n"
        return (
            text + f"{LOCALS}{self.loop(3)}\n{self.call()}\n{self.block(2)}\nfinish({STATE});\n}}\n"
        )


def random_shader(seed: int) -> str:
    return Writer(seed).shader()
