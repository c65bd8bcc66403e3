// C has no operator for saturation, an average or the upper half of a product, so programs compute them in
// wider lanes and truncate. Vector units have an instruction for each, which needs no wider lanes.
#include "passes/vector/vector_table.h"

namespace usm::passes {
namespace {

using namespace portable;

class Narrowing {
 public:
  Narrowing(Type type, VectorTable& table) : type_(type), width_(laneBitsOf(type)), table_(table) {}

  Operand run(const Operand& wide) const {
    const VectorTable::Definition made = table_.definitionOf(wide);
    if (isAnyOf(made.opcode, Min, Max, UMin)) return saturate(made);
    // Loops count in 64 bits, and few vector units multiply such lanes.
    if (made.opcode == Mul && laneBitsOf(wide.type) == 64) {
      const Operand left = table_.make({Trunc, type_, {made[0]}});
      return table_.make({Mul, type_, {left, table_.make({Trunc, type_, {made[1]}})}});
    }
    if (made.opcode != Shr && made.opcode != Sar) return {};
    const VectorTable::Definition shifted = table_.definitionOf(made[0]);
    if (shifted.opcode == Add && table_.uniformValueOf(made[1]) == 1) return average(shifted);
    if (shifted.opcode != Mul || table_.uniformValueOf(made[1]) != width_) return {};
    for (const Opcode extension : {SExt, ZExt}) {
      const Operand left = narrowed(shifted[0], extension);
      const Operand right = left.isNone() ? left : narrowed(shifted[1], extension);
      if (!right.isNone()) return table_.make({extension == SExt ? MulHigh : UMulHigh, type_, {left, right}});
    }
    return {};
  }

 private:
  // The vector that gives this one if it is extended so, or none.
  Operand narrowed(const Operand& wide, Opcode extension) const {
    const VectorTable::Definition made = table_.definitionOf(wide);
    if (made.opcode == extension && made[0].type == type_) return made[0];
    const std::optional<int64_t> constant = table_.uniformValueOf(wide);
    const bool fits =
        constant && (extension == SExt ? fitsSigned(*constant, width_) : *constant >> width_ == 0);
    return fits ? table_.splat(type_, *constant) : Operand();
  }

  // a + b + 1, in any order.
  Operand average(const VectorTable::Definition& sum) const {
    for (const size_t side : {0, 1}) {
      const VectorTable::Definition inner = table_.definitionOf(sum[side]);
      if (inner.opcode != Add) continue;
      std::array terms{inner[0], inner[1], sum[1 - side]};
      auto* const one =
          std::ranges::find_if(terms, [&](const Operand& it) { return table_.uniformValueOf(it) == 1; });
      if (one == terms.end()) continue;
      std::swap(*one, terms[2]);
      const Operand left = narrowed(terms[0], ZExt);
      const Operand right = left.isNone() ? left : narrowed(terms[1], ZExt);
      if (!right.isNone()) return table_.make({UAverage, type_, {left, right}});
    }
    return {};
  }

  Operand saturate(const VectorTable::Definition& outer) const {
    const int64_t limit = int64_t{1} << (width_ - 1);
    const auto bounds = [&](const VectorTable::Definition& it, Opcode opcode, int64_t bound) {
      return it.opcode == opcode && table_.uniformValueOf(it[1]) == bound;
    };
    const VectorTable::Definition inner = table_.definitionOf(outer[0]);
    const auto clamps = [&](int64_t least, int64_t most) {
      return (bounds(outer, Min, most) && bounds(inner, Max, least)) ||
             (bounds(outer, Max, least) && bounds(inner, Min, most));
    };
    if (clamps(-limit, limit - 1)) return table_.make({TruncSat, type_, {inner[0]}});
    const bool isUnsigned = bounds(outer, UMin, 2 * limit - 1);
    if (clamps(0, 2 * limit - 1) || (isUnsigned && bounds(inner, Max, 0)))
      return table_.make({TruncUSat, type_, {inner[0]}});
    return isUnsigned ? table_.make({UTruncSat, type_, {outer[0]}}) : Operand();
  }

  const Type type_;
  const unsigned width_;
  VectorTable& table_;
};

}  // namespace

Operand simplifyNarrowing(const Operand& wide, Type type, VectorTable& table) {
  return isMask(type) ? Operand() : Narrowing(type, table).run(wide);
}

}  // namespace usm::passes
