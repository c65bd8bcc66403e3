#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "engine/ir/register_file.h"

// What one instruction of GNU assembly does, in terms that hold for every ISA.
namespace usm::assembly {

// A bit for each byte of a register, the lowest first. For the flags, a bit for each flag.
using ByteMask = uint32_t;
constexpr ByteMask lowBytes(unsigned count) {
  return count >= 32 ? ~ByteMask{0} : (ByteMask{1} << count) - 1;
}

constexpr unsigned generalSize = 8;  // every target has registers of 64 bits
constexpr ByteMask wholeGeneral = lowBytes(generalSize);

// The bytes that an `and` with the constant does not clear.
constexpr ByteMask bytesKeptBy(uint64_t constant) {
  ByteMask bytes = 0;
  for (unsigned i = 0; i < generalSize; i++) bytes |= (constant >> (8 * i) & 0xFF) != 0 ? 1U << i : 0;
  return bytes;
}

constexpr int64_t wrappingSum(int64_t left, int64_t right) {
  return static_cast<int64_t>(static_cast<uint64_t>(left) + static_cast<uint64_t>(right));
}

// A register that an instruction names or implies. Zero registers and the program counter are left out.
struct Mention {
  // What becomes of the bytes that are read.
  enum class Use : uint8_t {
    Computed,  // any of them may affect a result, a branch or the world
    Address,
    Moved,      // they are only copied, stored or shuffled
    LowToHigh,  // a byte of the result depends on no higher byte of this operand: add, and, shift left
  };

  RegisterMask allowed = ~RegisterMask{0};  // what could stand here; only `reg` if it is implied or fixed
  ByteMask reads = 0;   // none in a zeroing idiom, nor for the part that a partial write keeps
  ByteMask writes = 0;  // with those that are zeroed. Any other byte keeps its value
  uint16_t offset = 0;  // of its name in the text: `%eax`, `w<sum>`, or the `v3` of `v3.4s`
  uint16_t length = 0;  // 0 if it is not written out
  MachineRegister reg = noMachineRegister;  // none for a virtual register
  Bank bank = Bank::Integer;
  uint8_t view = 0;  // the target's own: which of the register's names this is
  Use use = Use::Computed;
  bool isEarly = false;          // written, and must differ from every other register of the instruction
  bool followsPrevious = false;  // must be the register after the previous mention's, as in a list

  bool isVirtual() const { return reg == noMachineRegister; }
  std::string_view virtualName(std::string_view text) const {
    const std::string_view name = text.substr(offset, length - 1U);
    return name.substr(name.find('<') + 1);
  }
};

// An index among an instruction's mentions.
using MentionIndex = uint8_t;
constexpr MentionIndex noMention = 0xFF;

// A part of an instruction's meaning that is known exactly, for following values through registers and the
// stack. All steps of an instruction read before any writes. A written register that is the result of no
// step gets an unknown value. An absent `left` or `right` is zero.
struct Step {
  enum class Kind : uint8_t {
    Copy,       // result = left, in the low `size` bytes
    Add,        // result = left + right + constant. These five work on `size` bytes, 4 or 8
    Subtract,   // result = left - right
    And,        // result = left & constant
    ShiftLeft,  // result = left << constant
    Insert16,   // result = left, with the 16 bits of `constant` at bit `shift`
    Compare,    // of left and right, for the next branch that asks whether they are equal
    // Every access to memory is one of these two. The address is left + constant, plus something unknown if
    // `isInexact`. With no `result`, or no `right` to store, the data are not just a register's low bytes.
    Load,
    Store,
  };

  int64_t constant = 0;
  uint16_t size = 8;
  Kind kind = Kind::Copy;
  MentionIndex result = noMention;
  MentionIndex left = noMention;
  MentionIndex right = noMention;
  uint8_t shift = 0;
  bool isInexact = false;     // has an index, a segment or a symbol. An Add: so its result is not known
  bool needsAligned = false;  // an access that faults unless its address is a multiple of 16
  bool extendsSign = false;   // arithmetic on 4 bytes fills the other 4 with its sign, not with zeros
};

enum class Flow : uint8_t {
  Next,
  Jump,
  Branch,  // to the target or the next instruction
  Call,
  IndirectJump,
  IndirectCall,
  Return,  // with no step for popping the address
  Stop,    // a trap
};

struct Control {
  enum class Condition : uint8_t { Other, Equal, NotEqual };

  Flow flow = Flow::Next;
  Condition condition = Condition::Other;  // on which a Branch is taken
  MentionIndex address = noMention;        // the register that an indirect transfer or a return goes to
  bool isThroughLinker = false;            // the target is reached through the PLT or the GOT
  bool isPrefix = false;                   // stands alone, but belongs to the next instruction: `rep;`
  bool isLandingPad = false;               // must stay first in its function: endbr64, bti
  bool callsDescriptor = false;  // of thread-local data, which changes only the first result register
};

}  // namespace usm::assembly
