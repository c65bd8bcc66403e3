#include "isa/portable/intrinsic_names.h"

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
  if (info.portable != 0) return {info.portable};
  return {info.hasEffect ? IntrinsicEffect : Intrinsic, Operand::immediate(Type::I32, *index)};
}

std::string_view nameOfIntrinsic(const Module& module, const Operand& index) {
  return module.intrinsics->describe(static_cast<uint32_t>(index.value)).name;
}

}  // namespace usm::portable
