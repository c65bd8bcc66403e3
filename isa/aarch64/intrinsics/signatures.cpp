#include "isa/aarch64/intrinsics/table.h"

namespace usm::aarch64 {
namespace {

bool hasArrangement(Type type) {
  if (!isVector(type)) return type == Type::I32 || type == Type::I64 || isFloat(type);
  return !isMask(type) && laneCountOf(type) > 1 && (bitsOf(type) == 64 || bitsOf(type) == 128);
}

// Each of these gives Type::None if no register holds the type.
Type integerLanes(unsigned bits, unsigned count) {
  if (bits > 64 || count == 0 || bits * count > 128) return Type::None;
  return count == 1 ? integerType(bits) : vectorType(integerType(bits), count);
}
Type floatLanes(unsigned bits, unsigned count) {
  const Type integers = integerLanes(bits, count);
  return integers == Type::None || bits < 32 ? Type::None
                                             : withLanesOf(integers, bits == 32 ? Type::F32 : Type::F64);
}

Type typeOfLetter(char letter, Type key) {
  const unsigned bits = laneBitsOf(key);
  const unsigned count = laneCountOf(key);
  switch (letter) {
    case 'v': return key;
    case 'i': return integerLanes(bits, count);
    case 'f': return floatLanes(bits, count);
    case 'I': return integerLanes(2 * bits, count);
    case 'F': return floatLanes(2 * bits, count);
    case 'p': return integerLanes(2 * bits, count / 2);
    case 'b': return integerLanes(8, bits * count / 8);
    case 'h': return integerLanes(bits, 64 / bits);
    case 'q': return integerLanes(bits, 128 / bits);
    case 'l': return laneTypeOf(key);
    case 's':
    case 'u': return integerLanes(std::max(32U, bits), 1);
    case 'S':
    case 'U': return integerLanes(std::max(32U, 2 * bits), 1);
    case 't': return Type::V128;
    case 'w': return Type::I32;
    default: return Type::I64;
  }
}

}  // namespace

Type checkUse(const portable::IntrinsicUse& use, const TargetMachine& machine) {
  use.requireFeature(machine, entryOf(use).feature);
  const std::string_view letters = entryOf(use).signature.view();
  const size_t equals = use.results().size();
  if (letters.size() != equals + 1 + use.operands().size() || letters[equals] != '=') use.refuseTypes();
  const auto typeAt = [&](size_t at) {
    return (at < equals ? use.results()[at] : use.operands()[at - equals - 1]).type;
  };

  const size_t keyAt = letters.find_first_of("ifv");
  const Type key = keyAt == std::string_view::npos ? Type::None : typeAt(keyAt);
  if (key != Type::None && !hasArrangement(key)) use.refuseTypes();
  for (size_t at = 0; at < letters.size(); at++) {
    if (at == equals) continue;
    if (letters[at] == '#' ? !isInteger(typeAt(at)) : typeAt(at) != typeOfLetter(letters[at], key))
      use.refuseTypes();
  }
  return key;
}

}  // namespace usm::aarch64
