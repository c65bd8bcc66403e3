"""Builds Debian's sources unchanged, with Debian's flags and USM_FALLBACK=never, and runs their own tests.

Every test that passes when LLVM builds a project must pass when we do. LLVM builds it only if some test fails
with us, or with --compare. Its verdicts are kept in FOLDER/PROJECT-llvm.json, and used until you remove that.
Each build stays in FOLDER/PROJECT-usm or -llvm, with a log beside it. apt fetches the sources on first use.
"""
import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from debian_projects import PROJECTS, Build, Project, Verdicts, llvm_compilers, our_compilers
from differential import BUILD

# A build system may take a refusal for a missing feature, and go on.
REFUSAL = re.compile(r"(?m)^.*USM_FALLBACK is never.*$")


def isolated(command: str) -> str:
    """Where the system allows it, a test has no network but loopback, and is not root (for SQLite)."""
    def wrap(inner: str) -> str:
        as_user = f"unshare --map-user=1000 --map-group=1000 sh -ec {shlex.quote(inner)}"
        return f"unshare --net --map-root-user sh -ec {shlex.quote(f'ip link set lo up; {as_user}')}"
    works = subprocess.run(wrap("true"), shell=True, capture_output=True).returncode == 0
    return wrap(command) if works else command


def build_and_test(project: Project, build: Build, runs_tests: bool) -> Verdicts | None:
    """Gives nothing if the project does not build."""
    for command in (project.configure, project.build, project.build_tests):
        if not build.run(command).succeeded:
            print(f"{project.name}: `{command}` fails; see {build.log}")
            return None
    verdicts: Verdicts = {}
    for command in project.tests if runs_tests else []:
        step = build.run(isolated(command))
        verdicts |= {command: step.succeeded, **project.read_verdicts(step.output)}
    return verdicts


def verdicts_of_llvm(project: Project, folder: Path, jobs: int) -> Verdicts | None:
    kept = folder / f"{project.name}-llvm.json"
    if kept.exists():
        return dict(json.loads(kept.read_text()))
    verdicts = build_and_test(project, Build(project, llvm_compilers(), folder, jobs), True)
    if verdicts is not None:
        kept.write_text(json.dumps(verdicts, indent=1))
    return verdicts


def refusals_in(build: Build) -> list[str]:
    logs = [build.log, *build.tree.rglob("config*.log"), *build.tree.rglob("CMakeError.log")]
    return sorted({line for log in logs for line in REFUSAL.findall(log.read_text(errors="replace"))})


def passes(project: Project, arguments: argparse.Namespace) -> bool:
    folder = arguments.folder.resolve()
    build = Build(project, our_compilers(arguments.programs.resolve()), folder, arguments.jobs)
    ours = build_and_test(project, build, not arguments.build_only)
    refusals = refusals_in(build)
    for refusal in refusals:
        print(f"{project.name}: {refusal}")
    if ours is None:
        return False
    print(f"{project.name}: builds, and {sum(ours.values())} of {len(ours)} tests pass", flush=True)
    if all(ours.values()) and not arguments.compare:
        return not refusals
    theirs = verdicts_of_llvm(project, folder, arguments.jobs)
    if theirs is None:
        return False
    failed = [test for test, passed in theirs.items() if passed and not ours.get(test)]
    print(f"{project.name}: {sum(theirs.values())} of {len(theirs)} pass with LLVM, "
          f"and {len(failed)} of those not with us")
    for test in failed:
        print(f"  {test} {'fails' if test in ours else 'did not run'}")
    return not failed and not refusals


def main() -> int:
    names = [project.name for project in PROJECTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", metavar="PROJECT", help=f"{', '.join(names)} (default: all)")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--compare", action="store_true", help="compare with LLVM even if every test passes")
    extent.add_argument("--build-only", action="store_true", help="run no tests")
    parser.add_argument("--folder", type=Path, default=BUILD / "debian",
                        help="for the sources, builds and logs (default: build/debian)")
    parser.add_argument("--programs", type=Path, default=BUILD / "bin", help="the folder of the wrappers")
    arguments = parser.parse_args()
    for unknown in set(arguments.projects) - set(names):
        parser.error(f"there is no project '{unknown}'")
    chosen = [project for project in PROJECTS if project.name in (arguments.projects or names)]
    return 0 if all([passes(project, arguments) for project in chosen]) else 1


if __name__ == "__main__":
    sys.exit(main())
