#include <algorithm>

#include "engine/code/code_buffer.h"
#include "engine/code/emission.h"
#include "engine/code/runtime_symbols.h"
#include "engine/frame/frame_layout.h"
#include "engine/plugin/target_parts.h"
#include "engine/support/bytes.h"
#include "isa/x86_64/emit.h"
#include "isa/x86_64/relocations.h"

namespace usm::x86_64 {
namespace {

using Accepts = OperandRole::Accepts;

constexpr uint64_t unconditional = 16;  // in place of a condition code

constexpr int64_t farthest = INT32_MAX - 16;
constexpr ReferenceForm shortJump{2, INT8_MIN + 2, INT8_MAX + 2,
                                  [](uint8_t* place, int64_t distance, uint64_t cc) {
                                    place[0] = static_cast<uint8_t>(cc == unconditional ? 0xEB : 0x70 + cc);
                                    place[1] = static_cast<uint8_t>(distance - 2);
                                  }};
constexpr std::array jumpForms{
    shortJump, ReferenceForm{5, -farthest, farthest, [](uint8_t* place, int64_t distance, uint64_t) {
                               place[0] = 0xE9;
                               write<int32_t>(place + 1, distance - 5);
                             }}};
constexpr std::array branchForms{
    shortJump, ReferenceForm{6, -farthest, farthest, [](uint8_t* place, int64_t distance, uint64_t cc) {
                               place[0] = 0x0F;
                               place[1] = static_cast<uint8_t>(0x80 + cc);
                               write<int32_t>(place + 2, distance - 6);
                             }}};

// Intel's recommended sequences: `nop` with an address of the right length, or with none.
void writeNops(uint8_t* place, uint32_t size) {
  constexpr std::array<std::array<uint8_t, 8>, 8> nops{{{0x90},
                                                        {0x66, 0x90},
                                                        {0x0F, 0x1F, 0x00},
                                                        {0x0F, 0x1F, 0x40},
                                                        {0x0F, 0x1F, 0x44},
                                                        {0x66, 0x0F, 0x1F, 0x44},
                                                        {0x0F, 0x1F, 0x80},
                                                        {0x0F, 0x1F, 0x84}}};
  while (size != 0) {
    const uint32_t length = std::min(size, 8U);
    place = std::copy_n(nops[length - 1].begin(), length, place);
    size -= length;
  }
}

unsigned numberOf(const Operand& reg) { return reg.id & 15; }

constexpr std::array<Operand, 2> addressZero{};

// What the encoder asks of every instruction, as a table.
struct alignas(4) Peculiarities {
  bool isIrregular;  // it may need more than its row's fields
  bool isLocked;
  bool takesCount;
};
constexpr auto peculiarities = [] {
  std::array<Peculiarities, static_cast<size_t>(Op::Count)> table{};
  for (size_t i = 0; i < table.size(); i++) {
    const auto op = static_cast<Op>(i);
    table[i] = {
        isFixedSequence(op) || isAnyOf(op, Op::JumpTable, Op::Call, Op::TailCall, Op::LoadThreadPointer),
        hasLockPrefix(op), isPlainShift(op) || isRotation(op)};
  }
  return table;
}();
Peculiarities peculiaritiesOf(const Encoding& encoding) {
  return peculiarities[static_cast<size_t>(encoding.op)];
}

// An instruction's operands, sorted by where they go.
struct Fields {
  unsigned reg = 0;
  const Operand* rm = nullptr;  // for memory, the base, with the index after it
  bool isMemory = false;
  bool isInOpcode = false;
  bool needsRex = false;  // %spl, %bpl, %sil and %dil exist only with one
  int64_t immediate = 0;
  unsigned immediateSize = 0;

  void take(const Operand& operand, const OperandRole& role) {
    if (role.format == field::Immediate) {
      immediate = signExtend(operand.value, role.bits);
      immediateSize = std::min(role.bits / 8U, 4U);
    } else if (role.format >= field::Reg) {
      needsRex |= role.bits == 8 && operand.id >= Rsp;
      if (role.format == field::Reg) {
        reg = numberOf(operand);
        return;
      }
      rm = &operand;
      isMemory = role.accepts == Accepts::Base;
      isInOpcode = role.format == field::InOpcode;
    }
  }
};

// An instruction being written. Which parts it has is hard to predict, so each is stored, and then kept or
// not.
struct Bytes {
  static constexpr size_t most = 24;  // the longest instruction, and a word stored past it

  void addIf(bool isWanted, unsigned byte) {
    *end = static_cast<uint8_t>(byte);
    end += isWanted ? 1 : 0;
  }
  void addInteger(int64_t value, unsigned size) {
    write<int64_t>(end, value);
    end += size;
  }

  uint8_t* end;
};

// A ModRM or SIB byte.
uint8_t triple(unsigned high, unsigned middle, unsigned low) {
  return static_cast<uint8_t>(high << 6 | (middle & 7) << 3 | (low & 7));
}

// In these bytes %rsp stands for "a SIB byte follows" or "no index", and %rbp with no displacement for "no
// base".
void addAddress(const Fields& fields, Bytes& bytes) {
  const Operand base = fields.rm[0];
  const Operand index = fields.rm[1];
  const unsigned number = base.isNone() ? unsigned{Rbp} : numberOf(base);
  unsigned mode = fitsSigned(base.value, 8) ? 1 : 2;
  if (base.isNone() || (base.value == 0 && (number & 7) != Rbp)) mode = 0;
  const bool hasSib = !index.isNone() || base.isNone() || (number & 7) == Rsp;
  const unsigned scale =
      index.isNone() ? 0 : static_cast<unsigned>(std::countr_zero(static_cast<uint64_t>(index.value)));
  bytes.addIf(true, triple(mode, fields.reg, hasSib ? unsigned{Rsp} : number));
  bytes.addIf(hasSib, triple(scale, index.isNone() ? unsigned{Rsp} : numberOf(index), number));
  bytes.addInteger(base.value, base.isNone() || mode == 2 ? 4 : mode);
}

// It holds the legacy prefix, the escape and the bits of REX, of which R, X and B are inverted.
void addVex(const Encoding& encoding, unsigned rex, unsigned vvvv, Bytes& bytes) {
  const unsigned map = encoding.escape & escape::MapMask;
  const unsigned prefix =
      encoding.prefix == 0x66 ? 1 : (encoding.prefix == 0xF3 ? 2 : (encoding.prefix == 0xF2 ? 3 : 0));
  const unsigned last = (~vvvv & 15) << 3 | ((encoding.escape & escape::Long) != 0 ? 4 : 0) | prefix;
  if (map == escape::X0F && (rex & ~4U) == 0) {
    bytes.addInteger(0xC5 | ((~rex & 4) << 5 | last) << 8, 2);
  } else {
    bytes.addInteger(0xC4 | ((~rex & 7) << 5 | map) << 8 | (rex >> 3 << 7 | last) << 16, 3);
  }
}

class Encoder {
 public:
  Encoder(const Function& function, CodeBuffer& code) : function_(function), code_(code) {}

  void startBlock(BlockId block) {
    if (function_[block].isAligned) code_.align(16, writeNops);
    code_.bind(block.index);
  }
  void jump(BlockId block) { code_.refer(block.index, jumpForms, unconditional); }
  void branch(InstructionId id, bool isNegated, BlockId block) {
    code_.refer(block.index, branchForms, Encoding::of(function_.rowOf(id)).opcode ^ (isNegated ? 1U : 0U));
  }

  void instruction(InstructionId id) {
    const OpcodeRow& row = function_.rowOf(id);
    const Encoding encoding = Encoding::of(row);
    const auto defs = function_.defs(id);
    const auto uses = function_.uses(id);
    row_ = &row;
    Fields fields{.reg = encoding.digit};
    if (peculiaritiesOf(encoding).isIrregular) {
      if (encoding.op == Op::JumpTable) return jumpTable(defs[0], defs[1], uses);
      if (isFixedSequence(encoding.op)) return sequence(encoding, defs, uses);
      if (isAnyOf(encoding.op, Op::Call, Op::TailCall) && uses[0].isSymbol()) {
        if (function_.module().callsThroughGot(uses[0].symbol())) {
          code_.byte(0xFF);
          code_.byte(triple(0, encoding.op == Op::Call ? 2 : 4, Rbp));
          return offsetTo(fixup::RelaxableGot, uses[0].symbol());
        }
        code_.byte(encoding.opcode);
        const bool isLocal = function_.module().symbols[uses[0].symbol()].bindsLocally();
        return offsetTo(isLocal ? fixup::LocalCall : fixup::Call, uses[0].symbol());
      }
      if (encoding.op == Op::LoadThreadPointer) fields = {.rm = addressZero.data(), .isMemory = true};
    }
    if (encoding.escape > escape::X0F) return extended(encoding, defs, uses);
    if (!defs.empty() && row.defCount != 0) fields.take(defs[0], row.def(0));
    for (size_t i = 0; i < std::min<size_t>(uses.size(), row.useCount); i++) fields.take(uses[i], row.use(i));
    encode(fields.immediateSize != 0 ? shortened(encoding, fields) : encoding, fields);
  }

 private:
  static Encoding shortened(Encoding encoding, Fields& fields) {
    const bool takesCount = peculiaritiesOf(encoding).takesCount;
    if (encoding.op == Op::MovAbs) {
      fields.immediateSize = 8;
    } else if (encoding.shortOpcode != 0 &&
               (takesCount ? fields.immediate == 1 : fitsSigned(fields.immediate, 8))) {
      encoding.opcode = encoding.shortOpcode;
      fields.immediateSize = takesCount ? 0 : 1;
    } else if (encoding.accumulatorOpcode != 0 && !fields.isMemory && fields.rm->id == Rax) {
      encoding.opcode = encoding.accumulatorOpcode;
      fields.isInOpcode = true;
    }
    return encoding;
  }

  [[gnu::always_inline]] void encode(const Encoding& encoding, const Fields& fields) {
    const unsigned rm = fields.rm != nullptr && fields.rm->isMachine() ? numberOf(*fields.rm) : 0;
    const unsigned index = fields.isMemory && fields.rm[1].isMachine() ? numberOf(fields.rm[1]) : 0;
    const unsigned rex = (encoding.isWide ? 8 : 0) | (fields.reg >> 3 << 2) | (index >> 3 << 1) | rm >> 3;
    Bytes bytes{code_.reserve(Bytes::most)};
    bytes.addIf(encoding.prefix != 0, encoding.prefix);
    bytes.addIf(peculiaritiesOf(encoding).isLocked, 0xF0);
    bytes.addIf((rex != 0) | fields.needsRex, 0x40 | rex);
    bytes.addIf(encoding.escape != escape::None, 0x0F);
    finish(encoding, fields, rm, bytes);
  }

  // From the opcode on.
  [[gnu::always_inline]] void finish(const Encoding& encoding, const Fields& fields, unsigned rm,
                                     Bytes bytes) {
    bytes.addIf(true, encoding.opcode + (fields.isInOpcode ? rm & 7 : 0));
    if (!fields.isMemory) {
      bytes.addIf(fields.rm != nullptr ? !fields.isInOpcode : encoding.digit != 0, triple(3, fields.reg, rm));
    } else if (fields.rm->isSymbol() || fields.rm->isImmediate()) {
      code_.commit(bytes.end);
      addressFromCode(encoding, fields);
      bytes = {code_.reserve(Bytes::most)};
    } else {
      addAddress(fields, bytes);
    }
    bytes.addInteger(fields.immediate, fields.immediateSize);
    code_.commit(bytes.end);
  }

  // A row with an escape of two bytes, or with a VEX prefix.
  [[gnu::noinline]] void extended(Encoding encoding, std::span<const Operand> defs,
                                  std::span<const Operand> uses) {
    Fields fields{.reg = encoding.digit};
    unsigned vvvv = 0;
    const auto take = [&](const Operand& operand, const OperandRole& role) {
      if (role.format == field::Vvvv) {
        vvvv = numberOf(operand);
      } else if (role.format == field::Is4) {
        fields.immediate = numberOf(operand) << 4;
        fields.immediateSize = 1;
      } else {
        fields.take(operand, role);
        // The bits of an address are those that it reads, and call for no REX prefix.
        if (role.accepts == Accepts::Base) fields.needsRex = false;
      }
    };
    for (size_t i = 0; i < std::min<size_t>(defs.size(), row_->defCount); i++) take(defs[i], row_->def(i));
    for (size_t i = 0; i < std::min<size_t>(uses.size(), row_->useCount); i++) take(uses[i], row_->use(i));
    unsigned rm = fields.rm != nullptr && fields.rm->isMachine() ? numberOf(*fields.rm) : 0;
    // The prefix of two bytes can extend only ModRM.reg.
    if (encoding.op == Op::Vector && encoding.shortOpcode != 0 && rm >= 8 && fields.reg < 8) {
      encoding = encoding.reversed();
      std::swap(rm, fields.reg);
    }
    const unsigned index = fields.isMemory && fields.rm[1].isMachine() ? numberOf(fields.rm[1]) : 0;
    const unsigned rex = (encoding.isWide ? 8 : 0) | (fields.reg >> 3 << 2) | (index >> 3 << 1) | rm >> 3;
    Bytes bytes{code_.reserve(Bytes::most)};
    if (encoding.isVex()) {
      addVex(encoding, rex, vvvv, bytes);
    } else {
      bytes.addIf(encoding.op == Op::Crc32 && row_->use(1).bits == 16, 0x66);
      bytes.addIf(encoding.prefix != 0, encoding.prefix);
      bytes.addIf(rex != 0 || fields.needsRex, 0x40 | rex);
      bytes.addIf(true, 0x0F);
      bytes.addIf(true, encoding.escape == escape::X0F38 ? 0x38 : 0x3A);
    }
    finish(encoding, fields, rm, bytes);
  }

  // The hardware counts from the end of the instruction, which is taken to be that of this field.
  template <class SymbolOrPoolId>
  void offsetTo(FixupKind kind, SymbolOrPoolId target, int64_t addend = 0) {
    code_.addFixup(kind, target, addend - 4);
    code_.integer(0, 4);
  }

  // Linkers can rewrite only the loads and arithmetic that the psABI lists.
  static FixupKind fixupFor(const Encoding& encoding, const Fields& fields) {
    if (fields.rm->detail == modifier::ThreadOffset) return fixup::ThreadOffsetInGot;
    if (fields.rm->detail != modifier::Got) return fixup::Offset32;
    const bool isRewritable =
        encoding.escape == escape::None && encoding.prefix == 0 &&
        (encoding.opcode == 0x8B || encoding.opcode == 0x85 || (encoding.opcode & 0xC7) == 0x03);
    if (!isRewritable) return fixup::Got;
    return encoding.isWide || fields.reg >= 8 ? fixup::RelaxableGotWithRex : fixup::RelaxableGot;
  }

  void addressFromCode(Encoding encoding, Fields fields) {
    const Operand& base = fields.rm[0];
    code_.byte(triple(0, fields.reg, Rbp));
    const int64_t trailing = fields.immediateSize;
    if (base.isSymbol()) return offsetTo(fixupFor(encoding, fields), base.symbol(), base.value - trailing);
    offsetTo(fixup::Offset32, addToPool(code_.pool, function_, base, *row_), -trailing);
  }

  // The rows that stand for several instructions, or whose bytes fit no pattern.
  [[gnu::cold]] void sequence(const Encoding& encoding, std::span<const Operand> defs,
                              std::span<const Operand> uses) {
    switch (encoding.op) {
      case Op::LockCmpXchg16: {
        const std::array address{uses[0], Operand()};
        return encode(encoding, {.reg = encoding.digit, .rm = address.data(), .isMemory = true});
      }
      case Op::Probe: return probe(uses[0]);
      case Op::ThreadCall: return threadCall(uses[0]);
      case Op::ThreadLocal: return threadLocal(defs[0], uses[0]);
      case Op::ReadTimestampAndCore: return code_.integer(0xF9010F, 3);
      case Op::MWait: return code_.integer(0xC9010F, 3);
      default: return code_.integer(0xFA1E0FF3, 4);  // endbr64
    }
  }

  // A signal may come at any time, so %rsp must not pass the limit by more than the word that stands in for a
  // scratch register. See the printer for the text.
  void probe(const Operand& limit) {
    const std::array top{Operand::machine(Rsp), Operand()};
    const unsigned number = numberOf(limit);
    if (number >= 8) code_.byte(0x41);
    code_.byte(static_cast<uint8_t>(0x50 | (number & 7)));
    encode({.opcode = 0x81, .isWide = true}, {.reg = 0,
                                              .rm = top.data(),
                                              .isMemory = true,
                                              .immediate = FrameLayout::pageSize,
                                              .immediateSize = 4});
    encode({.opcode = 0x3B, .isWide = true}, {.reg = Rsp, .rm = top.data(), .isMemory = true});
    code_.integer(0x0976, 2);
    encode({.opcode = 0x81, .isWide = true},
           {.reg = 5, .rm = top.data(), .immediate = FrameLayout::pageSize - 8, .immediateSize = 4});
    code_.integer(number >= 8 ? 0xE7EB : 0xE8EB, 2);
    encode({.opcode = 0x89, .isWide = true}, {.reg = number, .rm = top.data()});
    encode({.opcode = 0x80}, {.reg = 7, .rm = top.data(), .isMemory = true, .immediateSize = 1});
  }

  // Linkers know these very bytes, from "ELF Handling For Thread-Local Storage", section 4.1.6.
  void threadCall(const Operand& variable) {
    code_.integer(0x3D8D4866, 4);
    offsetTo(fixup::ThreadIndex, variable.symbol());
    code_.integer(0xE8486666, 4);
    offsetTo(fixup::Call, function_.module().find(runtime::threadLocalLookup));
  }

  // mov %fs:0, target; lea variable@tpoff(target), target
  void threadLocal(const Operand& target, const Operand& variable) {
    const unsigned number = numberOf(target);
    encode({.opcode = 0x8B, .prefix = 0x64, .isWide = true},
           {.reg = number, .rm = addressZero.data(), .isMemory = true});
    code_.integer(number >= 8 ? 0x8D4D : 0x8D48, 2);
    code_.byte(triple(2, number, number));
    if ((number & 7) == Rsp) code_.byte(triple(0, Rsp, Rsp));
    code_.addFixup(fixup::ThreadOffset, variable.symbol());
    code_.integer(0, 4);
  }

  // lea table(%rip), start; movslq (start,index,4), target; add start, target; jmp *target
  void jumpTable(const Operand& start, const Operand& target, std::span<const Operand> uses) {
    code_.byte(static_cast<uint8_t>(0x48 | numberOf(start) >> 3 << 2));
    code_.byte(0x8D);
    code_.byte(triple(0, numberOf(start), Rbp));
    offsetTo(fixup::Offset32, code_.pool.addJumpTable(uses.subspan(1)));
    const std::array entry{start, uses[0].withValue(PoolEntry::jumpSize)};
    encode({.opcode = 0x63, .isWide = true}, {.reg = numberOf(target), .rm = entry.data(), .isMemory = true});
    encode({.opcode = 0x01, .isWide = true}, {.reg = numberOf(start), .rm = &target});
    encode({.opcode = 0xFF}, {.reg = 4, .rm = &target});
  }

  const Function& function_;
  CodeBuffer& code_;
  const OpcodeRow* row_ = nullptr;  // of the instruction being encoded
};

bool isStackPointer(const Function& function, const Operand& operand) {
  return homeOf(function, operand) == Rsp;
}

bool canEncodeAddress(const Function& function, const OpcodeRow& row, const Operand& base,
                      const Operand& index) {
  if (base.isImmediate()) {
    const Op op = Encoding::of(row).op;
    return index.isNone() && !row.has(trait::WritesMemory) && op != Op::X87Load;
  }
  if (!fitsSigned(base.value, base.isSlot() ? 31 : 32)) return false;
  if (base.isSymbol()) {
    const Encoding encoding = Encoding::of(row);
    const bool takesThreadOffset = encoding.isWide && (encoding.op == Op::Mov || encoding.op == Op::Add) &&
                                   !row.has(trait::WritesMemory);
    return index.isNone() && (base.detail == Operand::noDetail || base.value == 0) &&
           (base.detail != modifier::ThreadOffset || takesThreadOffset);
  }
  return index.isNone() || (index.value <= 8 && std::has_single_bit(static_cast<uint64_t>(index.value)) &&
                            !isStackPointer(function, index));
}

bool canEncodeGather(const Function& function, InstructionId id) {
  const auto defs = function.defs(id);
  const Operand& index = function.uses(id)[2];
  const auto clash = [&](const Operand& a, const Operand& b) {
    return homeOf(function, a) != noMachineRegister && homeOf(function, a) == homeOf(function, b);
  };
  return !index.isNone() && !clash(defs[0], defs[1]) && !clash(defs[0], index) && !clash(defs[1], index);
}

}  // namespace

PoolId addToPool(ConstantPool& pool, const Function& function, const Operand& constant,
                 const OpcodeRow& reader) {
  const Encoding encoding = Encoding::of(reader);
  if (encoding.op != Op::Vector && !isVector(constant.type)) {
    // Of the scalar rows, only those of single precision are sure to read no more than four bytes.
    const bool isSingle = constant.type == Type::F32 && encoding.prefix == 0xF3 && !encoding.isWide;
    return pool.addNumber(constant.value, isSingle ? 4 : 8);
  }
  std::string bytes(isVector(constant.type) ? function.bytesOfConstant(constant)
                                            : std::string_view(reinterpret_cast<const char*>(&constant.value),
                                                               std::min(bytesOf(constant.type), 8U)));
  // The linker merges no entry of less than four bytes, so assembly text would keep a copy for each function.
  bytes.resize(std::max(std::ranges::find(reader.roles, Accepts::Base, &OperandRole::accepts)->bits / 8, 4));
  return pool.addConstant(bytes, static_cast<uint32_t>(bytes.size()));
}

bool canEncode(const Function& function, InstructionId id, const OpcodeRow& row) {
  const Op op = Encoding::of(row).op;
  const auto uses = function.uses(id);
  if (isAnyOf(op, Op::Call, Op::TailCall) && uses[0].isSymbol())
    return uses[0].value == 0 && uses[0].detail == Operand::noDetail;
  if (op == Op::ThreadCall || op == Op::ThreadLocal) return namesThreadLocal(function, uses[0]);
  if (op == Op::Probe)
    return isStackPointer(function, function.defs(id)[0]) && !isStackPointer(function, uses[0]);
  if (op == Op::JumpTable) {
    const auto defs = function.defs(id);
    return !isStackPointer(function, uses[0]) && !isStackPointer(function, defs[0]) &&
           !isStackPointer(function, defs[1]) && defs[0] != defs[1] && defs[0] != uses[0];
  }
  if (op == Op::Vector && row.def(0).isEarly && !canEncodeGather(function, id)) return false;
  for (size_t i = 0; i < std::min<size_t>(uses.size(), row.useCount); i++) {
    const OperandRole& role = row.use(i);
    if (role.accepts == Accepts::Base && !canEncodeAddress(function, row, uses[i], uses[i + 1])) return false;
    if (role.accepts != Accepts::Immediate || op == Op::MovAbs) continue;
    // A 64-bit operation sign-extends 32 bits; a narrower one takes its constant signed or unsigned.
    const int64_t value = uses[i].value;
    if (role.bits == 64 ? !fitsSigned(value, 32) : !fitsSigned(value, role.bits) && value >> role.bits != 0)
      return false;
  }
  return true;
}

void encode(const Function& function, CodeBuffer& code) {
  Encoder encoder(function, code);
  emitBlocks(function, encoder, code);
}

}  // namespace usm::x86_64
