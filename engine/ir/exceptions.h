#pragma once

#include <span>

#include "engine/ir/function.h"

// Exceptions, in portable and machine code alike.
//
// An invoke is an ordinary call whose CallSite says so, followed by the terminator core::Unwind. So whatever
// handles calls also handles invokes. The rules below keep all code off the unwind edge, on which none can
// run:
// - Nothing stands between the call and the terminator, but for the spills of its results.
// - Each of the two successors has no other predecessor, and no phi.
// - The second successor, the landing pad, starts with core::Landing. No other block has one.
// The last two are relaxed in finished code, where invokes may share their successors.
namespace usm {

// One of a landing pad's clauses, which the personality tries in order. Among the uses of core::Landing, each
// is a marker, which is an immediate I32, and then its types. A type is a symbol or `anyType`.
struct Clause {
  enum class Kind : uint8_t {
    Catch,    // an exception that matches its one type
    Filter,   // an exception that matches none of its types
    Cleanup,  // any exception, without ending the search for a handler
  };
  static constexpr std::array<std::string_view, 3> names{"catch", "filter", "cleanup"};
  // Each invoke has a copy of its pad's clauses, so this keeps a function's size linear in that of its text.
  static constexpr size_t operandLimit = 1024;

  // A function's table of types has an entry for each selector up to its largest.
  static constexpr int32_t selectorLimit = 1 << 16;
  static constexpr Operand anyType = Operand::immediate(Type::I64, 0);

  Kind kind;
  int32_t selector = 0;  // of a catch in machine code, from 1 on
  std::span<const Operand> types;

  std::string_view name() const { return names[static_cast<size_t>(kind)]; }
  Operand marker() const;
  bool catchesAll() const { return kind == Kind::Catch && types[0] == anyType; }
};

// The clauses of a core::Landing that has been verified, for a range-based loop.
class Clauses {
 public:
  Clauses(const Function& function, InstructionId landing) : rest_(function.uses(landing).subspan(1)) {}

  Clause operator*() const;
  void operator++() { rest_ = rest_.subspan(1 + (**this).types.size()); }
  bool operator!=(std::nullptr_t) const { return !rest_.empty(); }
  Clauses begin() const { return *this; }
  static std::nullptr_t end() { return nullptr; }

 private:
  std::span<const Operand> rest_;
};

inline bool endsWithInvoke(const Function& function, BlockId block) {
  return function[function[block].last].opcode == core::Unwind;
}
// These three take a block that does.
InstructionId invokeOf(const Function& function, BlockId block);
inline BlockId normalSuccessorOf(const Function& function, BlockId block) {
  return function.uses(function[block].last)[0].block();
}
inline BlockId landingPadOf(const Function& function, BlockId block) {
  return function.uses(function[block].last)[1].block();
}

// Gives a call, which is the last instruction of its block so far, an unwind edge.
void makeInvoke(Function& function, BlockId block, BlockId normal, BlockId pad);
// The reverse: the block then jumps to its normal successor, and its pad is unreachable.
void dropUnwindEdge(Function& function, BlockId block);

// For readers, whose invokes may share their successors, and whose pads may have phis before their
// core::Landing. It adds a block on each such edge. It fails if a pad is missing, or is reached by a jump.
void separateInvokeEdges(Function& function);

// For whatever has added code just after an invoke, or at the top of a pad. The first kind moves to the
// normal successor, and the second below the core::Landing. The pipeline does this after every pass.
void restoreInvokes(Function& function);

// For readers: keeps each Symbol::personality, since no instruction need name it.
void keepPersonalities(Module& module);

// Checks the rules above, and that all pads have one personality.
void verifyExceptions(const Function& function);

}  // namespace usm
