"""GCC's C++ tests that run, through clang's LLVM IR, against what llc -O0 makes of the same IR.

Each of these programs checks itself. One counts only if llc's build of it succeeds, and ours must then print
the same or be refused, unless LLVM's -O2 breaks it as ours does.
Its bitcode must give the same object as its text. The programs are those of g++.dg and g++.old-deja in
Debian's gcc-12-source. Their IR and their references are kept for the next run.
"""
import argparse
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from differential import BUILD, IR_KINDS, TARGETS, Crash, Difference, Trial
from torture import REFUSAL, tally_verdicts, unpack_tests

SUITES = ["g++.dg", "g++.old-deja"]
RUNS = re.compile(r"dg-do\s+run")
OPTIONS = re.compile(r'dg-(?:additional-)?options\s+"([^"]*)"')
MORE_SOURCES = re.compile(r'dg-additional-sources\s+"?([^"}]*)')
# Flags that a program asks for and that change its meaning.
MEANINGFUL = re.compile(r"-std=\S+|-f(?:wrapv|short-enums|check-new|sized-deallocation|aligned-new|char8_t|"
                        r"no-(?:strict-aliasing|elide-constructors|rtti|exceptions|access-control))\b")
NEEDS_CXX20 = re.compile(r"dg-(?:do|require)[^\n]*(?:c\+\+2|concepts)")
# The two linkers take turns.
LINKERS = {"-O0": "-fuse-ld=lld-19", "-O2": "-fuse-ld=bfd"}


@dataclass
class Campaign:
    tool: Path
    target: str
    version: str
    ir_flags: list[str]
    folder: Path

    def link_and_run(self, trial: Trial, objects: list[str], linker: str, seconds: float,
                     name: str = "program") -> str:
        trial.run(f"clang++-{self.version}", f"--target={self.target}-linux-gnu", linker, "-Wl,--gc-sections",
                  *objects, "-latomic", "-o", name)
        return trial.execute(name, seconds)

    def make_ir(self, trial: Trial, source: Path, text: str) -> None:
        asked = MEANINGFUL.findall(" ".join(OPTIONS.findall(text)))
        others = [source.parent / name for name in " ".join(MORE_SOURCES.findall(text)).split()]
        standards = ["gnu++23"] if NEEDS_CXX20.search(text) else ["gnu++17", "gnu++98"]
        for standard in standards:
            try:
                for number, part in enumerate([source, *others]):
                    trial.run(f"clang++-{self.version}", "-w", f"--target={self.target}-linux-gnu",
                              f"-std={standard}", *self.ir_flags, *asked, "-S", "-emit-llvm", part,
                              "-o", f"{number}.ll")
                return
            except Difference:
                if standard == standards[-1]:
                    raise

    def prepare(self, trial: Trial, source: Path) -> None:
        """Leaves the IR, and the file `expected` if there is a reference."""
        try:
            self.make_ir(trial, source, source.read_text(errors="replace"))
            parts = sorted(path.stem for path in trial.folder.glob("*.ll"))
            for part in parts:
                trial.run(f"llc-{self.version}", "-O0", "-relocation-model=pic", "-filetype=obj",
                          f"{part}.ll", "-o", f"{part}.o")
                trial.run(f"llvm-as-{self.version}", f"{part}.ll")
            objects = [f"{part}.o" for part in parts]
            printed = self.link_and_run(trial, objects, LINKERS["-O0"], 10)
            # One that prints addresses has none. qemu never randomises them, but a long name moves the stack.
            if not printed or printed == self.link_and_run(trial, ["-no-pie", *objects], LINKERS["-O2"], 10,
                                                           "the-same-program-at-other-addresses"):
                (trial.folder / "expected").write_text(printed)
        except (Difference, subprocess.TimeoutExpired):
            pass

    def compile(self, trial: Trial, level: str, part: str) -> str:
        for form, name in (("ll", "o"), ("bc", "bc.o")):
            try:
                trial.run(self.tool, level, "--verify", "-j1", "-c", f"{part}.{form}", "-o", f"{part}.{name}")
            except Difference as error:
                if form == "ll" and (refusal := REFUSAL.search(str(error))):
                    raise Refusal(refusal[1]) from error
                raise
        if (trial.folder / f"{part}.o").read_bytes() != (trial.folder / f"{part}.bc.o").read_bytes():
            raise Difference(f"text and bitcode give different objects at {level}")
        return f"{part}.o"

    def survives_llvm(self, trial: Trial, parts: list[str]) -> bool:
        """A program that throws from a signal handler, for example, works only until it is optimised."""
        try:
            printed = self.link_and_run(trial, ["-O2", *[f"{part}.ll" for part in parts]], LINKERS["-O0"], 10)
        except Crash:
            return False
        return printed == (trial.folder / "expected").read_text()

    def judge(self, source: Path, name: str) -> str:
        trial = Trial(self.tool, self.target, TARGETS[self.target], [], self.folder / name)
        if not (trial.folder / "prepared").exists():
            shutil.rmtree(trial.folder, ignore_errors=True)
            trial.folder.mkdir(parents=True)
            self.prepare(trial, source)
            (trial.folder / "prepared").touch()
        if not (trial.folder / "expected").exists():
            return "no reference"
        parts = sorted(path.stem for path in trial.folder.glob("*.ll"))
        (trial.folder / "commands").write_text("")
        try:
            for level, linker in LINKERS.items():
                objects = [self.compile(trial, level, part) for part in parts]
                if self.link_and_run(trial, objects, linker, 60) != (trial.folder / "expected").read_text():
                    raise Difference(f"the output differs at {level}")
        except Refusal as refusal:
            return f"refused: {refusal}"
        except (Difference, subprocess.TimeoutExpired) as error:
            if not self.survives_llvm(trial, parts):
                return "undefined"
            print(f"\n{trial.folder}: {error}", flush=True)
            return "wrong"
        (trial.folder / "program").unlink()
        return "passed"


class Refusal(Exception):
    """The tool has said that it does not support something."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-t", "--target", choices=TARGETS, default="x86_64")
    parser.add_argument("--llvm", choices=["19", "22"], default="19", help="the version of clang and llc")
    parser.add_argument("--optimised", action="store_true", help="let clang optimise the IR")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try only every Nth program")
    parser.add_argument("--only", default="", metavar="PATTERN", help="try only the paths that match")
    parser.add_argument("--folder", type=Path, default=BUILD / "torture",
                        help="for the programs, their IR and the verdicts (default: build/torture)")
    parser.add_argument("--binary", type=Path, default=BUILD / "bin/usm-ssa", help="the tool to test")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    name = f"cxx-{arguments.llvm}-{arguments.target}-{'optimised' if arguments.optimised else 'unoptimised'}"
    unpack_tests(folder, SUITES)
    sources = [source for suite in SUITES for source in sorted(folder.glob(f"{suite}/**/*.C"))
               if RUNS.search(text := source.read_text(errors="replace")) and "dg-shouldfail" not in text]
    sources = sources[::arguments.every]
    sources = [source for source in sources if re.search(arguments.only, str(source.relative_to(folder)))]
    campaign = Campaign(arguments.binary.resolve(), arguments.target, arguments.llvm,
                        IR_KINDS[1 if arguments.optimised else 2], folder / name)

    def attempt(source: Path) -> str:
        return campaign.judge(source, str(source.relative_to(folder).with_suffix("")))

    tally = tally_verdicts(attempt, sources, folder, name)
    print(f"\n{name}: {tally['passed']} pass, {tally['refused']} are refused, {tally['wrong']} are wrong, "
          f"{tally['undefined']} fail at LLVM's -O2 too, {tally['no reference']} have no reference")
    return 1 if tally["wrong"] or not tally["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
