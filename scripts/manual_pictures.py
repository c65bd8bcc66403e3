#!/usr/bin/env python3
"""Draws the pictures of docs/ssa-construction.md from what usm-ssa prints, with Graphviz."""
import argparse
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples/collatz.usm"
STYLE = ["-Nfontsize=11", "-Nmargin=0.15,0.06", "-Gnodesep=0.45"]


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


def blocks_of(function: str) -> dict[str, list[str]]:
    """The instructions under each label, without their types."""
    blocks = re.findall(r"^(\.\w+)\n((?: .*\n)+)", function.replace("$64 ", ""), re.MULTILINE)
    return {label: [line.strip() for line in body.splitlines()] for label, body in blocks}


def assignments(instructions: list[str]) -> list[str]:
    """What the instructions assign, under the names from before renaming."""
    targets = filter(None, (re.match(r"(%\w+)_\d+ = (phi)?", line) for line in instructions))
    return [f"{target[1]} = {target[2] or '...'}" for target in targets]


def with_code(graph: str, blocks: dict[str, list[str]], shown: Callable[[list[str]], list[str]]) -> str:
    """Lists the shown instructions in each block's box, with the phis in colour."""
    def box(label: re.Match[str]) -> str:
        lines = [f'<font color="#b00020">{line}</font>' if " = phi" in line else line
                 for line in shown(blocks[label[1]])]
        return "[label=<" + "".join(f'{line}<br align="left"/>' for line in [label[1], *lines]) + ">]"

    return re.sub(r'\[label="(\.\w+)"\]', box, graph)


def untangled(tree: str) -> str:
    """Puts .next between the two blocks that join there, so that no edges cross."""
    nodes = {label: node for node, label in re.findall(r'(\w+) \[label="(.*)"\]', tree)}
    row = " -> ".join(nodes[label] for label in (".even", ".next", ".odd"))
    return tree.replace("  }\n", f"    {{rank=same; {row} [style=invis]}}\n  }}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "build/bin/usm-ssa")
    parser.add_argument("--folder", type=Path, default=ROOT / "docs/pictures")
    arguments = parser.parse_args()

    graphs = {kind: output_of(arguments.binary, "--dot", kind, EXAMPLE) for kind in ("cfg", "dom", "dj")}
    graphs |= {kind: untangled(graphs[kind]) for kind in ("dom", "dj")}
    blocks = blocks_of(output_of(arguments.binary, EXAMPLE))
    graphs["phis"] = with_code(graphs["dj"], blocks, assignments)
    graphs["renamed"] = with_code(graphs["dom"], blocks, list)
    arguments.folder.mkdir(exist_ok=True)
    for name, graph in graphs.items():
        picture = output_of("dot", "-Tsvg", *STYLE, given=graph)
        (arguments.folder / f"{name}.svg").write_text(picture)


if __name__ == "__main__":
    main()
