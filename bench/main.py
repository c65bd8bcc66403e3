"""Measures usm-ssa against LLVM on real programs, and against itself on large control-flow shapes."""
import argparse
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import assembly_check
import build_time
import dialect_loops
import instruction_counts
import ir_forms
import jit_latency
import large_shapes
import project_builds
import reaper_share
import scaling
import vectors
import workloads
from measure import HOST, ROOT, TARGETS, Setup

PARTS = {
    "compile": workloads.report_compile_speed,
    "code": workloads.report_code_speed,
    "bitcode": ir_forms.report_bitcode,
    "outputs": ir_forms.report_outputs,
    "vectors": vectors.report_vectors,
    "backend": scaling.report_back_end,
    "scaling": scaling.report_scaling,
    "count": instruction_counts.report_counts,
    "shapes": large_shapes.report_scaling,
    "assembly": assembly_check.report_check_time,
    "reaper": reaper_share.report_reaper,
    "dialects": dialect_loops.report_loops,
    "jit": jit_latency.report_latency,
    "builds": project_builds.report_builds,
}
LEVELS = {"compile": ["0", "2"], "code": ["0", "2"], "shapes": ["0", "2"],
          "bitcode": ["0"], "backend": ["0"], "scaling": ["0"]}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--binary", type=Path,
                        help="the usm-ssa to measure (default: build build/bin/usm-ssa and use that)")
    parser.add_argument("-t", "--target", action="append", default=[], choices=TARGETS, dest="targets",
                        help="may be repeated (default: all, but only this machine's where code is timed)")
    parser.add_argument("-x", "--language", action="append", default=[], choices=workloads.LANGUAGES,
                        dest="languages", help="of the programs; may be repeated (default: both)")
    parser.add_argument("-O", action="append", default=[], choices=["0", "2"], dest="levels",
                        help="may be repeated (default: depends on the part)")
    parser.add_argument("--only", action="append", default=[], metavar="NAME",
                        choices=[*workloads.NAMES, *workloads.LARGE, *workloads.IN_CXX, *workloads.IN_RUST,
                                 *workloads.WITH_INTRINSICS, *large_shapes.SIZES, *dialect_loops.NAMES,
                                 *project_builds.NAMES, "links"],
                        help="measure just this program, shape or build-PROJECT; may be repeated")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="keep the best of N (default: 5)")
    parser.add_argument("--build-against", metavar="COMMIT",
                        help="instead, compare the time of a clean build of HEAD with that of COMMIT")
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
    if arguments.build_against:
        with tempfile.TemporaryDirectory(prefix="usm-bench-") as folder:
            return 0 if build_time.report_build_time(arguments.build_against, Path(folder)) else 1
    if not arguments.binary and subprocess.run([ROOT / "scripts/build"]).returncode != 0:
        return 1
    binary = (arguments.binary or ROOT / "build/bin/usm-ssa").resolve()
    passed = []
    with tempfile.TemporaryDirectory(prefix="usm-bench-") as folder:
        for part in arguments.parts or PARTS:
            has_one_input = part not in ("compile", "code", "reaper")
            languages = arguments.languages or (["llvm"] if has_one_input else list(workloads.LANGUAGES))
            levels = arguments.levels or LEVELS.get(part, ["2"])
            is_for_host = part in ("code", "reaper", "dialects", "jit", "scaling", "bitcode", "builds")
            targets = arguments.targets or ([HOST] if is_for_host else TARGETS)
            passed += [PARTS[part](Setup(binary, Path(folder), arguments.rounds, arguments.only, *choice))
                       for choice in itertools.product(targets, languages, levels)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
