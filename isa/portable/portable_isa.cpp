#include "isa/portable/portable_isa.h"

#include "isa/portable/opcodes.h"
#include "isa/portable/type_rules.h"
#include "schemes/register_scheme.h"

namespace usm::portable {
namespace {

#define USM_ROW(enumerator, name, ...) OpcodeRow(name, portable::traits::byOpcode[enumerator]),
constexpr std::array rows{USM_PORTABLE_OPCODES(USM_ROW)};
#undef USM_ROW

// Every operand is explicit and every write is whole, so the plain scheme is all that this ISA needs.
std::unique_ptr<SsaConstructionScheme> newScheme(Function& function) {
  return std::make_unique<RegisterScheme>(function);
}

}  // namespace

const Isa& install(Registry& registry) {
  assert(registry.rows().size() == core::Count);
  return registry.addIsa({.name = "portable",
                          .rows = rows,
                          .jumpRow = Jump - core::Count,
                          .newScheme = newScheme,
                          .verify = verifyInstruction});
}

}  // namespace usm::portable
