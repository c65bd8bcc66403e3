"""Building, compiling, calling and freeing a small function through the C API, against LLVM's ORC JIT."""
from pathlib import Path

from measure import ROOT, Failure, Setup, run
from table import Column, report

TIMED_COUNT = 2000
MEMORY_COUNT = 100000


def build(setup: Setup, name: str, flags: list[str]) -> Path:
    run(["gcc", "-O2", ROOT / f"bench/jit/{name}.c", "-o", setup.folder / name, *flags])
    return setup.folder / name


def measure_jit(setup: Setup) -> list[float]:
    library = setup.binary.parent.parent / "lib"
    ours = build(setup, "ours", [f"-I{ROOT}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-lusm"])
    llvm_flags = run(["llvm-config-19", "--cflags", "--ldflags", "--libs"]).output.decode().split()
    orc = build(setup, "orc", llvm_flags)
    rounds = [[run([it, str(TIMED_COUNT)]).output.split() for it in (ours, orc)] for _ in range(setup.rounds)]
    if len({printed[0] for both in rounds for printed in both}) != 1:
        raise Failure("the functions give different results")
    our_time, orc_time = (min(float(printed[1]) for printed in column) for column in zip(*rounds))
    # Through a shell that forks, so that the peak does not start at this process's size.
    early, late = run(["sh", "-c", '"$@"; exit', "sh", ours, str(MEMORY_COUNT)]).output.split()[2:]
    return [our_time, orc_time, orc_time / our_time, int(early), int(late)]


def report_latency(setup: Setup) -> bool:
    columns = [Column("Ours, µs", 1), Column("ORC, µs", 1), Column("Speed (ORC = 1)", 1),
               Column(f"KiB after {MEMORY_COUNT // 100}", 0), Column(f"KiB after {MEMORY_COUNT}", 0)]
    return report("Into memory through the C API, at -O0", columns, ["50 instructions"],
                  lambda _: measure_jit(setup))
