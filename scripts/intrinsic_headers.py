"""Finds the intrinsics in clang's headers, and works out how to call each.

A function's declaration says everything. A macro's does not, so clang is asked: it compiles calls that are
wrong on purpose, and its messages name the types, the ranges of the immediates and the missing features.
"""
import hashlib
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

Constants = tuple[int | None, ...]  # for each parameter: its value, or None if the caller passes one


@dataclass(frozen=True)
class Family:
    """The intrinsics of one target."""
    target: str
    includes: str
    names: str  # matches those that are meant for users
    features: frozenset[str]  # an intrinsic that needs any other is left out
    cpus: Sequence[str]  # the first is the baseline, to which each intrinsic adds only what it needs
    spread: int  # how many values of an immediate are tried


FAMILIES = {
    "x86_64": Family("x86_64", "#include <immintrin.h>\n", r"_(?!_?tile|_SSC)\w+", frozenset(
        "mmx sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 fma f16c aes pclmul vaes vpclmulqdq sha crc32 "
        "bmi bmi2 lzcnt popcnt adx movbe".split()), ["x86-64", "x86-64-v3"], 16),
    "aarch64": Family("aarch64", "#include <arm_neon.h>\n#include <arm_acle.h>\n",
                      r"v\w+|__(?!noswap|arm_)[a-z]\w+",
                      frozenset("neon aes sha2 crc v8.1a dotprod".split()), ["armv8-a"], 4),
}


@dataclass
class Intrinsic:
    name: str
    parameters: list[str]  # their C types
    result: str = ""
    features: set[str] = field(default_factory=set)
    is_macro: bool = False
    variants: list[Constants] = field(default_factory=list)
    obstacle: str = ""  # why no test can call it

    def call(self, constants: Constants) -> str:
        """Each argument is read from a slot of 64 bytes at `in`."""
        return "{}({})".format(self.name, ", ".join(
            f"*({kind} *)(in + {64 * index})" if value is None else str(value)
            for index, (kind, value) in enumerate(zip(self.parameters, constants))))

    def attribute(self) -> str:
        return f'__attribute__((target("{",".join(sorted(self.features))}")))' if self.features else ""


@dataclass
class Clang:
    """Runs clang, unless the folder already has its answer."""
    family: Family
    folder: Path

    def run(self, source: str, *flags: str) -> tuple[Path, str]:
        """Gives the output, which is missing after an error, and the messages."""
        text = self.family.includes + "#line 1\n" + source
        command = ["clang-19", f"--target={self.family.target}-linux-gnu", f"-march={self.family.cpus[0]}",
                   "-ffreestanding", "-fPIC", "-ffp-contract=off", "-w", "-ferror-limit=0",
                   "-fno-caret-diagnostics", "-fno-crash-diagnostics", *flags, "-x", "c", "-"]
        output = self.folder / hashlib.sha1(repr((command, text)).encode()).hexdigest()
        messages = output.with_suffix(".messages")
        if not messages.exists():
            done = subprocess.run([*command, "-o", str(output)], input=text, capture_output=True, text=True)
            messages.write_text(done.stderr)
        return output, messages.read_text()

    def errors(self, lines: Sequence[str], *flags: str) -> list[str]:
        """The messages about each line."""
        found = defaultdict(list)
        messages = self.run("\n".join(lines), *flags)[1] if lines else ""
        for line, message in re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", messages, re.M):
            found[int(line) - 1].append(message)
        return ["\n".join(found[index]) for index in range(len(lines))]

    def objections(self, statements: Sequence[str]) -> list[str]:
        """Each statement may use `struct unknown0` and the like, which convert to nothing."""
        lines = []
        for index, statement in enumerate(statements):
            types = "".join(f"{name} {{ int i; }}; " for name in sorted(set(UNKNOWN.findall(statement))))
            lines.append(f"void probe{index}(char *in) {{ {types}{statement}; }}")
        return self.errors(lines, "-fsyntax-only")


ATTRIBUTE = r"__attribute__ *\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)"
FUNCTION = re.compile(rf"^(?:static\s|(?=void _mm|unsigned int _mm))((?:{ATTRIBUTE}|[\w\s*])*?)"
                      r"\b(\w+)\s*\(([^()]*)\)\s*[{;]", re.M)
UNKNOWN = re.compile(r"struct unknown\d+")
OUT_OF_RANGE = 1000


def features_in(text: str) -> set[str]:
    """Of alternatives, the first is taken."""
    return set(re.findall(r"[\w.-]+", re.sub(r"\|[\w.-]+", "", text))) - {"no-evex512"}


def declared(clang: Clang) -> list[Intrinsic]:
    """Leaves out the macros of a header whose functions all need other features."""
    pieces = re.split(r'^# \d+ "(.*)".*\n', clang.run("", "-E", "-dD")[0].read_text(), flags=re.M)
    headers: defaultdict[str, str] = defaultdict(str)
    for path, text in zip(pieces[1::2], pieces[2::2]):
        if re.search(r"intrin|arm_", path):
            headers[path] += text
    found: dict[str, Intrinsic] = {}
    for text in headers.values():
        functions = []
        for head, name, parameters in FUNCTION.findall(text):
            types = [re.sub(r"\w+\s*$", "", each).strip() for each in parameters.split(",")]
            result = " ".join(re.sub(rf"{ATTRIBUTE}|__inline_*", " ", head).split())
            needs = features_in(",".join(re.findall(r'target_*\("(.*?)"', head)))
            functions.append(Intrinsic(name, [each for each in types if each], result, needs))
        wanted = [each for each in functions if each.features <= clang.family.features]
        if functions and not wanted:
            continue
        found.update((each.name, each) for each in wanted)
        for name, parameters in re.findall(r"^#define (\w+)\((.*?)\)", text, re.M):
            count = len(re.findall(r"\w+", parameters))
            found[name] = Intrinsic(name, [f"struct unknown{index}" for index in range(count)], is_macro=True)
        for alias, name in re.findall(r"^#define (\w+) (\w+)$", text, re.M):
            if name in found:
                original = found[name]
                found[alias] = replace(original, name=alias, parameters=list(original.parameters),
                                       features=set(original.features))
    return [found[name] for name in sorted(found) if re.fullmatch(clang.family.names, name)]


def find_parameters(clang: Clang, macros: Sequence[Intrinsic]) -> None:
    calls = [f"@@{each.name}({', '.join(f'ARGUMENT{i}' for i in range(len(each.parameters)))})\n"
             for each in macros]
    expansions = clang.run("".join(calls), "-E", "-P")[0].read_text().split("@@")[1:]
    for macro, expansion in zip(macros, expansions):
        if expansion.startswith("do "):
            macro.obstacle = "it is a statement that assigns to its arguments"
        for index in range(len(macro.parameters)):
            typed = re.search(rf"(\w+) \w+ = ARGUMENT{index};|\((?!ARGUMENT)([\w *]+)\)\(*ARGUMENT{index}\b",
                              expansion)
            if typed:
                macro.parameters[index] = typed[1] or typed[2]
    # Clang names the type that it wants for the first wrong argument. If it names none, a number will do.
    while waiting := [each for each in macros if any(map(UNKNOWN.match, each.parameters))]:
        answers = clang.objections([each.call((None,) * len(each.parameters)) for each in waiting])
        for macro, answer in zip(waiting, answers):
            wanted = re.search(rf"passing '({UNKNOWN.pattern})' to .* incompatible type '(.*?)'", answer)
            unknown = wanted[1] if wanted else max(filter(UNKNOWN.match, macro.parameters))
            macro.parameters[macro.parameters.index(unknown)] = wanted[2] if wanted else "int"


def spread(low: int, high: int, count: int) -> list[int]:
    """All of a short range. Of a long one: the ends, and values whose low bits differ too."""
    if high - low < (count if count <= 4 else 2 * count):
        return list(range(low, high + 1))
    favoured = [low, high, (low + high) // 2 + 1, low + 1, 0x1b, 0x4e, 0x08, 0x0f, 0x10, 0x11, 0x31, 0x44,
                0x72, 0x05, 0xa6, 0xd9, 0x02, 0x03]
    return sorted([value for value in dict.fromkeys(favoured) if low <= value <= high][:count])


def find_variants(clang: Clang, macros: Sequence[Intrinsic]) -> None:
    def integers(macro: Intrinsic) -> list[int]:
        return [index for index, kind in enumerate(macro.parameters)
                if re.fullmatch(r"(unsigned )?(int|char)", kind)]

    def probe(macro: Intrinsic, index: int, value: int | None) -> str:
        return macro.call(tuple(value if other == index else 0 if other in integers(macro) else None
                                for other in range(len(macro.parameters))))

    places = [(macro, index) for macro in macros for index in integers(macro)]
    answers = clang.objections([f"{probe(macro, index, None)}; {probe(macro, index, OUT_OF_RANGE)}"
                                for macro, index in places])
    values: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
    for (macro, index), answer in zip(places, answers):
        if limits := re.search(rf"value {OUT_OF_RANGE} is outside the valid range \[(\d+), (\d+)\]", answer):
            values[macro.name][index] = spread(int(limits[1]), int(limits[2]), clang.family.spread)
        elif "constant" in answer:
            values[macro.name][index] = [0, 1, 2, 3, 4, 8, 16, 17, 255]
    # Several immediates advance together, in opposite directions.
    trials = []
    for macro in macros:
        lists = {index: each[::-1 if order % 2 else 1]
                 for order, (index, each) in enumerate(values[macro.name].items())}
        for step in range(max(map(len, lists.values()), default=1)):
            trials.append((macro, tuple(lists[index][step % len(lists[index])] if index in lists else None
                                        for index in range(len(macro.parameters)))))
    answers = clang.objections([f"struct unknown0 result = {macro.call(each)}" for macro, each in trials])
    for (macro, constants), answer in zip(trials, answers):
        if result := re.fullmatch(r"initializing .* incompatible type '(.*?)'.*", answer):
            macro.result = result[1]
            macro.variants = [*macro.variants, constants]
    for (macro, _), answer in zip(trials, answers):
        if not macro.variants and not macro.obstacle:
            macro.obstacle = f"clang says: {answer.splitlines()[0]}"


def find_features(clang: Clang, macros: Sequence[Intrinsic]) -> None:
    # Only static functions are all compiled, whatever errors the earlier ones had.
    while macros:
        lines = [f"static {each.attribute()} void probe{index}(char *in) "
                 f"{{ {each.call(each.variants[0])}; {each.call(each.variants[-1])}; }}"
                 for index, each in enumerate(macros)]
        lines.append(f"void *probes[] = {{{', '.join(f'probe{index}' for index in range(len(macros)))}}};")
        again = []
        for macro, answer in zip(macros, clang.errors(lines, "-S", "-emit-llvm")):
            needs = features_in(",".join(re.findall(r"target feature '?([^'\s]+)", answer)))
            if needs - macro.features:
                macro.features |= needs
                again += [macro] if macro.features <= clang.family.features else []
            elif answer:
                macro.obstacle = f"clang says: {answer.splitlines()[0]}"
        macros = again


def find_intrinsics(clang: Clang, choose: Callable[[list[Intrinsic]], list[Intrinsic]]) -> list[Intrinsic]:
    """`choose` narrows the list before the costly questions are asked."""
    chosen = choose(declared(clang))
    macros = [each for each in chosen if each.is_macro]
    find_parameters(clang, macros)
    find_variants(clang, [each for each in macros if not each.obstacle])
    find_features(clang, [each for each in macros if not each.obstacle])
    for each in chosen:
        if not each.is_macro:
            each.variants = [(None,) * len(each.parameters)]
            if re.search(r"_(s(ll|rl|ra)i_|m_ps(ll|rl|ra).i)", each.name):  # the count is usually a constant
                each.variants += [(None, count) for count in (0, 1, 15, 16, 31, 32, 63, 64, 256)]
    return [each for each in chosen if each.features <= clang.family.features]
