"""Times rastrum beside its peers, and prints the tables of docs/performance.md.

A wrong picture voids its score. That, or a section that fails, gives status 1 and leaves the docs
as they are.
"""

import argparse
import os
import platform
import re
import shutil
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import commands
import scenes
import workloads
from peers import Peers
from run import ROOT, BenchError, Run
from table import Table

# A section gives tables by name. Those that the page has a place for go into it.
Section = Callable[[], dict[str, str]]

SECTIONS = """sections (default: all but the last four, in about 25 minutes):
  scenes   the ten scenes beside the best peer, on one and two cores
  isa      the same on each instruction set
  gltf     the PBR shader, which the command runs, beside llvmpipe
  tools    twenty workloads of real tools, beside llvmpipe
  flat     nine of upright 2D work, beside pixman
  rays     picking, beside Embree
  wide     every other feature, large and small
  threads  two threads over one
  memory   peak memory, and allocations in a steady frame
  startup  a new context's first frame
  math     the math library, beside cglm
  models   rastrum render beside f3d, and loading beside assimp
  compare  rastrum compare beside odiff
  window   rastrum view beside f3d
  glsl     170 translated shaders, beside llvmpipe
  python   views a second from Python, beside pyrender; needs micromamba
  scale    a tenth, and ten times, as many primitives
  tenfold  models of ten million triangles, which stay in the build folder: 2 GB

Any other name limits the run to that scene, case or workload; rastrum-bench --list and
rastrum-bench-tools --list show them. Results are left in the build folder's bench-results/."""
ONLY_WHEN_NAMED = ("glsl", "python", "scale", "tenfold")


def sections_of(run: Run) -> dict[str, Section]:
    @cache
    def peers() -> Peers:
        return Peers(run)

    def own_table(name: str, *arguments: int) -> dict[str, str]:
        """From a program that checks its results and prints Markdown itself."""
        return {name: run.output(run.program(f"rastrum-bench-{name}"), *arguments).strip()}

    return {
        "scenes": lambda: scenes.scenes(run, peers()),
        "isa": lambda: scenes.isa(run, peers()),
        "gltf": lambda: scenes.gltf(run, peers()),
        "tools": lambda: workloads.tools(run),
        "flat": lambda: workloads.flat(run),
        "rays": lambda: own_table("rays", run.seed),
        "wide": lambda: scenes.wide(run, peers()),
        "threads": lambda: scenes.threads(run, peers()),
        "memory": lambda: scenes.memory(run, peers()),
        "startup": lambda: scenes.startup(run, peers()),
        "math": lambda: own_table("math"),
        "models": lambda: commands.models(run),
        "compare": lambda: commands.compare(run),
        "window": lambda: commands.window(run),
        "glsl": lambda: commands.glsl(run),
        "python": lambda: commands.python(run),
        "scale": lambda: scenes.scale(run, peers()),
        "tenfold": lambda: commands.tenfold(run),
        "machine": lambda: {"machine": describe_machine(run)},
    }


def describe_machine(run: Run) -> str:
    processor = re.search(r"Model name: *(.*)", run.output("lscpu"))
    facts = {
        "Processor": f"{processor[1] if processor else 'Unknown'}, with {run.instruction_sets[0]}",
        "System": platform.freedesktop_os_release()["PRETTY_NAME"],
        "Compiler": run.output(run.setting("CMAKE_C_COMPILER"), "--version").splitlines()[0],
        "rastrum": run.setting("CMAKE_PROJECT_VERSION"),
        "Seed": str(run.seed),
        **run.facts,
    }
    return str(Table(["Item", "Used"], 2, list(facts.items())))


def update_docs(run: Run, tables: dict[str, str]) -> None:
    page = ROOT / "docs/performance.md"
    text = page.read_text(encoding="utf-8")
    # Other sections may not have started the peers, and so cannot name them.
    for name in tables.keys() - (set() if "scenes" in tables else {"machine"}):
        begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
        if begin in text:
            before, after = text[: text.index(begin)], text[text.index(end) :]
            text = f"{before}{begin}\n\n{tables[name]}\n\n{after}"
    page.write_text(text, encoding="utf-8")
    for name, chart in run.charts.items():
        (page.parent / name).write_text(chart, encoding="utf-8")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "./dev bench",
        description=__doc__,
        epilog=SECTIONS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="SECTION|NAME")
    parser.add_argument("--seed", type=positive, default=4099, help="varies the scenes (4099)")
    parser.add_argument("--frames", type=positive, help="timed frames, on both sides")
    parser.add_argument("--update-docs", action="store_true", help="put the tables into docs/")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    return parser


def choose_sections(run: Run, asked: list[str], sections: dict[str, Section]) -> list[str]:
    """Sets the run's names too."""
    run.names = [name for name in asked if name not in sections]
    entries = [entry for entry in run.catalogue if entry.name in run.names]
    if unknown := set(run.names) - {entry.name for entry in entries}:
        raise BenchError(f"'{min(unknown)}' is no section, scene, case or workload; see --help")
    homes = {"score": "scenes", "tools": "tools", "flat": "flat"}
    wanted = (
        sections.keys() & asked
        or {homes.get(entry.beside, "wide") for entry in entries}
        or sections.keys() - ONLY_WHEN_NAMED
    )
    return [name for name in sections if name in wanted or name == "machine"]


def main() -> int:
    parser = argument_parser()
    options = parser.parse_intermixed_args()
    for name in ("RASTRUM_ISA", "RASTRUM_THREADS", "LP_NUM_THREADS"):
        os.environ.pop(name, None)
    run = Run(options.build.resolve(), options.seed, options.frames)
    sections = sections_of(run)
    try:
        chosen = choose_sections(run, options.names, sections)
    except BenchError as error:
        parser.error(str(error))
    if options.update_docs and run.names:
        parser.error("--update-docs needs whole sections, without names")
    if len(os.sched_getaffinity(0)) < 2:
        parser.error("the benchmark needs two cores")

    shutil.rmtree(run.folder, ignore_errors=True)
    run.folder.mkdir()
    tables: dict[str, str] = {}
    for section in chosen:
        try:
            for name, table in sections[section]().items():
                tables[name] = table
                (run.folder / f"{name}.md").write_text(table + "\n", encoding="utf-8")
                print(f"{'## ' + name:70}\n\n{table}\n", flush=True)
        except BenchError as error:
            run.faults.append(str(error))
    for fault in run.faults:
        print(f"bench: {fault}", file=sys.stderr)
    if options.update_docs and not run.faults:
        update_docs(run, tables)
    return 1 if run.faults else 0


sys.exit(main())
