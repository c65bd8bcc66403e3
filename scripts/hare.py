"""Builds the Hare toolchain once with QBE and once with usm-qbe, and runs harec's and hare's tests.

Every test that passes with QBE must pass with usm-qbe. The sources are Debian trixie's, which apt fetches on
first use. Each build stays in a folder of its own, with a log of its commands and their output.
Hare skips its slowest tests unless the environment has HARETEST_INCLUDE=slow.
"""
import argparse
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from debian_sources import fetch, output_of
from differential import BUILD, TARGETS

RELEASE = "trixie"
QBE_TARGETS = {"x86_64": "amd64_sysv", "aarch64": "arm64", "riscv64": "rv64"}
JOBS = f"-j{len(os.sched_getaffinity(0))}"
# Ends a program that hangs. The longest step takes a few minutes under qemu.
SECONDS_PER_STEP = 1800
VERDICT = re.compile(r"(?m)^(\S+?)\.{3,}(PASS|FAIL|SKIP) in ")

Verdicts = dict[str, bool]  # by test: whether it passed


@dataclass
class Build:
    """Hare, compiled by one back end for one target."""
    qbe: Path
    flags: str
    target: str
    folder: Path

    def run(self, package: str, *command: str | Path, **variables: str) -> tuple[bool, str]:
        """Gives whether the command succeeded, and its output."""
        words = [str(word) for word in command]
        result = subprocess.run(["timeout", str(SECONDS_PER_STEP), *words], cwd=self.folder / package,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                text=True, errors="replace", env={**os.environ, **variables})
        with (self.folder / "log").open("a") as log:
            print(f"$ {shlex.join(words)}\n{result.stdout}status {result.returncode}", file=log)
        return result.returncode == 0, result.stdout

    def execute(self, package: str, program: str, **variables: str) -> tuple[bool, str]:
        emulator = [] if self.target == platform.machine() else [f"qemu-{self.target}"]
        return self.run(package, *emulator, program, **variables)

    def tools(self, target: str) -> dict[str, str]:
        return {"QBE": str(self.qbe), "QBEFLAGS": self.flags, "AS": f"{target}-linux-gnu-as",
                "LD": f"{target}-linux-gnu-ld"}

    def make(self, package: str, variables: dict[str, str], *goals: str) -> None:
        settings = [f"{name}={value}" for name, value in variables.items()]
        self.run(package, "make", JOBS, "--keep-going", *settings, *goals)

    def test_harec(self) -> Verdicts:
        tests = sorted(f"tests/{source.stem}" for source in self.folder.glob("harec/tests/[0-9]*.ha"))
        self.make("harec", {**self.tools(self.target), "ARCH": self.target, "HARECFLAGS": f"-a {self.target}",
                            "QBEFLAGS": f"{self.flags} -t {QBE_TARGETS[self.target]}"}, *tests)
        # Some tests run harec on code that imports these modules.
        modules = {f"HARE_TD_{module}": f".cache/{module}.td" for module in ("rt", "testmod")}
        return {test: self.execute("harec", test, **modules)[0] for test in tests}

    def test_hare(self) -> Verdicts:
        """The build driver, itself compiled by the back end, builds the standard library's tests."""
        host = platform.machine()
        harec = {"HAREC": str(self.folder / "harec/.bin/harec")}
        self.make("hare", {**self.tools(host), **harec, "ARCH": host}, ".bin/hare")
        self.run("hare", ".bin/hare", "test", "-a", self.target, "-o", ".bin/tests", HAREPATH=".",
                 HARECACHE=str(self.folder / "cache"), **harec, **self.tools(self.target))
        verdicts: Verdicts = {}
        for name, verdict in VERDICT.findall(self.execute("hare", ".bin/tests")[1]):
            while name in verdicts:  # two tests may have one name
                name += "'"
            verdicts[name] = verdict == "PASS"
        return verdicts

    def test(self, sources: Path) -> dict[str, Verdicts]:
        shutil.rmtree(self.folder, ignore_errors=True)
        for package in ("harec", "hare"):
            shutil.copytree(sources / package, self.folder / package, symlinks=True)
        return {"harec": self.test_harec(), "hare": self.test_hare()}


def prepare(sources: Path) -> None:
    """Fetches the packages and builds those that are written in C."""
    output_of(["make", JOBS], fetch("qbe", sources, RELEASE))
    for package in ("harec", "hare"):
        tree = fetch(package, sources, RELEASE)
        shutil.copy(tree / "configs/linux.mk", tree / "config.mk")
    output_of(["make", JOBS, f"ARCH={platform.machine()}"], sources / "harec")


def agree(suite: str, theirs: Verdicts, ours: Verdicts) -> bool:
    required = [test for test, passed in theirs.items() if passed]
    failed = [test for test in required if not ours.get(test)]
    print(f"{suite}: {len(required)} of {len(theirs)} tests pass with QBE, "
          f"and {len(required) - len(failed)} of those with usm-qbe")
    for test in failed if ours else []:
        print(f"  {test} {'fails' if test in ours else 'did not run'}")
    return bool(required) and not failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-t", "--target", choices=TARGETS, default="x86_64")
    parser.add_argument("--unoptimised", action="store_true", help="give usm-qbe -O0")
    parser.add_argument("--folder", type=Path, default=BUILD / "hare",
                        help="for the sources, builds and logs (default: build/hare)")
    parser.add_argument("--binary", type=Path, default=BUILD / "bin/usm-qbe", help="the tool to test")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    target = arguments.target
    prepare(folder)
    theirs = Build(folder / "qbe/qbe", "", target, folder / f"{target}-qbe").test(folder)
    ours = Build(arguments.binary.resolve(), "-O0" if arguments.unoptimised else "", target,
                 folder / f"{target}-usm-qbe").test(folder)
    if all([agree(suite, theirs[suite], ours[suite]) for suite in theirs]):
        return 0
    print(f"see {folder}/{target}-*/log")
    return 1


if __name__ == "__main__":
    sys.exit(main())
