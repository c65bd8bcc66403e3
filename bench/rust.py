"""Makes one module of LLVM IR from a Rust program and the crates that it uses."""
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import Failure, run

REGISTRY = Path("/usr/share/cargo/registry")
UNOPTIMISED = ["-Cno-prepopulate-passes", "-Cpasses=name-anon-globals"]


@dataclass(frozen=True)
class Crate:
    name: str
    edition: str
    settings: Sequence[str] = ()  # what Cargo and the crate's build script would pass as --cfg


def features(*names: str) -> list[str]:
    return [f'feature="{name}"' for name in names]


UNICODE = features("unicode-case", "unicode-perl", "unicode-script")
# Each crate may use those before it.
CRATES = {
    "regex": [Crate("regex-syntax", "2018", UNICODE),
              Crate("regex", "2018", [*UNICODE, *features("std", "perf-cache", "perf-dfa", "perf-inline")])],
    "serde": [Crate("itoa", "2018"), Crate("ryu", "2015", ["integer128", "maybe_uninit"]),
              Crate("serde", "2015", features("std")),
              Crate("serde_json", "2018", ["limb_width_64", *features("std")])],
}


def library_folder(target: str) -> Path:
    printed = run(["rustc", "--print=target-libdir", f"--target={triple_of(target)}"]).output
    return Path(printed.decode().strip())


def triple_of(target: str) -> str:
    return f"{target.replace('riscv64', 'riscv64gc')}-unknown-linux-gnu"


def has_library(target: str) -> bool:
    return any(library_folder(target).glob("libstd-*.so"))


def link_arguments(target: str) -> list[str | Path]:
    folder = library_folder(target)
    return [*folder.glob("libstd-*.so"), *folder.glob("libcompiler_builtins-*.rlib"), f"-Wl,-rpath,{folder}"]


def emit_llvm_ir(source: Path, target: str, is_optimised: bool, output: Path) -> None:
    folder = output.with_suffix(".crates")
    folder.mkdir(exist_ok=True)
    rustc: list[str | Path] = ["rustc", f"--target={triple_of(target)}", "-O", "-Ccodegen-units=1",
                               "-Cprefer-dynamic", "--cap-lints=allow", f"--out-dir={folder}", f"-L{folder}",
                               *([] if is_optimised else UNOPTIMISED)]
    for crate in CRATES.get(source.stem, []):
        roots = sorted(REGISTRY.glob(f"{crate.name}-[0-9]*/src/lib.rs"))
        if not roots:
            raise Failure(f"there is no crate {crate.name} in {REGISTRY}")
        name = crate.name.replace("-", "_")
        run([*rustc, "--crate-type=rlib", f"--crate-name={name}", f"--edition={crate.edition}",
             *[f"--cfg={setting}" for setting in crate.settings], "--emit=link,llvm-bc", roots[-1]])
        rustc.append(f"--extern={name}={folder}/lib{name}.rlib")
    run([*rustc, "--crate-name=program", "--edition=2021", "--emit=llvm-bc", source])
    run(["llvm-link-22", "-S", *sorted(folder.glob("*.bc")), "-o", output])
