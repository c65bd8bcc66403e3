#include "engine/plugin/plugin.h"

#include "engine/plugin/registry.h"
#include "isa/aarch64/instructions.h"
#include "isa/aarch64/target.h"

namespace usm::aarch64 {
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
  registry.addIsa({.name = "aarch64",
                   .rows = rows(),
                   .jumpRow = static_cast<Opcode>(rowFor(Op::B)),
                   .newScheme = newScheme,
                   .target = &description});
}

constexpr Plugin plugin{.name = "aarch64", .install = install};

}  // namespace
}  // namespace usm::aarch64

const usm::Plugin* usmPlugin() { return &usm::aarch64::plugin; }
