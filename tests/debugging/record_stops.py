"""Runs inside gdb, and writes down all that it shows at each of a program's breakpoints.

The program calls `stop()` at the places of interest. That leads to its function `reached`, which counts the
calls in `stops`. There are breakpoints on each such line, in `reached`, and on each function that a comment
`// break: NAME` names. After `stop();`, a comment `// print: A; B` gives more expressions to print there.
"""

import json
import os
import re
from typing import Any, Callable, Iterator

import gdb  # type: ignore[import]

LOST = "<optimized out>"
ADDRESS = re.compile("0x[0-9a-f]{4,}")
SOURCE = os.environ["SOURCE"]
PREFIX = os.path.basename(SOURCE)[:-len(".rs")] + "::" if SOURCE.endswith(".rs") else ""
with open(SOURCE, encoding="utf-8") as source_file:
    LINES = source_file.read().splitlines()


def shown(ask: Callable[[], object]) -> str:
    try:
        return ADDRESS.sub("ADDRESS", str(ask()))
    except gdb.error as error:
        return f"<error: {ADDRESS.sub('ADDRESS', str(error))}>"


def printed(value: Any) -> str:
    # A pretty printer makes no sense of what is partly lost.
    if gdb.default_visualizer(value) and LOST in value.format_string(raw=True, static_members=False):
        return LOST
    return str(value)


def is_own(symtab: Any) -> bool:
    return symtab is not None and os.path.basename(symtab.filename) == os.path.basename(SOURCE)


def variables_of(frame: Any) -> Iterator[tuple[str, Any]]:
    """From the innermost block outwards. A name gets a prime for each variable that hides it."""
    seen = set()
    block = frame.block()
    while True:
        for symbol in block:
            if symbol.is_argument or symbol.is_variable:
                name = symbol.name
                while name in seen:
                    name += "'"
                seen.add(name)
                yield name, symbol
        if block.function is not None:
            return
        block = block.superblock


class Recorder:
    def __init__(self) -> None:
        self.stops: list[dict[str, Any]] = []
        self.types: dict[str, str] = {}

    def add_value(self, values: dict[str, str], name: str, read: Callable[[], Any], kind: Any) -> None:
        values[name] = shown(lambda: printed(read()))
        plain = kind.strip_typedefs()
        if plain.code == gdb.TYPE_CODE_PTR and plain.target().strip_typedefs().code != gdb.TYPE_CODE_VOID:
            values["*" + name] = shown(lambda: printed(read().dereference()))
        if str(kind) not in self.types and not values[name].startswith((LOST, "<error")):
            gdb.set_convenience_variable("it", read())
            # With offsets, gdb 13 crashes on rustc's enums.
            command = "ptype $it" if PREFIX else "ptype/o $it"
            self.types[str(kind)] = shown(lambda: gdb.execute(command, to_string=True))

    def describe(self, frame: Any) -> dict[str, Any]:
        frame.select()  # gdb takes the length of an array from this one
        place = frame.find_sal()
        own = is_own(place.symtab)
        values: dict[str, str] = {}
        parameters = []
        variables = list(variables_of(frame))
        for name, symbol in variables:
            if symbol.is_argument:
                parameters.append(symbol.name)
            # A library's variables, the compiler's, and those that come later may hold anything.
            if own and (symbol.is_argument or 0 < symbol.line < place.line):
                self.add_value(values, name, lambda: symbol.value(frame), symbol.type)
            else:
                values[name] = f"<some {symbol.type}>"
        return {"function": frame.name(), "place": f"{os.path.basename(place.symtab.filename)}:{place.line}",
                "own": own, "parameters": parameters, "values": values}

    def globals_at(self, frame: Any) -> dict[str, str]:
        values: dict[str, str] = {}
        for block in frame.block().static_block, frame.block().global_block:
            for symbol in block:
                if is_own(symbol.symtab) and symbol.addr_class not in (gdb.SYMBOL_LOC_TYPEDEF,
                                                                       gdb.SYMBOL_LOC_BLOCK):
                    self.add_value(values, symbol.print_name, lambda: symbol.value(frame), symbol.type)
        return values

    def record(self, kind: str) -> None:
        frame = gdb.newest_frame()
        stop: dict[str, Any] = {"frames": [], "globals": {}}
        stop["name"] = f"{kind}, after {gdb.parse_and_eval(PREFIX + 'stops')} stops"
        if kind == "reached":
            stop["globals"] = self.globals_at(frame)
        if kind.startswith("line"):
            for expression in LINES[int(kind.split()[1]) - 1].partition("// print: ")[2].split("; "):
                if expression:
                    stop["globals"]["print " + expression] = shown(lambda: gdb.parse_and_eval(expression))
        while frame is not None:
            # LLVM jumps out of a thunk even at -O0.
            if frame.function() is not None and "thunk to " not in frame.name():
                stop["frames"].append(self.describe(frame))
            # The callers are the same as in `reached`.
            if kind != "reached" or frame.name() == "main" or str(frame.name()).endswith("::main"):
                break
            frame = frame.older()
        self.stops.append(stop)


def break_in(function: str) -> int:
    # With --run, usm-ssa itself has functions of such names.
    return int(gdb.Breakpoint(function if PREFIX else f"{os.path.basename(SOURCE)}:{function}").number)


def main() -> None:
    kinds = {}
    for number, line in enumerate(LINES, 1):
        if re.match(r"\s*stop\(\);", line):
            kinds[gdb.Breakpoint(f"{os.path.basename(SOURCE)}:{number}").number] = f"line {number}"
        if function := line.partition("// break: ")[2]:
            kinds[break_in(function)] = function
    kinds[break_in(PREFIX + "reached")] = "reached"
    events: list[Any] = []
    gdb.events.stop.connect(events.append)
    recorder = Recorder()
    gdb.execute(os.environ["START"])
    while gdb.selected_inferior().pid != 0:
        hit = events[-1].breakpoints  # a signal has none, which ends the run with an error
        for point in hit:
            recorder.record(kinds[point.number])
        gdb.execute("continue")
    with open(os.environ["RECORD"], "w", encoding="utf-8") as file:
        json.dump({"stops": recorder.stops, "types": recorder.types}, file, indent=1)


main()
