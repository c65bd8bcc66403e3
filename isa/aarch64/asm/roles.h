#pragma once

#include "assembly/syntax/role_table.h"
#include "isa/aarch64/asm/operands.h"

// The patterns of roles_table.h, decoded.
namespace usm::aarch64 {

// Which of a vector's elements an operand concerns.
enum class Elements : uint8_t { All, Fit, Lower, Upper, Next, Even, Odd, Narrow, Top, Complex };
enum class Addressing : uint8_t { Any, Unscaled, Pair, Signed, List, Base };

struct Role : assembly::OperandRole {
  enum class Type : uint8_t { Keyword, Value, Float, Symbol, Label, Shift, Condition, Prefetch, Memory };

  bool addKind(std::string_view word);
  bool addDetail(std::string_view word);

  Type type = Type::Keyword;
  uint8_t kinds = 0;  // of TextOperand
  Elements elements = Elements::All;
  Addressing addressing = Addressing::Any;
};

// What is known of an instruction beyond the roles of its operands.
enum class Action : uint8_t {
  None,
  // Values, and the bytes that an immediate selects.
  Copy,
  Sign,
  Constant,
  Complement,
  Insert16,
  Add,
  Subtract,
  Compare,
  And,
  AndNot,
  Or,
  ShiftLeft,
  ShiftRight,
  Extract,
  FromField,
  ToField,
  Bitfield,
  InsertFlags,
  TestBit,
  // Memory.
  Load,
  LoadSigned,
  LoadInterleaved,
  LoadReplicated,
  LoadLiteral,
  Store,
  StoreInterleaved,
  StoreExclusive,
  Atomic,
  AtomicPair,
  ZeroBlock,
  // Another instruction, by its number.
  Hint,
};

struct AssemblyForm : assembly::BasicForm<Role> {
  static constexpr size_t mostWritten = 5;

  bool addTrait(std::string_view word);

  Action action = Action::None;
};

const assembly::FormTable<AssemblyForm>& formTable();

}  // namespace usm::aarch64
