// Makes the rows of vector instructions from the lines of mnemonics.h, at compile time.
#pragma once

#include "isa/x86_64/features.h"
#include "isa/x86_64/vector/instructions.h"

namespace usm::x86_64::vector_rows {

using enum feature::Index;

// instructions.h shows the operands of each.
// clang-format off
enum Pattern : uint8_t {
  Unary, Binary, Shift, Fused, Blend, Compare, Extract, Store, MaskedMove, Gather, ByteStore, StringIndex,
  StringMask,
};
// clang-format on

enum Flag : uint32_t {
  DigitMask = 7,  // ModRM.reg of a shift by an immediate
  Imm = 1U << 3,
  W = 1U << 4,  // REX.W or VEX.W
  Commutes = 1U << 5,
  Cancels = 1U << 6,     // of a register with itself, the result does not depend on what it holds
  NoRegister = 1U << 7,  // the shape RR is missing
  NoMemory = 1U << 8,    // the shape RM is missing
  NoVex = 1U << 9,
  Unaligned = 1U << 10,  // even in the SSE form
  Aligned = 1U << 11,    // even in the VEX forms
  Narrows = 1U << 12,    // the result of the 256-bit form has 128 bits
  IntegerResult = 1U << 13,
  IntegerRm = 1U << 14,      // the operand that may be memory is otherwise an integer register
  MemoryDiffers = 1U << 15,  // RM does not do what RR does with a register that holds the same bytes
  RegisterNeedsAvx2 = 1U << 16,
  Lengths = 1U << 17,  // of the strings, in %rax and %rdx
};
constexpr uint32_t digit(uint32_t value) { return value; }

// An opcode is three bytes: the prefix or 00; the escape 0F, or the 38 or 3A that follows it; and the rest.
struct Line {
  char mnemonic[20];
  Pattern pattern;
  uint32_t opcode;
  feature::Index narrowFeature;
  uint8_t narrowBytes;  // of the operand that may be memory; 0 if there is no form of 128 bits
  feature::Index wideFeature;
  uint8_t wideBytes;  // the same for 256 bits. Up to 16, a register in that place is an %xmm
  uint32_t flags = 0;
  uint32_t secondOpcode = 0;  // of the store, of the shift by an immediate, or of a Blend's VEX forms

  constexpr bool has(uint32_t anyOf) const { return (flags & anyOf) != 0; }
  constexpr unsigned bytesIn(Form form) const { return form == Form::Vex256 ? wideBytes : narrowBytes; }

  constexpr bool hasForm(Form form) const {
    return bytesIn(form) != 0 && (form == Form::Sse ? mnemonic[0] != 'V' : !has(NoVex));
  }
  constexpr bool hasShape(Shape shape) const {
    switch (shape) {
      case Shape::RR:
        return !has(NoRegister) && pattern != Store && pattern != MaskedMove && pattern != Gather;
      case Shape::RM: return !has(NoMemory) && pattern != Store && pattern != Extract && pattern != ByteStore;
      case Shape::RI: return pattern == Shift;
      case Shape::MR:
        // The second opcode of movss and movsd only gives a shorter encoding. Op::MovFloat stores them.
        return pattern == Store || pattern == Extract ||
               (secondOpcode != 0 && pattern != Shift && pattern != Blend && !has(NoMemory));
      default: return false;
    }
  }
};

inline constexpr Line lines[]{
#define USM_X86_LINE(mnemonic, ...) {#mnemonic, __VA_ARGS__},
    USM_X86_VECTOR_MNEMONICS(USM_X86_LINE)
#undef USM_X86_LINE
};

constexpr Form allForms[]{Form::Sse, Form::Vex128, Form::Vex256};
constexpr Shape allShapes[]{Shape::RR, Shape::RI, Shape::RM, Shape::MR};

// The number of the first of these rows in the target's table, which they end.
extern const size_t firstRow;

struct Key {
  Vec mnemonic = Vec::Count;
  Form form = Form::Sse;
  Shape shape = Shape::RR;
};

// The rows are numbered by mnemonic, then by form, then by shape.
struct Numbering {
  static constexpr size_t limit = 1600;
  static constexpr uint16_t none = UINT16_MAX;

  Key keys[limit]{};
  uint16_t numbers[std::size(lines)][std::size(allForms)][std::size(allShapes)]{};
  uint16_t count = 0;

  constexpr Numbering() {
    for (size_t i = 0; i < std::size(lines); i++) {
      for (const Form form : allForms) {
        const bool exists = lines[i].hasForm(form);
        for (const Shape shape : allShapes) {
          uint16_t& number = numbers[i][static_cast<size_t>(form)][static_cast<size_t>(shape)];
          number = exists && lines[i].hasShape(shape) ? count : none;
          if (number != none) keys[count++] = {static_cast<Vec>(i), form, shape};
        }
      }
    }
  }
  constexpr uint16_t of(Vec mnemonic, Form form, Shape shape) const {
    return numbers[static_cast<size_t>(mnemonic)][static_cast<size_t>(form)][static_cast<size_t>(shape)];
  }
};
inline constexpr Numbering numbering;

constexpr const Line& lineOf(Vec mnemonic) { return lines[static_cast<size_t>(mnemonic)]; }

// It writes through pointers, since compilers are slow to evaluate std::array's operators.
class RowWriter {
 public:
  constexpr RowWriter(const Key& key, OpcodeRow& row)
      : line_(lineOf(key.mnemonic)),
        form_(key.form),
        shape_(key.shape),
        row_(row),
        roles_(row.roles.data()) {}

  constexpr void write() {
    writeName();
    writeEncoding();
    shape_ == Shape::MR ? writeStore() : writeOperands();
    if (line_.has(Imm) || shape_ == Shape::RI)
      use({.accepts = Accepts::Immediate, .bits = 8, .format = field::Immediate});
    if (line_.has(Lengths)) {
      use({.fixed = Rax, .isImplicit = true});
      use({.fixed = Rdx, .isImplicit = true});
    }
    if (line_.has(Commutes) && shape_ == Shape::RR) row_.traits |= trait::Commutative;
  }

 private:
  using Accepts = OperandRole::Accepts;
  static constexpr OperandRole flags{.bank = Bank::Special, .fixed = Flags, .isImplicit = true};

  // As in addps, vaddps and vaddps.256.
  constexpr void writeName() {
    char* end = row_.spelling.data();
    const char* letter = line_.mnemonic;
    if (form_ != Form::Sse && *letter != 'V') *end++ = 'v';
    *end++ = static_cast<char>(*letter++ - 'A' + 'a');
    while (*letter >= 'a' || (*letter >= '0' && *letter <= '9')) *end++ = *letter++;
    if (form_ != Form::Vex256) return;
    for (letter = ".256"; *letter != 0;) *end++ = *letter++;
  }

  constexpr void writeEncoding() {
    const bool isVex = form_ != Form::Sse;
    const bool takesSecond = shape_ == Shape::MR || shape_ == Shape::RI || (line_.pattern == Blend && isVex);
    const uint32_t opcode = takesSecond && line_.secondOpcode != 0 ? line_.secondOpcode : line_.opcode;
    const uint32_t middle = opcode >> 8 & 0xFF;
    const unsigned map = middle == 0x0F ? escape::X0F : (middle == 0x38 ? escape::X0F38 : escape::X0F3A);
    const unsigned vex = form_ == Form::Vex256 ? escape::Vex | escape::Long : (isVex ? escape::Vex : 0);
    Encoding encoding{.opcode = static_cast<uint8_t>(opcode),
                      .prefix = static_cast<uint8_t>(opcode >> 16),
                      .digit = static_cast<uint8_t>(line_.flags & DigitMask),
                      .escape = static_cast<uint8_t>(map | vex),
                      .isWide = line_.has(W),
                      .op = Op::Vector};
    if (isVex && shape_ == Shape::RR && (line_.pattern == Unary || line_.pattern == Binary)) {
      encoding.shortOpcode = static_cast<uint8_t>(line_.secondOpcode);
      encoding.accumulatorOpcode = static_cast<uint8_t>(line_.secondOpcode >> 16);
    }
    row_.encoding = __builtin_bit_cast(uint64_t, encoding);
  }

  constexpr void def(const OperandRole& role) { roles_[row_.defCount++] = role; }
  constexpr void use(const OperandRole& role) { roles_[row_.defCount + row_.useCount++] = role; }

  static constexpr OperandRole vector(uint8_t format, bool isWide) {
    return {.bank = Bank::Float, .bits = static_cast<uint16_t>(isWide ? 256 : 128), .format = format};
  }
  constexpr OperandRole whole(uint8_t format) const { return vector(format, form_ == Form::Vex256); }
  constexpr OperandRole integer(uint8_t format) const {
    return {.bits = static_cast<uint16_t>(line_.has(W) ? 64 : 32), .format = format};
  }
  constexpr OperandRole rm() const {
    if (line_.has(IntegerRm)) return integer(field::RegOrMem);
    return vector(field::RegOrMem, line_.bytesIn(form_) > 16);
  }
  constexpr OperandRole reg(uint8_t format = field::Reg) const {
    if (line_.has(IntegerResult)) return integer(format);
    return vector(format, form_ == Form::Vex256 && !line_.has(Narrows));
  }

  // A scalar or a short vector may take the low bits of any result of 128 bits, but for that of a plain load.
  constexpr void defResult(OperandRole role, uint8_t tiedUse = OperandRole::untied) {
    const bool isLoad = shape_ == Shape::RM && line_.pattern == Unary && line_.has(Aligned | Unaligned);
    if (role.bits == 128 && !isLoad) role.bits = 64;
    role.tiedUse = tiedUse;
    def(role);
  }

  constexpr void useAddress(uint32_t access, const OperandRole& index = {.accepts = Accepts::Index}) {
    row_.traits |= access;
    use({.accepts = Accepts::Base,
         .bits = static_cast<uint16_t>(8 * line_.bytesIn(form_)),
         .format = field::RegOrMem});
    use(index);
  }
  constexpr void useSource() { shape_ == Shape::RM ? useAddress(trait::ReadsMemory) : use(rm()); }

  // The result, and the use that the SSE form overwrites with it.
  constexpr void startBinary() {
    defResult(reg(), form_ == Form::Sse ? 0 : OperandRole::untied);
    use(whole(form_ == Form::Sse ? field::Hidden : field::Vvvv));
  }

  constexpr void writeStore() {
    useAddress(trait::WritesMemory);
    if (line_.pattern == MaskedMove) use(whole(field::Vvvv));
    use(whole(field::Reg));
  }

  constexpr void writeShiftByImmediate() {
    const bool isTied = form_ == Form::Sse;
    defResult(whole(isTied ? field::RegOrMem : field::Vvvv), isTied ? 0 : OperandRole::untied);
    use(whole(isTied ? field::Hidden : field::RegOrMem));
  }

  // It faults unless its three vectors are in different registers, and it clears the mask.
  constexpr void writeGather() {
    defResult(reg().early(), 0);
    defResult(reg(field::Hidden).early(), 3);
    use(reg(field::Hidden));
    OperandRole index = vector(field::Hidden, line_.bytesIn(form_) > 16);
    index.accepts = Accepts::Index;
    useAddress(trait::ReadsMemory, index);
    use(reg(field::Vvvv));
  }

  constexpr void writeOperands() {
    if (shape_ == Shape::RI) return writeShiftByImmediate();
    switch (line_.pattern) {
      case Unary: defResult(reg()); return useSource();
      case Fused:
        defResult(reg(), 0);
        use(whole(field::Hidden));
        use(whole(field::Vvvv));
        return useSource();
      case Blend:
        startBinary();
        useSource();
        return use(form_ == Form::Sse ? whole(field::Printed).in(Xmm0) : whole(field::Is4));
      case Extract: defResult(rm()); return use(whole(field::Reg));
      case Gather: return writeGather();
      case ByteStore:
        row_.traits |= trait::WritesMemory;
        use(whole(field::Reg));
        useSource();
        return use({.fixed = Rdi, .isImplicit = true});
      case StringIndex: def({.fixed = Rcx, .isImplicit = true}); break;
      case StringMask: def(whole(field::Hidden).in(Xmm0).implicit()); break;
      case Compare: break;
      default: startBinary(); return useSource();
    }
    def(flags);
    use(whole(field::Reg));
    useSource();
  }

  const Line& line_;
  Form form_;
  Shape shape_;
  OpcodeRow& row_;
  OperandRole* roles_;
};

}  // namespace usm::x86_64::vector_rows
