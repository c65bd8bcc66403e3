"""Loops in the dialects against the same loops in plain typed instructions."""
from measure import ROOT, Setup, best_seconds, run
from table import Column, report

NAMES = ["closure", "numeric"]


def measure_loop(setup: Setup, name: str) -> list[float]:
    commands = []
    for stem in (name, f"{name}_plain"):
        output = setup.folder / f"{stem}.{setup.target}.o"
        run(setup.compile_command(ROOT / f"bench/dialects/{stem}.usm", output))
        commands.append(setup.link(output))
    ours, plain = best_seconds(commands, setup.rounds, run(commands[1]).output)
    return [ours * 1000, plain * 1000, ours / plain]


def report_loops(setup: Setup) -> bool:
    columns = [Column("Dialect, ms", 0), Column("Plain, ms", 0), Column("Time (plain = 1)", 2)]
    return report(f"Loops in dialects, {setup.target}, at -O{setup.level}", columns, setup.chosen(NAMES),
                  lambda name: measure_loop(setup, name))
