#pragma once

#include <boost/container/small_vector.hpp>

#include "passes/module/reaper/address_flow.h"

namespace usm::passes::reaper {

// What to do with a direct call of a function that has newer versions.
enum class Preservation : uint8_t { Always, Never, IfClosureIsUnknown };

// What is used in a module whose functions are portable and in SSA form, and what each call can reach.
class ProgramAnalysis final : AddressFlow::Client {
 public:
  struct Site {
    SymbolId caller;
    InstructionId call;
    NodeId callee;
    uint32_t firstArgument = 0;  // into `arguments_`
    bool isVersioned = false;    // it names a function, but is to go through the closure
    bool mayCallAny = false;
    bool isOpaque = false;  // it may run a body that is unknown, or that it does not fit
    boost::container::small_vector<SymbolId, 2> callees;

    SymbolId onlyCallee() const { return !mayCallAny && callees.size() == 1 ? callees[0] : SymbolId(); }
  };

  // The nodes of a function that something may call.
  struct Body {
    const Function* function = nullptr;
    const Data* data = nullptr;
    bool isEntered = false;
    bool hasNewerVersion = false;
    NodeId firstRegister;
    NodeId firstResult;
    uint32_t firstSite = 0;  // its sites and its writes are in the order of its layout
    uint32_t firstWrite = 0;
  };

  // An instruction that writes memory which may never be read, or a field of a new record.
  struct Write {
    InstructionId instruction;
    NodeId node;
  };

  ProgramAnalysis(const Module& module, const std::vector<Function>& bodies, Preservation preservation);

  const DependencyGraph& graph() const { return graph_; }
  const AddressFlow& flow() const { return flow_; }
  const Body& bodyOf(SymbolId symbol) const { return bodies_[symbol]; }
  const std::vector<Site>& sites() const { return sites_; }
  const std::vector<Write>& writes() const { return writes_; }
  bool isAlive(SymbolId symbol) const { return graph_.isAlive(DependencyGraph::nodeOf(symbol)); }
  bool hasEscaped(SymbolId symbol) const { return flow_.hasEscaped(AddressFlow::objectOf(symbol)); }
  NodeId nodeOf(SymbolId function, RegisterId reg) const {
    return NodeId(bodies_[function].firstRegister.index + reg.index);
  }
  NodeId resultOf(SymbolId function, size_t i) const {
    return NodeId(bodies_[function].firstResult.index + i);
  }

  static std::span<const Operand> argumentsOf(const Function& function, InstructionId call) {
    return function.uses(call).subspan(function.rowOf(call).has(trait::CallsThrough) ? 0 : 1);
  }
  // Memory that the convention copies or fills has to be there, whether or not anything reads it.
  static bool isInMemory(Type type, Passing passing) {
    return isAggregate(type) || passing == Passing::ResultAddress;
  }
  static bool hasEffect(const Function& function, InstructionId id) {
    return function.rowOf(id).has(trait::Terminator | trait::WritesMemory | trait::Effect | trait::Call) ||
           function.isVolatile(id);
  }

 private:
  class Traversal;

  void enter(SymbolId symbol);
  void noteCallee(uint32_t index, ObjectId callee, ObjectId closure) override;
  void noteEscape(SymbolId symbol) override;
  bool fits(const Site& site, SymbolId callee) const;
  void makeOpaque(Site& site);
  void settle(Site& site);

  const Module& module_;
  const Preservation preservation_;
  DependencyGraph graph_;
  AddressFlow flow_;
  IdVector<SymbolId, Body> bodies_;
  std::vector<SymbolId> toTraverse_;
  std::vector<Site> sites_;
  std::vector<NodeId> arguments_;
  std::vector<Write> writes_;
};

// The chain from the outside to a global, a line for each link.
std::string explain(const ProgramAnalysis& analysis, const Module& module, SymbolId symbol);

}  // namespace usm::passes::reaper
