#include "isa/aarch64/vector/fields.h"

namespace usm::aarch64 {
namespace {

bool continuesList(const OperandRole& role) {
  return role.format >= field::FirstOfSimd &&
         isAnyOf(simdFieldOf(role.format), SimdField::ListNext, SimdField::ElementListNext);
}

void printIntegerRegister(const Operand& reg, const OperandRole& role, AssemblyText& text) {
  const std::string_view name = registerFile().registers[reg.id].name;
  if (role.format == field::Pointer) return text.format("[{}]", name);
  text << (role.bits == 32 ? 'w' : 'x') << name.substr(1);
}

void printSimdRegister(const Operand& reg, const OperandRole& role, AssemblyText& text) {
  using enum SimdField;
  const SimdField kind = simdFieldOf(role.format);
  const Size lane = laneSizeOfFormat(role.format);
  const char letter = letterOf(lane);
  const uint32_t index = reg.id - V0;
  if (isAnyOf(kind, ScalarD, ScalarN, ScalarM)) return text.format("{}{}", letter, index);
  if (isAnyOf(kind, ElementD, ElementN, ElementM, ElementListD, ElementListNext))
    return text.format("v{}.{}", index, letter);
  text.format("v{}.{}{}", index, role.bits / widthOf(lane), letter);
}

// With what separates it from the operand before.
void printSimdImmediate(int64_t value, uint8_t format, AssemblyText& text) {
  using enum SimdField;
  switch (simdFieldOf(format)) {
    case TargetLane:
    case SourceLane:
    case InsertedLane:
    case FactorLane:
    case StructureLane: return text.format("[{}]", value);
    case FloatZero: return text.format(", #0.0");
    case ByteShift: return text.format(", lsl #{}", value);
    case OnesShift: return text.format(", msl #{}", value);
    case ByteMask: return text.format(", #{:#x}", static_cast<uint64_t>(value));
    case Float:
      return text.format(", #{:#}", laneSizeOfFormat(format) == Size::W
                                        ? std::bit_cast<float>(static_cast<int32_t>(value))
                                        : std::bit_cast<double>(value));
    default: return text.format(", #{}", value);
  }
}

// The assembler takes an optional instruction only once it has been told of the extension.
std::string_view directiveFor(std::string_view name) {
  if (name.starts_with("aes") || (name.starts_with("pmull") && name.ends_with('d')))
    return "\t.arch_extension aes\n";
  if (name.starts_with("sha1") || name.starts_with("sha256")) return "\t.arch_extension sha2\n";
  if (name.starts_with("crc32")) return "\t.arch_extension crc\n";
  if (name.starts_with("sqrdml")) return "\t.arch_extension rdma\n";
  return name.substr(1).starts_with("dot") ? "\t.arch armv8.2-a+dotprod\n" : "";
}

}  // namespace

void printSimd(const Function& function, InstructionId id, AssemblyText& text) {
  using enum SimdField;
  const OpcodeRow& row = function.rowOf(id);
  text << directiveFor(row.name()) << '\t' << row.name().substr(0, row.name().find('.'));
  for (size_t i = 0; i < row.roles.size() && row.roles[i].format != field::Hidden; i++) {
    const OperandRole& role = row.roles[i];
    const Operand& operand = i < row.defCount ? function.defs(id)[i] : function.uses(id)[i - row.defCount];
    if (operand.isImmediate()) {
      printSimdImmediate(operand.value, role.format, text);
      continue;
    }
    text << (i == 0 ? " " : ", ");
    if (role.bank == Bank::Integer) {
      printIntegerRegister(operand, role, text);
      continue;
    }
    const bool startsList = isAnyOf(simdFieldOf(role.format), ListD, ListN, ElementListD);
    if (startsList) text << '{';
    printSimdRegister(operand, role, text);
    if ((startsList || continuesList(role)) && !continuesList(row.roles[i + 1])) text << '}';
  }
  text << '\n';
}

}  // namespace usm::aarch64
