"""What the reaper removes from each program, its share of the time, and how that time grows."""
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measure import Failure, Setup
from table import Column, report
from workloads import Workload, report_workloads

LINK = """local func $64 @f{next} $64 %record $64 %idle {{
    $64 %own = slot $64 #16 $64 #8
    store %own @f{own}
    $64 %code = load %record
    %idle = call %code %own %idle
    ret %idle
}}
"""
LINK_COUNT = 50000


@dataclass(frozen=True)
class Reaping:
    milliseconds: float
    share: float  # of all stages' time
    before: int  # instructions
    after: int


def reap_once(setup: Setup, source: Path) -> Reaping:
    command = [*map(str, setup.compile_command(source, setup.folder / "reaped.o")), "--stats"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise Failure(result.stderr)
    rows = [line.split() for line in result.stderr.splitlines()]
    at = [row[0] for row in rows].index("reaper")
    time = float(rows[at][1])
    return Reaping(time, time / float(rows[-1][1]), int(rows[at - 1][2]), int(rows[at][2]))


def reap(setup: Setup, source: Path) -> Reaping:
    return min((reap_once(setup, source) for _ in range(setup.rounds)), key=lambda it: it.milliseconds)


def measure_program(workload: Workload) -> list[float]:
    it = reap(workload.setup, workload.our_input)
    return [it.before, it.before - it.after, 100 * (1 - it.after / it.before), 100 * it.share]


def measure_growth(setup: Setup) -> list[float]:
    """Each function of the chain is found only once the one before it has been analysed."""
    times = []
    for count in (LINK_COUNT // 10, LINK_COUNT):
        source = setup.folder / "links.usm"
        links = "".join(LINK.format(next=i, own=(i + 2) % count) for i in range(count))
        source.write_text(links + "local const @first { @f1 }\n"
                          "func @start {\n$64 %r = call @f0 @first $64 #0\nret\n}\n")
        times.append(reap(setup, source).milliseconds)
    return [*times, times[1] / times[0]]


def report_reaper(setup: Setup) -> bool:
    columns = [Column("Instructions", 0), Column("Removed", 0), Column("Removed, %", 1), Column("Time, %", 1)]
    growth = [Column("A tenth, ms", 1), Column(f"{LINK_COUNT} functions, ms", 1), Column("Growth", 1)]
    return all([report_workloads(setup, f"The reaper, {setup.target}", columns, measure_program),
                report("The reaper's growth", growth, setup.chosen(["links"]),
                       lambda _: measure_growth(setup))])
