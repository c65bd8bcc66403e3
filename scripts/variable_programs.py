"""Random C programs whose variables are known on every line.

Each line holds one statement, and each variable has a value from its declaration on. Built with -DREPORT, a
program prints its variables whenever it comes to a line. The volatile `tick` counts the calls of `sink`, and
so tells one visit of a line from the next.
"""
import random
from dataclasses import dataclass, field

SCALARS = ["int", "int", "unsigned", "long", "unsigned long", "short", "unsigned char", "_Bool", "double"]
# The members of each kind of aggregate.
AGGREGATES = {"struct pair {}": [".a", ".b"], "struct mixed {}": [".c", ".s", ".l"],
              "unsigned char {}[4]": ["[0]", "[1]", "[2]", "[3]"], "int {}[3]": ["[0]", "[1]", "[2]"]}
PRELUDE = """struct pair { int a, b; };
struct mixed { unsigned char c; short s; long l; };
extern volatile long tick;
long sink(long);
long escape(void *);
int printf(const char *, ...);
#ifdef REPORT
#define AT(...) printf(__VA_ARGS__)
#else
#define AT(...) (void)0
#endif
"""
# By the time that `sink` calls `clobbered`, little is left in the registers that a call may change.
SUPPORT = """#include <stdio.h>
volatile long tick;
void clobbered(void) {}
long escape(void *address) { return 1; }
long sink(long value) {
  char text[64];
  snprintf(text, sizeof text, "%ld %d %d %g %g", value, 1, 2, 3.0, 4.0);
  clobbered();
  return (value ^ ++tick * 7) % 100;
}
"""


@dataclass
class Callee:
    name: str
    count: int  # of its integer parameters, which follow a pointer to a pair


@dataclass
class Scope:
    values: list[str] = field(default_factory=list)
    counters: list[str] = field(default_factory=list)  # only their loops assign them
    pairs: list[str] = field(default_factory=list)


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines = PRELUDE.splitlines()
        self.callees: list[Callee] = []
        self.scopes: list[Scope] = []
        self.names = 0
        self.calls_left = 0

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def assignable(self) -> list[str]:
        return [value for scope in self.scopes for value in scope.values]

    def readable(self) -> list[str]:
        return self.assignable() + [counter for scope in self.scopes for counter in scope.counters]

    def report(self) -> str:
        values = self.readable()
        pattern = "".join(f" {value}=%ld" for value in values)
        return f'AT("%d %ld{pattern}\\n", __LINE__, tick{"".join(f", (long){value}" for value in values)})'

    def line(self, text: str, calls: bool = False) -> None:
        """Code of a line with a call may run after that call, so such a line also reports at its end."""
        self.lines.append(f"{self.report()}; {text}" + (f" {self.report()};" if calls else ""))

    def expression(self, depth: int = 2) -> str:
        choice = self.random.random()
        if choice < 0.2:
            return str(self.random.randint(-3, 20))
        if choice < 0.55 or depth == 0:
            return f"(long){self.random.choice(self.readable())}"
        left, right = self.expression(depth - 1), self.expression(depth - 1)
        return self.random.choice([f"({left} + {right})", f"({left} - {right})", f"({left} ^ {right})",
                                   f"({left} * 3 % 1000)", f"({left} < {right})", f"({left} & {right})"])

    def value(self) -> str:
        """It is small, so that a double holds it exactly."""
        return self.random.choice([f"(short){self.expression()}"] * 3 + [self.expression(0) + " & 255"])

    def condition(self) -> str:
        return self.expression(1) + self.random.choice([f" > {self.expression(0)}", " & 1"])

    def declare(self) -> None:
        name = self.name()
        if self.random.random() < 0.75:
            self.line(f"{self.random.choice(SCALARS)} {name} = {self.value()};")
            self.scopes[-1].values.append(name)
            return
        kind, members = self.random.choice(list(AGGREGATES.items()))
        self.line(f"{kind.format(name)} = {{{', '.join(self.value() for _ in members)}}};")
        self.scopes[-1].values += [name + member for member in members]
        if "pair" in kind:
            self.scopes[-1].pairs.append(name)

    def call(self) -> None:
        pairs = [pair for scope in self.scopes for pair in scope.pairs]
        arrays = [value[:-3] for value in self.assignable() if value.endswith("[0]")]
        text = f"sink({self.expression(1)})"
        if arrays and self.random.random() < 0.3:
            text = f"sink(escape({self.random.choice(arrays)}))"
        if self.callees and self.calls_left > 0 and self.random.random() < 0.5:
            self.calls_left -= 1
            callee = self.random.choice(self.callees)
            arguments = [f"&{self.random.choice(pairs)}", *(self.value() for _ in range(callee.count))]
            text = f"{callee.name}({', '.join(arguments)})"
        target = f"{self.random.choice(self.assignable())} = " if self.random.random() < 0.5 else ""
        if not target:
            return self.line(f"{text};", calls=True)
        self.line(f"long result{self.names} = {text}; {self.report()}; {target}result{self.names};")
        self.name()

    def block(self, depth: int, is_in_loop: bool, last: str = "") -> None:
        self.scopes.append(Scope())
        for _ in range(self.random.randint(1, 4)):
            self.statement(depth + 1, is_in_loop)
        if last:
            self.line(last)
        self.scopes.pop()

    def loop(self, depth: int) -> None:
        counter = self.name()
        bound = self.random.choice([str(self.random.randint(1, 4)), f"({self.expression(0)} & 3)"])
        self.line(f"{{ int {counter} = 0;")
        self.scopes.append(Scope(counters=[counter]))
        self.lines += [f"for (; ({self.report()}, {counter} < {bound});", f"{self.report()}, {counter}++) {{"]
        if self.random.random() < 0.7:
            self.line(f"sink({counter});", calls=True)
        self.block(depth, True)
        self.scopes.pop()
        self.lines.append("} }")

    def statement(self, depth: int, is_in_loop: bool) -> None:
        choice = self.random.random() * (1 if depth < 3 else 0.7)
        if choice < 0.15:
            self.declare()
        elif choice < 0.2:  # neighbouring stores, which may be merged
            values = self.assignable()
            for value in values[self.random.randrange(len(values)):][:4]:
                self.line(f"{value} = {self.random.randint(0, 9)};")
        elif choice < 0.45:
            self.line(f"{self.random.choice(self.assignable())} = {self.value()};")
        elif choice < 0.7:
            self.call()
        elif choice < 0.85:
            exits = ["", "", "", f"return {self.value()};"] + ["break;", "continue;"] * is_in_loop
            self.line(f"if ({self.condition()}) {{")
            self.block(depth, is_in_loop, self.random.choice(exits) if depth > 0 else "")
            if self.random.random() < 0.5:
                self.lines.append("} else {")
                self.block(depth, is_in_loop)
            self.lines.append("}")
        elif choice < 0.89:
            self.line(f"switch ({self.expression(1)} & 7) {{")
            for case in self.random.sample(range(8), self.random.randint(2, 5)):
                self.lines.append(f"case {case}: {{")
                self.block(depth + 1, False, self.random.choice(["break;", "break;", ""]))
                self.lines.append("}")
            self.lines.append("}")
        else:
            self.loop(depth)

    def function(self, index: int) -> None:
        parameters = [self.name() for _ in range(self.random.choice([1, 2, 3, 8]))]
        kind = self.random.choice(["", "static", "static __attribute__((noinline))",
                                   "static inline __attribute__((always_inline))"])
        listed = ", ".join(f"{self.random.choice(SCALARS)} {name}" for name in parameters)
        self.lines.append(f"{kind} long f{index}(struct pair *out, {listed}) {{")
        own = self.name()
        self.scopes = [Scope(values=list(parameters))]
        self.line(f"struct pair {own} = {{{self.value()}, {self.value()}}};")
        self.scopes[0].values += [f"{own}.a", f"{own}.b"]
        self.scopes[0].pairs.append(own)
        self.calls_left = 2
        for _ in range(self.random.randint(2, 8)):
            self.statement(0, False)
        if self.random.random() < 0.6:
            self.line(f"out->{self.random.choice('ab')} += {self.value()};")
        self.line(f"return {self.value()};")
        self.lines.append("}")
        self.callees.append(Callee(f"f{index}", len(parameters)))


def generate(seed: int) -> str:
    generator = Generator(seed)
    for index in range(4):
        generator.function(index)
    calls = "".join(f" sink({it.name}(&pair{', sink(1)' * it.count}));" for it in generator.callees)
    main = f"int main(void) {{ struct pair pair = {{1, 2}};{calls} return 0; }}"
    return "\n".join([*generator.lines, main, ""])
