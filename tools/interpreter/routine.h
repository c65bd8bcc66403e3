#pragma once

#include <map>

#include "engine/ir/function.h"
#include "isa/portable/opcodes.h"
#include "tools/interpreter/call_shape.h"
#include "tools/interpreter/guards.h"

namespace usm::interpreter {

struct Callee;
struct Routine;

constexpr bool livesInFrame(Type type) { return isWide(type) || isVector(type); }

// One instruction. Its operands are the function's own, except that
//   a block's `id` is the index of a step;
//   a symbol becomes an immediate once it has an address, unless it is thread-local;
//   the `value` of a slot's result, or of an aggregate that a call returns, is its offset in the frame;
//   the `value` of a wide or vector register is the offset of its bytes in the frame;
//   such an argument or result is an aggregate;
//   a narrow switch's cases are sorted.
struct Step {
  // These stand for `trueOpcode`, if an operand is an integer of more than 64 bits, or a vector.
  static constexpr Opcode wide = portable::End;
  static constexpr Opcode vector = wide + 1;

  Opcode opcode = 0;
  Opcode trueOpcode = 0;
  uint32_t defCount = 0;
  uint32_t useCount = 0;
  Location location;
  uint32_t question = 0;  // of a landing pad or a `typeid`, for the guard
  const Operand* defs = nullptr;
  const Operand* uses = nullptr;
  const CallShape* shape = nullptr;  // of a call
  const Callee* callee = nullptr;    // of a call of a constant address, unless that is plain C
};

// The head of a call's memory. The registers follow it, and then the slots.
struct Frame {
  const Routine* routine;
  Frame* caller;  // null if C made the call
  const Step* call;
  uint8_t* previousTop;
  VariadicList variadics;

  int64_t* registers() { return reinterpret_cast<int64_t*>(this + 1); }
  uint8_t* at(int64_t offset) { return reinterpret_cast<uint8_t*>(this) + offset; }
};

// A function as a flat list of steps, in which the phis have become copies on the edges.
struct Routine {
  Location location;
  const CallShape* shape = nullptr;
  Operand environment;
  std::vector<Operand> parameters;  // the `value` of an aggregate is the offset of its copy in the frame
  std::vector<Step> steps;
  std::vector<Operand> operands;
  uint64_t frameSize = 0;
  uint64_t frameAlignment = 16;
  GuardText guardText;
  Guard guard = nullptr;
};

// Equal signatures share a shape.
class CallShapes {
 public:
  const CallShape* of(const Signature& signature, const TypeTable& types);

 private:
  std::map<std::vector<uint32_t>, CallShape> shapes_;
};

// Fails for machine code.
Routine translate(const Function& function, CallShapes& shapes);

}  // namespace usm::interpreter
