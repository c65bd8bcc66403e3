"""Compile speed against llc -O0, and code speed against LLVM -O2, on the programs in bench/programs."""
import lzma
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import rust
from measure import HOST, ROOT, Command, Failure, Setup, best_seconds, function_sizes, peak_mebibytes, run
from table import Column, report

PROGRAMS = ROOT / "bench/programs"
QBE_PROGRAMS = ROOT.parent / "shared/programs/qbe"
LANGUAGES = {"qbe": "QBE IL", "llvm": "LLVM IR"}
NAMES = ["hash", "image", "js", "raster", "text"]
LARGE = ["lua", "sql"]  # an interpreter and a database, which have no QBE IL
IN_CXX = ["containers", "format", "json", "eigen"]
IN_RUST = ["collections", "regex", "serde"]
WITH_INTRINSICS = ["xxh3", "jpeg", "zstd"]
FETCHED = {"lua": "lua5.4", "sql": "sqlite3", "zstd": "libzstd"}  # by the Debian source that each includes
UNOPTIMISED = ("-O2", "-Xclang", "-disable-llvm-passes")  # as a front end hands it over
SOURCES = ROOT / "build/bench-sources"


def include_folder_of(name: str) -> Path:
    if name not in FETCHED:
        return Path("/usr/share/duktape")
    fetcher = [sys.executable, "-B", str(ROOT / "scripts/debian_sources.py"), FETCHED[name], str(SOURCES)]
    run(fetcher)
    source = SOURCES / FETCHED[name]
    if name == "zstd":
        return source / "lib"
    if name == "lua":
        (source / "src/lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH ""\n')
        return source / "src"
    if not (source / "sqlite3.c").exists():
        run(["make", "-s", "-C", source, "-f", "Makefile.linux-gcc", "TOP=.", "sqlite3.c"])
    return source


class Workload:
    """One program's inputs for each compiler, and the commands that turn them into objects."""

    def __init__(self, setup: Setup, name: str, flags: Sequence[str] = UNOPTIMISED) -> None:
        self.setup = setup
        self.flags = flags
        self.name = name
        self.version = 22 if name in IN_RUST else 19  # of LLVM
        self.llvm_ir = self.emit_llvm_ir()
        self.our_input = self.unpack_qbe_il() if setup.language == "qbe" else self.llvm_ir
        self.our_object = self.file("usm.o")
        self.llc_object = self.file("llc.o")

    @staticmethod
    def available(setup: Setup, names: Sequence[str]) -> list[str]:
        return [name for name in setup.chosen(names) if name not in IN_RUST or rust.has_library(setup.target)]

    def file(self, suffix: str) -> Path:
        return self.setup.folder / f"{self.name}{''.join(self.flags)}.{self.setup.target}.{suffix}"

    def unpack_qbe_il(self) -> Path:
        packed = QBE_PROGRAMS / f"{self.name}.{self.setup.target}.ssa.xz"
        if not packed.is_file():
            raise Failure(f"there is no file {packed}")
        path = self.file("ssa")
        path.write_bytes(lzma.decompress(packed.read_bytes()))
        return path

    def emit_llvm_ir(self) -> Path:
        path = self.file("ll")
        if path.exists():
            return path
        if self.name in IN_RUST:
            is_optimised = self.flags != UNOPTIMISED
            rust.emit_llvm_ir(PROGRAMS / f"{self.name}.rs", self.setup.target, is_optimised, path)
        else:
            run(["clang-19", "-w", f"--target={self.setup.target}-linux-gnu", *self.flags,
                 "-ffp-contract=off", f"-I{include_folder_of(self.name)}", "-S", "-emit-llvm",
                 PROGRAMS / f"{self.name}.{'cpp' if self.name in IN_CXX else 'c'}", "-o", path])
        return path

    def bitcode(self) -> Path:
        path = self.file("bc")
        if not path.exists():
            run([f"llvm-as-{self.version}", self.llvm_ir, "-o", path])
        return path

    def link(self, object_file: Path) -> Command:
        if self.name in IN_RUST:
            return self.setup.link(object_file, *rust.link_arguments(self.setup.target))
        return self.setup.link(object_file, *(["-lstdc++"] if self.name in IN_CXX else []))

    def our_command(self) -> Command:
        return self.setup.compile_command(self.our_input, self.our_object)

    def llc_command(self) -> Command:
        return [f"llc-{self.version}", "-O0", "-relocation-model=pic", "-filetype=obj", self.llvm_ir,
                "-o", self.llc_object]

    def optimised_object(self) -> Path:
        path = self.file("optimised.o")
        if not path.exists():
            run([f"clang-{self.version}", "-w", f"--target={self.setup.target}-linux-gnu", "-O2", "-c",
                 self.llvm_ir, "-o", path])
        return path

    def llc_optimised_object(self) -> Path:
        path = self.file("llc-optimised.o")
        if not path.exists():
            run(["llc-19", "-O2", "-relocation-model=pic", "-filetype=obj", self.llvm_ir, "-o", path])
        return path

    def expected(self, suffix: str = "expected") -> bytes:
        return (PROGRAMS / f"{self.name}.{suffix}").read_bytes()


def relative_code_size(workload: Workload) -> float:
    """Over the functions that both have: clang drops unused static ones, and cproc keeps them."""
    ours, theirs = function_sizes(workload.our_object), function_sizes(workload.llc_object)
    common = ours.keys() & theirs.keys()
    return sum(ours[name] for name in common) / sum(theirs[name] for name in common)


def measure_compile_speed(workload: Workload) -> list[float]:
    commands = [workload.our_command(), workload.llc_command()]
    ours, theirs = best_seconds(commands, workload.setup.rounds)
    run([*workload.link(workload.our_object), "quick"], workload.expected("quick.expected"))
    # Inlining leaves functions that cannot be compared with llc's.
    size = [relative_code_size(workload)] if workload.setup.level == "0" else []
    return [ours * 1000, theirs * 1000, theirs / ours, *size, *map(peak_mebibytes, commands)]


def measure_code_speed(workload: Workload) -> list[float]:
    run(workload.our_command())
    commands = [workload.link(path) for path in (workload.our_object, workload.optimised_object())]
    ours, theirs = best_seconds(commands, workload.setup.rounds, workload.expected())
    return [ours * 1000, theirs * 1000, theirs / ours]


def report_workloads(setup: Setup, title: str, columns: Sequence[Column],
                     measure: Callable[[Workload], Sequence[float]]) -> bool:
    title += f", at -O{setup.level} from {LANGUAGES[setup.language]}"
    if setup.language == "qbe" and not QBE_PROGRAMS.is_dir():
        print(f"\n{title}: skipped, because the programs' QBE IL is not in {QBE_PROGRAMS}")
        return True
    groups = [NAMES, LARGE, IN_CXX, IN_RUST] if setup.language == "llvm" else [NAMES]
    return all([report(title, columns, Workload.available(setup, names),
                       lambda name: measure(Workload(setup, name)))
                for names in groups])


def report_compile_speed(setup: Setup) -> bool:
    columns = [Column("usm-ssa, ms", 1), Column("llc -O0, ms", 1),
               Column("Speed (llc = 1)", 2, has_mean=True),
               *([Column("Code size (llc = 1)", 2, has_mean=True)] if setup.level == "0" else []),
               Column("usm-ssa, MiB", 1), Column("llc -O0, MiB", 1)]
    return report_workloads(setup, f"Compile speed and peak memory, {setup.target}", columns,
                            measure_compile_speed)


def report_code_speed(setup: Setup) -> bool:
    columns = [Column("usm-ssa, ms", 0), Column("LLVM -O2, ms", 0),
               Column("Speed (LLVM -O2 = 1)", 3, has_mean=True)]
    title = f"Code speed, {setup.target}" + ("" if setup.target == HOST else " under qemu")
    return report_workloads(setup, title, columns, measure_code_speed)
