#include "engine/plugin/plugin.h"

#include "engine/plugin/registry.h"
#include "isa/riscv64/instructions.h"
#include "isa/riscv64/target.h"

namespace usm::riscv64 {
namespace {

constexpr Target description{
    .registerFile = registerFile,
    .objectFormat = objectFormat,
    .symbolModifiers = modifier::names,
    .canEncode = canEncode,
    .select = selectInstructions,
    .allocate = allocateRegisters,
    .buildFrame = buildFrame,
    .encode = encode,
    .printAssembly = printAssembly,
    .moveSemantics = &moveSemantics,
    .unwinding = &unwinding,
    .assemblySyntax = assemblySyntax,
};

void install(Registry& registry) {
  registry.addIsa({.name = "riscv64",
                   .rows = rows(),
                   .jumpRow = static_cast<Opcode>(rowFor(Op::J)),
                   .newScheme = newScheme,
                   .target = &description});
}

constexpr Plugin plugin{.name = "riscv64", .install = install};

}  // namespace
}  // namespace usm::riscv64

const usm::Plugin* usmPlugin() { return &usm::riscv64::plugin; }
