"""The CPU time of building Debian's packages with our wrappers, against building them with LLVM."""
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, Failure, Setup, run
from table import Column, report

sys.path.append(str(ROOT / "scripts"))
from debian_projects import PROJECTS, Build, Compilers, Project, llvm_compilers, our_compilers  # noqa: E402

NAMES = [f"build-{project.name}" for project in PROJECTS]
FOLDER = ROOT / "build/debian"  # shared with scripts/debian-builds, so that a source is fetched once

FRONT_END = re.compile(r"clang.*|rustc")
# Clang has an assembler of its own, so GNU's runs only for us.
OURS = re.compile(r"usm-.*|(.*-)?as")


@dataclass(frozen=True)
class Times:
    whole: float
    by_program: list[tuple[str, float]]

    def of(self, programs: re.Pattern[str]) -> float:
        return sum(seconds for name, seconds in self.by_program if programs.fullmatch(name))


def time_build(project: Project, compilers: Compilers, setup: Setup) -> Times:
    """Both sides get the preloaded library, so both pay for it."""
    timer = setup.folder / "process_times.so"
    if not timer.exists():
        run(["gcc", "-O2", "-shared", "-fPIC", ROOT / "bench/process_times.c", "-o", timer])
    notes = setup.folder / "process_times"
    notes.write_text("")
    timed = Compilers(f"{compilers.name}-timed", compilers.variables)
    build = Build(project, timed, FOLDER, len(os.sched_getaffinity(0)))
    if not build.run(project.configure).succeeded:
        raise Failure(f"see {build.log}")
    build.variables |= {"LD_PRELOAD": str(timer), "PROCESS_TIMES": str(notes), "CCACHE_DISABLE": "1"}
    step = build.run(project.build)
    if not step.succeeded:
        raise Failure(f"see {build.log}")
    shutil.rmtree(build.tree)
    lines = [line.split(" ", 1) for line in notes.read_text().splitlines()]
    return Times(step.seconds, [(Path(path).name, int(microseconds) / 1e6) for microseconds, path in lines])


def report_builds(setup: Setup) -> bool:
    """Each side builds a project once, whatever the number of rounds: a build is hundreds of samples."""
    projects = {name.removeprefix("build-"): project for name, project in zip(NAMES, PROJECTS)
                if name in setup.chosen(NAMES)}

    def measure(name: str) -> list[float]:
        llvm = time_build(projects[name], llvm_compilers(), setup).whole
        ours = time_build(projects[name], our_compilers(setup.binary.parent), setup)
        front, back = ours.of(FRONT_END), ours.of(OURS)
        parts = [ours.whole, front, back, ours.whole - front - back]
        return [llvm, ours.whole, *(seconds / llvm for seconds in parts), back / ours.whole]

    columns = [Column("LLVM, s", 1), Column("With us, s", 1), Column("Time (LLVM = 1)", 2, True),
               Column("Of that: front end", 2, True), Column("usm-ssa", 3, True), Column("Other tools", 2),
               Column("usm-ssa's share of our build", 2, True)]
    return all([report(f"Builds of Debian's packages in {language}, in CPU time", columns,
                       [name for name, project in projects.items() if project.language == language], measure)
                for language in dict.fromkeys(project.language for project in PROJECTS)])
