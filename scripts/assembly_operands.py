"""Prints LLVM IR with random inline assembly under register pressure: assembly_operands.py TARGET SEED.

Each statement writes its early outputs and its clobbers first, then sums its inputs, and last writes its
other outputs. So any register that is shared wrongly changes a sum. This script works out the sums itself,
and the program exits with 0 or with the number of a function that gives another.
"""
import random
import sys
from dataclasses import dataclass

FUNCTIONS = 25
ARGUMENT = 12345
ROUNDS = 2
CONSTANT = "7"


@dataclass
class Target:
    registers: list[str]
    unallocated: int  # how many of those the allocator never uses, or may need for a frame
    move: str
    add: str
    number: str
    prefix: str = ""
    input_codes: tuple[str, ...] = ("r",)


TARGETS = {
    "x86_64": Target("rax rbx rcx rdx rsi rdi".split() + [f"r{i}" for i in range(8, 16)], 1,
                     "movq {1}, {0}", "addq {1}, {0}", "movq $${1}, {0}", "%", ("r", "r", "rm")),
    "aarch64": Target([f"x{i}" for i in [*range(18), *range(19, 29), 30]], 4,
                      "mov {0}, {1}", "add {0}, {0}, {1}", "mov {0}, {1}"),
    "riscv64": Target([f"x{i}" for i in [1, 5, 6, 7, *range(9, 32)]], 4,
                      "mv {0}, {1}", "add {0}, {0}, {1}", "li {0}, {1}"),
}


class Loop:
    """A loop's body, with each value also as a constant plus multiples of earlier values."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.lines: list[str] = []
        self.sums: dict[str, tuple[int, list[str]]] = {}
        self.values = ["%carried"]

    def define(self, text: str, constant: int, terms: list[str]) -> str:
        name = f"%v{len(self.sums)}"
        self.lines.append(f"{name} = {text}")
        self.sums[name] = (constant, terms)
        self.values.append(name)
        return name

    def multiply(self, value: str, factor: int) -> str:
        return self.define(f"mul i64 {value}, {factor}", 0, [value] * factor)

    def add_statement(self) -> None:
        target = self.target
        free = random.sample(target.registers, len(target.registers))
        budget = random.randint(4, len(free) - target.unallocated)
        others = range(1, random.randint(2, min(5, budget - 1)))  # output 0 is the sum

        def code(*classes: str) -> str:
            return f"{{{free.pop()}}}" if random.random() < 0.3 else random.choice(classes)

        early = [i for i in others if random.random() < 0.3]
        tied = {i: random.choice(self.values) for i in others if random.random() < 0.4}
        outputs = [("=&" if i in [0, *early] else "=") + code("r") for i in [0, *others]]
        count = random.randint(1, budget - len(outputs))
        inputs = [(code(*target.input_codes), random.choice([*self.values, CONSTANT])) for _ in range(count)]
        inputs += [(str(i), value) for i, value in tied.items()]
        random.shuffle(inputs)
        clobbers = [free.pop() for _ in range(budget - len(outputs) - count)]

        starts = {i: i + 1 for i in [0, *early] if i not in tied}
        text = [target.number.format(f"${i}", start) for i, start in starts.items()]
        text += [target.number.format(target.prefix + name, 99) for name in clobbers]
        text += [target.add.format("$0", f"${len(outputs) + i}") for i in range(len(inputs))]
        text += [(target.add if i in tied or i in early else target.move).format(f"${i}", "$0")
                 for i in others]
        joined = "\\0A".join(text)
        constraints = ",".join(outputs + [codes for codes, _ in inputs] + [f"~{{{it}}}" for it in clobbers])
        arguments = ", ".join(f"i64 {value}" for _, value in inputs)
        results = "{" + ", ".join(["i64"] * len(outputs)) + "}"
        name = f"%a{len(self.lines)}"
        effect = random.choice(["", "sideeffect"])
        self.lines.append(f'{name} = call {results} asm {effect} "{joined}", "{constraints}"({arguments})')
        total = self.define(f"extractvalue {results} {name}, 0", starts[0], [value for _, value in inputs])
        for i in others:
            terms = [total, tied[i]] if i in tied else [total]
            self.define(f"extractvalue {results} {name}, {i}", starts.get(i, 0), terms)

    def evaluate(self, result: str, carried: int) -> int:
        known = {"%carried": carried, CONSTANT: int(CONSTANT)}
        for name, (constant, terms) in self.sums.items():
            known[name] = (constant + sum(known[term] for term in terms)) % 2**64
        return known[result]


def print_function(target: Target, number: int) -> int:
    """Gives what it returns."""
    loop = Loop(target)
    for _ in range(random.randint(2, 30)):
        loop.multiply(random.choice(loop.values), random.randint(3, 99))
    for _ in range(random.randint(1, 5)):
        loop.add_statement()
        if random.random() < 0.3:
            loop.lines.append("call void @srand(i32 1)")
    result = "%carried"
    for value in random.sample(loop.values, random.randint(1, len(loop.values))):
        scaled = loop.multiply(result, 3)
        result = loop.define(f"add i64 {scaled}, {value}", 0, [scaled, value])
    print(f"define i64 @f{number}(i64 %first) noinline {{", "br label %loop", "loop:",
          "%round = phi i64 [0, %0], [%next, %loop]", f"%carried = phi i64 [%first, %0], [{result}, %loop]",
          *loop.lines, "%next = add i64 %round, 1", "%rounds = load volatile i64, ptr @rounds",
          "%again = icmp ult i64 %next, %rounds", "br i1 %again, label %loop, label %end", "end:",
          f"ret i64 {result}", "}", sep="\n")
    expected = ARGUMENT
    for _ in range(ROUNDS):
        expected = loop.evaluate(result, expected)
    return expected


def main() -> None:
    random.seed(int(sys.argv[2]))
    print("declare void @srand(i32)", f"@rounds = global i64 {ROUNDS}", sep="\n")
    expected = [print_function(TARGETS[sys.argv[1]], number) for number in range(1, FUNCTIONS + 1)]
    print("define i32 @main() {", "%wrong0 = add i32 0, 0", sep="\n")
    for number, value in enumerate(expected, 1):
        print(f"%got{number} = call i64 @f{number}(i64 {ARGUMENT})",
              f"%right{number} = icmp eq i64 %got{number}, {value}",
              f"%wrong{number} = select i1 %right{number}, i32 %wrong{number - 1}, i32 {number}", sep="\n")
    print(f"ret i32 %wrong{FUNCTIONS}", "}", sep="\n")


if __name__ == "__main__":
    main()
