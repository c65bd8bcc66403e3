"""The back end without its reader, a second thread, and a module ten times as large."""
import re
import subprocess
import time

from measure import Command, Failure, Setup, best_seconds, peak_mebibytes, run
from table import Column
from workloads import Workload, report_workloads

DEFINITION = re.compile(r"^(define [^@]*@[\w.$]+)(\(.*?^}\n)", re.MULTILINE | re.DOTALL)


def report_of(command: Command) -> str:
    result = subprocess.run([*map(str, command)], capture_output=True, text=True)
    if result.returncode != 0:
        raise Failure(result.stderr)
    return result.stderr


def our_back_end(workload: Workload) -> float:
    rows = [line.split() for line in report_of([*workload.our_command(), "--stats"]).splitlines()[1:]]
    return sum(float(row[1]) for row in rows if row[0] not in ("index", "read", "total"))


def llc_back_end(workload: Workload) -> float:
    passes = report_of([*workload.llc_command(), "-time-passes"]).partition("Pass execution timing report")[2]
    return 1000 * float(re.findall(r"\(([\d.]+) wall clock\)", passes)[0])


def measure_back_end(workload: Workload) -> list[float]:
    rounds = [(our_back_end(workload), llc_back_end(workload)) for _ in range(workload.setup.rounds)]
    ours, theirs = (min(times[i] for times in rounds) for i in range(2))
    return [ours, theirs, theirs / ours]


def wall_seconds(command: Command) -> float:
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


def measure_scaling(workload: Workload) -> list[float]:
    setup, command = workload.setup, workload.our_command()
    rounds = [(wall_seconds(command), wall_seconds([*command, "-j2"])) for _ in range(setup.rounds)]
    one_thread, two_threads = (min(times[i] for times in rounds) for i in range(2))

    text = workload.llvm_ir.read_text()
    copies = (f"{head}.copy{i}{body}" for i in range(9) for head, body in DEFINITION.findall(text))
    large = workload.file("large.ll")
    large.write_text(text + "".join(copies))
    commands = [command, setup.compile_command(large, workload.file("large.o"))]
    small_time, large_time = best_seconds(commands, setup.rounds)
    small_peak, large_peak = map(peak_mebibytes, commands)
    run([*setup.link(workload.file("large.o")), "quick"], workload.expected("quick.expected"))
    size = large.stat().st_size / len(text)
    return [two_threads / one_thread, size, large_time / small_time, large_peak / small_peak]


def report_back_end(setup: Setup) -> bool:
    columns = [Column("usm-ssa, ms", 1), Column("llc -O0, ms", 1),
               Column("Speed (llc = 1)", 1, has_mean=True)]
    return report_workloads(setup, f"Without the reader, {setup.target}", columns, measure_back_end)


def report_scaling(setup: Setup) -> bool:
    columns = [Column("-j2 (-j1 = 1)", 2), Column("Ten copies: text", 1),
               Column("Time", 1), Column("Memory", 1)]
    return report_workloads(setup, f"Threads and size, {setup.target}", columns, measure_scaling)
