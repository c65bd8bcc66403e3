"""Runs within gdb. At each visit of each line of program.c, it writes to seen.json what gdb shows of the
variables that wanted.json lists for that line."""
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

    class Watcher(gdb.Breakpoint):  # type: ignore[misc]
        visits = 0

        def stop(self) -> bool:
            line = gdb.selected_frame().find_sal().line
            self.visits += 1
            # gdb moves a breakpoint on a line without code to the next that has some.
            if self.visits <= MOST_VISITS and self.location.endswith(f":{line}"):
                values = {name: shown(name) for name in wanted[line]}
                seen.append([line, shown("*(long *)&tick"), int(gdb.selected_frame().pc()), values])
            return False

    for line in wanted:
        Watcher(f"program.c:{line}", internal=True)
    gdb.execute("continue" if gdb.selected_inferior().pid else "run")
    Path("seen.json").write_text(json.dumps(seen))


watch()
