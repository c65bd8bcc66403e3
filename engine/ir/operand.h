#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "engine/ir/type.h"
#include "engine/support/ids.h"

namespace usm {

// An index into a target's RegisterFile.
using MachineRegister = uint8_t;
constexpr MachineRegister noMachineRegister = 0x7F;

// How an argument, parameter or result crosses a call.
enum class Passing : uint8_t {
  SignExtend,  // an integer narrower than the convention's unit, widened by whoever sends it
  ZeroExtend,
  Environment,    // a closure's pointer, in a register that C does not use for arguments
  ResultAddress,  // a first, I64 argument: the room for a result that the convention returns in memory
  Pointer,  // an I64 result that C declares as a pointer: one convention returns a pair differently then
  // Not as C has it: a vector fills as many vector registers as it needs, and each of several results takes
  // the next register of its bank.
  InRegisters,
  Plain = noMachineRegister,
};

struct Operand {
  enum class Kind : uint8_t {
    None,       // the absent base or index of an address
    Register,   // a virtual register
    Machine,    // a machine register
    Immediate,  // `value`: a float's bits, zero-extended, or an integer, sign-extended from its width
                // (in machine code: as written). Never a vector
    Symbol,     // the address of a global, plus `value`
    Slot,       // the address of a frame slot, plus `value`
    Block,
    Undefined,  // some value of `type`
  };
  static constexpr uint8_t noDetail = noMachineRegister;

  // For the base of a machine address, the displacement; for its index, the scale.
  int64_t value = 0;
  uint32_t id = 0;
  // In portable code, the type of the value. A call's operands are its signature: there, an aggregate
  // type means that the value is the address of an aggregate passed or returned by value.
  Type type : typeCodeBits;
  // In a portable call, a Passing. In machine code, the MachineRegister in which a virtual register
  // has to be, or for a symbol an index into Target::symbolModifiers.
  uint8_t detail : 7;
  Kind kind = Kind::None;

  constexpr Operand() : type(Type::None), detail(noDetail) {}
  constexpr Operand(int64_t itsValue, uint32_t itsId, Type itsType, uint8_t itsDetail, Kind itsKind)
      : value(itsValue), id(itsId), type(itsType), detail(itsDetail), kind(itsKind) {}

  static constexpr Operand of(RegisterId reg, Type type) {
    return {0, reg.index, type, noDetail, Kind::Register};
  }
  static constexpr Operand of(BlockId block) { return {0, block.index, Type::None, noDetail, Kind::Block}; }
  static constexpr Operand of(SymbolId symbol, int64_t offset = 0) {
    return {offset, symbol.index, Type::I64, noDetail, Kind::Symbol};
  }
  static constexpr Operand of(SlotId slot, int64_t offset = 0) {
    return {offset, slot.index, Type::I64, noDetail, Kind::Slot};
  }
  static constexpr Operand machine(MachineRegister reg) {
    return {0, reg, Type::None, noDetail, Kind::Machine};
  }
  static constexpr Operand immediate(Type type, int64_t value) {
    return {value, 0, type, noDetail, Kind::Immediate};
  }
  static constexpr Operand undefined(Type type) { return {0, 0, type, noDetail, Kind::Undefined}; }
  // An immediate of a portable instruction, wrapped to the width of its type.
  static constexpr Operand constant(Type type, int64_t value) {
    if (type == Type::F32) return immediate(type, value & UINT32_MAX);
    const unsigned bits = bitsOf(type);
    if (bits == 0) return immediate(type, 0);
    return immediate(type, bits < 64 ? signExtend(value, bits) : value);
  }

  constexpr bool isNone() const { return kind == Kind::None; }
  constexpr bool isRegister() const { return kind == Kind::Register; }
  constexpr bool isMachine() const { return kind == Kind::Machine; }
  constexpr bool isImmediate() const { return kind == Kind::Immediate; }
  constexpr bool isSymbol() const { return kind == Kind::Symbol; }
  constexpr bool isSlot() const { return kind == Kind::Slot; }
  constexpr bool isBlock() const { return kind == Kind::Block; }
  constexpr bool isUndefined() const { return kind == Kind::Undefined; }

  static constexpr Type typeOf(const Operand& operand) { return operand.type; }  // as a projection
  constexpr RegisterId reg() const { return RegisterId(id); }
  constexpr BlockId block() const { return BlockId(id); }
  constexpr SymbolId symbol() const { return SymbolId(id); }
  constexpr SlotId slot() const { return SlotId(id); }
  constexpr MachineRegister machineRegister() const { return static_cast<MachineRegister>(id); }
  constexpr Passing passing() const { return static_cast<Passing>(detail); }

  constexpr Operand withDetail(uint8_t newDetail) const { return {value, id, type, newDetail, kind}; }
  constexpr Operand withValue(int64_t newValue) const { return {newValue, id, type, detail, kind}; }
  constexpr Operand withType(Type newType) const { return {value, id, newType, detail, kind}; }

  // Names another value in the same role: the type and the detail belong to the place.
  constexpr void replaceValue(const Operand& other) {
    value = other.value;
    id = other.id;
    kind = other.kind;
  }

  // Two words to compare, instead of five fields.
  friend bool operator==(const Operand& a, const Operand& b) { return std::memcmp(&a, &b, sizeof a) == 0; }
};
static_assert(sizeof(Operand) == 16 && std::has_unique_object_representations_v<Operand>);

}  // namespace usm
