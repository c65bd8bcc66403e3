#!/usr/bin/env python3
"""Runs clang-tidy on all cores, over all that build/ compiles, or the units that hold the given files.

A clean result is remembered under ~/.cache by all that it depends on: clang-tidy's version and
configuration, the compiler's command, and the contents of the file and of each header that it includes.
"""
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "usm-ssa" / "tidy"
TIDY = "clang-tidy-19"


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def command_of(entry: dict[str, str]) -> list[str]:
    """Without its files, and without what only g++ knows: its precompiled header and optimiser options."""
    words = shlex.split(re.sub(r"-Winvalid-pch -include \S+", "", entry["command"]))
    return [word for word in words[:words.index("-o")] if not word.startswith(("--param", "-flto", "-fvect"))]


def included_files(entry: dict[str, str]) -> list[Path]:
    command = [*command_of(entry), "-M", entry["file"]]
    rule = subprocess.check_output(command, cwd=entry["directory"], text=True)
    return [Path(entry["directory"], name) for name in shlex.split(rule.replace("\\\n", " "))[1:]]


def is_clean(version: str, entry: dict[str, str]) -> bool:
    # Under -Werror a warning would be an error even if the configuration turns it off.
    tidy = [entry["file"], "--", *command_of(entry)[1:], "-Wno-error"]
    inputs = [version, subprocess.check_output([TIDY, "--dump-config", *tidy], text=True),
              entry["command"].replace(str(ROOT), ""), *map(digest, included_files(entry))]
    mark = CACHE / hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
    if mark.exists():
        return True
    result = subprocess.run([TIDY, "--quiet", *tidy], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    mark.touch()
    return True


def sources_of(entry: dict[str, str]) -> set[Path]:
    """A unit of a unity build only includes the files of one folder."""
    unit = Path(entry["file"])
    names = re.findall(r'#include "(.*)"', unit.read_text()) if unit.parent.name == "Unity" else [unit]
    return {Path(name).resolve() for name in names}


def main() -> int:
    wanted = {Path(name).resolve() for name in sys.argv[1:]}
    entries = [entry for entry in json.loads((BUILD / "compile_commands.json").read_text())
               if "cmake_pch" not in entry["file"] and (not wanted or sources_of(entry) & wanted)]
    if missing := wanted.difference(*map(sources_of, entries)):
        sys.exit(f"the build does not compile {min(missing)}")
    CACHE.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([TIDY, "--version"], text=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(functools.partial(is_clean, version), entries))
    print(f"clang-tidy: {results.count(True)} of {len(results)} units are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
