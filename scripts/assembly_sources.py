"""Makes the assembly of Debian's source packages as their builds would, compiling nothing."""
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from debian_sources import output_of


@dataclass(frozen=True)
class Unit:
    """One file of assembly."""
    path: Path
    target: str
    flags: tuple[str, ...] = ()  # for the preprocessor


def nettle_units(source: Path, made: Path) -> Iterator[Unit]:
    """Through m4, with the values that configure finds on Linux."""
    for folder, target in (("x86_64", "x86_64"), ("arm64", "aarch64")):
        values = {"srcdir": str(source), "ASM_ELF_STYLE": "yes", "ASM_COFF_STYLE": "no", "W64_ABI": "no",
                  "ASM_TYPE_FUNCTION": "%function", "ASM_TYPE_PROGBITS": "%progbits", "ELFV2_ABI": "no",
                  "ASM_ALIGN_LOG": "yes" if target == "aarch64" else "no", "ASM_RODATA": ".section .rodata",
                  "ASM_WORDS_BIGENDIAN": "no"}
        template = (source / "config.m4.in").read_text()
        config = made / f"config.{target}.m4"
        config.write_text(re.sub(r"@(\w+)@", lambda match: values.get(match[1], ""), template))
        for path in sorted((source / folder).rglob("*.asm")):
            parts = [source / "m4-utils.m4", source / "asm.m4", config, source / folder / "machine.m4", path]
            output = made / "-".join(path.relative_to(source).with_suffix(".s").parts)
            output.write_text(output_of(["m4", *map(str, parts)], source))
            yield Unit(output, target)


def libgcrypt_units(source: Path, made: Path) -> Iterator[Unit]:
    """As they are, with headers that turn on every algorithm and every feature of the assembler."""
    paths = sorted([*source.glob("cipher/*.[Sh]"), *source.glob("mpi/*/*.S")])
    switches = re.findall(r"\b(?:USE_\w+|ENABLE_\w+_SUPPORT|HAVE_GCC_\w+|HAVE_INTEL_SYNTAX_PLATFORM_AS)\b",
                          "".join(path.read_text(errors="replace") for path in paths))
    for word, target in (("amd64", "x86_64"), ("aarch64", "aarch64"), ("riscv", "riscv64")):
        headers = made / target
        headers.mkdir(exist_ok=True)
        names = {*switches, f"HAVE_COMPATIBLE_GCC_{word.upper()}_PLATFORM_AS"} - {"USE_MS_ABI"}
        (headers / "config.h").write_text("".join(f"#define {name} 1\n" for name in sorted(names)))
        (headers / "sysdep.h").write_text("#include <config.h>\n#define C_SYMBOL_NAME(name) name\n")
        (headers / "asm-syntax.h").write_text(
            '#define ELF_SYNTAX\n#include "i386/syntax.h"\n#include "amd64/func_abi.h"\n'
            if target == "x86_64" else "")
        flags = tuple(f"-I{folder}" for folder in (headers, source / "mpi", source / "cipher"))
        for path in paths:
            if path.suffix == ".S" and word in str(path.relative_to(source)):
                yield Unit(path, target, flags)


def openssl_units(source: Path, made: Path) -> Iterator[Unit]:
    """From the Perl scripts that the build.info files name. A script asks $CC what the assembler knows."""
    kinds = ((r"x86_64|avx", "x86_64", "elf"), (r"armv8|arm64|aarch64|v8-armx", "aarch64", "linux64"),
             (r"riscv64", "riscv64", "linux64"))
    for info in sorted([*source.glob("crypto/**/build.info"), source / "engines/build.info"]):
        for name, script in re.findall(r"GENERATE\[(\S+\.[sS])\]=(\S+\.pl)", info.read_text()):
            for pattern, target, flavour in kinds:
                # ms/ is for Windows.
                if not re.search(pattern, name) or "ms/" in script or not (info.parent / script).exists():
                    continue
                if not (made / name).exists():
                    output_of(["perl", script, flavour, str(made / name)], info.parent,
                              CC=f"{target}-linux-gnu-gcc")
                yield Unit(made / name, target, (f"-I{source}/crypto", f"-I{source}/include"))


PACKAGES: dict[str, Callable[[Path, Path], Iterator[Unit]]] = {
    "nettle": nettle_units,
    "libgcrypt20": libgcrypt_units,
    "openssl": openssl_units,
}
