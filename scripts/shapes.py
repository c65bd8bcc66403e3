#!/usr/bin/env python3
"""Writes a program with an awkward control-flow shape, in USM, QBE IL or LLVM IR.

    shapes.py SHAPE SIZE [--format usm|qbe|llvm] [--seed N]   the program, on standard output
    shapes.py SHAPE SIZE --answer                             what @shape returns for the argument 5
    shapes.py SHAPE SIZE --phis                               phis in pruned SSA (brute force: small sizes)

The program is a 64-bit function, @shape, of one parameter, and in some shapes its local callees. Every
register is assigned before it is read, so the phi count does not depend on how undefined values are
treated. QBE IL has no alwaysinline, and gets a tree of comparisons for a switch.
"""
import argparse
import operator
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from random import Random

MASK = 2**64 - 1
OPS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "and": operator.and_, "xor": operator.xor}

Value = str | int  # a register or a constant


@dataclass
class Block:
    """Rows of (target, op, a, b), closed by a "j", "jnz", "switch" or "ret".

    The b of a "call" names the callee. A switch's successors are its default, then those for 0, 1, 2...
    """

    body: list[tuple[str, str, str, Value]] = field(default_factory=list)
    kind: str = "ret"
    reads: tuple[str, ...] = ()
    successors: tuple[str, ...] = ()


class Program:
    """A function. Each method adds to the newest block, and returns the program."""

    def __init__(self, *registers: str, always_inline: bool = False) -> None:
        self.always_inline = always_inline
        self.callees: dict[str, Program] = {}  # of @shape: all the other functions
        self.blocks: dict[str, Block] = {}
        self.registers = registers
        self.block("start")
        for index, name in enumerate(registers):
            self.op(name, "add", "x", index)

    def block(self, label: str) -> "Program":
        self.newest = self.blocks[label] = Block()
        return self

    def op(self, target: str, op: str, a: str, b: Value) -> "Program":
        self.newest.body.append((target, op, a, b))
        return self

    def close(self, kind: str, reads: tuple[str, ...], *successors: str) -> "Program":
        self.newest.kind, self.newest.reads, self.newest.successors = kind, reads, successors
        return self

    def jump(self, label: str) -> "Program":
        return self.close("j", (), label)

    def branch(self, name: str, taken: str, otherwise: str) -> "Program":
        return self.close("jnz", (name,), taken, otherwise)

    def switch(self, name: str, default: str, cases: list[str]) -> "Program":
        return self.close("switch", (name,), default, *cases)

    def stir(self, name: str, other: Value) -> "Program":
        return self.op(name, "mul", name, 6364136223846793005).op(name, "add", name, other)

    def branch_on_bit(self, name: str, bit: int, taken: str, otherwise: str) -> "Program":
        return self.op("c", "and", name, 1 << bit).branch("c", taken, otherwise)

    def mix_at_random(self, names: list[str], rng: Random) -> "Program":
        return self.op(rng.choice(names), rng.choice(["add", "sub", "xor"]), *rng.sample(names, 2))

    def finish(self) -> "Program":
        for name in self.registers[1:]:
            self.stir(self.registers[0], name)
        return self.close("ret", self.registers[:1])

    def targets(self) -> set[str]:
        return {row[0] for block in self.blocks.values() for row in block.body}

    def functions(self) -> dict[str, "Program"]:
        return {**self.callees, "shape": self}


def chain(n: int, _: Random) -> Program:
    """Diamonds in a row: the dominator tree is as deep as the function is long."""
    p = Program("a", "b", "c")
    for i in range(n):
        p.branch_on_bit("a", 20 + i % 10, f"l{i}", f"r{i}")
        p.block(f"l{i}").stir("a", "b").jump(f"m{i}")
        p.block(f"r{i}").stir("b", "a").op("a", "xor", "a", "b").jump(f"m{i}")
        p.block(f"m{i}")
    return p.finish()


def nest(n: int, _: Random) -> Program:
    """Nested do-while loops: dominance frontiers are quadratic in size."""
    p = Program("a", "b", "c")
    for i in range(n):
        p.jump(f"h{i}").block(f"h{i}").stir("a", i)
    for i in reversed(range(n)):
        p.op("b", "add", "b", 1).op("c", "sub", "b", 6 + n // 2)
        p.branch("c", f"t{i}", f"h{i}").block(f"t{i}")
    return p.finish()


def ladder(n: int, _: Random) -> Program:
    """Two rails joined by a rung at every step."""
    p = Program("a", "b", "c")
    p.branch_on_bit("a", 0, "l0", "r0")
    for i in range(n):
        p.block(f"l{i}").stir("a", "b").branch_on_bit("a", 30, f"r{i}", f"l{i + 1}")
        p.block(f"r{i}").stir("b", "a").jump(f"r{i + 1}")
    p.block(f"l{n}").jump(f"r{n}").block(f"r{n}")
    return p.finish()


def fan(n: int, _: Random) -> Program:
    """One join with SIZE predecessors."""
    p = Program("a", "b", "c")
    for i in range(n):
        p.stir("a", i).op("c", "sub", "b", n - i)
        p.branch("c", f"t{i}", "join").block(f"t{i}")
    p.jump("join").block("join")
    return p.finish()


def temps(n: int, _: Random) -> Program:
    """SIZE short-lived registers, each needing one phi: registers times blocks is quadratic."""
    p = Program("a", "c")
    for i in range(n):
        p.op(f"t{i}", "add", "a", i).branch_on_bit("a", 25, f"s{i}", f"m{i}")
        p.block(f"s{i}").stir(f"t{i}", "x").jump(f"m{i}")
        p.block(f"m{i}").stir("a", f"t{i}")
    return p.finish()


def spans(n: int, _: Random) -> Program:
    """SIZE registers that are live from end to end, each needing one phi."""
    p = Program(*(f"v{i}" for i in range(n)), "a", "c")
    for i in range(n):
        p.branch_on_bit("a", 25, f"s{i}", f"m{i}").block(f"s{i}").stir(f"v{i}", "x").jump(f"m{i}")
        p.block(f"m{i}").stir("a", "x")
    return p.finish()


def rotate(n: int, _: Random) -> Program:
    """A loop that rotates SIZE live registers: one parallel copy with one long cycle."""
    names = [f"v{i}" for i in range(n)]
    p = Program(*names, "c", "t")
    p.op("c", "add", "x", 2).jump("loop").block("loop")
    for target, source in zip(["t"] + names, names + ["t"]):
        p.op(target, "add", source, 0)
    p.op("c", "sub", "c", 1).branch("c", "loop", "done").block("done")
    return p.finish()


def straight(n: int, rng: Random) -> Program:
    """One huge block with more live values than any machine has registers."""
    names = [f"v{i}" for i in range(48)]
    p = Program(*names)
    for _ in range(n):
        p.mix_at_random(names, rng)
    return p.finish()


def tangle(n: int, rng: Random) -> Program:
    """A random graph, irreducible in places. A budget of steps makes it end."""
    names = [f"v{i}" for i in range(20)]
    p = Program(*names, "c", "steps")
    p.op("steps", "add", "x", 4 * n).jump("b0")
    for i in range(n):
        p.block(f"b{i}")
        for _ in range(rng.randrange(4)):
            p.mix_at_random(names, rng)
        p.stir("v0", rng.choice(names))
        p.op("steps", "sub", "steps", 1).branch("steps", f"g{i}", f"b{n}").block(f"g{i}")
        other = rng.choice([k for k in range(max(0, i - 6), min(n, i + 9)) if k != i + 1])
        p.branch_on_bit("v0", 29, f"b{other}", f"b{i + 1}")
    p.block(f"b{n}")
    return p.finish()


def cleanup(n: int, _: Random) -> Program:
    """`goto out`: SIZE registers are live across SIZE edges into one block, so pruned SSA is quadratic."""
    p = Program("a", "c", *(f"v{i}" for i in range(n)))
    for i in range(n):
        p.stir("a", i).op(f"v{i}", "xor", "a", i).op("c", "sub", "x", 5 + n // 2 - i)
        p.branch("c", f"t{i}", "out").block(f"t{i}")
    p.jump("out").block("out")
    return p.finish()


def dispatch(p: Program, cases: list[str]) -> None:
    """Begins a loop, continued by a jump to "next", that takes each case in turn and ends at "done"."""
    p.op("k", "sub", "x", 6).jump("next").block("next").op("k", "add", "k", 1).switch("k", "done", cases)


def cases(n: int, _: Random) -> Program:
    """A loop around SIZE cases, each with a register that it sets on one path: pruned SSA is quadratic."""
    p = Program("a", "c", "k", *(f"v{i}" for i in range(n)))
    dispatch(p, [f"c{i}" for i in range(n)])
    for i in range(n):
        p.block(f"c{i}").branch_on_bit("a", 25, f"s{i}", f"m{i}")
        p.block(f"s{i}").op(f"v{i}", "xor", "a", i).jump(f"m{i}")
        p.block(f"m{i}").stir("a", f"v{i}").jump("next")
    return p.block("done").close("ret", ("a",))


def loops(n: int, _: Random) -> Program:
    """A switch whose SIZE cases are each the header of a loop."""
    p = Program("a", "c", "k")
    dispatch(p, [f"c{i}" for i in range(n)])
    for i in range(n):
        p.block(f"c{i}").stir("a", 2 * i + 1).branch_on_bit("a", 25, f"c{i}", "next")
    return p.block("done").finish()


def falls(n: int, _: Random) -> Program:
    """A switch whose SIZE cases fall through, each testing a flag that the way from the switch decides."""
    p = Program("a", "c", "k")
    dispatch(p, [f"c{i}" for i in range(n)])
    p.op("c", "and", "x", 0)
    for i in range(n):
        p.block(f"c{i}").branch("c", "next", f"s{i}")
        p.block(f"s{i}").stir("a", i).op("c", "and", "a", 1 << 25).jump(f"c{i + 1}")
    p.block(f"c{n}").jump("next")
    return p.block("done").finish()


def calling(callees: dict[str, Program], names: list[str]) -> Program:
    p = Program("a")
    p.callees = callees
    for name in names:
        p.op("a", "call", "a", name)
    return p.finish()


def links(n: int, _: Random) -> Program:
    """A chain of SIZE alwaysinline functions: inlining bottom-up copies a growing body at each link."""
    callees = {"f0": Program("a", always_inline=True).finish()}
    for i in range(n):
        link = Program("a", always_inline=True).stir("a", i).op("a", "call", "a", f"f{i}")
        callees[f"f{i + 1}"] = link.op("a", "xor", "a", "x").finish()
    return calling(callees, [f"f{n}"])


def doubles(n: int, _: Random) -> Program:
    """SIZE alwaysinline functions, each with two calls of the one before: inlining is exponential."""
    callees = {"f0": Program("a", always_inline=True).finish()}
    for i in range(n):
        f = Program("a", "c", always_inline=True).branch_on_bit("a", 25, "l", "r")
        f.block("l").stir("a", i).op("a", "call", "a", f"f{i}").jump("m")
        f.block("r").stir("a", "x").op("a", "call", "a", f"f{i}").op("a", "xor", "a", "x").jump("m")
        callees[f"f{i + 1}"] = f.block("m").close("ret", ("a",))
    return calling(callees, [f"f{n}"])


def callers(n: int, _: Random) -> Program:
    """SIZE functions that each call one alwaysinline function of SIZE steps: inlining is quadratic."""
    large = Program("a", "c", always_inline=True)
    large.op("c", "sub", "x", 5).branch("c", "done", "work").block("work")
    for i in range(n):
        large.stir("a", i).op("a", "xor", "a", "x")
    callees = {"large": large.jump("done").block("done").close("ret", ("a",))}
    for i in range(n):
        callees[f"f{i}"] = Program("a").op("a", "call", "a", "large").stir("a", i).finish()
    return calling(callees, [f"f{i}" for i in range(n)])


SHAPES = {f.__name__: f for f in (chain, nest, ladder, fan, temps, spans, rotate, straight, tangle,
                                  cleanup, cases, loops, falls, links, doubles, callers)}


def execute(p: Program, argument: int) -> Generator[tuple[str, int], int, int]:
    """Yields the callee and argument of each call, and is sent its result."""
    values, block = {"x": argument}, p.blocks["start"]
    while True:
        for target, op, a, b in block.body:
            if op == "call":
                values[target] = yield str(b), values[a]
            else:
                values[target] = OPS[op](values[a], values[b] if isinstance(b, str) else b) & MASK
        tested = values[block.reads[0]] if block.reads else 0
        if block.kind == "ret":
            return tested
        if block.kind == "switch":
            way = tested + 1 if tested + 1 < len(block.successors) else 0
        else:
            way = 1 if block.kind == "jnz" and tested == 0 else 0
        block = p.blocks[block.successors[way]]


def answer(p: Program) -> int:
    """Keeps its own stack of calls, which may be deeper than Python's."""
    stack = [execute(p, 5)]
    result: int | None = None
    while stack:
        try:
            callee, argument = next(stack[-1]) if result is None else stack[-1].send(result)
            stack.append(execute(p.callees[callee], argument))
            result = None
        except StopIteration as end:
            stack.pop()
            result = end.value
    assert result is not None
    return result - (result >> 63 << 64)


def frontiers(p: Program) -> dict[str, set[str]]:
    predecessors = {b: [a for a in p.blocks if b in p.blocks[a].successors] for b in p.blocks}
    dominators = {b: {"start"} if b == "start" else set(p.blocks) for b in p.blocks}
    before = None
    while before != dominators:
        before = dict(dominators)
        for b in p.blocks:
            if b != "start":
                dominators[b] = set.intersection(*(dominators[a] for a in predecessors[b])) | {b}
    return {a: {b for b in p.blocks if a not in dominators[b] - {b}
                and any(a in dominators[q] for q in predecessors[b])} for a in p.blocks}


def live_in(p: Program) -> dict[str, set[Value]]:
    live: dict[str, set[Value]] = {label: set() for label in p.blocks}
    before = None
    while before != live:
        before = dict(live)
        for label, block in p.blocks.items():
            now: set[Value] = set(block.reads)
            now.update(*(live[s] for s in block.successors))
            for target, _, a, b in reversed(block.body):
                now = now - {target} | {a, b}
            live[label] = now
    return live


def phis(p: Program) -> int:
    """Counts by the definitions alone: dominator sets, iterated frontiers and liveness."""
    frontier, live = frontiers(p), live_in(p)
    count = 0
    for name in p.targets():
        work = [label for label, block in p.blocks.items() if any(row[0] == name for row in block.body)]
        joins: set[str] = set()
        while work:
            new = frontier[work.pop()] - joins
            joins |= new
            work += new
        count += sum(name in live[b] for b in joins)
    return count


def usm(name: str, p: Program) -> Iterator[str]:
    ends = {"j": "\tj .{}", "jnz": "\tjnz %{} .{}\n\tj .{}", "ret": "\tret %{}",
            "switch": "\tswitch %{} .{}"}
    yield "local " * (name != "shape") + "alwaysinline " * p.always_inline + f"func $64 @{name} $64 %x {{"
    for label, block in p.blocks.items():
        yield f".{label}"
        for target, op, a, b in block.body:
            second = f"%{b}" if isinstance(b, str) else f"$64 #{b}"
            yield f"\t$64 %{target} = {op} " + (f"@{b} %{a}" if op == "call" else f"%{a} {second}")
        table = "".join(f" $64 #{i} .{case}" for i, case in enumerate(block.successors[1:]))
        yield ends[block.kind].format(*block.reads, *block.successors) + table * (block.kind == "switch")
    yield "}"


def qbe_search(label: str, block: Block, low: int, high: int) -> Iterator[str]:
    """Tells apart the cases of a switch from `low` up to `high`."""
    test, middle = f"{label}.{low}.{high}", (low + high) // 2
    if middle == low:
        yield f"\t%{test} =w ceql %{block.reads[0]}, {low}"
        yield f"\tjnz %{test}, @{block.successors[low + 1]}, @{block.successors[0]}"
        return
    yield f"\t%{test} =w cultl %{block.reads[0]}, {middle}"
    yield f"\tjnz %{test}, @{test}.low, @{test}.high\n@{test}.low"
    yield from qbe_search(label, block, low, middle)
    yield f"@{test}.high"
    yield from qbe_search(label, block, middle, high)


def qbe(name: str, p: Program) -> Iterator[str]:
    ends = {"j": "\tjmp @{}", "jnz": "\tjnz %{}, @{}, @{}", "ret": "\tret %{}"}
    yield "export " * (name == "shape") + f"function l ${name}(l %x) {{"
    for label, block in p.blocks.items():
        yield f"@{label}"
        for target, op, a, b in block.body:
            second = f"%{b}" if isinstance(b, str) else str(b)
            yield f"\t%{target} =l {op} " + (f"${b}(l %{a})" if op == "call" else f"%{a}, {second}")
        if block.kind == "switch":
            yield from qbe_search(label, block, 0, len(block.successors) - 1)
        else:
            yield ends[block.kind].format(*block.reads, *block.successors)
    yield "}"


def llvm(name: str, p: Program) -> Iterator[str]:
    ends = {"j": "  br label %{0}", "ret": "  ret i64 {t}",
            "switch": "  switch i64 {t}, label %{0} [{table}\n  ]",
            "jnz": "  {t}c = icmp ne i64 {t}, 0\n  br i1 {t}c, label %{0}, label %{1}"}
    linkage, attributes = "internal " * (name != "shape"), " alwaysinline" * p.always_inline
    yield f"define {linkage}i64 @{name}(i64 %argument){attributes} {{\nentry:"
    for register in sorted({"x"} | p.targets()):
        yield f"  %r.{register} = alloca i64"
    yield "  store i64 %argument, ptr %r.x\n  br label %start"
    for label, block in p.blocks.items():
        yield f"{label}:"
        for i, (target, op, a, b) in enumerate(block.body):
            t = f"%{label}.{i}"
            yield f"  {t}a = load i64, ptr %r.{a}"
            if op == "call":
                yield f"  {t} = call i64 @{b}(i64 {t}a)"
            elif isinstance(b, str):
                yield f"  {t}b = load i64, ptr %r.{b}\n  {t} = {op} i64 {t}a, {t}b"
            else:
                yield f"  {t} = {op} i64 {t}a, {b}"
            yield f"  store i64 {t}, ptr %r.{target}"
        t = f"%{label}.end"
        for register in block.reads:
            yield f"  {t} = load i64, ptr %r.{register}"
        table = "".join(f"\n    i64 {i}, label %{case}" for i, case in enumerate(block.successors[1:]))
        yield ends[block.kind].format(*block.successors, t=t, table=table)
    yield "}"


def main() -> None:
    formats = {"usm": usm, "qbe": qbe, "llvm": llvm}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("size", type=int)
    parser.add_argument("--format", choices=formats, default="usm")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--answer", action="store_true")
    parser.add_argument("--phis", action="store_true")
    args = parser.parse_args()
    p = SHAPES[args.shape](args.size, Random(args.seed))
    if args.answer:
        print(answer(p))
    elif args.phis:
        print(sum(phis(function) for function in p.functions().values()))
    else:
        for name, function in p.functions().items():
            print("\n".join(formats[args.format](name, function)))


if __name__ == "__main__":
    main()
