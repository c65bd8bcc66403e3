"""What gdb shows of the variables of random C programs, against what the programs print of themselves.

gdb stops on every line, and in calls. What it shows there has to agree with one visit of that line by the
reference, at the same count of calls. At -O0 it has to show every variable. A failure is kept in a folder of
its own.
"""
import argparse
import json
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from differential import BUILD, LEVELS, TARGETS, Difference, Trial
from variable_programs import SUPPORT, generate

WATCHER = Path(__file__).resolve().parent / "variable_watcher.py"
Visits = dict[tuple[int, int], list[dict[str, int]]]  # by line and tick


def reference(trial: Trial) -> Visits:
    trial.run("clang-19", "-w", "-DREPORT", "program.c", "support.c", "-o", "reference")
    visits: Visits = defaultdict(list)
    for report in trial.run("./reference").splitlines():
        line, tick, *values = report.split()
        pairs = (it.split("=") for it in values)
        visits[int(line), int(tick)].append({name: int(value) for name, value in pairs})
    return visits


def watch(trial: Trial) -> None:
    trial.run(f"{trial.target}-linux-gnu-gcc", "-static", "ours.o", "support.c", "-o", "ours")
    flags: list[str | Path] = ["-batch", "-nx", "-iex", "set debuginfod enabled off", "ours"]
    if trial.target == platform.machine():
        trial.run("gdb", *flags, "-x", WATCHER)
        return
    socket = trial.folder / "stub"
    socket.unlink(missing_ok=True)
    with subprocess.Popen([f"qemu-{trial.target}", "-g", socket, "ours"], cwd=trial.folder) as emulator:
        try:
            while not socket.exists() and emulator.poll() is None:
                time.sleep(0.01)
            trial.run("gdb-multiarch", *flags, "-ex", f"target remote {socket}", "-x", WATCHER)
        finally:
            emulator.kill()


def compare(trial: Trial, visits: Visits, level: str, tally: Counter[str]) -> None:
    (trial.folder / "seen.json").unlink(missing_ok=True)
    watch(trial)
    stops = json.loads((trial.folder / "seen.json").read_text())
    if not stops:
        raise Difference(f"gdb never stopped at {level}")
    for line, tick, address, values in stops:
        shown = {name: value for name, value in values.items() if value is not None}
        where = f"at {level}, on line {line} at {address:#x}, tick {tick}"
        if level == "-O0" and shown != values:
            raise Difference(f"{where}: gdb lacks {sorted(values.keys() - shown.keys())}")
        candidates = visits.get((line, tick), [])
        if not candidates:
            raise Difference(f"{where}: the program does not come there")
        wrong = min(({name: (value, visit.get(name)) for name, value in shown.items()
                      if visit.get(name, value) != value} for visit in candidates), key=len)
        if wrong:
            raise Difference(f"{where}: gdb shows the first, and the program has the second: {wrong}")
        tally[f"{level} asked"] += len(values)
        tally[f"{level} shown"] += len(shown)


def attempt(trial: Trial, seed: int, levels: list[str], tally: Counter[str]) -> None:
    (trial.folder / "program.c").write_text(generate(seed))
    (trial.folder / "support.c").write_text(SUPPORT)
    visits = reference(trial)
    wanted: dict[int, list[str]] = {}
    for (line, _), values in visits.items():
        wanted.setdefault(line, list(values[0]))
    (trial.folder / "wanted.json").write_text(json.dumps(wanted))
    trial.run("clang-19", "-w", "-g", f"--target={trial.target}-linux-gnu", "-O2", "-Xclang",
              "-disable-llvm-passes", "-c", "-emit-llvm", "program.c")
    for level in levels:
        code = []
        for flags in ([], ["-g"]) if level == "-O2" else (["-g"],):
            trial.run(trial.tool, level, *flags, "--verify", "-c", "program.bc", "-o", "ours.o")
            trial.run(f"{trial.target}-linux-gnu-objcopy", "-Obinary", "-j.text", "ours.o", "code")
            code.append((trial.folder / "code").read_bytes())
        if code[0] != code[-1]:
            raise Difference("-g changes the code")
        compare(trial, visits, level, tally)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=300)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--target", choices=TARGETS, default=platform.machine())
    parser.add_argument("--levels", nargs="+", choices=[it[1:] for it in LEVELS], default=["O0", "O2"])
    parser.add_argument("--tool", type=Path, default=BUILD / "bin/usm-ssa")
    parser.add_argument("--failures", type=Path, default=BUILD / "variables")
    arguments = parser.parse_args()
    tally: Counter[str] = Counter()
    for seed in range(arguments.first, arguments.first + arguments.programs):
        with tempfile.TemporaryDirectory(prefix="usm-variables-") as scratch:
            trial = Trial(arguments.tool.resolve(), arguments.target, "", [], Path(scratch))
            try:
                attempt(trial, seed, [f"-{level}" for level in arguments.levels], tally)
            except Difference as difference:
                kept = shutil.copytree(scratch, arguments.failures / str(seed), dirs_exist_ok=True)
                print(f"{kept}: {difference}", flush=True)
                tally["failed"] += 1
    print(f"{arguments.programs - tally['failed']} of {arguments.programs} programs agree")
    for level in LEVELS:
        if asked := tally[f"{level} asked"]:
            print(f"{level}: gdb showed {tally[f'{level} shown']} of {asked} values")
    return 1 if tally["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
