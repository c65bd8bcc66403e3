"""Differential testing: Csmith programs against clang, and generated ones against the interpreter.

A seed decides a program and its CPU. Results are logged, so a campaign that is stopped goes on where it
was, and tries its failures again. Each failure is kept in a folder of its own.
"""
import argparse
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
# A target, our name for a CPU, and clang's flags for it. There is one for each way of selecting instructions.
MACHINES: list[tuple[str, str, list[str]]] = [
    ("x86_64", "x86-64", []), ("aarch64", "armv8-a", []), ("riscv64", "rv64gc", []),
    ("x86_64", "x86-64-v3", ["-march=x86-64-v3"]), ("aarch64", "armv8.2-a", ["-march=armv8.2-a"]),
    ("riscv64", "rv64gc,+zba,+zbb", ["-march=rv64gc_zba_zbb"]),
    ("x86_64", "x86-64-v2", ["-march=x86-64-v2"]),
    ("x86_64", "x86-64-v2,+avx", ["-march=x86-64-v2", "-mavx"])]
TARGETS = {target: cpu for target, cpu, _ in MACHINES[:3]}  # with their baselines
# Unoptimised, optimised, and unoptimised but without the `noinline` that -O0 puts on every function.
IR_KINDS = [["-O0"], ["-O2"], ["-O2", "-Xclang", "-disable-llvm-passes"]]
LEVELS = ["-O0", "-O2"]
BATCH = 50  # generated programs that share one link and one run

Verdicts = dict[int, str]  # by seed: passed, failed or skipped


class Difference(Exception):
    """A step failed, or the two sides printed different things."""


class Crash(Difference):
    """A signal ended a step."""


@dataclass
class Trial:
    """The files and commands of one comparison."""
    tool: Path
    target: str
    cpu: str
    clang_flags: Sequence[str]
    folder: Path

    def run(self, *command: str | Path, seconds: float = 120) -> str:
        words = [str(word) for word in command]
        with (self.folder / "commands").open("a") as log:
            print(shlex.join(words), file=log)
        result = subprocess.run(words, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True,
                                text=True, errors="replace", timeout=seconds)
        if result.returncode != 0:
            kind = Crash if result.returncode < 0 else Difference
            raise kind(f"{shlex.join(words)} ended with {result.returncode}\n{result.stderr[:2000]}")
        return result.stdout

    def link_and_run(self, name: str, seconds: float) -> str:
        self.run(f"{self.target}-linux-gnu-gcc", f"{name}.o", "-Wl,--as-needed", "-lstdc++", "-lm",
                 "-o", name)
        return self.execute(name, seconds)

    def execute(self, name: str, seconds: float) -> str:
        if self.target == platform.machine():
            return self.run(f"./{name}", seconds=seconds)
        return self.run(f"qemu-{self.target}", "-L", f"/usr/{self.target}-linux-gnu", name, seconds=seconds)

    def expect(self, source: str, expected: str) -> None:
        (self.folder / "expected").write_text(expected)
        for level in LEVELS:
            self.run(self.tool, level, "--verify", "-j1", "-t", self.target, "--cpu", self.cpu, "-c", source,
                     "-o", "ours.o")
            printed = self.link_and_run("ours", seconds=60)
            if printed != expected:
                (self.folder / "printed").write_text(printed)
                raise Difference(f"the output differs at {level}")


@dataclass
class Campaign:
    tool: Path
    folder: Path
    csmith_flags: Sequence[str]

    def attempt(self, name: str | None, seed: int, steps: Callable[[Trial], str]) -> str:
        """Keeps a failure under `name`, if there is one."""
        with tempfile.TemporaryDirectory(prefix="usm-differential-") as scratch:
            trial = Trial(self.tool, *MACHINES[seed % len(MACHINES)], Path(scratch))
            try:
                return steps(trial)
            except (Difference, subprocess.TimeoutExpired) as error:
                if name is not None:
                    (trial.folder / "cause").write_text(f"{error}\n")
                    kept = self.folder / f"{name}-{seed}-{trial.target}"
                    shutil.copytree(scratch, kept, dirs_exist_ok=True)
                    print(f"\n{kept}: {error}", flush=True)
                return "failed"

    def try_csmith(self, seeds: Sequence[int]) -> Verdicts:
        (seed,) = seeds

        def steps(trial: Trial) -> str:
            clang = ["clang-19", "-w", f"--target={trial.target}-linux-gnu", *trial.clang_flags]
            trial.run("csmith", "--seed", str(seed), *self.csmith_flags, "-o", "program.c")
            trial.run(*clang, *IR_KINDS[seed // len(MACHINES) % len(IR_KINDS)], "-I/usr/include/csmith",
                      "-S", "-emit-llvm", "program.c")
            trial.run(*clang, "-O0", "-c", "program.ll", "-o", "theirs.o")
            try:
                expected = trial.link_and_run("theirs", seconds=1)
            except (subprocess.TimeoutExpired, Crash):
                return "skipped"  # Csmith's programs need not end, and clang may assume that they do
            trial.expect("program.ll", expected)
            return "passed"

        return {seed: self.attempt("csmith", seed, steps)}

    def try_generated(self, seeds: Sequence[int]) -> Verdicts:
        def steps(trial: Trial) -> str:
            texts = trial.run(self.tool.with_name("usm-generate"), *map(str, seeds)).split("\f")[:-1]
            (trial.folder / "program.usm").write_text(texts[0] if len(texts) == 1 else joined(texts))
            trial.expect("program.usm", trial.run(self.tool, "--interpret", "program.usm"))
            return "passed"

        verdict = self.attempt("generated" if len(seeds) == 1 else None, seeds[0], steps)
        if verdict == "passed" or len(seeds) == 1:
            return dict.fromkeys(seeds, verdict)
        return {seed: self.try_generated([seed])[seed] for seed in seeds}

    def run(self, kind: str, count: int, batch: int,
            work: Callable[[Sequence[int]], Verdicts]) -> Counter[str]:
        log = self.folder / f"{kind}.log"
        log.touch()
        settled = re.findall(r"(\d+) (passed|skipped)\n", log.read_text())
        verdicts = {int(seed): verdict for seed, verdict in settled if int(seed) < count}
        batches = []
        for first in range(len(MACHINES)):
            waiting = [seed for seed in range(first, count, len(MACHINES)) if seed not in verdicts]
            batches += [waiting[start:start + batch] for start in range(0, len(waiting), batch)]
        tally = Counter(verdicts.values())
        pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
        try:
            for results in pool.map(work, sorted(batches)):
                with log.open("a") as file:
                    file.writelines(f"{seed} {verdict}\n" for seed, verdict in results.items())
                tally.update(results.values())
                print(f"\r{kind}: {tally.total()} of {count}, {tally['failed']} failed",
                      end="", file=sys.stderr)
        finally:
            pool.shutdown(cancel_futures=True)
            print(file=sys.stderr)
        return tally


def joined(texts: Sequence[str]) -> str:
    """One module that runs each of the programs in turn."""
    renamed = [text.replace("@", f"@p{index}.") for index, text in enumerate(texts)]
    calls = "".join(f"    call @p{index}.main\n" for index in range(len(texts)))
    return "".join(renamed) + f"func @main {{\n{calls}    ret\n}}\n"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/differential", description=__doc__)
    parser.add_argument("--csmith", type=int, default=2000, metavar="N", help="seeds to try (default: 2000)")
    parser.add_argument("--generated", type=int, default=20000, metavar="N", help="likewise (default: 20000)")
    parser.add_argument("--csmith-flags", default="--max-funcs 4", metavar="FLAGS",
                        help="default: %(default)s")
    parser.add_argument("--folder", type=Path, default=BUILD / "differential",
                        help="for logs and failures; remove it to start again (default: build/differential)")
    parser.add_argument("--binary", type=Path, default=BUILD / "bin/usm-ssa",
                        help="the tool to test, with usm-generate beside it")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    campaign = Campaign(arguments.binary.resolve(), arguments.folder, shlex.split(arguments.csmith_flags))
    failures = 0
    for kind, count, batch, work in [("generated", arguments.generated, BATCH, campaign.try_generated),
                                     ("csmith", arguments.csmith, 1, campaign.try_csmith)]:
        tally = campaign.run(kind, count, batch, work)
        print(f"{kind}: {tally['passed']} agree, {tally['failed']} differ, "
              f"{tally['skipped']} have no reference")
        failures += tally["failed"]
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
