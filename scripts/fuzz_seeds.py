#!/usr/bin/env python3
"""Writes the small inputs of the project's own tests, examples and manual into a folder, one to a file.

Every fuzzer starts from all of them, and keeps those that reach something in its reader.
"""
import hashlib
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LARGEST = 6000
YAML_BLOCK = re.compile(r"^( *)(?:- )?source: \|.*\n((?:\1 +.*\n|\n)+)", re.MULTILINE)
CODE_BLOCK = re.compile(r"^```.*\n((?:.*\n)*?)```", re.MULTILINE)
RAW_STRING = re.compile(r'R"\((.*?)\)"', re.DOTALL)


def inputs_in(path: Path) -> Iterator[str]:
    if path.suffix in (".usm", ".ssa", ".ll", ".s"):
        yield path.read_text()
    elif path.suffix == ".yaml":
        yield from (textwrap.dedent(match[2]) for match in YAML_BLOCK.finditer(path.read_text()))
    elif path.suffix in (".md", ".cpp"):
        yield from (CODE_BLOCK if path.suffix == ".md" else RAW_STRING).findall(path.read_text())


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for part in ("tests", "examples", "docs"):
        for path in (ROOT / part).rglob("*.*"):
            for text in inputs_in(path):
                # The last byte chooses the target and the level: three kinds of blank give three choices.
                for data in ((text[:LARGEST] + blank).encode() for blank in "\n\r "):
                    (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


if __name__ == "__main__":
    main()
