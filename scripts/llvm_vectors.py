"""Every instruction and generic intrinsic of LLVM IR, on vectors of many shapes, against llc.

One program holds all cases. Each runs on boundary values and prints the bytes of its result. No case gives
poison, and every NaN is replaced, so the host's llc is the oracle for all targets.
"""
import argparse
import math
import platform
import random
import re
import struct
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template

from differential import BUILD, LEVELS, MACHINES, TARGETS, Difference, Trial

ROUNDS = 12
FLOAT_BITS = {"half": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128}
NUMBERS = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.5, 100.25, -129.0, 300.0, 2.0 ** -20, 65504.0, -32768.0,
           math.inf, -math.inf, math.nan]


@dataclass(frozen=True)
class Shape:
    count: int  # 0 for a scalar
    lane: str

    @staticmethod
    def parse(text: str) -> "Shape":
        vector = re.fullmatch(r"<(\d+) x (\w+)>", text)
        return Shape(int(vector[1]), vector[2]) if vector else Shape(0, text)

    def of(self, lane: str) -> str:
        return f"<{self.count} x {lane}>" if self.count else lane

    def splat(self, lane: str, value: object) -> str:
        return f"splat ({lane} {value})" if self.count else str(value)

    @property
    def width(self) -> int:
        return FLOAT_BITS.get(self.lane) or int(self.lane[1:])

    @property
    def bits(self) -> int:
        return self.width * max(self.count, 1)


# The scalars are there for the intrinsics, which are written once for both.
SHAPES = ["<4 x i32>", "<16 x i8>", "<3 x i16>", "<5 x i64>", "<1 x i32>", "<11 x i1>", "<6 x i4>",
          "<3 x i24>", "<2 x i128>", "i8", "i33", "i64", "i128", "<4 x float>", "<3 x double>", "<5 x half>",
          "<2 x fp128>", "<2 x x86_fp80>", "half", "float", "double", "fp128"]

# The type of %r, and the instructions that compute it from %a, %b and %c, the mask %m and the index %i.
# $T is the type of the first three, and %pa is where %a lies.
Case = tuple[str, str]
Machine = tuple[str, str]  # a target and a CPU


def call(result: str, name: str, arguments: str, before: str = "") -> Case:
    return result, f"{before}%r = call {result} @llvm.{name}({arguments})"


def integer_cases(shape: Shape) -> Iterator[Case]:
    def splat(value: int) -> str:
        return shape.splat(shape.lane, value)

    width = shape.width
    count = f"%n = urem $T %b, {splat(width)};" if width > 1 else "%n = xor $T %b, %b;"
    for name in ["add", "sub", "mul", "and", "or", "xor"]:
        yield "$T", f"%r = {name} $T %a, %b"
    for name in ["shl", "lshr", "ashr"]:
        yield "$T", f"{count}%r = {name} $T %a, %n"
        yield "$T", f"%r = {name} $T %a, {splat(width - 1)}"
    for name in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]:
        yield "$M", f"%r = icmp {name} $T %a, %b"
    for name in ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]:
        yield call("$T", name, "$T %a, $T %b")
    for name in ["abs", "ctlz", "cttz"]:
        yield call("$T", name, "$T %a, i1 false")
    for name in ["ctpop", "bitreverse", *(["bswap"] if width % 16 == 0 else [])]:
        yield call("$T", name, "$T %a")
    for name in ["sadd", "uadd", "ssub", "usub", "umul", *(["smul"] if width <= 64 else [])]:
        pair = f"%p = call {{$T, $M}} @llvm.{name}.with.overflow($T %a, $T %b);"
        yield "$T", f"{pair}%v = extractvalue {{$T, $M}} %p, 0;%o = extractvalue {{$T, $M}} %p, 1;" \
            "%r = select $M %o, $T %c, $T %v"
    for lane in ["i1", "i8", "i12", "i64", "i128"]:
        for name in ["trunc"] if int(lane[1:]) < width else ["sext", "zext"] if lane != shape.lane else []:
            yield shape.of(lane), f"%r = {name} $T %a to {shape.of(lane)}"
    for name in ["sitofp", "uitofp"]:
        for lane in ["float", "double", "fp128", *(["half"] if width <= 64 else [])]:
            yield shape.of(lane), f"%r = {name} $T %a to {shape.of(lane)}"
    pointers, words = shape.of("ptr"), shape.of("i64")
    as_words = f"%r = ptrtoint {pointers} %p to {words}"
    yield words, f"%p = inttoptr $T %a to {pointers};{as_words}"
    yield words, f"%p = getelementptr {{i8, [3 x i32]}}, ptr null, $T %a, i32 1, $T %b;{as_words}"
    yield words, f"%q = inttoptr $T %a to {pointers};%p = getelementptr i16, {pointers} %q, i32 %i;{as_words}"
    if width == 1:
        return
    safe = f"%x = lshr $T %b, {splat(1)};%d = or $T %x, {splat(1)};"
    for name in ["sdiv", "udiv", "srem", "urem"]:
        yield "$T", f"{safe}%r = {name} $T %a, %d"
        yield "$T", f"%r = {name} $T %a, {splat(7)}"
    for name in ["sshl.sat", "ushl.sat"]:
        yield call("$T", name, "$T %a, $T %n", count)
    for name in ["fshl", "fshr"]:
        for rest in ["%b, $T %c", "%a, $T %c", f"%b, $T {splat(3)}", f"%a, $T {splat(3)}"]:
            yield call("$T", name, f"$T %a, $T {rest}")
    for name in ["scmp", "ucmp"]:
        yield call(shape.of("i8"), name, "$T %a, $T %b")


def float_cases(shape: Shape) -> Iterator[Case]:
    for name in ["fadd", "fsub", "fmul", "fdiv"]:
        yield "$T", f"%r = {name} $T %a, %b"
    yield "$T", "%r = fneg $T %a"
    for name in "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split():
        yield "$M", f"%r = fcmp {name} $T %a, %b"
    for lane, bits in FLOAT_BITS.items():
        if lane not in (shape.lane, "x86_fp80"):
            name = "fpext" if bits > shape.width else "fptrunc"
            yield shape.of(lane), f"%r = {name} $T %a to {shape.of(lane)}"
    magnitude = "%s = call $T @llvm.fabs($T %a);%f = call $M @llvm.is.fpclass($T %a, i32 504);" \
        "%x = select $M %f, $T %s, $T zeroinitializer;"
    for name in ["fptosi", "fptoui"]:
        for lane in ["i24", "i32", "i64"]:
            yield shape.of(lane), f"{magnitude}%r = {name} $T %x to {shape.of(lane)}"
        for lane in ["i8", "i13", "i32", "i64", "i128"]:
            yield call(shape.of(lane), f"{name}.sat", "$T %a")
    for classes in [0x155, 0x0F2, 0x204]:
        yield call("$M", "is.fpclass", f"$T %a, i32 {classes}")
    yield call("$T", "fabs", "$T %a")
    yield call("$T", "copysign", "$T %a, $T %b")
    if shape.lane == "fp128":  # on x86_64, llc calls the functions for long double
        return
    for name in ["minnum", "maxnum"]:
        yield "$T", f"%x = call $T @llvm.{name}($T %a, $T %b);%r = fadd $T %x, zeroinitializer"
    for name in ["floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint", "sqrt", "exp2"]:
        yield call("$T", name, "$T %a")
    yield "$T", "%r = frem $T %a, %b"
    yield call("$T", "fma", "$T %a, $T %b, $T %c")
    yield call("$T", "powi", "$T %a, i32 %e", "%e = urem i32 %seed, 5;")
    exponents = shape.of("i32")
    yield call("$T", "ldexp", f"$T %a, {exponents} %e", f"%e = sext $M %m to {exponents};")
    if shape.lane in ("float", "double"):
        for name in ["minimum", "maximum"]:
            yield call("$T", name, "$T %a, $T %b")
        for name in ["lrint", *([] if shape.count else ["lround"])]:
            yield call(shape.of("i64"), name, "$T %x", magnitude)
    if shape.lane == "float":
        pair = f"{{$T, {exponents}}}"
        for index, result in enumerate(["$T", exponents]):
            yield result, f"{magnitude}%p = call {pair} @llvm.frexp($T %x);" \
                f"%r = extractvalue {pair} %p, {index}"


def lane_cases(shape: Shape) -> Iterator[Case]:
    count, lane = shape.count, shape.lane
    yield "$T", "%r = select $M %m, $T %a, $T %b"
    yield "$T", "%k = trunc i32 %i to i1;%x = select i1 %k, $T %a, $T %b;%r = freeze $T %x"
    yield "$T", "%k = trunc i32 %i to i1;br i1 %k, label %one, label %two;one:;br label %two;two:;" \
        "%r = phi $T [%a, %one], [zeroinitializer, %entry]"
    yield f"i{shape.bits}", f"%r = bitcast $T %a to i{shape.bits}"
    for other in [1, 8]:
        if shape.bits % other == 0:
            result = f"<{shape.bits // other} x i{other}>"
            yield call(result, "vector.reverse", f"{result} %x", f"%x = bitcast $T %a to {result};")
    first = "%x = extractelement $T %b, i32 0;"
    for index in ["%i", count - 1]:
        yield lane, f"%r = extractelement $T %a, i32 {index}"
        yield "$T", f"{first}%r = insertelement $T %a, {lane} %x, i32 {index}"
    mask = ", ".join(f"i32 {(5 * i + 1) % (2 * count)}" for i in range(7))
    yield f"<7 x {lane}>", f"%r = shufflevector $T %a, $T %b, <7 x i32> <{mask}>"
    yield "$T", f"%r = shufflevector $T %a, $T poison, {shape.of('i32')} zeroinitializer"
    for distance in [count - 1, -1]:
        yield call("$T", "vector.splice", f"$T %a, $T %b, i32 {distance}")
    if count & (count - 1) == 0:  # llc fails on the others
        both = f"<{2 * count} x {lane}>"
        joined = f"%j = call {both} @llvm.vector.interleave2($T %a, $T %b);"
        yield call("$T", "vector.extract", f"{both} %j, i64 {count}", joined)
        yield call(both, "vector.insert", f"{both} %j, $T %c, i64 {count}", joined)
        yield "$T", f"{joined}%p = call {{$T, $T}} @llvm.vector.deinterleave2({both} %j);" \
            "%r = extractvalue {$T, $T} %p, 1"
    yield call("$M", "get.active.lane.mask", f"i32 %i, i32 {count}")
    yield call("i32", "experimental.cttz.elts", "$M %m, i1 false")
    if lane in FLOAT_BITS:
        for name in ["fadd", "fmul"]:
            yield call(lane, f"vector.reduce.{name}", f"{lane} %x, $T %a", first)
        if lane in ("float", "double"):
            for name in ["fmin", "fmax", "fminimum", "fmaximum"]:
                yield lane, f"%x = call {lane} @llvm.vector.reduce.{name}($T %a);%r = fadd {lane} %x, 0.0"
    else:
        for name in ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]:
            yield call(lane, f"vector.reduce.{name}", "$T %a")
    if shape.width not in (8, 16, 32, 64, 128):
        return
    if lane not in FLOAT_BITS:
        yield call("$T", "experimental.stepvector", "")
    pointers = shape.of("ptr")
    backwards = ", ".join(f"i32 {(count - 1 - i) // 2 * 2}" for i in range(count))
    room = "%q = alloca $T;store $T %c, ptr %q;" \
        f"%p = getelementptr {lane}, ptr %q, {shape.of('i32')} <{backwards}>;"
    yield call("$T", "masked.load", "ptr %pa, i32 1, $M %m, $T %b")
    yield call("$T", "masked.expandload", "ptr %pa, $M %m, $T %b")
    yield call("$T", "masked.gather", f"{pointers} %p, i32 1, $M %m, $T %b", room)
    for store in ["store($T %a, ptr %q, i32 1,", "compressstore($T %a, ptr %q,",
                  f"scatter($T %a, {pointers} %p, i32 1,"]:
        yield "$T", f"{room}call void @llvm.masked.{store} $M %m);%r = load $T, ptr %q"


def bits_of_float(number: float, lane: str) -> int:
    if code := {"half": "<e", "float": "<f", "double": "<d"}.get(lane):
        return int.from_bytes(struct.pack(code, number), "little")
    double = bits_of_float(number, "double")
    exponent = double >> 52 & 0x7FF
    head = double >> 63 << 15 | {0: 0, 0x7FF: 0x7FFF}.get(exponent, exponent - 1023 + 16383)
    fraction = double & (1 << 52) - 1
    if lane == "fp128":
        return head << 112 | fraction << 60
    return head << 64 | (exponent != 0) << 63 | fraction << 11


def input_bytes(shape: Shape, rng: random.Random) -> bytes:
    top = 1 << shape.width
    whole = 0
    for _ in range(max(shape.count, 1)):
        if shape.lane in FLOAT_BITS:
            lane = bits_of_float(rng.choice([*NUMBERS, *(rng.uniform(-9, 9) for _ in range(8))]), shape.lane)
        else:
            lane = rng.choice([0, 1, top - 1, top // 2, top // 2 - 1, *[rng.randrange(top)] * 4])
        whole = whole << shape.width | lane
    return whole.to_bytes((shape.bits + 7) // 8, "little")


def string_constant(name: str, data: bytes) -> str:
    return f'@{name} = private constant [{len(data)} x i8] c"' + "".join(f"\\{it:02X}" for it in data) + '"\n'


def function_for(name: str, shape: Shape, case: Case) -> str:
    """It stores its result, and gives the size of that."""
    count = max(shape.count, 1)
    types = {"T": shape.of(shape.lane), "M": shape.of("i1")}
    result = Shape.parse(Template(case[0]).substitute(types))
    stored, size = result.of(result.lane), (result.bits + 7) // 8
    lines = [*(f"%{it} = load $T, ptr %p{it}, align 1" for it in "abc"),
             f"%i = urem i32 %seed, {count}", f"%flags = trunc i32 %seed to i{count}",
             f"%m = bitcast i{count} %flags to $M", *case[1].split(";")]
    if result.lane in FLOAT_BITS:
        flags = result.of("i1")
        lines += [f"%nan = fcmp uno {stored} %r, %r", f"%marker = sitofp {flags} %nan to {stored}",
                  f"%shown = select {flags} %nan, {stored} %marker, {stored} %r",
                  f"store {stored} %shown, ptr %out, align 1"]
    elif result.bits % 8:
        lines += [f"%whole = bitcast {stored} %r to i{result.bits}",
                  f"%shown = zext i{result.bits} %whole to i{8 * size}",
                  f"store i{8 * size} %shown, ptr %out, align 1"]
    else:
        lines += [f"store {stored} %r, ptr %out, align 1"]
    body = Template("\n".join(lines)).substitute(types)
    return f"define i32 @{name}(ptr %out, ptr %pa, ptr %pb, ptr %pc, i32 %seed) {{\n" \
        f"entry:\n{body}\nret i32 {size}\n}}\n"


DRIVER = f"""
@format = private constant [5 x i8] c"%02x\\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
define void @run(ptr %case, ptr %inputs, i32 %stride) noinline {{
entry:
  %out = alloca [1024 x i8]
  br label %round
round:
  %n = phi i32 [0, %entry], [%next, %end]
  %pa = phi ptr [%inputs, %entry], [%pb, %end]
  %pb = getelementptr i8, ptr %pa, i32 %stride
  %pc = getelementptr i8, ptr %pb, i32 %stride
  %seed = mul i32 %n, 1640531527
  %size = call i32 %case(ptr %out, ptr %pa, ptr %pb, ptr %pc, i32 %seed)
  br label %byte
byte:
  %left = phi i32 [%size, %round], [%index, %byte]
  %index = sub i32 %left, 1
  %place = getelementptr i8, ptr %out, i32 %index
  %value = load i8, ptr %place
  %wide = zext i8 %value to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %wide)
  %more = icmp ne i32 %index, 0
  br i1 %more, label %byte, label %end
end:
  %next = add i32 %n, 1
  %last = icmp eq i32 %next, {ROUNDS}
  %separator = select i1 %last, i32 10, i32 32
  call i32 @putchar(i32 %separator)
  br i1 %last, label %done, label %round
done:
  ret void
}}
"""


def program_for(shapes: list[Shape], only: str) -> tuple[str, list[str]]:
    """Also gives a title for each line that the program prints."""
    text, calls, titles = DRIVER, "", list[str]()
    for number, shape in enumerate(shapes):
        rng = random.Random(repr(shape))
        inputs = [input_bytes(shape, rng) for _ in range(ROUNDS + 2)]
        stride = len(inputs[0])
        text += string_constant(f"inputs{number}", b"".join(inputs))
        for case in [*(float_cases if shape.lane in FLOAT_BITS else integer_cases)(shape),
                     *(lane_cases(shape) if shape.count else [])]:
            title = f"{shape.of(shape.lane)}: {case[1]}"
            if re.search(only, title):
                text += function_for(f"case{len(titles)}", shape, case)
                calls += f"call void @run(ptr @case{len(titles)}, ptr @inputs{number}, i32 {stride})\n"
                titles.append(title)
    return f"{text}define i32 @main() {{\n{calls}ret i32 0\n}}\n", titles


def compare(tool: Path, machines: list[Machine], shapes: list[Shape], only: str, folder: Path) -> int:
    """Gives the number of cases that differ."""
    text, titles = program_for(shapes, only)
    if not titles:
        return 0
    host = Trial(tool, platform.machine(), "native", [], folder)
    (folder / "written.ll").write_text(text)
    host.run("opt-19", "-S", "written.ll", "-o", "program.ll")  # which declares the intrinsics
    host.run("llc-19", "-O0", "-relocation-model=pic", "-filetype=obj", "program.ll", "-o", "theirs.o")
    expected = host.link_and_run("theirs", seconds=60).splitlines()
    failures = 0
    for target, cpu in machines:
        trial = Trial(tool, target, cpu, [], folder)
        for level in LEVELS:
            trial.run(tool, level, "--verify", "-j1", "-t", target, "--cpu", cpu, "-c", "program.ll",
                      "-o", "ours.o")
            printed = trial.link_and_run("ours", seconds=60).splitlines()
            wrong = [it for it in zip(titles, expected, printed, strict=True) if it[1] != it[2]]
            for title, theirs, ours in wrong:
                first = next(it for it in zip(theirs.split(), ours.split()) if it[0] != it[1])
                print(f"{title}\n  llc: {first[0]}\n  we:  {first[1]}")
            print(f"{cpu} {level}: {len(titles) - len(wrong)} agree, {len(wrong)} differ", flush=True)
            failures += len(wrong)
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-t", "--target", action="append", metavar="NAME[:CPU]",
                        help="default: the CPUs of the differential campaign")
    parser.add_argument("--only", default="", metavar="REGEX", help="of the type and the instructions")
    parser.add_argument("--folder", type=Path, help="keep the files there")
    parser.add_argument("--binary", type=Path, default=BUILD / "bin/usm-ssa", help="the tool to test")
    arguments = parser.parse_args()
    asked = [it.partition(":") for it in arguments.target or []]
    machines = [(target, cpu or TARGETS[target]) for target, _, cpu in asked] or [it[:2] for it in MACHINES]
    shapes = [Shape.parse(it) for it in SHAPES]
    groups = [(machines, [it for it in shapes if it.lane != "x86_fp80"])]
    if platform.machine() == "x86_64" and (with_x87 := [it for it in machines if it[0] == "x86_64"]):
        groups.append((with_x87, [it for it in shapes if it.lane == "x86_fp80"]))
    with tempfile.TemporaryDirectory(prefix="usm-vectors-") as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            failures = sum(compare(arguments.binary.resolve(), *it, arguments.only, folder) for it in groups)
        except Difference as error:
            print(error)
            return 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
