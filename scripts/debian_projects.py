"""Debian's packages that we build unchanged: how to build and test each, with LLVM or with our wrappers."""
import os
import re
import resource
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from debian_sources import fetch, output_of

CLANG = os.environ.get("USM_CLANG", "clang-22")
# Ends a step that hangs.
SECONDS_PER_STEP = 3600

Verdicts = dict[str, bool]  # by test: whether it passed


def matching(pattern: str) -> Callable[[str], Verdicts]:
    """Each match is a test, with the group `name`, and the group `passed` if it did."""
    def read(output: str) -> Verdicts:
        verdicts: Verdicts = {}
        for match in re.finditer(pattern, output, re.MULTILINE):
            verdicts[match["name"]] = verdicts.get(match["name"], True) and bool(match["passed"])
        return verdicts
    return read


@dataclass(frozen=True)
class Project:
    """The steps are shell commands, which run in a copy of the source. $JOBS is the number of jobs."""
    name: str
    package: str  # Debian's source package
    language: str
    configure: str
    build: str  # what a user of the project builds
    build_tests: str
    tests: list[str]  # the status of each command is a verdict too
    read_verdicts: Callable[[str], Verdicts] = lambda output: {}
    needs: list[str] = field(default_factory=list)  # Debian's binary packages
    release: str | None = None  # of Debian, if not this machine's


CTEST = matching(r"Test +#\d+: (?P<name>\S+) \.+ *(?P<passed>Passed)?")
CMAKE = 'cmake -S . -B out -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$CXXFLAGS $CPPFLAGS"'
REDIS = "make -j$JOBS USE_SYSTEM_JEMALLOC=yes USE_JEMALLOC=yes USE_SYSTEMD=no"
ZSTD_TESTS = ["zstd", "fuzzer", "zstream", "invalidDictionaries", "legacy", "decodecorpus", "pool"]
# As Debian's own helper sets Cargo up: the installed crates are the registry, and these are the flags.
CARGO_SETUP = r"""rm Cargo.lock
flags='"-Cdebuginfo=2", "-Cstrip=none", "--cap-lints=warn"'
for flag in $LDFLAGS; do flags="$flags, \"-Clink-arg=$flag\""; done
mkdir -p .cargo && cat >>.cargo/config.toml <<END

[source.crates-io]
replace-with = "debian"
[source.debian]
directory = "/usr/share/cargo/registry"
[build]
rustflags = [$flags, "--remap-path-prefix=$PWD=."]
END
cargo generate-lockfile --offline"""
# Debian names the target, which keeps those flags from build scripts and procedural macros.
CARGO = '--offline --release --features=pcre2 -j$JOBS --target "$(rustc --print host-tuple)"'
RIPGREP_CRATES = ["bstr", "clap-2", "grep", "grep-searcher", "ignore", "lazy-static", "log", "num-cpus",
                  "regex", "serde-derive", "serde-json", "termcolor", "walkdir"]

PROJECTS = [
    Project("zlib", "zlib", "C",
            configure='CFLAGS="$CFLAGS $CPPFLAGS" ./configure',
            build="make -j$JOBS", build_tests="",
            tests=["make teststatic", "make testshared", "make test64"]),
    Project("zstd", "libzstd", "C",
            configure="", build="make -j$JOBS lib-release zstd-release",
            build_tests="make -j$JOBS -C tests zstd datagen fuzzer zstreamtest invalidDictionaries legacy "
                        "decodecorpus poolTests",
            tests=[f"make -C tests test-{name} ZSTDRTTEST= FUZZERTEST=-T20s ZSTREAM_TESTTIME=-T20s "
                   "DECODECORPUS_TESTTIME=-T10" for name in ZSTD_TESTS],
            needs=["file"]),
    Project("sqlite", "sqlite3", "C",
            configure="./configure --disable-amalgamation --disable-static --enable-fts4 --enable-fts5 "
                      "--enable-rtree --enable-session CPPFLAGS=\"$CPPFLAGS -DSQLITE_ENABLE_DBPAGE_VTAB\"",
            build="make -j$JOBS",
            # Its makefile can link the tests only with the amalgamation.
            build_tests="make -j$JOBS USE_AMALGAMATION=1 testfixture fuzzcheck sessionfuzz",
            # oserror.test tries to write to /root.
            tests=["QUICKTEST_OMIT=oserror.test ./testfixture test/veryquick.test --verbose=file "
                   "--output=test-out.txt", "make fuzztest"],
            read_verdicts=matching(r"^(?:(?P<passed>Time:)|!) (?P<name>\S+) (?:\d+ ms|expected:)"),
            needs=["tcl-dev", "zlib1g-dev"]),
    Project("redis", "redis", "C",
            configure="", build=REDIS, build_tests=f"{REDIS} -C tests/modules",
            tests=[f"./{script} --clients $((JOBS * 4)) --durable --dont-clean"
                   for script in ("runtest", "runtest-moduleapi")],
            read_verdicts=matching(r"^\[(?:(?P<passed>ok)|err)\]: (?P<name>.*?) (?:\(\d+ ms|in tests/)"),
            needs=["libjemalloc-dev", "pkg-config", "procps", "tcl"]),
    Project("cpython", "python3.11", "C",
            # With Debian's patches, pyexpat compiles only as a built-in module, which it is in Debian.
            configure="echo 'pyexpat pyexpat.c -lexpat' >Modules/Setup.local; "
                      "./configure --with-system-expat --without-ensurepip",
            build="make -j$JOBS", build_tests="",
            # A network of its own does not confine VSOCK, and in a virtual machine that test hangs.
            tests=["./python -m test -j$((JOBS + 1)) --use none --timeout 900 --ignore '*VSOCK*'"],
            read_verdicts=matching(r"\] (?P<name>test_\w+) (?:(?P<passed>passed)|failed|crashed|timed out)"),
            needs=["libbz2-dev", "libexpat1-dev", "libffi-dev", "liblzma-dev", "libsqlite3-dev", "libssl-dev",
                   "pkg-config", "zlib1g-dev"]),
    Project("fmt", "fmtlib", "C++",
            configure=f"{CMAKE} -DFMT_DOC=OFF -DBUILD_SHARED_LIBS=ON",
            build="make -C out -j$JOBS fmt", build_tests="make -C out -j$JOBS",
            tests=["ctest --test-dir out"], read_verdicts=CTEST, needs=["cmake", "googletest"]),
    Project("yaml-cpp", "yaml-cpp", "C++",
            configure=f"{CMAKE} -DYAML_CPP_BUILD_TESTS=ON -DYAML_BUILD_SHARED_LIBS=ON -DINSTALL_GTEST=OFF",
            build="make -C out -j$JOBS yaml-cpp", build_tests="make -C out -j$JOBS",
            tests=["out/test/yaml-cpp-tests"],
            read_verdicts=matching(r"^\[ +(?:(?P<passed>OK)|FAILED) +\] (?P<name>\w+\.\S+) \("),
            needs=["cmake", "googletest", "libgmock-dev"]),
    Project("ripgrep", "rust-ripgrep", "Rust",
            # Debian's `grep` crate has lost this feature, and Cargo resolves even those that are off.
            configure=f"sed -i /^simd-accel/d Cargo.toml; {CARGO_SETUP}",
            build=f"cargo build {CARGO}", build_tests=f"cargo test {CARGO} --no-run",
            tests=[f"cargo test {CARGO} --no-fail-fast"],
            read_verdicts=matching(r"^test (?P<name>\S+) \.\.\. (?:(?P<passed>ok)|FAILED)"),
            needs=["cargo-web", *(f"librust-{crate}-dev" for crate in RIPGREP_CRATES)]),
]


@dataclass(frozen=True)
class Compilers:
    name: str
    variables: dict[str, str]


def llvm_compilers() -> Compilers:
    return Compilers("llvm", {"CC": CLANG, "CXX": "clang++".join(CLANG.rsplit("clang", 1)),
                              "RUSTC_WRAPPER": ""})


def our_compilers(programs: Path) -> Compilers:
    """`programs` is the folder that has our wrappers."""
    return Compilers("usm", {"CC": str(programs / "usm-cc"), "CXX": str(programs / "usm-c++"),
                             "RUSTC_WRAPPER": str(programs / "usm-rustc"),
                             "USM_CLANG": CLANG, "USM_FALLBACK": "never"})


@dataclass(frozen=True)
class Step:
    succeeded: bool
    output: str
    seconds: float  # of processor time


class Build:
    """A fresh copy of a project in FOLDER/PROJECT-COMPILERS, with a log of its steps beside it."""

    def __init__(self, project: Project, compilers: Compilers, folder: Path, jobs: int) -> None:
        output_of([str(Path(__file__).parent / "install-packages"), "dpkg-dev", "make", *project.needs])
        self.tree = folder / f"{project.name}-{compilers.name}"
        self.log = folder / f"{self.tree.name}.log"
        shutil.rmtree(self.tree, ignore_errors=True)
        shutil.copytree(fetch(project.package, folder / "sources", project.release), self.tree, symlinks=True)
        self.log.write_text("")
        flags = output_of(["dpkg-buildflags", "--dump"], self.tree, DEB_BUILD_MAINT_OPTIONS="hardening=+all")
        self.variables = {**os.environ, **dict(line.split("=", 1) for line in flags.splitlines()),
                          **compilers.variables, "JOBS": str(jobs), "LC_ALL": "C.UTF-8", "TERM": "dumb"}

    def run(self, command: str) -> Step:
        with self.log.open("a") as log:
            print(f"$ {command}", file=log, flush=True)
            start = self.log.stat().st_size
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            status = subprocess.run(["timeout", str(SECONDS_PER_STEP), "sh", "-ec", command], cwd=self.tree,
                                    env=self.variables, stdin=subprocess.DEVNULL, stdout=log,
                                    stderr=log).returncode
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            output = self.log.read_bytes()[start:].decode(errors="replace")
            seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            print(f"status {status}, {seconds:.1f} s of processor time", file=log)
        return Step(status == 0, output, seconds)
