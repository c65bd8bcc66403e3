"""Runs commands and measures their CPU time and memory."""
import os
import platform
import shlex
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOST = platform.machine()
TARGETS = ["x86_64", "aarch64", "riscv64"]

Command = Sequence[str | Path]


class Failure(Exception):
    """A command failed or printed the wrong thing, so its figures would mean nothing."""


@dataclass(frozen=True)
class Setup:
    binary: Path
    folder: Path  # for generated files
    rounds: int
    only: Sequence[str]
    target: str
    language: str  # in which we are given the programs
    level: str  # of optimisation: "0" or "2"

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self.only or name in self.only]

    def compile_command(self, source: Path, output: Path) -> Command:
        return [self.binary, "-t", self.target, f"-O{self.level}", "-j1", "-c", source, "-o", output]

    def link(self, object_file: Path, *others: str | Path) -> Command:
        """Returns the command that runs the program, under qemu if it is for another machine."""
        triple = f"{self.target}-linux-gnu"
        executable = object_file.with_suffix("")
        run([f"{triple}-gcc", object_file, *others, "-lm", "-o", executable])
        emulator = [] if self.target == HOST else [f"qemu-{self.target}", "-L", f"/usr/{triple}"]
        return [*emulator, executable]


@dataclass(frozen=True)
class Outcome:
    seconds: float  # user and system time of the whole process
    output: bytes


def run(command: Command, expected: bytes | None = None) -> Outcome:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as output:
        # After a fork, the child would pay for discarding its copy of this process.
        try:
            child = os.posix_spawnp(words[0], words, os.environ,
                                    file_actions=[(os.POSIX_SPAWN_DUP2, output.fileno(), 1)])
        except OSError as error:
            raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(child, 0)
        output.seek(0)
        printed = output.read()
    if code := os.waitstatus_to_exitcode(status):
        raise Failure(f"{shlex.join(words)} ended with {'signal' if code < 0 else 'status'} {abs(code)}")
    if expected is not None and printed != expected:
        raise Failure(f"{shlex.join(words)} printed {printed[:200]!r}, not {expected[:200]!r}")
    return Outcome(usage.ru_utime + usage.ru_stime, printed)


def best_seconds(commands: Sequence[Command], rounds: int, expected: bytes | None = None) -> list[float]:
    """The commands take turns, so that a change in the machine's load touches them all."""
    times = [[run(command, expected).seconds for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*times)]


def peak_mebibytes(command: Command) -> float:
    """Linux starts a child's peak at its parent's size, so the parent is GNU time and not Python."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "--format=%M", f"--output={report.name}", *command])
        return int(report.read()) / 1024


def function_sizes(object_file: Path) -> dict[bytes, int]:
    lines = [line.split() for line in run(["llvm-nm-19", "--print-size", object_file]).output.splitlines()]
    return {words[3]: int(words[1], 16) for words in lines
            if len(words) == 4 and words[2] in (b"t", b"T", b"W")}
