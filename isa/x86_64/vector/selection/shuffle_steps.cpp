// The graph of a shuffle's steps: what each costs, and how it is emitted.
#include <algorithm>

#include "isa/x86_64/vector/selection/shuffle_planner.h"

namespace usm::x86_64 {

using namespace portable;

namespace {

// Roughly in quarters of a shuffle, which fewer ports can run than a blend or a bitwise operation.
namespace shuffle_cost {
constexpr unsigned zero = 1;
constexpr unsigned constant = 2;  // it takes a register or a load
constexpr unsigned onAnyPort = 3;
constexpr unsigned plain = 4;
constexpr unsigned acrossHalves = 5;  // it has three times the latency
constexpr unsigned twoOperations = 7;
}  // namespace shuffle_cost

}  // namespace

ShufflePlanner::Plan ShufflePlanner::input(const Operand& value) {
  for (Plan plan(0); plan.index < steps_.size(); plan.index++) {
    if (steps_[plan].kind == Kind::Input && steps_[plan].value == value) return plan;
  }
  return steps_.push({.kind = Kind::Input, .value = value});
}

ShufflePlanner::Plan ShufflePlanner::constant(const VectorConstant& value) {
  return steps_.push({.kind = Kind::Constant, .isWide = isWide_, .constant = value});
}

ShufflePlanner::Plan ShufflePlanner::add(Kind kind, Vec mnemonic, std::array<Plan, 3> operands,
                                         std::optional<unsigned> immediate) {
  if (!operands[0] || (kind == Kind::Binary && !operands[1])) return {};
  return steps_.push({kind, mnemonic, isWide_, operands, immediate});
}

ShufflePlanner::Plan ShufflePlanner::load(Vec mnemonic, Plan loaded, Plan first) {
  const LoadedBytes place = w_.loadedBytesOf(steps_[loaded].value);
  return steps_.push(
      {.kind = Kind::Load, .mnemonic = mnemonic, .isWide = isWide_, .operands = {first}, .loaded = place});
}

unsigned ShufflePlanner::costOf(const Step& step) const {
  using enum Vec;
  if (step.kind == Kind::Input) return 0;
  if (step.kind == Kind::Constant)
    return step.constant.isZero() ? shuffle_cost::zero : shuffle_cost::constant;
  if (step.kind == Kind::Load) return shuffle_cost::onAnyPort;
  if (step.isWide && !has(feature::Avx2) && !isAvailable(w_.selector.machine(), step.mnemonic, Form::Vex256))
    return 2 * shuffle_cost::plain + 3 * shuffle_cost::acrossHalves;
  if (step.kind == Kind::Blend) return shuffle_cost::twoOperations;
  if (isAnyOf(step.mnemonic, Pand, Por, Pxor, Andps, Orps, Xorps, Blendps, Vpblendd, Movaps, Movq))
    return shuffle_cost::onAnyPort;
  return isAnyOf(step.mnemonic, Vperm2f128, Vperm2i128, Vpermq, Vpermpd, Vpermd, Vpermps, Vinsertf128,
                 Vinserti128, Vextractf128, Vextracti128)
             ? shuffle_cost::acrossHalves
             : shuffle_cost::plain;
}

bool ShufflePlanner::isShort(Plan plan, Sources sources) const {
  const auto isGiven = [&](Plan it) {
    return !it || it == sources[0] || it == sources[1] ||
           (steps_[it].kind == Kind::Constant && steps_[it].constant.isZero());
  };
  if (!plan) return false;
  const auto& operands = steps_[plan].operands;
  const auto* const made = std::ranges::find_if_not(operands, isGiven);
  return std::ranges::all_of(operands, [&](Plan it) {
    return isGiven(it) || (it == *made && std::ranges::all_of(steps_[it].operands, isGiven));
  });
}

// Counts the readers of each step, and gives the cost of those that this visit has not seen yet.
unsigned ShufflePlanner::visit(Plan plan) {
  Step& step = steps_[plan];
  if (std::exchange(step.visit, visit_) == visit_) {
    step.readerCount++;
    return 0;
  }
  step.readerCount = 1;
  unsigned cost = costOf(step);
  for (const Plan operand : step.operands) cost += operand ? visit(operand) : 0;
  return cost;
}

ShufflePlanner::Plan ShufflePlanner::cheaper(Plan first, Plan other) {
  if (!first || !other) return first ? first : other;
  visit_++;
  const unsigned cost = visit(first);
  visit_++;
  return visit(other) < cost ? other : first;
}

Operand ShufflePlanner::emitStep(Plan plan) {
  Step& step = steps_[plan];
  const VectorWriter w = writer(step.isWide);
  if (step.value.isNone()) {
    std::array<Operand, 3> operands;
    for (size_t i = 0; i < operands.size() && step.operands[i]; i++) operands[i] = emitStep(step.operands[i]);
    const auto& [first, other, mask] = operands;
    switch (step.kind) {
      case Kind::Load: {
        const Operand kept = first.isNone() ? first : w.inRegister(first);
        step.value = w.compute(step.mnemonic, w.registerType(), std::span(&kept, kept.isNone() ? 0 : 1),
                               w.inMemory(step.loaded));
        break;
      }
      case Kind::Unary: step.value = w.unary(step.mnemonic, first, step.immediate); break;
      case Kind::Binary: step.value = w.binary(step.mnemonic, first, other, step.immediate); break;
      case Kind::Shift: step.value = w.shift(step.mnemonic, first, *step.immediate); break;
      case Kind::Blend: step.value = w.blendv(step.mnemonic, mask, other, first); break;
      case Kind::UpperHalf:
        step.value =
            w.compute(step.mnemonic, Type::V128, {}, {Shape::RR, w.inRegister(first)}, {immediateByte(1)});
        break;
      case Kind::ClearUpperHalf:
        step.value =
            writer(false).compute(Vec::Movups, Type::V256, {}, writer(false).sourceFor(Vec::Movups, first));
        break;
      default: step.value = w.constant(step.constant);
    }
  }
  if (std::exchange(step.readerCount, 1) > 1) step.value = w.inRegister(step.value);
  return step.value;
}

Operand ShufflePlanner::emit(Plan plan) {
  visit_++;
  visit(plan);
  return emitStep(plan);
}

unsigned ShufflePlanner::loadedBytesOf(Plan plan) const {
  return steps_[plan].kind == Kind::Input ? w_.loadedBytesOf(steps_[plan].value).size : 0;
}

void ShufflePlanner::normalize(Mask& mask, Sources& sources) {
  if (sources[0] == sources[1]) mask = mask.mapped(Mask::positionOf);
  if (!mask.reads(0)) {
    mask = mask.commuted();
    sources[0] = sources[1];
  }
  if (!mask.reads(1)) sources[1] = sources[0];
}

ShuffleMask ShufflePlanner::partOf(const Mask& mask, unsigned side, int rest) {
  return mask.mapped([&](int byte) { return Mask::sideOf(byte) == side ? byte % second : rest; });
}

ShuffleMask ShufflePlanner::sidesOf(const Mask& mask) {
  return Mask::of(mask.count, [&](unsigned i) {
    return mask[i] == any ? any : static_cast<int>(i) + (mask[i] >= second ? second : 0);
  });
}

ShufflePlanner::Plan ShufflePlanner::shuffle(Mask mask, Sources sources) {
  const bool isWide = std::any_of(mask.lanes.begin() + 16, mask.lanes.begin() + std::max(16U, mask.count),
                                  [](int byte) { return byte != any; });
  mask = Mask::of(isWide ? 32 : 16, [&](unsigned i) { return i < mask.count ? mask[i] : any; });
  return isWide ? intoBothHalves(mask, sources) : intoOneHalf(mask, sources);
}

}  // namespace usm::x86_64
