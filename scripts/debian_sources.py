"""Fetches the source of a Debian package: debian_sources.py PACKAGE FOLDER"""
import os
import subprocess
import sys
from pathlib import Path


def fetch(package: str, folder: Path, release: str | None) -> Path:
    """Gives the unpacked source. apt gets a state folder of its own, so the system's stays as it is."""
    unpacked = folder / package
    if unpacked.is_dir():
        return unpacked
    state = folder / "apt"
    for part in ("lists/partial", "cache", "parts", "downloads"):
        (state / part).mkdir(parents=True, exist_ok=True)
    lines = output_of(["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)",
                       "Identifier: Packages", "Origin: Debian", "Component: main"]).splitlines()
    if not lines:
        raise SystemExit("apt knows no Debian archive: run apt-get update")
    # The release itself, whose versions change less often than those of its updates.
    releases = sorted({line for line in lines if "-" not in line.split()[2]} or set(lines))
    if release:
        releases = [" ".join([*line.split()[:2], release, "main"]) for line in releases]
    (state / "sources.list").write_text("".join(f"{line}\n" for line in releases))
    apt = ["apt-get", "-qq", f"-oDir::Etc::SourceList={state}/sources.list",
           f"-oDir::Etc::SourceParts={state}/parts", f"-oDir::State::Lists={state}/lists",
           f"-oDir::Cache={state}/cache"]
    output_of([*apt, "update"])
    output_of([*apt, "source", "--download-only", package], state / "downloads")
    description = max((state / "downloads").glob(f"{package}_*.dsc"), key=lambda path: path.stat().st_mtime)
    output_of(["dpkg-source", "--no-copy", "--extract", str(description), str(unpacked)])
    return unpacked


def output_of(command: list[str], folder: Path | None = None, **variables: str) -> str:
    result = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            env={**os.environ, **variables})
    if result.returncode != 0:
        raise SystemExit(f"{' '.join(command)} fails:\n{result.stderr}")
    return result.stdout


if __name__ == "__main__":
    fetch(sys.argv[1], Path(sys.argv[2]).resolve(), None)
