#!/usr/bin/env python3
"""Writes the small inputs of the project's own tests, examples and manual into a folder, one to a file.

Every fuzzer starts from all of them, and keeps those that reach something in its reader. The second
folder gets the bitcode of those that are LLVM IR, and of the samples in tests/formats/bitcode.
The samples of debug metadata go into both, whole, since their metadata comes last.
"""
import hashlib
import re
import subprocess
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


def bitcode_of(text: str) -> Iterator[bytes]:
    if "define " in text or " global " in text:
        for version in (19, 22):
            yield subprocess.run([f"llvm-as-{version}"], input=text.encode(), capture_output=True).stdout


def samples() -> Iterator[bytes]:
    for path in (ROOT / "tests/formats/bitcode").glob("sample.*"):
        for level in ("-O0", "-O2"):
            flags = ["-w", level, "-g", "-c", "-emit-llvm", "-o-"]
            yield subprocess.check_output(["clang-19", *flags, str(path)])


def debug_samples() -> Iterator[str]:
    yield from (path.read_text() for path in (ROOT / "tests/formats/requests/cases").glob("debug-*.ll"))
    for version in (19, 22):
        for level in ("-O0", "-O2"):
            flags = ["-w", level, "-g", "-S", "-emit-llvm", "-o-"]
            sample = ROOT / "tests/formats/requests/cases/debug-metadata.cc"
            yield subprocess.check_output([f"clang-{version}", *flags, str(sample)], text=True)


def write(folder: Path, data: bytes) -> None:
    """The last byte chooses the target and the level: three kinds of blank give three choices."""
    folder.mkdir(parents=True, exist_ok=True)
    for seed in (data + blank for blank in (b"\n", b"\r", b" ")):
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def main() -> None:
    text_folder, bitcode_folder = map(Path, sys.argv[1:])
    for part in ("tests", "examples", "docs"):
        for path in (ROOT / part).rglob("*.*"):
            for text in inputs_in(path):
                write(text_folder, text[:LARGEST].encode())
                for bitcode in filter(None, bitcode_of(text)):
                    write(bitcode_folder, bitcode)
    for text in debug_samples():
        write(text_folder, text.encode())
        for bitcode in filter(None, bitcode_of(text)):
            write(bitcode_folder, bitcode)
    for bitcode in samples():
        write(bitcode_folder, bitcode)


if __name__ == "__main__":
    main()
