"""Code from clang's optimised, vectorised IR, against what llc -O2 makes of the same IR."""
import dataclasses
from collections.abc import Sequence

from instruction_counts import count_instructions
from measure import HOST, Setup, best_seconds, run
from table import Column, report
from workloads import LARGE, NAMES, WITH_INTRINSICS, Workload

FLAGS = {"x86_64": [["-O2"], ["-O3", "-march=x86-64-v3"]]}  # any other target has only -O2


def measure(setup: Setup, name: str, flags: Sequence[str]) -> list[float]:
    workload = Workload(setup, name, flags)
    run(dataclasses.replace(setup, level="0").compile_command(workload.llvm_ir, workload.our_object))
    run([*setup.link(workload.our_object), "quick"], workload.expected("quick.expected"))
    run(workload.our_command())
    objects = [workload.our_object, workload.llc_optimised_object()]
    if setup.target != HOST:
        ours, theirs = (count_instructions(workload, path, is_quick=True) / 1e6 for path in objects)
        return [ours, theirs, ours / theirs]
    ours, theirs = best_seconds([setup.link(path) for path in objects], setup.rounds, workload.expected())
    return [ours * 1000, theirs * 1000, theirs / ours]


def report_vectors(setup: Setup) -> bool:
    unit, ratio = ("ms", "Speed") if setup.target == HOST else ("million instructions", "Instructions")
    columns = [Column(f"usm-ssa, {unit}", 0), Column(f"llc -O2, {unit}", 0),
               Column(f"{ratio} (llc -O2 = 1)", 3, has_mean=True)]
    names = setup.chosen([*NAMES, *LARGE, *WITH_INTRINSICS])
    return all([report(f"Code from clang {' '.join(flags)}, {setup.target}, at -O{setup.level}", columns,
                       names, lambda name: measure(setup, name, flags))
                for flags in FLAGS.get(setup.target, [["-O2"]])])
