"""Runs within gdb. At each visit of each line of program.c, it writes to seen.json what gdb shows of the
variables that wanted.json lists for that line. It does the same from within each call of `sink`."""
import json
from pathlib import Path

import gdb  # type: ignore[import]

MOST_VISITS = 40  # of one line; gdb takes about a millisecond for each


def as_long(value: gdb.Value) -> int:
    number = int(float(value)) if value.type.code == gdb.TYPE_CODE_FLT else int(value)
    return (number + 2**63) % 2**64 - 2**63


def shown(expression: str) -> int | None:
    try:
        value = gdb.parse_and_eval(expression)
        return None if value.is_optimized_out else as_long(value)
    except gdb.error as error:
        if "optimized out" in str(error) or "No symbol" in str(error):
            return None
        raise


def watch() -> None:
    wanted = {int(line): names for line, names in json.loads(Path("wanted.json").read_text()).items()}
    seen = []

    def record(frame: gdb.Frame) -> None:
        frame.select()
        line = frame.find_sal().line
        values = {name: shown(name) for name in wanted[line]}
        seen.append([line, shown("*(long *)&tick"), int(frame.pc()), values])

    class Watcher(gdb.Breakpoint):  # type: ignore[misc]
        visits = 0

        def stop(self) -> bool:
            frame = gdb.newest_frame()
            self.visits += 1
            if self.location == "clobbered":
                if (caller := frame.older().older()).name() != "main":
                    record(caller)
            # gdb moves a breakpoint on a line without code to the next that has some.
            elif self.visits <= MOST_VISITS and self.location.endswith(f":{frame.find_sal().line}"):
                record(frame)
            return False

    for location in ["clobbered", *(f"program.c:{line}" for line in wanted)]:
        Watcher(location, internal=True)
    gdb.execute("continue" if gdb.selected_inferior().pid else "run")
    Path("seen.json").write_text(json.dumps(seen))


watch()
