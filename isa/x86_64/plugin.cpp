#include "engine/plugin/plugin.h"

#include "engine/plugin/registry.h"
#include "isa/x86_64/instructions.h"
#include "isa/x86_64/target.h"

namespace usm::x86_64 {
namespace {

constexpr std::array<std::string_view, 2> modifierNames{"got", "gottpoff"};

constexpr Target description{
    .registerFile = registerFile,
    .objectFormat = objectFormat,
    .symbolModifiers = modifierNames,
    .canEncode = canEncode,
    .select = selectInstructions,
    .allocate = allocateRegisters,
    .buildFrame = buildFrame,
    .encode = encode,
    .printAssembly = printAssembly,
    .moveSemantics = &moveSemantics,
    .unwinding = &unwinding,
    .assemblySyntax = assemblySyntax,
    .sharesJumpTables = true,
};

void install(Registry& registry) {
  registry.addIsa({.name = "x86_64",
                   .rows = rows(),
                   .jumpRow = static_cast<Opcode>(rowFor(Op::Jmp)),
                   .newScheme = newScheme,
                   .target = &description});
}

constexpr Plugin plugin{.name = "x86_64", .install = install};

}  // namespace
}  // namespace usm::x86_64

const usm::Plugin* usmPlugin() { return &usm::x86_64::plugin; }
