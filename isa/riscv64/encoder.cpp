// The RISC-V Instruction Set Manual, volume 1: "Base Instruction Formats" and the chapter on the "C"
// extension. An instruction is compressed wherever the GNU assembler compresses it.
#include <optional>

#include "engine/code/code_buffer.h"
#include "engine/code/emission.h"
#include "engine/code/machine_operands.h"
#include "engine/plugin/target_parts.h"
#include "engine/support/bytes.h"
#include "isa/riscv64/expansions.h"
#include "isa/riscv64/relocations.h"

namespace usm::riscv64 {
namespace {

// Bits `high` to `low` of the value, moved so that the lowest is at `place`.
constexpr uint32_t slice(int64_t value, unsigned high, unsigned low, unsigned place) {
  return static_cast<uint32_t>(zeroExtend(value >> low, high - low + 1)) << place;
}

constexpr uint32_t branchDistance(int64_t to) {
  return slice(to, 12, 12, 31) | slice(to, 10, 5, 25) | slice(to, 4, 1, 8) | slice(to, 11, 11, 7);
}

uint32_t encodeWord(const Word& word) {
  const int32_t value = word.immediate;
  uint32_t immediate = slice(value, 11, 0, 20);
  if (isStore(word.op)) immediate = slice(value, 11, 5, 25) | slice(value, 4, 0, 7);
  if (isBranch(word.op)) immediate = branchDistance(value);
  if (word.op == Op::Lui || word.op == Op::Auipc) immediate = slice(value, 19, 0, 12);
  return Encoding::of(rows()[rowFor(word.op)]).bits | slice(word.rd, 4, 0, 7) | slice(word.rs1, 4, 0, 15) |
         slice(word.rs2, 4, 0, 20) | slice(word.rs3, 4, 0, 27) | immediate;
}

using Compressed = std::optional<uint32_t>;

constexpr uint32_t compressed(uint32_t quadrant, uint32_t funct3) { return funct3 << 13 | quadrant; }
constexpr uint32_t sixBits(int32_t value) { return slice(value, 5, 5, 12) | slice(value, 4, 0, 2); }
constexpr Compressed onlyIf(bool holds, uint32_t bits) { return holds ? Compressed(bits) : std::nullopt; }
constexpr bool isMultipleBelow(int32_t value, int32_t unit, int32_t limit) {
  return value >= 0 && value < limit && value % unit == 0;
}

// `funct3` is that of the load.
Compressed compressAccess(const Word& word, uint32_t funct3, int32_t size) {
  const bool stores = isStore(word.op);
  const MachineRegister reg = stores ? word.rs2 : word.rd;
  const int32_t offset = word.immediate;
  // The bits of the offset that do not fit in their own place take that of the low ones, which are zero.
  const int32_t folded = (offset & 0x3F) | offset >> 6;
  if (stores) funct3 += 4;
  if (word.rs1 == Sp) {
    return onlyIf(isMultipleBelow(offset, size, 64 * size) && (stores || reg != Zero),
                  compressed(2, funct3) | (stores ? slice(folded, 5, 0, 7) | slice(reg, 4, 0, 2)
                                                  : sixBits(folded) | slice(reg, 4, 0, 7)));
  }
  return onlyIf(isMultipleBelow(offset, size, 32 * size) && isCompact(reg) && isCompact(word.rs1),
                compressed(0, funct3) | slice(offset, 5, 3, 10) | slice(offset, 2, 2, 6) |
                    slice(offset, 7, 6, 5) | slice(word.rs1, 2, 0, 7) | slice(reg, 2, 0, 2));
}

constexpr uint32_t compressedMove(const Word& word, MachineRegister source) {
  return compressed(2, 4) | slice(word.rd, 4, 0, 7) | slice(source, 4, 0, 2);
}

Compressed compressAddImmediate(const Word& word) {
  const int32_t value = word.immediate;
  if (word.rd == Zero) return onlyIf(word.rs1 == Zero && value == 0, compressed(1, 0));
  if (word.rs1 == Sp && isCompact(word.rd) && value != 0) {
    return onlyIf(isMultipleBelow(value, 4, 1024), slice(value, 5, 4, 11) | slice(value, 9, 6, 7) |
                                                       slice(value, 2, 2, 6) | slice(value, 3, 3, 5) |
                                                       slice(word.rd, 2, 0, 2));
  }
  const uint32_t small = slice(word.rd, 4, 0, 7) | sixBits(value);
  if (word.rs1 == Zero) return onlyIf(fitsSigned(value, 6), compressed(1, 2) | small);
  if (value == 0) return compressedMove(word, word.rs1);
  if (word.rd != word.rs1) return {};
  if (fitsSigned(value, 6)) return compressed(1, 0) | small;
  return onlyIf(word.rd == Sp && fitsSigned(value, 10) && value % 16 == 0,
                compressed(1, 3) | Sp << 7 | slice(value, 9, 9, 12) | slice(value, 4, 4, 6) |
                    slice(value, 6, 6, 5) | slice(value, 8, 7, 3) | slice(value, 5, 5, 2));
}

Compressed compressAdd(const Word& word) {
  if (word.rd == Zero || word.rs2 == Zero) return {};
  if (word.rs1 == Zero) return compressedMove(word, word.rs2);
  return onlyIf(word.rd == word.rs1 || word.rd == word.rs2,
                compressedMove(word, word.rd == word.rs1 ? word.rs2 : word.rs1) | 1 << 12);
}

// Those that change a compact register in place. `operand` is bits 12 to 10 and 6 to 2.
Compressed compressInPlace(const Word& word, bool fits, uint32_t operand) {
  return onlyIf(fits && word.rd == word.rs1 && isCompact(word.rd),
                compressed(1, 4) | slice(word.rd, 2, 0, 7) | operand);
}

Compressed compressArithmetic(Word word, uint32_t function, bool commutes) {
  if (commutes && word.rd != word.rs1) std::swap(word.rs1, word.rs2);
  return compressInPlace(
      word, isCompact(word.rs2),
      slice(function, 2, 2, 12) | 3 << 10 | slice(function, 1, 0, 5) | slice(word.rs2, 2, 0, 2));
}

Compressed compress(const Word& word) {
  const int32_t value = word.immediate;
  const bool isInPlace = word.rd == word.rs1 && word.rd != Zero;
  const uint32_t small = slice(word.rd, 4, 0, 7) | sixBits(value);
  switch (word.op) {
    case Op::Fld:
    case Op::Fsd: return compressAccess(word, 1, 8);
    case Op::Lw:
    case Op::Sw: return compressAccess(word, 2, 4);
    case Op::Ld:
    case Op::Sd: return compressAccess(word, 3, 8);
    case Op::AddI: return compressAddImmediate(word);
    case Op::Add: return compressAdd(word);
    case Op::AddIW: return onlyIf(isInPlace && fitsSigned(value, 6), compressed(1, 1) | small);
    case Op::SllI: return onlyIf(isInPlace && value != 0, compressed(2, 0) | small);
    case Op::Lui:
      return onlyIf(word.rd != Zero && word.rd != Sp && value != 0 && fitsSigned(signExtend(value, 20), 6),
                    compressed(1, 3) | small);
    case Op::SrlI: return compressInPlace(word, value != 0, sixBits(value));
    case Op::SraI: return compressInPlace(word, value != 0, 1 << 10 | sixBits(value));
    case Op::AndI: return compressInPlace(word, fitsSigned(value, 6), 2 << 10 | sixBits(value));
    case Op::Sub: return compressArithmetic(word, 0, false);
    case Op::Xor: return compressArithmetic(word, 1, true);
    case Op::Or: return compressArithmetic(word, 2, true);
    case Op::And: return compressArithmetic(word, 3, true);
    case Op::SubW: return compressArithmetic(word, 4, false);
    case Op::AddW: return compressArithmetic(word, 5, true);
    case Op::Jalr:
      return onlyIf(word.rs1 != Zero, compressed(2, 4) | slice(word.rd, 0, 0, 12) | slice(word.rs1, 4, 0, 7));
    case Op::EBreak: return compressed(2, 4) | 1 << 12;
    case Op::Unimp: return 0;
    default: return {};
  }
}

void writeCompressedJump(uint8_t* place, int64_t to, uint64_t /*payload*/) {
  write<uint16_t>(place, compressed(1, 5) | slice(to, 11, 11, 12) | slice(to, 4, 4, 11) | slice(to, 9, 8, 9) |
                             slice(to, 10, 10, 8) | slice(to, 6, 6, 7) | slice(to, 7, 7, 6) |
                             slice(to, 3, 1, 3) | slice(to, 5, 5, 2));
}
void writeJal(uint8_t* place, int64_t to, uint64_t /*payload*/) {
  write<uint32_t>(place, 0x6F | slice(to, 20, 20, 31) | slice(to, 10, 1, 21) | slice(to, 11, 11, 20) |
                             slice(to, 19, 12, 12));
}
void writeFarJump(uint8_t* place, int64_t to, uint64_t /*payload*/) {
  write(place, std::array{encodeWord({Op::Auipc, scratch}), encodeWord({Op::Jalr, Zero, scratch})});
  setDistanceOfPair(place, to);
}

// A branch's payload is its `uncompressed` form with no distance.
constexpr uint64_t negationBit = 1 << 12;
void writeCompressedBranch(uint8_t* place, int64_t to, uint64_t branch) {
  write<uint16_t>(place, compressed(1, (branch & negationBit) != 0 ? 7 : 6) |
                             slice(static_cast<int64_t>(branch), 22, 20, 7) | slice(to, 8, 8, 12) |
                             slice(to, 4, 3, 10) | slice(to, 7, 6, 5) | slice(to, 2, 1, 3) |
                             slice(to, 5, 5, 2));
}
void writeBranch(uint8_t* place, int64_t to, uint64_t branch) {
  write<uint32_t>(place, branch | branchDistance(to));
}

constexpr ReferenceForm reaching(uint32_t size, unsigned bits, decltype(ReferenceForm::write) writer) {
  return {size, -(int64_t{1} << (bits - 1)), (int64_t{1} << (bits - 1)) - 1, writer};
}
constexpr std::array jumpForms{reaching(2, 12, writeCompressedJump), reaching(4, 21, writeJal),
                               reaching(8, 31, writeFarJump)};

template <size_t Jump>
constexpr ReferenceForm branchOver() {
  constexpr ReferenceForm jump = jumpForms[Jump];
  return {4 + jump.size, 4 + jump.lowest, 4 + jump.highest, [](uint8_t* place, int64_t to, uint64_t branch) {
            writeBranch(place, 4 + jumpForms[Jump].size, branch ^ negationBit);
            jumpForms[Jump].write(place + 4, to - 4, 0);
          }};
}
// By JumpForm.
constexpr std::array branchForms{reaching(2, 9, writeCompressedBranch), reaching(4, 13, writeBranch),
                                 branchOver<1>(), branchOver<2>()};

class Encoder {
 public:
  Encoder(const Function& function, CodeBuffer& code) : code_(code), expander_(function, code.pool) {}

  void startBlock(BlockId block) { code_.bind(block.index); }
  void jump(BlockId block) { code_.refer(block.index, possible(jumpForms), 0); }
  void branch(InstructionId id, bool isNegated, BlockId block) {
    const Word word = expander_.branch(id, isNegated);
    code_.refer(block.index, possible(branchForms).subspan(canCompressBranch(word) ? 0 : 1),
                encodeWord(uncompressed(word)));
  }

  void instruction(InstructionId id) {
    const Sequence& sequence = expander_.expand(id);
    if (sequence.startsWithPair()) pair(sequence);
    for (const Word& word : sequence.words().subspan(sequence.startsWithPair() ? 2 : 0)) {
      const Compressed half = compress(word);
      half ? code_.integer(*half, 2) : code_.integer(encodeWord(word), 4);
    }
  }

 private:
  // The longest needs the scratch register.
  std::span<const ReferenceForm> possible(std::span<const ReferenceForm> forms) const {
    return forms.first(forms.size() - (expander_.isScratchFree() ? 0 : 1));
  }

  static FixupKind highFixupFor(const Operand& symbol, const Word& second) {
    constexpr std::array<FixupKind, 4> byModifier{fixup::GotHigh, fixup::ThreadGotHigh,
                                                  fixup::ThreadIndexHigh, fixup::ThreadOffsetHigh};
    if (symbol.detail != Operand::noDetail) return byModifier.at(symbol.detail);
    return second.op == Op::Jalr ? fixup::Call : fixup::High;
  }

  void pair(const Sequence& sequence) {
    const Operand& symbol = sequence.target;
    const Word& second = sequence.words()[1];
    const FixupKind high = highFixupFor(symbol, second);
    sequence.pooled ? code_.addFixup(high, sequence.pooled)
                    : code_.addFixup(high, symbol.symbol(), symbol.value);
    code_.integer(encodeWord(sequence.words()[0]), 4);
    if (high == fixup::ThreadOffsetHigh) {
      code_.addFixup(fixup::ThreadOffsetLow, symbol.symbol());
    } else if (high != fixup::Call) {
      code_.addSecondFixup(isStore(second.op) ? fixup::LowOfStore : fixup::Low, -4);
    }
    code_.integer(encodeWord(second), 4);
  }

  CodeBuffer& code_;
  Expander expander_;
};

bool canEncodeAddress(const Function& function, Op op, const Operand& base) {
  if (base.isNone()) return false;
  if (base.isImmediate()) return isLoad(op) && !isVector(base.type);
  if (base.isSlot()) return fitsSigned(base.value, 31);
  if (base.isSymbol()) {
    if (base.detail == Operand::noDetail) return fitsSigned(base.value, 31);
    return op == (base.detail <= modifier::ThreadOffset ? Op::Ld : Op::Lea) && base.value == 0;
  }
  // What was a slot may be anywhere in the frame or among the incoming arguments.
  const MachineRegister home = homeOf(function, base);
  return fitsSigned(base.value, home == Sp || home == S0 ? 33 : 12);
}

bool canEncodeJumpTable(const Function& function, InstructionId id) {
  const auto defs = function.defs(id);
  const MachineRegister entry = homeOf(function, defs[0]);
  const MachineRegister other = homeOf(function, defs[1]);
  if (entry == Zero || other == Zero || entry == Sp || other == Sp) return false;
  return entry == noMachineRegister || (entry != other && entry != homeOf(function, function.uses(id)[0]));
}

bool canEncodeReservationLoop(const Function& function, InstructionId id) {
  const auto operands = function.operands(id);
  for (size_t i = 0; i < operands.size(); i++) {
    const MachineRegister home = homeOf(function, operands[i]);
    if (home == Zero) return false;
    for (size_t def = 0; def < std::min<size_t>(i, function[id].defCount) && home != noMachineRegister;
         def++) {
      if (home == homeOf(function, operands[def])) return false;
    }
  }
  return true;
}

}  // namespace

bool canEncode(const Function& function, InstructionId id, const OpcodeRow& row) {
  const Op op = Encoding::of(row).op;
  const auto uses = function.uses(id);
  if (op == Op::JumpTable) return canEncodeJumpTable(function, id);
  if (isReservationLoop(op)) return canEncodeReservationLoop(function, id);
  if (op == Op::Probe) {
    const MachineRegister limit = homeOf(function, uses[0]);
    return homeOf(function, function.defs(id)[0]) == Sp && limit != Sp && limit != Zero;
  }
  if (op == Op::Call || op == Op::TailCall) return uses[0].value == 0 && uses[0].detail == Operand::noDetail;
  for (size_t i = 0; i < row.useCount; i++) {
    const OperandRole& role = row.use(i);
    const int64_t value = uses[i].value;
    if (role.format == field::Signed && !fitsSigned(value, role.bits)) return false;
    if (role.format == field::Unsigned && value >> role.bits != 0) return false;
    if (role.format == field::Address && (!uses[i + 1].isNone() || !canEncodeAddress(function, op, uses[i])))
      return false;
  }
  return true;
}

void encode(const Function& function, CodeBuffer& code) {
  Encoder encoder(function, code);
  emitBlocks(function, encoder, code);
}

}  // namespace usm::riscv64
