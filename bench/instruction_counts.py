"""Code size and executed instructions against LLVM -O2's, for targets that can only be emulated here."""
from pathlib import Path

from measure import ROOT, Failure, Setup, function_sizes, run
from table import Column
from workloads import Workload, report_workloads


def count_instructions(workload: Workload, object_file: Path, is_quick: bool = False) -> int:
    setup = workload.setup
    plugin = setup.folder / "count_instructions.so"
    if not plugin.exists():
        run(["gcc", "-shared", "-fPIC", ROOT / "bench/count_instructions.c", "-o", plugin])
    output = run([f"qemu-{setup.target}", "-L", f"/usr/{setup.target}-linux-gnu", "-plugin", plugin,
                  setup.link(object_file)[-1], *(["quick"] if is_quick else [])]).output
    expected = workload.expected("quick.expected" if is_quick else "expected")
    if not output.startswith(expected):
        raise Failure(f"{object_file.name} printed {output[:200]!r}")
    return int(output.removeprefix(expected))


def measure_counts(workload: Workload) -> list[float]:
    run(workload.our_command())
    objects = [workload.our_object, workload.optimised_object()]
    ours, theirs = (count_instructions(workload, path) for path in objects)
    our_size, their_size = (sum(function_sizes(path).values()) for path in objects)
    return [ours / 1e6, theirs / 1e6, ours / theirs, our_size / their_size]


def report_counts(setup: Setup) -> bool:
    columns = [Column("usm-ssa, millions", 0), Column("LLVM -O2, millions", 0),
               Column("Instructions (LLVM -O2 = 1)", 2, has_mean=True),
               Column("Code size (LLVM -O2 = 1)", 2, has_mean=True)]
    return report_workloads(setup, f"Executed instructions and code size, {setup.target}", columns,
                            measure_counts)
