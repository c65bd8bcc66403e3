#pragma once

#include <vector>

#include "assembly/syntax/instruction.h"
#include "assembly/syntax/role_table.h"

// What the operands of each mnemonic of GNU assembly do. The patterns are explained in roles_table.h.
namespace usm::riscv64 {

struct OperandRole {
  enum class Kind : uint8_t {
    Register,
    ShiftCount,
    Temporary,
    Link,
    Destination,  // the register of an indirect transfer
    Memory,
    DestinationWithOffset,
    Immediate,
    Symbol,  // that is accessed, or whose address is taken
    Target,
    ControlRegister,
    RoundingMode,
    Ordering,
    ThreadOffset,
  };

  Kind kind = Kind::Register;
  Bank bank = Bank::Integer;
  uint8_t bytesRead = 0;
  bool isWritten = false;
  bool isStackPointer = false;  // the register, or the base of the address, can be no other
  int64_t least = 0;            // of an immediate or an offset
  int64_t most = 0;
};

enum class Operation : uint8_t {
  Other,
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
  Branch,
  BranchIfEqual,
  BranchIfUnequal,
  Jump,
  TailCall,
  Call,
  Return,
  Stop,
  SystemCall,
};

struct Form {
  std::vector<OperandRole> operands;
  Operation operation = Operation::Other;
  assembly::Mention::Use use = assembly::Mention::Use::Computed;
  uint8_t size = 8;
  bool isCompact = false;  // takes only x8 to x15, or f8 to f15
  bool cancels = false;    // gives zero if its two sources are one register
};

struct Roles {
  assembly::RoleTable table;
  std::vector<Form> forms;  // one for each of the table's patterns
};

const Roles& roles();

}  // namespace usm::riscv64
