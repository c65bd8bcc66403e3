"""The programs from each form of LLVM IR: that they work, and what bitcode saves over text."""
from dataclasses import replace

from measure import Failure, Setup, best_seconds, run
from table import Column, report
from workloads import IN_CXX, IN_RUST, LARGE, NAMES, UNOPTIMISED, Workload


def compile_both(workload: Workload) -> None:
    """Leaves the object."""
    other = workload.file("bc.o")
    run([*workload.our_command(), "--verify"])
    run(workload.setup.compile_command(workload.bitcode(), other))
    if other.read_bytes() != workload.our_object.read_bytes():
        raise Failure(f"text and bitcode give different objects at -O{workload.setup.level}")


def report_outputs(setup: Setup) -> bool:
    def check(name: str) -> list[float]:
        sizes = []
        for flags in (UNOPTIMISED, ("-O2",)):
            for level in ("0", "2"):
                workload = Workload(replace(setup, level=level), name, flags)
                compile_both(workload)
                run([*workload.link(workload.our_object), "quick"], workload.expected("quick.expected"))
                sizes.append(workload.our_object.stat().st_size / 1024)
        return sizes

    columns = [Column(f"{kind}, -O{level}", 0) for kind in ("Unoptimised", "Optimised") for level in "02"]
    title = f"Objects that print the right output, and are the same from bitcode, {setup.target}, in KiB"
    return report(title, columns, Workload.available(setup, IN_CXX + IN_RUST), check)


def report_bitcode(setup: Setup) -> bool:
    def measure(name: str) -> list[float]:
        workload = Workload(setup, name)
        compile_both(workload)
        commands = [setup.compile_command(workload.bitcode(), workload.our_object), workload.our_command()]
        bitcode, text = best_seconds(commands, setup.rounds)
        return [bitcode * 1000, text * 1000, bitcode / text]

    columns = [Column("Bitcode, ms", 1), Column("Text, ms", 1), Column("Time (text = 1)", 2, has_mean=True)]
    title = f"Compile time from bitcode, {setup.target}, at -O{setup.level}"
    return all([report(title, columns, Workload.available(setup, names), measure)
                for names in (NAMES + LARGE, IN_CXX, IN_RUST)])
