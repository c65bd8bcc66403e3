#pragma once

#include <set>

#include "dialects/dyn/overloads.h"
#include "engine/ir/def_use.h"

namespace usm::dyn {

// What a register may hold.
struct Fact {
  enum Level : uint8_t {
    Unreached,
    Unspecified,  // never assigned, or the result of an instruction that can only fail
    Typed,
  };

  Level level = Unreached;
  Type type = Type::I64;
  std::optional<bool> truth;  // of a constant

  static Fact of(Type type, std::optional<bool> truth = {}) { return {Typed, type, truth}; }
  friend bool operator==(const Fact&, const Fact&) = default;
};

// A function with the types of its parameters settled.
struct Version {
  const Function* function;
  std::vector<Type> parameters;
  std::vector<Fact> results;
  IdVector<RegisterId, Fact> facts;
  IdVector<BlockId, uint8_t> isAlive;
  std::set<std::pair<BlockId, BlockId>> liveEdges;
  std::map<InstructionId, Version*> callees;
  std::set<std::tuple<uint32_t, BlockId, InstructionId>> callers;
  uint32_t index = 0;

  Fact factOf(const Operand& operand) const;
};

// The types of all registers, in each version of each function that the module needs.
class Inference {
 public:
  static constexpr size_t versionLimit = 16;

  // Completes the phis, and gives `$auto` results to the functions that return values without declaring any.
  explicit Inference(Editor& editor);

  // Those that keep their function's name, and are needed whether or not anything calls them.
  const std::vector<Version*>& roots() const { return roots_; }
  // The signature of a direct call's callee, if the reader has left the call for this dialect to check.
  const Signature* openSignatureOf(const Function& function, InstructionId call) const;
  // What the instruction itself gives, before any cast to the type of its target.
  Fact naturalFactOf(const Version& version, InstructionId id, size_t def) const;
  // The type that the operands of a portable instruction have in common.
  Type operandTypeOf(const Version& version, InstructionId id) const;

 private:
  struct Shared {
    UseLists readers;
    std::map<std::vector<Type>, Version*> versions;
    bool isCalledBlindly = false;
  };
  struct Work {
    Version* version;
    BlockId block;
    InstructionId id;
  };

  void prepare(Function& function);
  void findRoots();
  Version& versionFor(const Function& function, std::vector<Type> parameters);
  Fact join(const Fact& a, const Fact& b, Location location) const;
  void reach(Version& version, BlockId block);
  void visit(const Work& work);
  void visitCall(const Work& work);
  void visitReturn(const Work& work);
  void visitBranch(const Work& work);
  Fact factOfOperation(const Version& version, InstructionId id, Op op) const;
  Fact factOfPortable(const Version& version, InstructionId id) const;

  Editor& editor_;
  const Dyn& dyn_;
  std::map<SymbolId, Shared> shared_;
  std::deque<Version> versions_;
  std::vector<Version*> roots_;
  std::deque<Work> toVisit_;
};

}  // namespace usm::dyn
