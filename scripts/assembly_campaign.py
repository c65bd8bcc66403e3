"""Runs --check-abi on the hand-written assembly of Debian's Nettle, Libgcrypt and OpenSSL.

It counts the files that are read and those that are clean, and lists why each other one is not. A file that
is read is also printed with -S, and the status is 1 unless that assembles to what the original does.
"""
import argparse
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from assembly_sources import PACKAGES, Unit
from debian_sources import fetch, output_of

BUILD = Path(__file__).resolve().parent.parent / "build"
COLUMNS = ["Files", "Read", "Clean", "Warnings only", "Errors"]


@dataclass
class Outcome:
    verdict: str  # a column, or Refused, or Misread
    messages: list[str]


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120)


def messages_of(log: str) -> list[str]:
    return re.findall(r"^\S+: (?:error|warning): .*", log, re.MULTILINE)


def contents_of(unit: Unit, path: Path, scratch: Path) -> str:
    """The bytes and relocations that the system's tools make of a file."""
    triple = f"{unit.target}-linux-gnu"
    output_of([f"{triple}-gcc", *unit.flags, "-c", str(path), "-o", str(scratch / "unit.o")])
    return output_of([f"{triple}-objdump", "--full-contents", "--reloc", str(scratch / "unit.o")])


def judge(tool: Path, unit: Unit, scratch: Path) -> Outcome:
    command = [str(tool), "-t", unit.target, *unit.flags, str(unit.path)]
    printed = run(*command, "-S", "-o", scratch / "printed.s")
    if printed.returncode != 0:
        return Outcome("Refused", messages_of(printed.stderr) or [f"{unit.path}: {printed}"])
    if contents_of(unit, unit.path, scratch) != contents_of(unit, scratch / "printed.s", scratch):
        return Outcome("Misread", [f"{unit.path}: what -S prints assembles to another object"])
    checked = run(*command, "--check-abi")
    messages = messages_of(checked.stderr)
    if checked.returncode != 0:
        return Outcome("Errors", messages or [f"{unit.path}: {checked}"])
    return Outcome("Warnings only" if messages else "Clean", messages)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/assembly-campaign", description=__doc__)
    parser.add_argument("--only", action="append", choices=PACKAGES, help="may be repeated (default: all)")
    parser.add_argument("--release", help="of Debian, such as trixie (default: this machine's)")
    parser.add_argument("--folder", type=Path, default=BUILD / "assembly-campaign",
                        help="where the sources are kept between runs (default: %(default)s)")
    parser.add_argument("--binary", type=Path, default=BUILD / "bin/usm-ssa")
    parser.add_argument("--messages", type=int, default=3, metavar="N", help="shown for a file (default: 3)")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    folder = arguments.folder.resolve() / (arguments.release or "")
    counts: dict[tuple[str, str], Counter[str]] = {}
    for package in arguments.only or PACKAGES:
        source = fetch(package, folder, arguments.release)
        made = folder / f"{package}-assembly"
        made.mkdir(exist_ok=True)
        version = output_of(["dpkg-parsechangelog", "--show-field", "Version"], source).strip()
        for unit in PACKAGES[package](source, made):
            outcome = judge(arguments.binary, unit, folder)
            row = counts.setdefault((f"{package} {version}", unit.target), Counter())
            row.update(["Files", outcome.verdict] + ([] if outcome.verdict == "Refused" else ["Read"]))
            for message in outcome.messages[:arguments.messages]:
                print(f"{outcome.verdict}: {message.replace(f'{folder}/', '')}", flush=True)
            if len(outcome.messages) > arguments.messages:
                print(f"    and {len(outcome.messages) - arguments.messages} more")

    print(f"\n| Package | Target | {' | '.join(COLUMNS)} |\n|---|---|{'--:|' * len(COLUMNS)}")
    total = sum(counts.values(), Counter[str]())
    for (package, target), row in [*sorted(counts.items()), (("All", ""), total)]:
        print(f"| {package} | {target} | {' | '.join(str(row[column]) for column in COLUMNS)} |")
    return 1 if total["Misread"] else 0


if __name__ == "__main__":
    sys.exit(main())
