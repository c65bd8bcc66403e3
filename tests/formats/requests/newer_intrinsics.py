"""Prints a program in LLVM IR that applies the newer intrinsics and atomics, and prints the number of each
result that is not what the LangRef defines."""
import functools
import itertools
import math
import struct
from typing import Any

Typed = tuple[str, Any]  # a type, and a number or a list of lanes

declarations = {"declare i32 @printf(ptr, ...)"}
body: list[str] = []
numbers = itertools.count()


def emit(instruction: str) -> str:
    name = f"%v{next(numbers)}"
    body.append(f"{name} = {instruction}")
    return name


def lane_of(kind: str) -> str:
    return kind[:-1].split()[-1]


def spell(kind: str, value: Any) -> str:
    if isinstance(value, list):
        return kind + " <" + ", ".join(spell(lane_of(kind), it) for it in value) + ">"
    if kind == "float":
        value = struct.unpack("f", struct.pack("f", value))[0]
    return f"{kind} {value}" if kind[0] == "i" else f"{kind} 0x{struct.pack('>d', value).hex()}"


def unknown(kind: str, value: Any) -> str:
    """The value with its type, where no optimiser sees it."""
    body.append(f"store volatile {spell(kind, value)}, ptr @cell")
    return f"{kind} " + emit(f"load volatile {kind}, ptr @cell")


def call(result: str, name: str, *arguments: Typed | str) -> str:
    kinds = [it.split()[0] if isinstance(it, str) else it[0] for it in arguments]
    declarations.add(f"declare {result} @llvm.{name}({', '.join(kinds)})")
    values = [it if isinstance(it, str) else unknown(*it) for it in arguments]
    return emit(f"call {result} @llvm.{name}({', '.join(values)})")


def check(kind: str, value: str, expected: Any) -> None:
    if isinstance(expected, list):
        for i, lane in enumerate(expected):
            check(lane_of(kind), emit(f"extractelement {kind} {value}, i32 {i}"), lane)
        return
    if math.isnan(expected):
        same = emit(f"fcmp uno {kind} {value}, {value}")
    else:
        bits = {"float": "i32", "double": "i64"}.get(kind, kind)
        found = emit(f"bitcast {kind} {value} to {bits}")
        same = emit(f"icmp eq {bits} {found}, {emit(f'bitcast {spell(kind, expected)} to {bits}')}")
    text = emit(f"select i1 {same}, ptr @nothing, ptr @wrong")
    emit(f"call i32 (ptr, ...) @printf(ptr {text}, i32 {value[2:]})")


def check_members(kind: str, name: str, argument: Typed, expected: list[Any]) -> None:
    whole = "{" + ", ".join([kind] * len(expected)) + "}"
    value = call(whole, name, argument)
    for i, member in enumerate(expected):
        check(kind, emit(f"extractvalue {whole} {value}, {i}"), member)


def vector(count: int, start: int) -> Typed:
    return f"<{count} x i32>", list(range(start, start + count))


def check_update(operation: str, kind: str, old: Any, operand: Any, expected: Any) -> None:
    body.append(f"store {spell(kind, old)}, ptr @atomic")
    check(kind, emit(f"atomicrmw {operation} ptr @atomic, {unknown(kind, operand)} seq_cst"), old)
    check(kind, emit(f"load atomic {kind}, ptr @atomic seq_cst, align 8"), expected)


floats = [-0.0, 0.0, -2.5, math.nan]
for (kind, suffix), a, b in itertools.product([("float", "f32"), ("double", "f64")], floats, floats):
    ordered = sorted((it for it in [a, b] if not math.isnan(it)), key=lambda it: (it, math.copysign(1, it)))
    for extreme, end in [("minimum", 0), ("maximum", -1)]:
        number = (ordered or [math.nan])[end]
        check(kind, call(kind, f"{extreme}num.{suffix}", (kind, a), (kind, b)), number)
        check_update("f" + extreme, kind, a, b, number if len(ordered) == 2 else math.nan)
    check(kind, call(kind, f"atan2.{suffix}", (kind, a), (kind, b)), math.atan2(a, b))
check_members("double", "sincos.f64", ("double", 0.5), [math.sin(0.5), math.cos(0.5)])
check_members("<2 x float>", "modf.v2f32", ("<2 x float>", [-2.75, 1.5]), [[-0.75, 0.5], [-2, 1]])
check_update("fmaximum", "<2 x float>", [1, 4], [3, 2], [3, 4])

for kind, old in itertools.product(["i8", "i64"], [0, 4, 5, 6, 255]):
    check_update("uinc_wrap", kind, old, 5, 0 if old >= 5 else old + 1)
    check_update("udec_wrap", kind, old, 5, 5 if old == 0 or old > 5 else old - 1)
    check_update("usub_cond", kind, old, 5, old - 5 if old >= 5 else old)
    check_update("usub_sat", kind, old, 5, max(old - 5, 0))
product = functools.reduce(int.__xor__, (77777 << i for i in range(32) if 0x81234567 >> i & 1))
check("i32", call("i32", "clmul.i32", ("i32", 77777), ("i32", 0x81234567)), product % 2**32)

for ways in range(2, 9):
    kind, lanes = vector(2 * ways, 0)
    parts = [lanes[i::ways] for i in range(ways)]
    pairs = [("<2 x i32>", it) for it in parts]
    check(kind, call(kind, f"vector.interleave{ways}.v{2 * ways}i32", *pairs), lanes)
    check_members("<2 x i32>", f"vector.deinterleave{ways}.v{2 * ways}i32", (kind, lanes), parts)
four = "<4 x i32>"
for side, distance in [("left", 0), ("left", 3), ("right", 0), ("right", 1), ("right", 4)]:
    spliced = call(four, f"vector.splice.{side}.v4i32", vector(4, 0), vector(4, 4), f"i32 {distance}")
    check(four, spliced, vector(4, distance if side == "left" else 4 - distance)[1])
sums = call(four, "vector.partial.reduce.add.v4i32.v16i32", vector(4, 100), vector(16, 1))
declarations.add(f"declare i32 @llvm.vector.reduce.add.v4i32({four})")
check("i32", emit(f"call i32 @llvm.vector.reduce.add.v4i32({four} {sums})"), 406 + 136)
for mask, last, loaded in [([0, 0, 0, 0], 9, [4, 5, 6, 7]), ([1, 0, 1, 0], 2, [0, 5, 2, 7])]:
    flags = ("<4 x i1>", mask)
    active = call("i32", "experimental.vector.extract.last.active.v4i32", vector(4, 0), flags, ("i32", 9))
    check("i32", active, last)
    body.append(f"store {spell(*vector(4, 0))}, ptr @atomic")
    check(four, call(four, "masked.load.v4i32.p0", "ptr align 4 @atomic", flags, vector(4, 4)), loaded)

declarations.add("declare void @llvm.set.rounding(i32)")
for mode, rounded in [(0, [1, -1]), (2, [2, -1]), (3, [1, -2]), (1, [2, -2])]:
    body.append(f"call void @llvm.set.rounding({unknown('i32', mode)})")
    check("i32", call("i32", "get.rounding"), mode)
    for number, whole in zip([1.5, -1.5], rounded):
        environment = ['metadata !"round.dynamic"', 'metadata !"fpexcept.strict"']
        nearest = call("double", "experimental.constrained.rint.f64", ("double", number), *environment)
        check("double", nearest, whole)

print('@wrong = constant [6 x i8] c"%%v%d\\00"\n@nothing = constant i8 0')
print("@cell = global [64 x i8] zeroinitializer, align 64")
print("@atomic = global [16 x i8] zeroinitializer, align 16")
print("define i32 @main() strictfp {", *body, "ret i32 0", "}", *sorted(declarations), sep="\n")
