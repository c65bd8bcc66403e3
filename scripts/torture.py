"""GCC's gcc.c-torture/execute, through clang's LLVM IR, against what llc -O0 makes of the same IR.

Each of these programs checks itself. One counts only if llc's build of it succeeds, and ours must then
print the same or be refused. The programs come from Debian's gcc-12-source, which apt fetches on first use.
"""
import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from differential import BUILD, IR_KINDS, TARGETS, Difference, Trial

SUITE = "gcc.c-torture/execute"
FETCH = """apt-get download gcc-12-source
dpkg-deb -x gcc-12-source_*.deb .
tar xf usr/src/gcc-12/gcc-12*.tar.xz --wildcards --strip-components=3 "$@"
"""
# Flags that a program asks for and that change its meaning.
MEANINGFUL = re.compile(r"-fwrapv|-fno-strict-(?:overflow|aliasing)|-fgnu89-inline|-std=\w+")
REFUSAL = re.compile(r"error: (.*(?:not supported|supported only|at most).*)")


def unpack_tests(folder: Path, suites: list[str]) -> None:
    """Gives the folder those of GCC's test suites that it lacks."""
    missing = [suite for suite in suites if not (folder / suite).is_dir()]
    if not missing:
        return
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as download:
        patterns = [f"*/gcc/testsuite/{suite}/*" for suite in missing]
        subprocess.run(["sh", "-ec", FETCH, "sh", *patterns], cwd=download, check=True)
        for suite in missing:
            (folder / suite).parent.mkdir(exist_ok=True)
            Path(download, suite).rename(folder / suite)


def judge(trial: Trial, source: Path, flags: list[str]) -> str:
    asked = MEANINGFUL.findall(source.read_text(errors="replace"))
    try:
        trial.run("clang-19", "-w", f"--target={trial.target}-linux-gnu", "-std=gnu89", *flags, *asked,
                  "-Wno-int-conversion", "-S", "-emit-llvm", source, "-o", "program.ll")
        trial.run("llc-19", "-O0", "-relocation-model=pic", "-filetype=obj", "program.ll", "-o", "theirs.o")
        expected = trial.link_and_run("theirs", seconds=10)
    except (Difference, subprocess.TimeoutExpired):
        return "no reference"
    try:
        trial.expect("program.ll", expected)
    except (Difference, subprocess.TimeoutExpired) as error:
        refusal = REFUSAL.search(str(error))
        if refusal and not (trial.folder / "ours.o").exists():
            return f"refused: {refusal[1]}"
        if (trial.folder / "printed").exists() and "%p" in source.read_text(errors="replace"):
            return "no reference"  # it prints addresses
        (trial.folder / "cause").write_text(f"{error}\n")
        return "wrong"
    return "passed"


def tally_verdicts(attempt: Callable[[Path], str], sources: list[Path], folder: Path,
                   name: str) -> Counter[str]:
    """Tries the sources on all cores, and logs each verdict."""
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool, (folder / f"{name}.log").open("w") as log:
        for source, verdict in zip(sources, pool.map(attempt, sources)):
            print(source.relative_to(folder), verdict, file=log, flush=True)
            tally[verdict.partition(":")[0]] += 1
            print(f"\r{tally.total()} of {len(sources)}", end="", file=sys.stderr)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-t", "--target", choices=TARGETS, default="x86_64")
    parser.add_argument("--optimised", action="store_true", help="let clang optimise the IR")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try only every Nth program")
    parser.add_argument("--folder", type=Path, default=BUILD / "torture",
                        help="for the programs, verdicts and failures (default: build/torture)")
    parser.add_argument("--binary", type=Path, default=BUILD / "bin/usm-ssa", help="the tool to test")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    name = f"{arguments.target}-{'optimised' if arguments.optimised else 'unoptimised'}"
    unpack_tests(folder, [SUITE])
    sources = sorted([*folder.glob(f"{SUITE}/*.c"), *folder.glob(f"{SUITE}/ieee/*.c")])[::arguments.every]

    def attempt(source: Path) -> str:
        with tempfile.TemporaryDirectory(prefix="usm-torture-") as scratch:
            trial = Trial(arguments.binary.resolve(), arguments.target, TARGETS[arguments.target], [],
                          Path(scratch))
            verdict = judge(trial, source, IR_KINDS[1 if arguments.optimised else 2])
            if verdict == "wrong":
                kept = shutil.copytree(scratch, folder / name / source.stem, dirs_exist_ok=True)
                print(f"\n{kept}: wrong", flush=True)
            return verdict

    tally = tally_verdicts(attempt, sources, folder, name)
    print(f"\n{name}: {tally['passed']} pass, {tally['refused']} are refused, {tally['wrong']} are wrong, "
          f"{tally['no reference']} have no reference")
    return 1 if tally["wrong"] or not tally["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
