#!/usr/bin/env python3
"""Writes a program with an awkward control-flow shape, in USM, QBE IL or LLVM IR.

    shapes.py SHAPE SIZE [--format usm|qbe|llvm] [--seed N]   the program, on standard output
    shapes.py SHAPE SIZE --answer                             what @shape returns for the argument 5
    shapes.py SHAPE SIZE --phis                               phis in pruned SSA (brute force: small sizes)

The program is one 64-bit function, @shape, of one parameter. Every register is assigned before it
is read, so the phi count does not depend on how undefined values are treated.
"""
import argparse
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

MASK = 2**64 - 1
OPS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "and": operator.and_, "xor": operator.xor}

Value = str | int  # a register or a constant


@dataclass
class Block:
    """Rows of (target, op, a, b), closed by a "j", "jnz" or "ret"."""

    body: list[tuple[str, str, str, Value]] = field(default_factory=list)
    kind: str = "ret"
    reads: tuple[str, ...] = ()
    successors: tuple[str, ...] = ()


class Program:
    """Each method adds to the newest block, and returns the program."""

    def __init__(self, *registers: str) -> None:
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


SHAPES = {f.__name__: f for f in (chain, nest, ladder, fan, temps, spans, rotate, straight, tangle)}


def answer(p: Program) -> int:
    values, block = {"x": 5}, p.blocks["start"]
    while True:
        for target, op, a, b in block.body:
            values[target] = OPS[op](values[a], values[b] if isinstance(b, str) else b) & MASK
        if block.kind == "ret":
            result = values[block.reads[0]]
            return result - (result >> 63 << 64)
        is_zero = block.kind == "jnz" and values[block.reads[0]] == 0
        block = p.blocks[block.successors[1 if is_zero else 0]]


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


def usm(p: Program) -> Iterator[str]:
    ends = {"j": "\tj .{}", "jnz": "\tjnz %{} .{}\n\tj .{}", "ret": "\tret %{}"}
    yield "func $64 @shape $64 %x {"
    for label, block in p.blocks.items():
        yield f".{label}"
        for target, op, a, b in block.body:
            yield f"\t$64 %{target} = {op} %{a} " + (f"%{b}" if isinstance(b, str) else f"$64 #{b}")
        yield ends[block.kind].format(*block.reads, *block.successors)
    yield "}"


def qbe(p: Program) -> Iterator[str]:
    ends = {"j": "\tjmp @{}", "jnz": "\tjnz %{}, @{}, @{}", "ret": "\tret %{}"}
    yield "export function l $shape(l %x) {"
    for label, block in p.blocks.items():
        yield f"@{label}"
        for target, op, a, b in block.body:
            yield f"\t%{target} =l {op} %{a}, " + (f"%{b}" if isinstance(b, str) else str(b))
        yield ends[block.kind].format(*block.reads, *block.successors)
    yield "}"


def llvm(p: Program) -> Iterator[str]:
    ends = {"j": "  br label %{0}", "ret": "  ret i64 {t}",
            "jnz": "  {t}c = icmp ne i64 {t}, 0\n  br i1 {t}c, label %{0}, label %{1}"}
    yield "define i64 @shape(i64 %argument) {\nentry:"
    for name in sorted({"x"} | p.targets()):
        yield f"  %r.{name} = alloca i64"
    yield "  store i64 %argument, ptr %r.x\n  br label %start"
    for label, block in p.blocks.items():
        yield f"{label}:"
        for i, (target, op, a, b) in enumerate(block.body):
            t = f"%{label}.{i}"
            yield f"  {t}a = load i64, ptr %r.{a}"
            if isinstance(b, str):
                yield f"  {t}b = load i64, ptr %r.{b}"
            yield f"  {t} = {op} i64 {t}a, {t + 'b' if isinstance(b, str) else b}"
            yield f"  store i64 {t}, ptr %r.{target}"
        t = f"%{label}.end"
        for name in block.reads:
            yield f"  {t} = load i64, ptr %r.{name}"
        yield ends[block.kind].format(*block.successors, t=t)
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
    print(answer(p) if args.answer else phis(p) if args.phis else "\n".join(formats[args.format](p)))


if __name__ == "__main__":
    main()
