// Clang writes many instructions as an intrinsic and a portable operation: umlal is the sum of a vector and
// the result of umull. These patterns put the two together again.
#include "isa/aarch64/intrinsics/plan.h"
#include "isa/aarch64/intrinsics/selection.h"

namespace usm::aarch64 {
namespace {

using portable::Node;

struct Accumulation {
  Opcode opcode;
  Simd plain;
  Simd accumulating;
};

constexpr auto accumulations = [] {
  using enum Simd;
  return std::to_array<Accumulation>({
      {portable::Add, Smull, Smlal},
      {portable::Add, Umull, Umlal},
      {portable::Sub, Smull, Smlsl},
      {portable::Sub, Umull, Umlsl},
      {portable::AddSat, Sqdmull, Sqdmlal},
      {portable::SubSat, Sqdmull, Sqdmlsl},
      {portable::Add, Sabd, Saba},
      {portable::Add, Uabd, Uaba},
      {portable::Add, Sabdl, Sabal},
      {portable::Add, Uabdl, Uabal},
      {portable::Add, Saddlp, Sadalp},
      {portable::Add, Uaddlp, Uadalp},
      {portable::Add, Srshr, Srsra},
      {portable::Add, Urshr, Ursra},
  });
}();

// What defines the value, if its user can take that instruction's place.
Node soleDefinitionOf(ArmSelector& selector, const Operand& value) {
  const Node node = selector.hasOneUse(value) ? selector.localDefinitionOf(value) : Node();
  return node.result.type == value.type ? node : Node();
}

std::optional<SimdPlan> planOfIntrinsic(ArmSelector& selector, const Node& node) {
  if (node.opcode != portable::Intrinsic) return {};
  const portable::IntrinsicUse use(selector.function(), node);
  if (entryOf(use).kind != IntrinsicKind::Instruction) return {};
  return planInstruction(selector, use, checkUse(use, selector.machine()));
}

std::optional<SimdPlan> planLongDifference(ArmSelector& selector, const Node& extension) {
  if (bitsOf(extension[0].type) != 64) return {};
  std::optional<SimdPlan> plan = planOfIntrinsic(selector, soleDefinitionOf(selector, extension[0]));
  if (!plan || !isAnyOf(plan->mnemonic, Simd::Sabd, Simd::Uabd)) return {};
  plan->mnemonic = plan->mnemonic == Simd::Sabd ? Simd::Sabdl : Simd::Uabdl;
  readUpperHalves(selector, *plan);
  return plan;
}

std::optional<SimdPlan> planAccumulation(ArmSelector& selector, const Node& node, size_t side) {
  const Node term = soleDefinitionOf(selector, node[side]);
  auto plan =
      term.opcode == portable::ZExt ? planLongDifference(selector, term) : planOfIntrinsic(selector, term);
  if (!plan) return {};
  for (const auto& [opcode, plain, accumulating] : accumulations) {
    if (opcode != node.opcode || plain != plan->mnemonic) continue;
    plan->mnemonic = accumulating;
    plan->old = node[1 - side];
    return plan;
  }
  return {};
}

// Two halves that are joined, of which an instruction that narrows gives the upper.
std::optional<SimdPlan> planUpperHalf(ArmSelector& selector, const Node& shuffle) {
  const Node upper = soleDefinitionOf(selector, shuffle[1]);
  std::optional<SimdPlan> plan = planOfIntrinsic(selector, upper);
  if (!plan || bitsOf(shuffle.result.type) != 128 || bitsOf(upper.result.type) != 64) return {};
  const char firstOperand = entryOf({selector.function(), upper}).signature.view()[2];
  const unsigned half = laneCountOf(upper.result.type);
  const bool joins = selector.maskOfShuffle(shuffle).matches(
      [&](unsigned i) { return i < half ? i : portable::ShuffleMask::secondSource + i - half; });
  if (!joins || !isAnyOf(firstOperand, 'I', 'F')) return {};
  plan->arrangement = arrangementOf(shuffle.result.type);
  plan->old = shuffle[0];
  return plan;
}

std::optional<SimdPlan> planFusion(ArmSelector& selector, const Node& node) {
  switch (node.opcode) {
    case portable::Add:
    case portable::AddSat:
      if (auto plan = planAccumulation(selector, node, 0)) return plan;
      [[fallthrough]];
    case portable::Sub:
    case portable::SubSat: return planAccumulation(selector, node, 1);
    case portable::ZExt: return planLongDifference(selector, node);
    case portable::Shuffle: return planUpperHalf(selector, node);
    default: return {};
  }
}

}  // namespace

bool selectWithIntrinsic(ArmSelector& selector, const Node& node) {
  if (!isVector(node.result.type)) return false;
  const std::optional<SimdPlan> plan = planFusion(selector, node);
  if (plan) plan->emit(selector, node.result);
  return plan.has_value();
}

}  // namespace usm::aarch64
