#include "isa/aarch64/intrinsics/plan.h"

#include "engine/frame/frame_options.h"
#include "isa/aarch64/vector/fields.h"
#include "isa/aarch64/vector/selector.h"

namespace usm::aarch64 {
namespace {

// A table's registers must be consecutive. These are apart from those of loads and stores of structures.
constexpr MachineRegister firstOfTable = V0 + 24;

// The lane of a 16-bit factor must be in one of the first 16 registers. Arguments reach this one last.
constexpr MachineRegister narrowFactor = V0 + 7;
constexpr size_t narrowFactorChoices = 16;

// What each lane of a vector holds, or a scalar itself.
std::optional<int64_t> uniformCount(ArmSelector& selector, const Operand& value) {
  if (value.isImmediate()) return signExtend(value.value, bitsOf(value.type));
  return VectorSelector(selector).uniformOf(value);
}

// The constant for a row's immediate, which is this operand of the intrinsic.
int64_t immediateFor(ArmSelector& selector, const portable::IntrinsicUse& use, size_t operand,
                     uint8_t format) {
  const int64_t width = widthOf(laneSizeOfFormat(format));
  if (simdFieldOf(format) == SimdField::RightShift) return use.immediate(operand, 1, width);
  if (simdFieldOf(format) == SimdField::FactorLane)
    return use.immediate(operand, 0, laneCountOf(use.operands()[operand - 1].type) - 1);
  const std::optional<int64_t> count = uniformCount(selector, use.operands()[operand]);
  if (!count || *count < 0 || *count >= width)
    use.refuseOperand(operand, fmt::format("a constant from 0 to {}", width - 1));
  return *count;
}

// A shift by a register goes to the right if the count is negative, and then cannot saturate.
void shiftByImmediate(ArmSelector& selector, SimdPlan& plan) {
  using enum Simd;
  struct Shifts {
    Simd byRegister, left, right;
  };
  static constexpr Shifts all[] = {{Sshl, Shl, Sshr},      {Ushl, Shl, Ushr},     {Srshl, Shl, Srshr},
                                   {Urshl, Shl, Urshr},    {Sqshl, Sqshl, Sshr},  {Uqshl, Uqshl, Ushr},
                                   {Sqrshl, Sqshl, Srshr}, {Uqrshl, Uqshl, Urshr}};
  const auto* shifts = std::ranges::find(all, plan.mnemonic, &Shifts::byRegister);
  if (shifts == std::end(all)) return;
  const std::optional<int64_t> count = uniformCount(selector, plan.sources[1]);
  const int64_t width = widthOf(laneSizeOf(plan.arrangement));
  if (!count || *count < -width || *count >= width) return;
  const Simd mnemonic = *count < 0 ? shifts->right : shifts->left;
  const SimdPlan shift{mnemonic,
                       plan.arrangement,
                       isAnyOf(mnemonic, Sqshl, Uqshl) ? SimdForm::Immediate : SimdForm::Plain,
                       {plan.sources[0], number(std::abs(*count))}};
  if (shift.exists()) plan = shift;
}

// Each instruction that has such a form is a product, whose factors may change places.
void multiplyByElement(ArmSelector& selector, SimdPlan& plan) {
  if (plan.form != SimdForm::Plain || !hasRow(plan.mnemonic, plan.arrangement, SimdForm::Element)) return;
  for (const size_t side : {1, 0}) {
    const Operand& factor = plan.sources[side];
    const auto lane = VectorSelector(selector).laneOf(factor);
    // Taking narrowFactor may cost a move, which is no gain over a lane that was repeated in another block.
    if (!lane || lane->vector == factor ||
        (laneBitsOf(factor.type) == 16 && !selector.localDefinitionOf(factor)))
      continue;
    plan.sources = {plan.sources[1 - side], lane->vector, number(lane->index)};
    plan.form = SimdForm::Element;
    return;
  }
}

}  // namespace

MachineRegister unreservedRun(const Function& function, MachineRegister preferred, size_t length,
                              size_t choices) {
  const RegisterMask reserved = reservedRegistersOf(function, registerFile());
  for (size_t i = 0; i < choices; i++) {
    const size_t first = (preferred - V0 + i) % choices;
    if (first + length <= choices && (reserved >> (V0 + first) & ((1U << length) - 1)) == 0)
      return static_cast<MachineRegister>(V0 + first);
  }
  return preferred;
}

void readUpperHalves(ArmSelector& selector, SimdPlan& plan) {
  if (isScalar(plan.arrangement)) return;
  VectorSelector vectors(selector);
  SimdPlan upper = plan;
  bool readsAny = false;
  upper.arrangement = vectorArrangement(laneSizeOf(plan.arrangement), true);
  for (size_t i = 0; i < (plan.form == SimdForm::Element ? 1 : 2); i++) {
    if (plan.sources[i].isRegister() && selector.constantOf(plan.sources[i]))
      continue;  // it is built in both halves
    const VectorSelector::Part part = vectors.partOf(plan.sources[i]);
    if (part.offset == 0) return;
    upper.sources[i] = part.whole;
    readsAny = true;
  }
  if (readsAny) plan = upper;
}

SimdPlan planInstruction(ArmSelector& selector, const portable::IntrinsicUse& use, Type key) {
  const IntrinsicEntry& entry = entryOf(use);
  const Arrangement arrangement = key == Type::None ? entry.arrangement : arrangementOf(key);
  SimdPlan plan{entry.mnemonic, arrangement, entry.form};
  if (!plan.exists()) use.refuseTypes();
  const OpcodeRow& row = rows()[rowFor(plan.mnemonic, arrangement, plan.form)];
  const bool readsTarget = row.def(0).tiedUse != OperandRole::untied;
  if (readsTarget) plan.old = use.operands()[0];
  for (size_t operand = readsTarget ? 1 : 0; operand < use.operands().size(); operand++) {
    const OperandRole& role = row.use(plan.sources.size());
    plan.sources.push_back(role.accepts == OperandRole::Accepts::Immediate
                               ? number(immediateFor(selector, use, operand, role.format))
                               : use.operands()[operand]);
  }
  shiftByImmediate(selector, plan);
  multiplyByElement(selector, plan);
  if (isAnyOf(plan.mnemonic, Simd::Smull, Simd::Umull, Simd::Sqdmull, Simd::Pmull))
    readUpperHalves(selector, plan);
  return plan;
}

void SimdPlan::emit(ArmSelector& selector, const Operand& target) const {
  const size_t rowIndex = rowFor(mnemonic, arrangement, form);
  const OpcodeRow& row = rows()[rowIndex];
  VectorSelector vectors(selector);
  auto uses = sources;
  if (!old.isNone()) uses.push_back(old);
  for (size_t i = 0; i < uses.size(); i++) {
    const OperandRole& role = row.use(i);
    if (role.accepts == OperandRole::Accepts::Immediate) continue;
    uses[i] = role.bank == Bank::Integer ? selector.use(uses[i])
              : !isVector(uses[i].type)  ? vectors.inFirstLane(uses[i])
              : i == sources.size()      ? vectors.useAsTarget(uses[i])
                                         : vectors.use(uses[i]);
    if (role.format == formatOf(SimdField::ElementM, Size::H))
      uses[i].detail = unreservedRun(selector.function(), narrowFactor, 1, narrowFactorChoices);
    if (role.format == formatOf(SimdField::ListNext, Size::B)) {
      uses[0].detail = unreservedRun(selector.function(), firstOfTable, sources.size() - 1);
      uses[i].detail = static_cast<MachineRegister>(uses[0].detail + i);
    }
  }
  const bool crossesBanks = row.def(0).bank != bankOf(target.type);
  const Operand result = crossesBanks ? selector.temporary(Type::F64) : target;
  selector.emit(rowIndex, {result}, std::span<const Operand>(uses.data(), uses.size()));
  if (crossesBanks) selector.emit(rowFor(Op::FmovToInteger, sizeOf(target.type)), {target}, {result});
}

}  // namespace usm::aarch64
