"""Calls every intrinsic of clang's <immintrin.h>, <arm_neon.h> and <arm_acle.h>, and compares with clang.

Each gets a small C function for each value of its immediates. Clang's own build of those is the reference.
Ours are made at -O0 from unoptimised IR and at -O2 from optimised IR. What clang makes is kept in the folder,
so only the first run is slow. The log there has a verdict for each intrinsic.
"""
import argparse
import os
import platform
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from differential import BUILD, LEVELS
from intrinsic_headers import FAMILIES, Clang, Intrinsic, find_intrinsics

DRIVER = Path(__file__).with_name("intrinsic_driver.c")
BATCH = 400  # intrinsics that share one run of clang, which takes a while to read the headers
VERDICTS = ["wrong", "not callable", "refused", "passed"]  # an intrinsic gets the first that it earns
# What may give any NaN. Moves, comparisons and operations on the sign have exact results.
ARITHMETIC = re.compile(r"= (fadd|fsub|fmul|fdiv|fpext|fptrunc) "
                        r"|= call [^@]*\b(half|float|double)\b[^@]*@llvm\."
                        r"(?![\w.]*(cmp|\.ld\d|load|gather|blend|perm|insert|fabs))")
NEEDS_ALIGNMENT = re.compile(r"_(load|store|stream)r?_(ps|pd|si\d\d\d)|_store1_|_stream_load")
OWN_FAULT = re.compile(r"internal error|is invalid after|wrong register allocation|out of memory")

Verdicts = dict[str, str]  # by intrinsic: one of VERDICTS, and perhaps a colon and a reason


def wrapper_name(intrinsic: Intrinsic, variant: int) -> str:
    return f"test_{intrinsic.name}_{variant}"


def wrappers(intrinsic: Intrinsic) -> Iterator[str]:
    for index, constants in enumerate(intrinsic.variants):
        store = "" if intrinsic.result == "void" else f"*({intrinsic.result} *)out = "
        yield (f"{intrinsic.attribute()} void {wrapper_name(intrinsic, index)}(char *in, char *out) "
               f"{{ {store}{intrinsic.call(constants)}; }}\n")


def lane_kind(c_type: str) -> str:
    """The driver's letter for it."""
    for kind, pattern in [("H", r"float16|__fp16"), ("D", r"double|float64|__m\d+d|__v\d+df"),
                          ("S", r"float|__m(128|256)(_u)?$|__v\d+sf"), ("x", r"__m\d|__v\d|vector|128"),
                          ("b", r"char|(int|poly)8"), ("h", r"short|(int|poly)16"),
                          ("d", r"long|(int|poly)64")]:
        if re.search(pattern, c_type):
            return kind
    return "s"


def argument_kinds(intrinsic: Intrinsic) -> str:
    pointer = "p" if NEEDS_ALIGNMENT.search(intrinsic.name) else "u"
    kinds = "".join(pointer if each.endswith("*") else lane_kind(each) for each in intrinsic.parameters)
    if gather := re.search(r"i(32|64)gather", intrinsic.name):
        return kinds.replace("ux", "ui" if gather[1] == "32" else "uj")
    return "c" if re.match(r"_mm_setcsr|_MM_SET_", intrinsic.name) else kinds


def defined_bytes(intrinsic: Intrinsic) -> int:
    return 0 if "undefined" in intrinsic.name else 16 if re.search(r"cast..128_..256", intrinsic.name) else 64


class Module:
    """LLVM IR, from which the functions of any intrinsics can be taken."""

    def __init__(self, text: str) -> None:
        definition = re.compile(r"^define [^\n]*@test_(\w+)_\d+\(.*?^}\n", re.M | re.S)
        declaration = re.compile(r"^declare [^@]*(@[\w.]+\().*\n", re.M)
        self.functions: defaultdict[str, str] = defaultdict(str)
        for match in definition.finditer(text):
            self.functions[match[1]] += match[0]
        self.declarations = {match[1]: match[0] for match in declaration.finditer(text)}
        rest = re.sub(r"^(;.*)?\n", "", declaration.sub("", definition.sub("", text)), flags=re.M)
        self.head, attributes, tail = rest.partition("attributes #")
        self.tail = attributes + tail

    def text(self, names: Sequence[str]) -> str:
        body = "".join(self.functions[name] for name in names)
        called = sorted(set(re.findall(r"@[\w.]+\(", body)) & self.declarations.keys())
        return self.head + body + "".join(self.declarations[name] for name in called) + self.tail

    def index_at(self, names: Sequence[str], line: int) -> int | None:
        """Which of the intrinsics has that line of their text."""
        line -= self.head.count("\n")
        for index, name in enumerate(names):
            length = self.functions[name].count("\n")
            if 0 < line <= length:
                return index
            line -= length
        return None


@dataclass
class Campaign:
    tool: Path
    clang: Clang
    folder: Path
    levels: Sequence[str]

    def gcc(self, *words: str | Path) -> None:
        subprocess.run([f"{self.clang.family.target}-linux-gnu-gcc", *words], check=True)

    def build_driver(self) -> None:
        driver = self.folder / "driver"
        if not driver.exists() or driver.stat().st_mtime < DRIVER.stat().st_mtime:
            self.gcc("-O2", DRIVER, "-o", driver)

    def emulator(self) -> list[str]:
        target = self.clang.family.target
        if target != platform.machine():
            return [f"qemu-{target}", "-cpu", "max", "-L", f"/usr/{target}-linux-gnu"]
        is_too_old = target == "x86_64" and "avx2" not in Path("/proc/cpuinfo").read_text()
        return [f"qemu-{target}", "-cpu", "max"] if is_too_old else []

    def compile(self, module: Module, names: list[str], level: str, scratch: Path) -> Verdicts:
        """Leaves objects in `scratch`. Gives a verdict on each intrinsic that is in none of them."""
        failures: Verdicts = {}
        waiting = [names]
        while waiting:
            if not (names := waiting.pop()):
                continue
            (scratch / "ours.ll").write_text(module.text(names))
            command = [str(self.tool), level, "--verify", "-j1", "-t", self.clang.family.target,
                       "-c", "ours.ll", "-o", f"{names[0]}.o"]
            done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
            if done.returncode == 0:
                continue
            error = re.search(r"^ours\.ll:(\d+):\d+: error: (.*)", done.stderr, re.M)
            culprit = 0 if len(names) == 1 else module.index_at(names, int(error[1])) if error else None
            if culprit is None:
                waiting += [names[:len(names) // 2], names[len(names) // 2:]]
                continue
            if error and done.returncode == 1 and not OWN_FAULT.search(error[2]):
                failures[names[culprit]] = f"refused: {error[2]}"
            else:
                said = error[2] if error else done.stderr.strip().partition("\n")[0]
                failures[names[culprit]] = f"wrong: the compiler ends with {done.returncode}: {said}"
            # Failures come in runs, so what follows one is tried in small pieces.
            rest = names[culprit + 1:]
            waiting += [rest[len(rest) // 2:], rest[:len(rest) // 2], names[:culprit]]
        return failures

    def execute(self, theirs: Path, ours: Path, cases: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Gives the driver's answer for each function. It is started again after any that kills it."""
        waiting = list(cases)
        while waiting:
            done = subprocess.run([*self.emulator(), self.folder / "driver", theirs, ours],
                                  input="".join(f"{name} {cases[name]}\n" for name in waiting),
                                  capture_output=True, text=True)
            answers = [line.partition(" ")[2] for line in done.stdout.split("\n")[:-1]]
            answers += [f"wrong: the driver ends with {done.returncode}: {done.stderr.strip()}"]
            yield from zip(waiting, answers)
            waiting = waiting[len(answers):]

    def compare(self, batch: Sequence[Intrinsic], module: Module, unoptimised: Module, theirs: Path,
                level: str) -> Verdicts:
        with tempfile.TemporaryDirectory(prefix="usm-intrinsics-") as name:
            scratch = Path(name)
            verdicts = self.compile(module, [each.name for each in batch], level, scratch)
            cases, calls = {}, {}
            for each in batch:
                floats = lane_kind(each.result)
                if floats not in "HSD" or not ARITHMETIC.search(unoptimised.functions[each.name]):
                    floats = "-"
                for index, constants in enumerate([] if each.name in verdicts else each.variants):
                    function = wrapper_name(each, index)
                    cases[function] = f"{defined_bytes(each)} {floats} {argument_kinds(each)}"
                    calls[function] = each.name, [n for n in constants if n is not None]
            if cases:
                self.gcc("-shared", *scratch.glob("*.o"), "-lm", "-o", scratch / "ours.so")
            for function, answer in self.execute(theirs, scratch / "ours.so", cases):
                intrinsic, immediates = calls[function]
                if answer.startswith("unusable"):
                    verdicts[intrinsic] = f"not callable: clang's code fails{answer.removeprefix('unusable')}"
                elif answer != "same":
                    verdicts.setdefault(intrinsic, f"{answer} with {immediates}" if immediates else answer)
            return verdicts

    def judge(self, batch: Sequence[Intrinsic]) -> Verdicts:
        source = "".join(text for each in batch for text in wrappers(each))
        reference, messages = self.clang.run(source, "-O0", "-c")
        if not reference.exists():
            if len(batch) > 1:
                return self.judge(batch[:len(batch) // 2]) | self.judge(batch[len(batch) // 2:])
            said = messages.partition("error: ")[2].partition("\n")[0]
            return {batch[0].name: f"not callable: clang says: {said}"}
        theirs = reference.with_suffix(".so")
        if not theirs.exists():
            self.gcc("-shared", reference, "-lm", "-o", theirs)

        def translate(cpu: str, level: str) -> Module:
            return Module(self.clang.run(source, f"-march={cpu}", level, "-S", "-emit-llvm")[0].read_text())

        cpus = self.clang.family.cpus
        unoptimised = translate(cpus[0], "-O0")
        verdicts = {each.name: "passed" for each in batch}
        for cpu in cpus:
            for level in self.levels:
                module = translate(cpu, level)
                for name, verdict in self.compare(batch, module, unoptimised, theirs, level).items():
                    if rank(verdict) < rank(verdicts[name]):
                        verdicts[name] = f"{verdict} ({level}, {cpu})"
                        (self.folder / "failures" / f"{name}.ll").write_text(module.text([name]))
        return verdicts


def rank(verdict: str) -> int:
    return VERDICTS.index(verdict.partition(":")[0])


def report(target: str, verdicts: Verdicts) -> None:
    by_verdict = defaultdict(list)
    for name, verdict in verdicts.items():
        by_verdict[verdict].append(name)
    for verdict in sorted(by_verdict.keys() - {"passed"}, key=lambda each: (-rank(each), each)):
        print(f"{verdict}\n    {' '.join(by_verdict[verdict])}")
    wrong, uncallable, refused, passed = map(Counter(map(rank, verdicts.values())).__getitem__, range(4))
    print(f"{target}: {passed} pass, {refused} are refused, {wrong} are wrong, {uncallable} are not callable")


def run_target(target: str, arguments: argparse.Namespace) -> Verdicts:
    folder = arguments.folder.resolve() / target
    shutil.rmtree(folder / "failures", ignore_errors=True)
    for part in ["clang", "failures"]:
        (folder / part).mkdir(parents=True, exist_ok=True)
    log = folder / "log"
    logged: Verdicts = dict(re.findall(r"(\w+) (.*)", log.read_text())) if log.exists() else {}

    def choose(intrinsics: list[Intrinsic]) -> list[Intrinsic]:
        named = [each for each in intrinsics if re.search(arguments.only, each.name)
                 and not (arguments.again and logged.get(each.name) == "passed")]
        if arguments.sample is None:
            return named
        return random.Random(arguments.seed).sample(named, min(arguments.sample, len(named)))

    campaign = Campaign(arguments.binary.resolve(), Clang(FAMILIES[target], folder / "clang"), folder,
                        [f"-O{arguments.level}"] if arguments.level else LEVELS)
    campaign.build_driver()
    intrinsics = find_intrinsics(campaign.clang, choose)
    verdicts = {each.name: f"not callable: {each.obstacle}" for each in intrinsics if each.obstacle}
    ready = [each for each in intrinsics if not each.obstacle]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for judged in pool.map(campaign.judge, [ready[at:at + BATCH] for at in range(0, len(ready), BATCH)]):
            verdicts |= judged
            logged |= verdicts
            log.write_text("".join(f"{name} {logged[name]}\n" for name in sorted(logged)))
            print(f"\r{target}: {len(verdicts)} of {len(intrinsics)}", end="", file=sys.stderr)
    print(file=sys.stderr)
    report(target, verdicts)
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/intrinsics", description=__doc__)
    parser.add_argument("-t", "--target", choices=FAMILIES, help="default: each in turn")
    parser.add_argument("--only", default="", metavar="PATTERN", help="try only the names that match")
    parser.add_argument("--again", action="store_true", help="leave out those that the log says have passed")
    parser.add_argument("--sample", type=int, metavar="N", help="try N of them, chosen at random")
    parser.add_argument("--seed", type=int, default=0, help="for --sample (default: 0)")
    parser.add_argument("-O", dest="level", choices=["0", "2"], help="default: both levels")
    parser.add_argument("-j", dest="jobs", type=int, default=len(os.sched_getaffinity(0)), metavar="N",
                        help="default: one for each core")
    parser.add_argument("--folder", type=Path, default=BUILD / "intrinsics",
                        help="for clang's output, the log and each failure's IR (default: build/intrinsics)")
    parser.add_argument("--binary", type=Path, default=BUILD / "bin/usm-ssa", help="the tool to test")
    arguments = parser.parse_args()
    targets = [arguments.target] if arguments.target else list(FAMILIES)
    verdicts = [verdict for target in targets for verdict in run_target(target, arguments).values()]
    return 1 if not verdicts or any(rank(verdict) == 0 for verdict in verdicts) else 0


if __name__ == "__main__":
    sys.exit(main())
