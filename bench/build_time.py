"""The CPU time of a clean build of the product, against that of another commit."""
from pathlib import Path

from measure import ROOT, run
from table import Column, report


def seconds_to_build(commit: str, folder: Path) -> float:
    folder.mkdir()
    archive = folder / "source.tar"
    run(["git", "-C", ROOT, "archive", "--output", archive, commit])
    run(["tar", "--extract", "--file", archive, "--directory", folder])
    return run(["env", "--unset=USM_BUILD_FOLDER", folder / "scripts/build"]).seconds


def report_build_time(other: str, folder: Path) -> bool:
    def measure(_: str) -> list[float]:
        ours = seconds_to_build("HEAD", folder / "ours")
        theirs = seconds_to_build(other, folder / "theirs")
        return [ours, theirs, ours / theirs]

    columns = [Column("HEAD, s", 0), Column(f"{other}, s", 0), Column(f"Time ({other} = 1)", 2)]
    return report("A clean build, in CPU time", columns, ["usm-product"], measure)
