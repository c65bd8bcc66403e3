"""How compile time and memory grow on the awkward control flow of scripts/shapes.py."""
import functools
import sys
from pathlib import Path

from measure import ROOT, Setup, best_seconds, peak_mebibytes, run
from table import Column, report

SIZES = {"chain": 50000, "nest": 20000, "ladder": 50000, "fan": 50000, "temps": 50000, "rotate": 10000,
         "straight": 200000, "tangle": 20000, "spans": 20000, "cleanup": 20000, "cases": 20000,
         "loops": 50000, "falls": 50000, "links": 20000, "doubles": 10000, "callers": 20000}
LANGUAGES = ["usm", "qbe"]  # each is also its files' suffix


@functools.cache
def generate(shape: str, size: int, option: str) -> bytes:
    return run([sys.executable, ROOT / "scripts/shapes.py", shape, str(size), option]).output


def check_answer(setup: Setup, shape: str, size: int, object_file: Path) -> None:
    run(setup.link(object_file, ROOT / "bench/shape_driver.c"), generate(shape, size, "--answer"))


def measure_scaling(setup: Setup, shape: str, language: str) -> list[float]:
    sizes = [SIZES[shape] // 10, SIZES[shape]]
    sources = {size: setup.folder / f"{shape}-{size}.{language}" for size in sizes}
    for size, source in sources.items():
        source.write_bytes(generate(shape, size, f"--format={language}"))
    commands = [setup.compile_command(source, source.with_suffix(".o")) for source in sources.values()]
    small, large = best_seconds(commands, setup.rounds)
    for size, source in sources.items():
        check_answer(setup, shape, size, source.with_suffix(".o"))
    return [small * 1000, large * 1000, large / small, peak_mebibytes(commands[1])]


def report_scaling(setup: Setup) -> bool:
    rows = {f"{shape} {SIZES[shape]}, {language}": (shape, language)
            for shape in setup.chosen(SIZES) for language in LANGUAGES}
    columns = [Column("A tenth, ms", 1), Column("Full size, ms", 1), Column("Growth", 1),
               Column("Peak memory, MiB", 1)]
    return report(f"Large shapes, {setup.target}, at -O{setup.level}", columns, list(rows),
                  lambda row: measure_scaling(setup, *rows[row]))
