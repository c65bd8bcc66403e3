"""The time of --check-abi against the system assembler's, on what gcc -O2 makes of the JavaScript engine."""
from measure import Setup, best_seconds, peak_mebibytes, run
from table import Column, report
from workloads import PROGRAMS


def measure_check(setup: Setup, name: str) -> list[float]:
    triple = f"{setup.target}-linux-gnu"
    source = setup.folder / f"{name}.{setup.target}.s"
    run([f"{triple}-gcc", "-w", "-O2", "-ffp-contract=off", "-I/usr/share/duktape", "-S",
         PROGRAMS / f"{name}.c", "-o", source])
    check = [str(setup.binary), "--check-abi", str(source)]
    assemble = [f"{triple}-as", str(source), "-o", str(source.with_suffix(".o"))]
    ours, theirs = best_seconds([check, assemble], setup.rounds)
    return [ours * 1000, theirs * 1000, ours / theirs, peak_mebibytes(check)]


def report_check_time(setup: Setup) -> bool:
    columns = [Column("--check-abi, ms", 1), Column("as, ms", 1), Column("Time (as = 1)", 2),
               Column("--check-abi, MiB", 1)]
    return report(f"Checking assembly, {setup.target}", columns, setup.chosen(["js"]),
                  lambda name: measure_check(setup, name))
