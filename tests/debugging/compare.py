"""Compares what gdb shows of a program that we have compiled with what it shows of LLVM's -O0 build.

At -O0 the two have to agree in every breakpoint, frame, variable and type. At -O2 a value may also be
optimised out, in whole or in part, and a breakpoint or a frame may be gone. record_stops.py says what a
program has to look like. Its comments `// shows: TEXT` name text that gdb has to show somewhere.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Iterator

Record = dict[str, Any]

SETTINGS = ["set debuginfod enabled off", "set breakpoint pending on", "set print elements unlimited",
            "set print repeats unlimited", "set print object on", "set width unlimited", "set charset UTF-8",
            "set print frame-arguments none"]
CXX_PRINTERS = ("python import sys; sys.path.insert(0, '/usr/share/gcc/python'); "
                "from libstdcxx.v6 import register_libstdcxx_printers as it; it(None)")
RUST_FLAGS = ["--edition=2021", "-g", "-Ccodegen-units=1"]
LOST = re.compile(r"\{<optimized out>(?:, <optimized out>)*\}|<optimized out>|<synthetic pointer>")
# The last is what gdb 13 says of a Rust enum that is optimised out.
UNREADABLE = re.compile(r"<error.*(optimized out|isn't an lvalue|Cannot access memory at address 0x0>)")


def fault(subject: str, found: object, expected: object) -> str:
    return f"{subject} is {found}\n    and should be {expected}"


class Comparison:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.source: Path = options.source.resolve()
        self.is_rust = self.source.suffix == ".rs"
        self.is_cxx = self.source.suffix == ".cc"
        self.triple = f"{options.target}-linux-gnu"
        self.known = 0
        self.lost = 0

    def run(self, *command: object, **environment: str) -> str:
        result = subprocess.run(list(map(str, command)), cwd=self.folder, env=os.environ | environment,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)
        if result.returncode != 0:
            sys.exit(f"{command[0]} failed:\n{result.stdout}")
        return result.stdout

    def clang(self, *flags: str) -> None:
        # Otherwise the classes of the C++ library are only declared.
        self.run("clang-19", f"--target={self.triple}", "-g", "-fstandalone-debug", "-w", "-c", self.source,
                 *(["-std=c++20"] if self.is_cxx else []), *flags)

    def link(self, part: str) -> list[str]:
        self.run(f"{self.triple}-gcc", part, "-o", "ours", *(["-lstdc++"] if self.is_cxx else []))
        return ["./ours"]

    def build_reference(self) -> list[str]:
        if self.is_rust:
            self.run("rustc", *RUST_FLAGS, self.source, "-o", "reference")
            return ["./reference"]
        self.clang("-o", "reference.o")
        # For riscv64, GNU ld 2.40 crashes on the relocations of clang's debug information.
        self.run("clang++-19", f"--target={self.triple}", "-fuse-ld=lld", "reference.o", "-o", "reference")
        return ["./reference"]

    def build_ours(self, level: str, route: str) -> list[str]:
        tools: Path = self.options.tools.resolve()
        if self.is_rust:
            self.run(tools / "usm-rustc", "rustc", *RUST_FLAGS, f"-Copt-level={level}", self.source,
                     "-o", "ours", USM_FALLBACK="never")
            return ["./ours"]
        self.clang(f"-O{level}", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-o", "ours.bc")
        command = [str(tools / "usm-ssa"), "-g", f"-O{level}", "ours.bc"]
        if route == "memory":
            return [*command[:-1], "--run", command[-1]]
        if route == "assembly":
            self.run(*command, "-S", "-o", "ours.s")
            return self.link("ours.s")
        self.run(*command, "-c", "-o", "ours.o")
        return self.link("ours.o")

    def record(self, command: list[str]) -> Record:
        settings = list(SETTINGS)
        environment = {"SOURCE": str(self.source), "RECORD": "record.json", "START": "run"}
        if self.is_rust:  # as rust-gdb does it: the program itself has to ask for the printers
            printers = self.run("rustc", "--print", "sysroot").strip() + "/lib/rustlib/etc"
            settings += [f"directory {printers}", f"add-auto-load-safe-path {printers}"]
            environment["PYTHONPATH"] = printers
        else:
            settings += ["set auto-load python-scripts off", *([CXX_PRINTERS] if self.is_cxx else [])]
        script = ["-x", str(Path(__file__).resolve().with_name("record_stops.py"))]
        (self.folder / "record.json").unlink(missing_ok=True)

        def debug(gdb: str) -> str:
            early = [word for setting in settings for word in ("-iex", setting)]
            return self.run(gdb, "-nx", "-batch", *early, *script, "--args", *command, **environment)

        if self.options.target == platform.machine():
            output = debug("gdb")
        else:
            socket = self.folder / "stub"
            socket.unlink(missing_ok=True)
            settings.append(f"set sysroot /usr/{self.triple}")
            script = ["-ex", f"target remote {socket}", *script]
            environment["START"] = "continue"
            emulator = [f"qemu-{self.options.target}", "-L", f"/usr/{self.triple}", "-g", str(socket)]
            with subprocess.Popen(emulator + command, cwd=self.folder) as process:
                try:
                    while not socket.exists() and process.poll() is None:
                        time.sleep(0.01)
                    output = debug("gdb-multiarch")
                finally:
                    process.kill()
        if not (self.folder / "record.json").exists():
            sys.exit(f"gdb did not get to the end of {command}:\n{output}")
        record: Record = json.loads((self.folder / "record.json").read_text())
        return record

    def may_stand_for(self, ours: str, theirs: str) -> bool:
        if UNREADABLE.match(ours):
            return True
        return re.fullmatch(".*".join(map(re.escape, LOST.split(ours))), theirs, re.DOTALL) is not None

    def compare_values(self, place: str, theirs: dict[str, str], ours: dict[str, str],
                       is_exact: bool) -> Iterator[str]:
        for name in sorted(theirs.keys() | ours.keys()):
            expected, found = theirs.get(name), ours.get(name)
            if expected is not None and not expected.startswith("<some"):
                self.known += 1
                self.lost += found is None or "optimized out" in found
            if found == expected:
                continue
            if not is_exact and (found is None or expected is None or "<some" in found + expected or
                                 self.may_stand_for(found, expected)):
                continue
            yield fault(f"{place}: {name}", found, expected)

    def compare_frames(self, stop: str, theirs: list[Record], ours: list[Record],
                       is_exact: bool) -> Iterator[str]:
        def label(frame: Record) -> str:
            # rustc's own optimiser makes local variables of some parameters.
            parameters = frame["parameters"] if is_exact or not self.is_rust else []
            call = f"{frame['function']}({', '.join(parameters)})"
            # Optimised code may start a function on a later line.
            return f"{call} at {frame['place']}" if is_exact or stop.startswith("reached") else call

        if not is_exact:
            theirs, ours = ([frame for frame in frames if frame["own"]] for frames in (theirs, ours))
        # A tail call leaves no frame.
        rest = iter(theirs)
        pairs = [(next((it for it in rest if label(it) == label(frame)), None), frame) for frame in ours]
        if any(it is None for it, _ in pairs) or (is_exact and len(theirs) != len(ours)):
            yield fault(f"{stop}: the backtrace", list(map(label, ours)), list(map(label, theirs)))
        for expected, frame in pairs:
            if expected is not None:
                yield from self.compare_values(f"{stop}: {label(frame)}", expected["values"], frame["values"],
                                               is_exact)

    def compare(self, theirs: Record, ours: Record, is_exact: bool, route: str) -> Iterator[str]:
        def names(record: Record) -> list[str]:
            return [it["name"] for it in record["stops"] if is_exact or it["name"].startswith("reached")]

        if names(ours) != names(theirs):
            yield fault("the list of stops", names(ours), names(theirs))
        finds_thread_locals = route != "memory" and self.options.target == platform.machine()
        by_name = {stop["name"]: stop for stop in theirs["stops"]}
        for stop in ours["stops"]:
            if (expected := by_name.get(stop["name"])) is None:
                continue
            yield from self.compare_frames(stop["name"], expected["frames"], stop["frames"], is_exact)
            globals_ = ({name: value for name, value in it["globals"].items()
                         if finds_thread_locals or "per_thread" not in name} for it in (expected, stop))
            yield from self.compare_values(stop["name"], next(globals_), next(globals_), is_exact)
        if is_exact:
            for name in theirs["types"].keys() | ours["types"].keys():
                if ours["types"].get(name) != theirs["types"].get(name):
                    yield fault(f"the type {name}", ours["types"].get(name), theirs["types"].get(name))

    def check_reference(self, record: Record) -> Iterator[str]:
        """Two builds would also agree if gdb understood neither."""
        values = [f"{name} = {value}" for stop in record["stops"]
                  for group in (stop["globals"], *(frame["values"] for frame in stop["frames"]))
                  for name, value in group.items()]
        for text in re.findall("// shows: (.*)", self.source.read_text()):
            if not any(text in value for value in values):
                yield f"gdb never shows '{text}'"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder of usm-ssa and usm-rustc")
    parser.add_argument("source", type=Path, help="a program in C (.c), C++ (.cc) or Rust (.rs)")
    parser.add_argument("builds", nargs="+", metavar="LEVEL[:ROUTE]",
                        help="0 or 2; and for C and C++: object (the default), assembly or memory")
    parser.add_argument("--target", default=platform.machine(), help="another one needs gdb-multiarch")
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave the last build there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        comparison = Comparison(options, (options.keep or Path(temporary)).resolve())
        reference = comparison.record(comparison.build_reference())
        faults = list(comparison.check_reference(reference))
        for build in options.builds:
            level, _, route = build.partition(":")
            comparison.known = comparison.lost = 0
            ours = comparison.record(comparison.build_ours(level, route))
            faults += [f"-O{build}: {it}" for it in comparison.compare(reference, ours, level == "0", route)]
            print(f"-O{build}: {len(ours['stops'])} stops, {len(ours['types'])} types, "
                  f"{comparison.known} values, {comparison.lost} of them optimised out")
    sys.stdout.writelines(f"{it}\n" for it in faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
