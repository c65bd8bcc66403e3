"""Calls random LLVM signatures between our code and llc's, in both directions.

Each callee checks its arguments, and each caller its result and the values that it keeps across the call.
"""

import argparse
import platform
import random
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

LLC = "llc-22"
LLC_FLAGS: dict[str, list[str]] = {
    "x86_64": [],
    "aarch64": [],
    "riscv64": ["-mattr=+m,+a,+f,+d,+c", "-target-abi=lp64d"],
}
CONVENTIONS = {
    "x86_64": ["fastcc", "coldcc", "preserve_mostcc", "preserve_nonecc"],
    "aarch64": ["fastcc", "preserve_mostcc", "preserve_nonecc"],
    "riscv64": ["fastcc", "fastcc", "preserve_mostcc"],
}
# The instructions that overwrite a register, and the registers that a C function may overwrite.
SCRATCH = {
    "x86_64": {"movq $$-1, %{}": "rax rcx rdx rsi rdi r8 r9 r10 r11".split(),
               "pcmpeqd %{0}, %{0}": [f"xmm{i}" for i in range(16)]},
    "aarch64": {"mov {}, #-1": [f"x{i}" for i in range(18)]},
    "riscv64": {"li {}, -1": [f"x{i}" for i in [5, 6, 7, *range(10, 18), *range(28, 32)]]},
}
FLOAT_BITS = {"half": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128}
USUAL = ["i1", "i8", "i16", "i32", "i64", "i64", "ptr", "ptr", "float", "double", "double"]
UNUSUAL = ["i24", "i48", "i96", "i128", "i128", "i160", "i256", "half", "fp128"]
VECTORS = {"<2 x float>": 64, "<4 x i32>": 128, "<2 x double>": 128, "<8 x i8>": 64, "<4 x i64>": 256}
KEPT_COUNT = 14


@dataclass
class Value:
    type: str
    constant: str
    leaves: list[tuple[str, str, int]]  # the indices of each, its type and its bits


def width_of(name: str) -> int:
    return 64 if name == "ptr" else FLOAT_BITS.get(name) or VECTORS.get(name) or int(name[1:])


class Program:
    def __init__(self, target: str, seed: int, count: int) -> None:
        self.target = target
        self.random = random.Random(seed)
        self.names = 0
        self.signatures: list[str] = []
        self.checks: list[tuple[str, int]] = []  # what each is of, and in which function
        common = ["declare void @check(i1 zeroext, i32)", "declare void @clobber()",
                  "@one = external global i64", "@real = external global double"]
        self.callers = common.copy()
        self.callees = common.copy()
        for number in range(count):
            self.add_function(number)
        calls = [f"call void @call{number}()" for number in range(count)]
        self.callers += ["define void @run() {", *calls, "ret void", "}"]

    def scalar_type(self) -> str:
        if self.random.random() < 0.8:
            return self.random.choice(USUAL)
        return self.random.choice(UNUSUAL + ([] if self.target == "riscv64" else list(VECTORS)))

    def scalar(self, name: str) -> Value:
        width = width_of(name)
        bits = self.random.getrandbits(width)
        if name in FLOAT_BITS:
            bits &= ~(1 << width - 2)  # no NaN
            if name == "x86_fp80":
                bits |= 3 << 63  # normal
        text = str(bits)
        if name == "ptr":
            text = f"inttoptr (i64 {bits} to ptr)"
        elif name in ("float", "double"):
            number = struct.unpack("f", struct.pack("I", bits))[0] if name == "float" else None
            text = f"0x{bits if number is None else struct.unpack('Q', struct.pack('d', number))[0]:016X}"
        elif name[0] != "i":
            text = f"bitcast (i{width} {bits} to {name})"
        return Value(name, text, [("", name, bits)])

    def value(self, seed: float, depth: int = 0) -> Value:
        """One seed always gives one type."""
        shape = random.Random(seed)
        kind = shape.random()
        if depth == 2 or kind < (0.55 if depth == 0 else 0.8):
            own, self.random = self.random, shape
            name = self.scalar_type()
            self.random = own
            # There llc takes the members that follow such an integer for parts of it.
            if self.target == "riscv64" and depth != 0 and name in ("i160", "i256"):
                name = "i128"
            # Whether several of these fit the registers of a result depends on AVX, so we refuse them.
            if self.target == "x86_64" and depth != 0 and name == "<4 x i64>":
                name = "<4 x i32>"
            return self.scalar(name)
        is_array = shape.random() < 0.45
        count = shape.choice([0, 1, 2, 2, 2, 3, 3, 4, 5, 9] + ([70] if is_array and depth == 0 else []))
        seeds = [shape.random()] * count if is_array else [shape.random() for _ in range(count)]
        members = [self.value(each, 2 if count > 9 else depth + 1) for each in seeds]
        text = ", ".join(f"{member.type} {member.constant}" for member in members)
        leaves = [(f", {i}{path}", name, bits)
                  for i, it in enumerate(members) for path, name, bits in it.leaves]
        if is_array and members:
            return Value(f"[{count} x {members[0].type}]", f"[{text}]", leaves)
        return Value("{" + ", ".join(member.type for member in members) + "}", f"{{{text}}}", leaves)

    def assign(self, lines: list[str], instruction: str) -> str:
        self.names += 1
        lines.append(f"%v{self.names} = {instruction}")
        return f"%v{self.names}"

    def check(self, lines: list[str], register: str, value: Value, what: str, number: int) -> None:
        self.checks.append((what, number))
        for path, name, bits in value.leaves:
            leaf = self.assign(lines, f"extractvalue {value.type} {register}{path}") if path else register
            integer = f"i{width_of(name)}"
            cast = "ptrtoint" if name == "ptr" else "bitcast"
            leaf = self.assign(lines, f"{cast} {name} {leaf} to {integer}")
            holds = self.assign(lines, f"icmp eq {integer} {leaf}, {bits}")
            lines.append(f"call void @check(i1 zeroext {holds}, i32 {len(self.checks) - 1})")

    def extension(self, value: Value) -> str:
        is_narrow = value.type in ("i1", "i8", "i16", "i24", "i32", "i48")
        return self.random.choice(["", "signext", "zeroext"]) if is_narrow else ""

    def convention_for(self, result: Value) -> str:
        convention = self.random.choice(CONVENTIONS[self.target]) if self.random.random() < 0.5 else "ccc"
        # With these, llc restores the register that holds the result.
        if convention == "coldcc" and not (result.type == "void" or result.type in USUAL[:8]):
            return "ccc"
        if (convention, self.target) == ("preserve_mostcc", "riscv64") and result.type != "void":
            return "ccc"
        return convention

    def add_function(self, number: int) -> None:
        result = Value("void", "", []) if self.random.random() < 0.2 else self.value(self.random.random())
        convention = self.convention_for(result)
        head = f"{convention} {self.extension(result)} {result.type} @f{number}"
        types: list[str] = []
        arguments: list[str] = []
        body: list[str] = []
        for i in range(self.random.choice([0, 1, 3, 6, 9, 14, 28])):
            value = self.value(self.random.random())
            if self.target == "x86_64" and self.random.random() < 0.03:
                value = self.scalar("x86_fp80")
            # We refuse a wide integer on the stack there.
            is_wide = any(name[0] == "i" and width_of(name) > 64 for _, name, _ in value.leaves)
            if (convention, self.target) == ("preserve_nonecc", "aarch64") and is_wide:
                value = self.scalar("i128" if i == 0 else "i64")
            register = f"%a{i}"
            if value.leaves and convention != "preserve_nonecc" and self.random.random() < 0.06:
                self.callers.append(f"@g{number}.{i} = global {value.type} {value.constant}, align 32")
                types.append(f"ptr byval({value.type}) align {self.random.choice([8, 16])}")
                arguments.append(f"@g{number}.{i}")
                register = self.assign(body, f"load {value.type}, ptr {register}, align 1")
            else:
                types.append(f"{value.type} {self.extension(value)}")
                arguments.append(value.constant)
            self.check(body, register, value, f"argument {i}, {types[-1]}", number)
        self.signatures.append(f"{head}({', '.join(types)})")
        parameters = ", ".join(f"{name} %a{i}" for i, name in enumerate(types))
        self.callees += [f"define {head}({parameters}) {{", *body, "call void @clobber()",
                         f"ret {result.type} {result.constant}", "}"]

        lines = self.callers
        lines += [f"declare {self.signatures[-1]}", f"define void @call{number}() {{"]
        kept = [(self.assign(lines, "load volatile i64, ptr @one"),
                 self.assign(lines, "load volatile double, ptr @real")) for _ in range(KEPT_COUNT)]
        callee = f"@f{number}"
        if self.random.random() < 0.3:
            place = self.assign(lines, "alloca ptr")
            lines.append(f"store volatile ptr {callee}, ptr {place}")
            callee = self.assign(lines, f"load volatile ptr, ptr {place}")
        call = f"call {head.rpartition('@')[0]} {callee}({', '.join(map(' '.join, zip(types, arguments)))})"
        if result.type == "void":
            lines.append(call)
        else:
            self.check(lines, self.assign(lines, call), result, "the result", number)
        total = "0"
        for integer, real in kept:
            total = self.assign(lines, f"add i64 {total}, {integer}")
            bits = self.assign(lines, f"bitcast double {real} to i64")
            total = self.assign(lines, f"add i64 {total}, {bits}")
        self.check(lines, total, Value("i64", "", [("", "i64", 3 * KEPT_COUNT)]), "the kept values", number)
        lines += ["ret void", "}"]


def driver(target: str) -> str:
    code = "; ".join(form.format(name) for form, names in SCRATCH[target].items() for name in names)
    return f"""#include <stdio.h>
long one = 1, real = 2;
static int last = -1;
void run(void);
void check(_Bool holds, int number) {{ if (!holds && number != last) printf("%d\\n", last = number); }}
void clobber(void) {{ __asm__ volatile("{code.replace('$$', '$')}"); }}
int main(void) {{ setbuf(stdout, 0); run(); }}
"""


def try_seed(options: argparse.Namespace, target: str, seed: int, folder: Path) -> list[str]:
    def run(*command: str) -> None:
        subprocess.run(command, cwd=folder, check=True)

    program = Program(target, seed, options.functions)
    (folder / "driver.c").write_text(driver(target))
    compiler = f"{target}-linux-gnu-gcc"
    run(compiler, "-O1", "-c", "driver.c")
    for side, lines in ("callers", program.callers), ("callees", program.callees):
        (folder / f"{side}.ll").write_text("\n".join([f'target triple = "{target}-linux-gnu"', *lines, ""]))
        run(LLC, "-O1", "-relocation-model=pic", "-filetype=obj", *LLC_FLAGS[target], f"{side}.ll", "-o",
            f"{side}llc.o")
        for level in options.level:
            run(options.tool, f"-O{level}", "--verify", "-c", f"{side}.ll", "-o", f"{side}-O{level}.o")

    def wrong(caller: str, callee: str) -> dict[str, str]:
        """The first thing that is wrong, by signature."""
        run(compiler, "-static", "driver.o", f"callers{caller}.o", f"callees{callee}.o")
        emulator = [] if target == platform.machine() else [f"qemu-{target}"]
        done = subprocess.run([*emulator, "./a.out"], cwd=folder, capture_output=True, text=True, timeout=60)
        checks = [program.checks[int(line)] for line in reversed(done.stdout.split())]
        found = {program.signatures[number]: what for what, number in checks}
        return found | ({"the program": f"status {done.returncode}"} if done.returncode != 0 else {})

    # A call that llc gets wrong between its own functions says nothing about ours.
    excused = wrong("llc", "llc")
    for each in sorted(excused):
        print(f"{target}, seed {seed}: llc disagrees with itself on {each}")
    ours = [f"-O{level}" for level in options.level]
    pairs = [pair for it in ours for pair in ((it, "llc"), ("llc", it))]
    return [f"{target}, seed {seed}, {caller} calls {callee}: {what} of {each}"
            for caller, callee in pairs
            for each, what in wrong(caller, callee).items() if each not in excused]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", default=str(Path(__file__).resolve().parent.parent / "build/bin/usm-ssa"))
    parser.add_argument("--target", nargs="+", default=list(LLC_FLAGS), choices=list(LLC_FLAGS))
    parser.add_argument("--level", nargs="+", default=["0", "2"], choices=["0", "2"])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--functions", type=int, default=30, help="for each seed")
    parser.add_argument("--keep", type=Path, help="a folder for the files of the last seed")
    options = parser.parse_args()
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        for target in options.target:
            for seed in range(options.first, options.first + options.seeds):
                for failure in try_seed(options, target, seed, options.keep or Path(folder)):
                    print(failure, flush=True)
                    status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
