"""Measures usm-ssa against LLVM on real programs, and against itself on large control-flow shapes."""
import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import assembly_check
import large_shapes
import workloads
from measure import HOST, ROOT, TARGETS, Setup

PARTS = {
    "compile": workloads.report_compile_speed,
    "code": workloads.report_code_speed,
    "shapes": large_shapes.report_scaling,
    "assembly": assembly_check.report_check_time,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--binary", type=Path,
                        help="the usm-ssa to measure (default: build build/bin/usm-ssa and use that)")
    parser.add_argument("-t", "--target", action="append", default=[], choices=TARGETS, dest="targets",
                        help="may be repeated (default: all, but for code speed only this machine's)")
    parser.add_argument("-x", "--language", action="append", default=[], choices=workloads.LANGUAGES,
                        dest="languages", help="of the programs; may be repeated (default: both)")
    parser.add_argument("--only", action="append", default=[], metavar="NAME",
                        choices=[*workloads.NAMES, *large_shapes.SIZES],
                        help="measure just this program or shape; may be repeated")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="keep the best of N (default: 5)")
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"unknown part '{part}' (choose from {', '.join(PARTS)})")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.binary and not arguments.binary.is_file():
        parser.error(f"there is no file {arguments.binary}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if not arguments.binary and subprocess.run([ROOT / "scripts/build"]).returncode != 0:
        return 1
    binary = (arguments.binary or ROOT / "build/bin/usm-ssa").resolve()
    languages = arguments.languages or list(workloads.LANGUAGES)
    with tempfile.TemporaryDirectory(prefix="usm-bench-") as folder:
        passed = [PARTS[part](Setup(binary, Path(folder), arguments.rounds, arguments.only, target, language))
                  for part in arguments.parts or PARTS
                  for language in (languages[:1] if part in ("shapes", "assembly") else languages)
                  for target in arguments.targets or ([HOST] if part == "code" else TARGETS)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
