#pragma once

#include "assembly/syntax/role_table.h"
#include "isa/riscv64/asm/operands.h"

// The patterns of roles_table.h, decoded.
namespace usm::riscv64 {

// Of an immediate or an offset.
struct ImmediateRange {
  int64_t least = 0;
  int64_t most = 0;
};

struct Role : assembly::OperandRole {
  enum class Kind : uint8_t {
    Keyword,
    Register,
    Link,
    Memory,
    Immediate,
    Symbol,  // that is accessed, or whose address is taken
    Label,
    ControlRegister,
    RoundingMode,
    Ordering,
    ThreadOffset,
  };

  bool addKind(std::string_view word);
  static bool addDetail(std::string_view /*word*/) { return false; }

  Kind kind = Kind::Keyword;
  Bank bank = Bank::Integer;
  ImmediateRange range;
};

// What is known of an instruction beyond its roles.
enum class Action : uint8_t {
  None,
  Add,  // of its sources and its immediate, any of which may be absent: so also mv and li
  Subtract,
  Negate,
  Or,  // or xor: with zero, a copy
  And,
  ShiftLeft,
  Upper,
  InjectSign,  // from its own source, a copy
  Load,
  Store,
  MaybeStore,
  Swap,
  Update,
  IfEqual,  // when a branch is taken
  IfUnequal,
};

struct AssemblyForm : assembly::BasicForm<Role> {
  bool addTrait(std::string_view word);

  Action action = Action::None;
  uint8_t size = 8;
  bool isCompact = false;
};

const assembly::FormTable<AssemblyForm>& formTable();

}  // namespace usm::riscv64
