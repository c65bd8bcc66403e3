#include "isa/portable/intrinsic_names.h"

#include <algorithm>

#include "engine/plugin/intrinsics.h"
#include "isa/portable/opcodes.h"

namespace usm::portable {

NamedIntrinsic findIntrinsic(const Module& module, std::string_view name, Location location) {
  if (module.targetName.empty())
    fail(location, "the intrinsic '{}' needs a 'target' line that says whose it is", name);
  const std::optional<uint32_t> index =
      module.intrinsics != nullptr ? module.intrinsics->find(name) : std::nullopt;
  if (!index) fail(location, "{} has no intrinsic '{}'", module.targetName, name);
  const IntrinsicInfo info = module.intrinsics->describe(*index);
  if (info.portable != 0) return {info.portable, {}, info.hasCarryFirst};
  return {info.hasEffect ? IntrinsicEffect : Intrinsic, Operand::immediate(Type::I32, *index)};
}

std::string_view nameOfIntrinsic(const Module& module, const Operand& index) {
  return module.intrinsics->describe(static_cast<uint32_t>(index.value)).name;
}

void moveCarryLast(std::span<Operand> values) {
  if (!values.empty()) std::ranges::rotate(values, values.begin() + 1);
}

}  // namespace usm::portable
