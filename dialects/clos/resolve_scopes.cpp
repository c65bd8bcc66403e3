// Makes nested functions ordinary ones. A variable is a register of one function. A nested function captures
// the variables that it may read before it assigns them, and those of every function that it names, unless
// they are its own. That is the least solution of the equations of lambda lifting (Johnsson, 1985).
#include <algorithm>
#include <set>

#include "dialects/clos/dialect.h"
#include "engine/graph/live_registers.h"
#include "engine/ir/verifier.h"
#include "isa/portable/call_signatures.h"

namespace usm::clos {
namespace {

struct Variable {
  SymbolId owner;
  RegisterId reg;
  friend auto operator<=>(const Variable&, const Variable&) = default;
};

struct Scope {
  std::map<std::string_view, RegisterId> registers;
  std::map<std::string_view, BlockId> labels;
  std::set<RegisterId> assigned;
  std::map<BlockId, RegisterId> blockValues;  // for the labels that inner functions use
  std::map<Variable, RegisterId> captured;    // with the register that holds each, unchanged
  std::vector<std::pair<RegisterId, RegisterId>>
      copies;  // to a register that is also assigned, from one of those
  std::set<SymbolId> namedBy;
};

class ScopeResolver {
 public:
  explicit ScopeResolver(Editor& editor) : editor_(editor), module_(editor.module), clos_(editor.clos) {}

  void run() {
    for (const Function& function : editor_.bodies) {
      if (!function.symbol().parent) continue;
      scopes_[function.symbolId()];
      scopes_[function.symbol().parent];
    }
    // A parent's id is lower than its children's.
    for (auto& [symbol, scope] : scopes_) survey(bodyOf(symbol), scope);
    for (auto it = scopes_.rbegin(); it != scopes_.rend(); ++it) {
      if (!module_.symbols[it->first].parent) continue;
      captureLabels(bodyOf(it->first));
      captureRegisters(bodyOf(it->first), it->second);
      passThrough();
    }
    for (auto& [symbol, scope] : scopes_) spellOut(bodyOf(symbol), scope);
    for (const auto& [symbol, scope] : scopes_) module_.symbols[symbol].parent = {};
    for (const auto& [symbol, scope] : scopes_) verify(bodyOf(symbol), editor_.workspace);
  }

 private:
  Function& bodyOf(SymbolId symbol) const { return *editor_.bodyOf(symbol); }
  Type typeOf(Variable variable) const { return bodyOf(variable.owner).registers[variable.reg].type; }
  bool isNested(const Operand& operand) const {
    return operand.isSymbol() && module_.symbols[operand.symbol()].parent;
  }

  Variable findOutside(const Function& function, RegisterId reg) const {
    const std::string_view name = function.nameOf(function.registers[reg].name);
    for (SymbolId at = function.symbol().parent; at && !name.empty(); at = module_.symbols[at].parent) {
      const auto& registers = scopes_.at(at).registers;
      if (const auto found = registers.find(name); found != registers.end()) return {at, found->second};
    }
    return {};
  }

  void survey(Function& function, Scope& scope) {
    for (RegisterId reg(0); reg.index < function.registers.size(); reg.index++)
      scope.registers.emplace(function.nameOf(function.registers[reg].name), reg);
    forEachInstruction(function, [&](BlockId block, InstructionId id) {
      if (function[block].first == id && clos_.opOf(function, id) != Op::Leave)
        scope.labels.emplace(function.nameOf(function[block].name), block);
      for (const Operand& def : function.defs(id)) scope.assigned.insert(def.reg());
      for (const Operand& use : function.uses(id)) {
        if (isNested(use)) scopes_.at(use.symbol()).namedBy.insert(function.symbolId());
      }
    });
    for (const Operand& parameter : function.parameters) scope.assigned.insert(parameter.reg());
    forEachInstruction(function, [&](BlockId, InstructionId id) { giveTypes(function, scope, id); });
  }

  void giveTypes(Function& function, const Scope& scope, InstructionId id) const {
    const bool isInferred = module_.dialects.front()->infersTypes;
    bool lackedType = false;
    for (Operand& operand : function.operands(id)) {
      if (!operand.isRegister() || operand.type != Type::None) continue;
      Register& reg = function.registers[operand.reg()];
      if (reg.type == Type::None && !(isInferred && scope.assigned.contains(operand.reg()))) {
        if (const Variable variable = findOutside(function, operand.reg()); variable.owner)
          reg.type = typeOf(variable);
      }
      if (reg.type == Type::None && !isInferred)
        fail(function[id].location, "the register '%{}' is never given a type", function.nameOf(reg.name));
      operand.type = reg.type;
      lackedType = true;
    }
    if (!lackedType || function[id].opcode != portable::Call) return;
    if (const Signature* signature = portable::calleeSignature(function, id))
      portable::applySignature(function, id, *signature);
  }

  void capture(SymbolId function, Variable variable) {
    const auto [entry, isNew] = scopes_.at(function).captured.try_emplace(variable);
    if (!isNew) return;
    const Function& owner = bodyOf(variable.owner);
    const NameId name = bodyOf(function).addName(owner.nameOf(owner.registers[variable.reg].name));
    entry->second = bodyOf(function).addRegister(typeOf(variable), name);
    toPass_.emplace_back(function, variable);
  }

  // The enclosing function makes the block a value as it starts, and this one captures that.
  Operand captureLabel(Function& function, BlockId stub, bool isPlainJump) {
    const std::string_view name = function.nameOf(function[stub].name);
    const Location location = function[function[stub].first].location;
    SymbolId at = function.symbol().parent;
    while (at && (name.empty() || !scopes_.at(at).labels.contains(name))) at = module_.symbols[at].parent;
    if (!at) fail(location, "unknown label '.{}'", name);
    Function& owner = bodyOf(at);
    const BlockId block = scopes_.at(at).labels.at(name);
    if (isPlainJump && clos_.opOf(owner, owner[block].first) == Op::Arguments &&
        !owner.defs(owner[block].first).empty())
      fail(location, "the block '.{}' takes arguments: use 'clos.block' and 'clos.jump'", name);
    const auto [value, isNew] = scopes_.at(at).blockValues.try_emplace(block);
    if (isNew) {
      const Operand def = owner.addTemporary(clos_.type());
      value->second = def.reg();
      addToStart(owner, [&](const Builder& entry, BlockId rest) {
        entry.add(clos_[Op::Block], {def}, {Operand::of(block), Operand::of(rest)});
      });
    }
    capture(function.symbolId(), {at, value->second});
    return function.operandFor(scopes_.at(function.symbolId()).captured.at({at, value->second}));
  }

  template <class Fill>
  static void addToStart(Function& function, Fill fill) {
    const BlockId rest = function.entry();
    fill(Builder::inNewEntry(function), rest);
  }

  void captureLabels(Function& function) {
    const auto isStub = [&](const Operand& use) {
      return use.isBlock() && clos_.opOf(function, function[use.block()].first) == Op::Leave;
    };
    std::map<BlockId, Operand> stubs;
    for (const BlockId block : function.layout()) {
      const InstructionId last = function[block].last;
      if (clos_.opOf(function, last) == Op::Leave) stubs.try_emplace(block, Operand::undefined(clos_.type()));
      if (clos_.opOf(function, last) == Op::Block && isStub(function.uses(last)[0])) {
        const std::vector<Operand> operands = copyOf(function.operands(last));
        const Builder builder = Builder::justBefore(function, block, last);
        builder.add(core::Copy, {operands[0]}, {captureLabel(function, operands[1].block(), false)});
        builder.jump(operands[2].block());
        function.remove(block, last);
      }
      for (const Operand& use : copyOf(function.uses(function[block].last))) {
        if (isStub(use)) stubs[use.block()] = captureLabel(function, use.block(), true);
      }
    }
    for (const auto& [block, value] : stubs) {
      function[function[block].last].opcode = clos_[Op::Jump];
      function.setOperands(function[block].last, {}, {value});
    }
  }

  // Naming an inner function reads what that captures of this one's.
  std::vector<RegisterId> readBeforeAssigned(const Function& function, const Scope& scope) const {
    Function reader = function;
    forEachInstruction(reader, [&](BlockId block, InstructionId id) {
      if (reader.uses(id).empty() || !isNested(reader.uses(id)[0])) return;
      std::vector<Operand> read;
      for (const auto& [variable, reg] : scopes_.at(reader.uses(id)[0].symbol()).captured) {
        if (variable.owner == function.symbolId()) read.push_back(reader.operandFor(variable.reg));
      }
      Builder::justBefore(reader, block, id).add(portable::Barrier, {}, read);
    });
    const auto isWritten = [&](RegisterId reg) {
      return reg.index < scope.registers.size() &&
             std::ranges::count(function.parameters, reg, &Operand::reg) == 0;
    };
    Workspace workspace;
    return findLiveRegisters(reader, workspace, isWritten)[reader.entry()];
  }

  void captureRegisters(Function& function, Scope& scope) {
    for (const RegisterId reg : readBeforeAssigned(function, scope)) {
      const Variable variable = findOutside(function, reg);
      if (!variable.owner) continue;
      const Register own = function.registers[reg];
      const bool isAssigned = scope.assigned.contains(reg);
      if (typeOf(variable) == Type::None)
        fail(function.symbol().location,
             "'%{}' is captured, so its type has to be written where it is assigned",
             function.nameOf(own.name));
      if (typeOf(variable) != own.type && own.type != Type::None) {
        fail(function.symbol().location, "type mismatch: '%{}' is {} in the enclosing function, not {}",
             function.nameOf(own.name), module_.types.nameOf(typeOf(variable)),
             module_.types.nameOf(own.type));
      }
      if (isAssigned) {
        capture(function.symbolId(), variable);
        scope.copies.emplace_back(reg, scope.captured.at(variable));
      } else {
        scope.captured[variable] = reg;
        toPass_.emplace_back(function.symbolId(), variable);
      }
    }
  }

  void passThrough() {
    while (!toPass_.empty()) {
      const auto [symbol, variable] = toPass_.back();
      toPass_.pop_back();
      for (const SymbolId user : scopes_.at(symbol).namedBy) {
        if (user != variable.owner) capture(user, variable);
      }
    }
  }

  void spellOut(Function& function, const Scope& scope) {
    forEachInstruction(function,
                       [&](BlockId block, InstructionId id) { spellOutUse(function, scope, block, id); });
    if (scope.captured.empty()) return;
    addToStart(function, [&](const Builder& entry, BlockId rest) {
      std::vector<Operand> defs;
      for (const auto& [variable, reg] : scope.captured) defs.push_back(function.operandFor(reg));
      entry.add(clos_[Op::Captured], defs, {});
      for (const auto& [to, from] : scope.copies)
        entry.add(core::Copy, {function.operandFor(to)}, {function.operandFor(from)});
      entry.jump(rest);
    });
  }

  void spellOutUse(Function& function, const Scope& scope, BlockId block, InstructionId id) {
    std::vector<Operand> uses = copyOf(function.uses(id));
    if (uses.empty() || !isNested(uses[0]) || uses[0].value != 0) return;
    const bool makes = isFunctionValue(clos_.opOf(function, id));
    if (makes && uses.size() != 1)
      fail(function[id].location, "a nested function finds for itself what it captures");
    std::vector<Operand> closure{uses[0]};
    for (const auto& [variable, reg] : scopes_.at(uses[0].symbol()).captured)
      closure.push_back(function.operandFor(
          variable.owner == function.symbolId() ? variable.reg : scope.captured.at(variable)));
    const std::vector<Operand> defs = copyOf(function.defs(id));
    if (makes) return function.setOperands(id, defs, closure);
    if (function[id].opcode != portable::Call || closure.size() == 1) return;
    uses[0] = Builder::justBefore(function, block, id).compute(clos_[Op::Make], clos_.type(), closure);
    function[id].opcode = clos_[Op::Call];
    function.setOperands(id, defs, uses);
  }

  Editor& editor_;
  Module& module_;
  const Clos& clos_;
  std::map<SymbolId, Scope> scopes_;
  std::vector<std::pair<SymbolId, Variable>> toPass_;  // to the functions that name this one
};

}  // namespace

void resolveScopes(Editor& editor) {
  // Nothing calls it until the closures are lowered.
  if (const SymbolId allocator = editor.module.find(allocatorName))
    editor.module.symbols[allocator].isKept = true;
  ScopeResolver(editor).run();
}

}  // namespace usm::clos
