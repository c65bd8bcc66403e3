#pragma once

#include "dialects/clos/dialect.h"

namespace usm::clos {

// Which of the closures that a module makes, converted or not, may be used after some point.
class Escapes {
 public:
  enum class Past : uint8_t {
    Return,     // of the function that makes it
    Iteration,  // after the instruction that makes it has run again
  };

  Escapes(const Editor& editor, Past past);

  bool operator()(const Function& function, const Operand& closure) const {
    return (masks_[nodeOf(function, closure)] & whole) != 0;
  }

 private:
  // Bit 0: the closure escapes. Bit i: the value in its field i does.
  using Mask = uint64_t;
  static constexpr Mask whole = 1;

  // If the user's mask has one of the bits `when`, the source gets `gives`; or the same mask, if that is 0.
  struct Edge {
    uint32_t source;
    Mask when;
    Mask gives;
  };

  static Mask bitOf(int64_t field) { return Mask{1} << std::min<int64_t>(field, 63); }
  uint32_t nodeOf(const Function& function, const Operand& reg) const {
    return ownNodes_[function.symbolId()] + 1 + reg.id;
  }
  void visit(const Function& function, InstructionId id);
  void visitMaking(const Function& function, InstructionId id);
  void visitCall(const Function& function, InstructionId id);
  void follow(uint32_t user, const Function& function, const Operand& source, Mask when = ~Mask{0},
              Mask gives = 0);
  void escape(const Function& function, const Operand& value);
  void raise(uint32_t node, Mask mask);

  const Editor& editor_;
  const Past past_;
  IdVector<SymbolId, uint32_t>
      ownNodes_;  // for the closure of a function that is not converted; its registers follow
  std::vector<Mask> masks_;
  std::vector<std::vector<Edge>> edges_;
  std::vector<uint32_t> toVisit_;
};

}  // namespace usm::clos
