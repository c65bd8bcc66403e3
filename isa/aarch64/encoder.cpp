// An instruction is its row's bits and those of each operand. One function gives the latter, or nothing,
// so what canEncode accepts is just what can be encoded.
#include <algorithm>

#include "engine/code/code_buffer.h"
#include "engine/code/emission.h"
#include "engine/frame/frame_layout.h"
#include "engine/frame/frame_options.h"
#include "engine/plugin/target_parts.h"
#include "engine/support/bytes.h"
#include "isa/aarch64/atomics.h"
#include "isa/aarch64/relocations.h"
#include "isa/aarch64/vector/fields.h"

namespace usm::aarch64 {
namespace {

constexpr Bits when(bool isValid, int64_t bits) {
  return isValid ? Bits(static_cast<uint32_t>(bits)) : std::nullopt;
}
constexpr bool isBelow(int64_t value, int64_t limit) { return value >= 0 && value < limit; }
constexpr uint32_t place(int64_t value, unsigned width, unsigned position) {
  return static_cast<uint32_t>(zeroExtend(value, width)) << position;
}
constexpr Bits unsignedField(int64_t value, int64_t limit, unsigned position) {
  return when(isBelow(value, limit), place(value, 32, position));
}

// Number 31 means either %sp or %xzr, and the other is refused. A virtual register is neither.
Bits registerField(MachineRegister reg, MachineRegister refused, unsigned position) {
  return when(reg != refused, (reg == Zero ? 31 : reg & 31) << position);
}

Bits indexField(const Function& function, const Operand& index, uint8_t format, Size size) {
  constexpr uint32_t wholeRegister = 0x206800;
  const bool isScaled = index.value != 1;
  const Bits reg = registerField(placeOf(function, index), Sp, 16);
  return when(reg && (!isScaled || index.value == widthOf(size) / 8),
              reg.value_or(0) | (isScaled ? 1U << 12 : 0) | (format == field::Address ? wholeRegister : 0));
}

Bits addressField(const Function& function, const Operand* at, uint8_t format, Size size) {
  const Operand& base = at[0];
  const Operand& index = at[1];
  // The frame brings any offset from a slot into reach.
  if (base.isSlot())
    return when(index.isNone() && format != field::ExtendedAddress && fitsSigned(base.value, 31), 0);
  if (!base.isMachine() && !base.isRegister() && !base.isUndefined()) return {};
  const bool mayIndex = base.value == 0 && format <= field::ExtendedAddress;
  const Bits reg = registerField(placeOf(function, base), Zero, 5);
  const Bits rest = index.isNone() ? displacement(base.value, format, size)
                                   : (mayIndex ? indexField(function, index, format, size) : Bits());
  return reg && rest ? Bits(*reg | *rest) : Bits();
}

// Shifts by a constant and bit fields all are a rotation to the right and the number of the top bit.
Bits immediateField(const Operand* at, uint8_t format, Size size) {
  const int64_t value = at->value;
  const int64_t width = widthOf(size);
  const auto bitField = [&](int64_t rotation, int64_t top) {
    return (rotation & (width - 1)) << 16 | top << 10;
  };
  switch (format) {
    case field::Arithmetic: return arithmeticImmediate(value);
    case field::Logical: return logicalImmediate(value, size);
    case field::Half: return unsignedField(value, 1 << 16, 5);
    case field::HalfShift: return value % 16 == 0 ? unsignedField(value / 16, width / 16, 21) : Bits();
    case field::ShiftAmount:
    case field::Rotation: return unsignedField(value, width, 10);
    case field::ExtendAmount: return unsignedField(value, 5, 10);
    case field::LeftShift: return isBelow(value, width) ? Bits(bitField(-value, width - 1 - value)) : Bits();
    case field::RightShift: return unsignedField(value, width, 16);
    case field::FirstBit: return when(isBelow(value, width), 0);
    case field::ExtractedWidth:
    case field::InsertedWidth: {
      const int64_t first = at[-1].value;
      if (value < 1 || value > width - first) return {};
      return format == field::ExtractedWidth ? bitField(first, first + value - 1)
                                             : bitField(-first, value - 1);
    }
    case field::BitNumber: return when(isBelow(value, 64), place(value >> 5, 1, 31) | place(value, 5, 19));
    case field::Trap: return unsignedField(value, 1 << 16, 0);
    case field::Breakpoint: return unsignedField(value, 1 << 16, 5);
    case field::HintNumber: return unsignedField(value, lastWaitingHint + 1, 5);
    case field::BarrierOption: return unsignedField(value, lastBarrierOption + 1, 8);
    case field::PrefetchKind: return unsignedField(value, 24, 0);
    case field::Float: return floatImmediate(value, size);
    case field::FloatZero: return when(value == 0, 0);
    case field::Step: return when(fitsSigned(value, 9), place(value, 9, 12));
    default: return displacement(value, field::PairAddress, size);
  }
}

// None if the instruction cannot take the symbol so.
std::optional<FixupKind> fixupFor(const Operand& symbol, uint8_t format) {
  const auto is = [&](uint8_t wantedFormat, uint8_t detail) {
    return format == wantedFormat && symbol.detail == detail;
  };
  if (!fitsSigned(symbol.value, 32)) return {};
  if (is(field::Page, Operand::noDetail)) return fixup::Page;
  if (is(field::PageOffset, modifier::Low12)) return fixup::PageOffset;
  if (symbol.value != 0) return {};
  if (is(field::Callee, Operand::noDetail)) return fixup::Call;
  if (is(field::Page, modifier::Got)) return fixup::GotPage;
  if (is(field::GotOffset, modifier::GotLow12)) return fixup::GotPageOffset;
  if (is(field::Page, modifier::ThreadGot)) return fixup::ThreadGotPage;
  if (is(field::ThreadGotOffset, modifier::ThreadGotLow12)) return fixup::ThreadGotPageOffset;
  return {};
}

Bits bitsOf(const Function& function, const Operand* at, uint8_t format, Size size) {
  const auto reg = [&](MachineRegister refused, unsigned position) {
    return registerField(placeOf(function, *at), refused, position);
  };
  switch (format) {
    case field::Hidden:
    case field::Condition: return 0;
    case field::Rd: return reg(Sp, 0);
    case field::Rn: return reg(Sp, 5);
    case field::Rm: return reg(Sp, 16);
    case field::Ra: return reg(Sp, 10);
    case field::RnAndRm: return reg(Sp, 5) ? Bits(*reg(Sp, 5) | *reg(Sp, 16)) : Bits();
    case field::RdOrSp: return reg(Zero, 0);
    case field::RnOrSp:
    case field::Pointer:
    case field::OpenAddress: return reg(Zero, 5);
    case field::Variable: return when(namesThreadLocal(function, *at), 0);
    default: break;
  }
  if (format <= field::Sum) return addressField(function, at, format, size);
  if (format < field::Callee) return immediateField(at, format, size);
  return format < field::FirstOfSimd ? when(fixupFor(*at, format).has_value(), 0)
                                     : simdBitsOf(function, at, format);
}

// Without the distance to any label.
Bits wordOf(const Function& function, InstructionId id, const OpcodeRow& row) {
  const Encoding encoding = Encoding::of(row);
  uint32_t word = encoding.bits;
  const auto take = [&](std::span<const Operand> operands, size_t firstRole, size_t roleCount) {
    for (size_t i = 0; i < std::min(operands.size(), roleCount); i++) {
      const Bits bits = bitsOf(function, &operands[i], row.roles[firstRole + i].format, encoding.size);
      if (!bits) return false;
      word |= *bits;
    }
    return true;
  };
  const bool isValid =
      take(function.defs(id), 0, row.defCount) && take(function.uses(id), row.defCount, row.useCount);
  return when(isValid, word);
}

constexpr uint32_t jumpBits = 0x14000000;

// An instruction, the payload, with a distance in words of so many bits at that position.
template <unsigned Width, unsigned Position>
constexpr ReferenceForm nearForm{4, -(int64_t{2} << Width), (int64_t{2} << Width) - 4,
                                 [](uint8_t* at, int64_t distance, uint64_t word) {
                                   write<uint32_t>(at, word | place(distance >> 2, Width, Position));
                                 }};
constexpr ReferenceForm jumpForm = nearForm<26, 0>;
// The payload's upper half skips a jump.
constexpr ReferenceForm farForm{8, jumpForm.lowest + 4, jumpForm.highest,
                                [](uint8_t* at, int64_t distance, uint64_t words) {
                                  write<uint32_t>(at, words >> 32);
                                  jumpForm.write(at + 4, distance - 4, jumpBits);
                                }};
constexpr std::array jumpForms{jumpForm};
constexpr std::array branchForms{nearForm<19, 5>, farForm};
constexpr std::array bitTestForms{nearForm<14, 5>, farForm};

uint32_t bitsOfRow(size_t row) { return Encoding::of(rows()[row]).bits; }

std::string_view userOfScratch(const Function& function, InstructionId id) {
  const Encoding encoding = Encoding::of(function.rowOf(id));
  if (encoding.op == Op::Probe) return "a stack probe";
  return loadsFromPool(function, id, encoding) ? "a constant in memory" : "";
}

class Encoder {
 public:
  Encoder(const Function& function, CodeBuffer& code) : function_(function), code_(code) {}

  void startBlock(BlockId block) { code_.bind(block.index); }
  void jump(BlockId block) { code_.refer(block.index, jumpForms, jumpBits); }

  void branch(InstructionId id, bool isNegated, BlockId block) {
    const OpcodeRow& row = function_.rowOf(id);
    const OpcodeRow* negation = negationOf(row);
    if (negation == nullptr && isNegated) return;
    uint64_t taken = checkedWordOf(id, row);
    uint64_t skip = negation != nullptr ? checkedWordOf(id, *negation) : 0;
    if (isNegated) std::swap(taken, skip);
    skip = negation != nullptr ? skip | 2 << 5 : bitsOfRow(rowFor(Op::Nop));
    code_.refer(block.index, Encoding::of(row).op == Op::Tbz ? bitTestForms : branchForms,
                taken | skip << 32);
  }

  void instruction(InstructionId id) {
    const OpcodeRow& row = function_.rowOf(id);
    const auto uses = function_.uses(id);
    if (Encoding::of(row).op == Op::JumpTable) return jumpTable(function_.defs(id), uses);
    if (isExclusiveLoop(Encoding::of(row).op)) return encodeExclusiveLoop(function_, id, code_);
    if (Encoding::of(row).op == Op::Probe) return probe(uses[0].id);
    if (Encoding::of(row).op == Op::ThreadCall) return threadCall(uses[0].symbol());
    if (Encoding::of(row).op == Op::ThreadLocal)
      return threadLocal(function_.defs(id)[0].id, uses[0].symbol());
    if (loadsFromPool(function_, id, Encoding::of(row)))
      return loadFromPool(Encoding::of(row).size, function_.defs(id)[0].id, uses[0]);
    const uint32_t bits = checkedWordOf(id, row);
    for (size_t i = 0; i < std::min<size_t>(uses.size(), row.useCount); i++) {
      if (uses[i].isSymbol())
        code_.addFixup(
            row.has(trait::Return) ? FixupKind{fixup::Jump} : *fixupFor(uses[i], row.use(i).format),
            uses[i].symbol(), uses[i].value);
    }
    word(bits);
  }

 private:
  void word(uint32_t bits) { code_.integer(bits, 4); }

  uint32_t checkedWordOf(InstructionId id, const OpcodeRow& row) const {
    const Bits bits = wordOf(function_, id, row);
    if (!bits) fail(function_[id].location, "'{}' cannot take these operands on {}", row.name(), targetName);
    return *bits;
  }

  // A signal may come at any time, so sp never passes the limit. See the printer for the text.
  void probe(uint32_t limit) {
    constexpr uint32_t touch = 0xF94003FF;
    for (const uint32_t bits :
         {touch, 0xD10003F0 | *arithmeticImmediate(FrameLayout::pageSize), 0xEB00021F | limit << 16,
          0x54000069U, 0x9100021FU, 0x17FFFFFBU, 0x9100001F | limit << 5, touch})
      word(bits);
  }

  template <class SymbolOrPoolId>
  void wordTo(uint32_t bits, FixupKind kind, SymbolOrPoolId target) {
    code_.addFixup(kind, target);
    word(bits);
  }

  // adrp x16, constant; ldr target, [x16, :lo12:constant]
  void loadFromPool(Size size, uint32_t target, const Operand& value) {
    const PoolId constant = addToPool(code_.pool, function_, value, size);
    const FixupKind offset = size == Size::W   ? fixup::PageOffsetOf4Bytes
                             : size == Size::X ? fixup::PageOffsetOf8Bytes
                                               : fixup::PageOffsetOf16Bytes;
    wordTo(bitsOfRow(rowFor(Op::Adrp)) | Scratch, fixup::Page, constant);
    wordTo(bitsOfRow(rowFor(Op::LoadFloat, size)) | *displacement(0, field::Address, size) | Scratch << 5 |
               (target & 31),
           offset, constant);
  }

  // Through the variable's descriptor, to its offset in %x0: adrp x0; ldr x30, [x0]; add x0, x0; blr x30
  void threadCall(SymbolId variable) {
    wordTo(0x90000000, fixup::DescriptorPage, variable);
    wordTo(0xF9400000 | Link, fixup::DescriptorLoad, variable);
    wordTo(0x91000000, fixup::DescriptorAdd, variable);
    wordTo(0xD63F0000 | Link << 5, fixup::DescriptorCall, variable);
  }

  // The thread pointer, plus both halves of an offset of 24 bits.
  void threadLocal(uint32_t target, SymbolId variable) {
    word(bitsOfRow(rowFor(Op::ThreadPointer)) | target);
    wordTo(0x91400000 | target << 5 | target, fixup::ThreadOffsetHigh, variable);
    wordTo(0x91000000 | target << 5 | target, fixup::ThreadOffsetLow, variable);
  }

  // adrp start, table; add start, start, :lo12:table; ldrsw entry, [start, index, lsl 2]; add; br
  void jumpTable(std::span<const Operand> defs, std::span<const Operand> uses) {
    const uint32_t start = defs[0].id;
    const uint32_t entry = defs[1].id;
    const PoolId table = code_.pool.addJumpTable(uses.subspan(1));
    wordTo(bitsOfRow(rowFor(Op::Adrp)) | start, fixup::Page, table);
    wordTo(0x91000000 | start << 5 | start, fixup::PageOffset, table);
    word(0xB8A07800 | uses[0].id << 16 | start << 5 | entry);
    word(0x8B000000 | entry << 16 | start << 5 | start);
    word(0xD61F0000 | start << 5);
  }

  const Function& function_;
  CodeBuffer& code_;
};

bool coincide(const Function& function, const Operand& a, const Operand& b) {
  const MachineRegister reg = placeOf(function, a);
  return reg != noMachineRegister ? reg == placeOf(function, b)
                                  : a.isRegister() && b.isRegister() && a.id == b.id;
}

// A machine register that is not said to be anywhere else. Any other operand of `ret` is a result.
bool isReturnAddress(const Function& function, const Operand& operand) {
  MachineRegister home = operand.isMachine() ? operand.machineRegister() : operand.detail;
  if (operand.isRegister()) home = function.registers[operand.reg()].home;
  return (home <= Sp || home == Zero) && (operand.detail == Operand::noDetail || operand.detail == home);
}

// The hardware leaves it open what happens if a register is written twice, or stored and moved.
bool hasDistinctRegisters(const Function& function, InstructionId id, const OpcodeRow& row) {
  const auto defs = function.defs(id);
  const auto uses = function.uses(id);
  const Encoding encoding = Encoding::of(row);
  const auto isAmong = [&](const Operand& operand, std::span<const Operand> others) {
    return std::ranges::any_of(others,
                               [&](const Operand& other) { return coincide(function, operand, other); });
  };
  if (encoding.form == Form::PreIndexed) {
    const auto values = uses.first(row.useCount - 2);
    return !isAmong(uses[values.size()], values) && !isAmong(defs[0], values);
  }
  if (encoding.form == Form::PostIndexed && placeOf(function, uses[0]) != noMachineRegister &&
      isAmong(uses[0], defs.first(defs.size() - 1))) {
    return false;
  }
  if (encoding.op == Op::JumpTable &&
      (coincide(function, defs[0], uses[0]) || isAmong(Operand::machine(Zero), defs) ||
       placeOf(function, uses[0]) == Zero)) {
    return false;
  }
  if (isExclusiveLoop(encoding.op) &&
      (std::ranges::any_of(defs, [&](const Operand& def) { return isAmong(def, uses); }) ||
       isAmong(Operand::machine(Zero), function.operands(id)))) {
    return false;
  }
  for (size_t i = 1; i < std::min<size_t>(defs.size(), row.defCount); i++) {
    if (isAmong(defs[i], defs.first(i))) return false;
  }
  return true;
}

}  // namespace

Bits arithmeticImmediate(int64_t value) {
  if (isBelow(value, 4096)) return value << 10;
  return value % 4096 == 0 && isBelow(value, 1 << 24) ? Bits(1 << 22 | value >> 12 << 10) : Bits();
}

// A pattern of 2, 4, ... or 64 bits, repeated, that is one rotated run of ones.
Bits logicalImmediate(int64_t value, Size size) {
  if (size == Size::W && !fitsSigned(value, 32) && value >> 32 != 0) return {};
  const uint64_t bits = size == Size::W ? zeroExtend(value, 32) * 0x100000001 : static_cast<uint64_t>(value);
  if (bits == 0 || ~bits == 0) return {};
  const int runStart = std::countr_zero(bits & ~std::rotl(bits, 1));
  const uint64_t lowered = std::rotr(bits, runStart);
  const int ones = std::countr_one(lowered);
  const int period = ones + std::countl_zero(lowered);
  if (std::rotr(bits, period) != bits) return {};
  return (period == 64 ? 1U << 22 : 0) | place(-runStart & (period - 1), 6, 16) |
         place(-2 * period | (ones - 1), 6, 10);
}

// A sign, an exponent of -3 to 4 and four bits of fraction.
Bits floatImmediate(int64_t bits, Size size) {
  const unsigned width = widthOf(size);
  const unsigned dropped = size == Size::W ? 19 : 48;
  const int64_t bias = size == Size::W ? 127 : 1023;
  const auto kept = static_cast<int64_t>(zeroExtend(bits, width - 1) >> dropped);
  const bool isExact =
      zeroExtend(bits, dropped) == 0 && zeroExtend(bits, width) == static_cast<uint64_t>(bits);
  return when(isExact && isBelow((kept >> 4) - bias + 3, 8),
              place(bits >> (width - 1), 1, 20) | place(kept, 7, 13));
}

Bits displacement(int64_t offset, uint8_t format, Size size) {
  const auto scale = static_cast<unsigned>(size);
  const bool isAligned = (offset & ((1 << scale) - 1)) == 0;
  switch (format) {
    case field::Address:
      if (isAligned && isBelow(offset >> scale, 4096)) return 1 << 24 | offset >> scale << 10;
      return when(fitsSigned(offset, 9), place(offset, 9, 12));
    case field::PairAddress:
      return when(isAligned && fitsSigned(offset >> scale, 7), place(offset >> scale, 7, 15));
    case field::Sum: {
      const Bits distance = fitsSigned(offset, 32) ? arithmeticImmediate(std::abs(offset)) : Bits();
      return distance && offset < 0 ? Bits(*distance | 1U << 30) : distance;
    }
    default: return {};
  }
}

bool canEncode(const Function& function, InstructionId id, const OpcodeRow& row) {
  const Encoding encoding = Encoding::of(row);
  const auto uses = function.uses(id);
  if (isAnyOf(encoding.op, Op::Ret, Op::RetResults) &&
      (!uses.empty() && isReturnAddress(function, uses[0])) != (encoding.op == Op::Ret))
    return false;
  const auto isSp = [&](const Operand& operand) { return placeOf(function, operand) == Sp; };
  if (encoding.form == Form::Stack && std::ranges::none_of(function.operands(id), isSp)) return false;
  if (encoding.op == Op::Probe && (!isSp(function.defs(id)[0]) || placeOf(function, uses[0]) == Zero))
    return false;
  if (encoding.op == Op::ThreadLocal && placeOf(function, function.defs(id)[0]) == Zero) return false;
  if (encoding.op == Op::Simd && !writesWithinItsType(function, id, row)) return false;
  if (loadsFromPool(function, id, encoding)) {
    const bool fits = isVector(uses[0].type)
                          ? encoding.size >= Size::W && usm::bitsOf(uses[0].type) == widthOf(encoding.size)
                          : isAnyOf(encoding.size, Size::W, Size::X);
    return fits && row.use(0).format == field::Address && uses[1].isNone();
  }
  return wordOf(function, id, row) && hasDistinctRegisters(function, id, row);
}

void encode(const Function& function, CodeBuffer& code) {
  requireFreeScratch(function, registerFile(), Scratch, userOfScratch);
  Encoder encoder(function, code);
  emitBlocks(function, encoder, code);
}

}  // namespace usm::aarch64
