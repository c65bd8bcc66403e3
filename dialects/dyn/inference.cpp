// Sparse conditional propagation (Wegman and Zadeck, 1991), of types and across calls. All starts unreached,
// and a block is looked at only once an edge to it is alive. Invariant: a fact only rises, from unreached to
// a type with a known truth, to that type, to $any; so each instruction is visited a bounded number of times
// for each operand.
#include "dialects/dyn/inference.h"

#include <algorithm>

#include "isa/portable/call_signatures.h"

namespace usm::dyn {
namespace {

using namespace portable;

bool hasOpenParameter(const Function& function) {
  return std::ranges::count(function.signature().parameters, Type::None, &Parameter::type) != 0;
}

}  // namespace

Fact Version::factOf(const Operand& operand) const {
  if (operand.isRegister()) return facts[operand.reg()];
  if (operand.isUndefined() && operand.type == Type::None) return {Fact::Unspecified};
  const bool isKnown = operand.isImmediate() && isInteger(operand.type);
  return Fact::of(registerTypeOf(operand.type), isKnown ? std::optional(operand.value != 0) : std::nullopt);
}

Inference::Inference(Editor& editor) : editor_(editor), dyn_(editor.dyn) {
  for (Function& function : editor.bodies) prepare(function);
  findRoots();
  for (; !toVisit_.empty(); toVisit_.pop_front()) visit(Work(toVisit_.front()));
}

void Inference::prepare(Function& function) {
  const ControlFlowGraph& graph = editor_.workspace.controlFlow(function);
  auto& results = editor_.module.symbols[function.symbolId()].signature.results;
  forEachInstruction(function, [&](BlockId block, InstructionId id) {
    if (function[id].opcode == Ret && results.empty()) results.resize(function[id].useCount);
    if (!function.isPhi(id) || function[id].useCount == 2 * graph.predecessors(block).size()) return;
    std::set<BlockId> missing(graph.predecessors(block).begin(), graph.predecessors(block).end());
    for (const Operand& use : function.uses(id)) {
      if (use.isBlock()) missing.erase(use.block());
    }
    for (const BlockId from : missing)
      function.addPhiInput(id, from, Operand::undefined(function.defs(id)[0].type));
  });
  forEachInstruction(function, [&](BlockId, InstructionId id) {
    if (function[id].opcode == Ret && function[id].useCount != results.size())
      fail(function[id].location, "each 'ret' of '@{}' has to give {} value{}", function.symbol().name,
           results.size(), results.size() == 1 ? "" : "s");
  });
  shared_[function.symbolId()].readers.compute(function);
}

// A caller that this module cannot see passes and gets $any where no type is written.
void Inference::findRoots() {
  const auto takeAddress = [&](SymbolId symbol) {
    if (shared_.contains(symbol)) shared_[symbol].isCalledBlindly = true;
  };
  for (const Alias& alias : editor_.module.aliases) takeAddress(alias.target);
  for (const Data& data : editor_.module.data) {
    for (const Data::Piece& piece : data.pieces) takeAddress(piece.symbol);
  }
  for (const Function& function : editor_.bodies) {
    const Symbol& symbol = function.symbol();
    // What is only run, as `main` or by its name, may give a machine value.
    const bool isLinkedTo = symbol.linkage != Linkage::Local && !symbol.isKept && symbol.name != "main";
    if (isLinkedTo || symbol.linkage == Linkage::Weak ||
        (symbol.isVisibleOutside() && hasOpenParameter(function)))
      takeAddress(function.symbolId());
    forEachInstruction(function, [&](BlockId, InstructionId id) {
      const auto uses = function.uses(id);
      for (const Operand& use : uses.subspan(function[id].opcode == Call && uses[0].value == 0 ? 1 : 0)) {
        if (!use.isSymbol()) continue;
        takeAddress(use.symbol());
        const Symbol& named = editor_.module.symbols[use.symbol()];
        const auto isOpen = [&](const Parameter& it) {
          return it.type == Type::None || dyn_.isCounted(it.type);
        };
        if (function[id].opcode >= End && dyn_.opOf(function, id) == Op::Foreign &&
            (std::ranges::any_of(named.signature.parameters, isOpen) ||
             std::ranges::any_of(named.signature.results, isOpen)))
          fail(function[id].location,
               "'@{}' is used through '{}', so its signature needs written types that are not counted",
               named.name, function.rowOf(id).name());
      }
    });
  }
  for (const Function& function : editor_.bodies) {
    const bool isCalledBlindly = shared_[function.symbolId()].isCalledBlindly;
    if (hasOpenParameter(function) && !isCalledBlindly) continue;
    Version& root = *roots_.emplace_back(&versionFor(function, {}));
    for (Fact& result : root.results) {
      if (isCalledBlindly && result.level == Fact::Unreached) result = Fact::of(dyn_.any());
    }
  }
}

// No types at all stand for the most general version.
Version& Inference::versionFor(const Function& function, std::vector<Type> parameters) {
  auto& versions = shared_[function.symbolId()].versions;
  const Signature& signature = function.signature();
  if (versions.size() >= versionLimit && !versions.contains(parameters)) {
    for (size_t i = 0; i < parameters.size(); i++) {
      if (signature.parameters[i].type == Type::None && dyn_.kindOf(parameters[i]))
        parameters[i] = dyn_.any();
    }
  }
  for (size_t i = parameters.size(); i < signature.parameters.size(); i++)
    parameters.push_back(signature.parameters[i].type == Type::None ? dyn_.any()
                                                                    : signature.parameters[i].type);
  Version*& version = versions[parameters];
  if (version != nullptr) return *version;
  version = &versions_.emplace_back(Version{&function, parameters});
  version->index = static_cast<uint32_t>(versions_.size() - 1);
  version->facts.resize(function.registers.size());
  version->isAlive.resize(function.blockCount());
  for (size_t i = 0; i < parameters.size(); i++)
    version->facts[function.parameters[i].reg()] = Fact::of(registerTypeOf(parameters[i]));
  for (const Parameter& result : signature.results)
    version->results.push_back(result.type == Type::None ? Fact() : Fact::of(registerTypeOf(result.type)));
  reach(*version, function.entry());
  return *version;
}

Fact Inference::join(const Fact& a, const Fact& b, Location location) const {
  if (a.level != Fact::Typed || b.level != Fact::Typed) return a.level > b.level ? a : b;
  if (a.type == b.type) return Fact::of(a.type, a.truth == b.truth ? a.truth : std::nullopt);
  if (!dyn_.kindOf(a.type) || !dyn_.kindOf(b.type)) {
    const TypeTable& types = editor_.module.types;
    fail(location, "type mismatch: a value is {} on one path and {} on another, and $any cannot hold both",
         types.nameOf(a.type), types.nameOf(b.type));
  }
  return Fact::of(dyn_.any());
}

void Inference::reach(Version& version, BlockId block) {
  const bool isNew = std::exchange(version.isAlive[block], 1) == 0;
  for (const InstructionId id : version.function->instructionsOf(block)) {
    if (!isNew && !version.function->isPhi(id)) break;
    toVisit_.push_back({&version, block, id});
  }
}

const Signature* Inference::openSignatureOf(const Function& function, InstructionId call) const {
  const Operand& callee = function.uses(call)[0];
  if (!callee.isSymbol() || callee.value != 0 || calleeSignature(function, call) != nullptr) return nullptr;
  const Symbol& symbol = editor_.module.symbols[callee.symbol()];
  return symbol.kind == Symbol::Kind::Function ? &symbol.signature : nullptr;
}

void Inference::visit(const Work& work) {
  Version& version = *work.version;
  const Function& function = *version.function;
  const Instruction& instruction = function[work.id];
  for (const Operand& use : function.uses(work.id)) {
    if (use.isUndefined() && use.type == Type::None && instruction.opcode != core::Phi)
      fail(instruction.location, "this reads a register that has no type, and that no path to here assigns");
  }
  if (instruction.opcode == Call) visitCall(work);
  if (instruction.opcode == Ret) visitReturn(work);
  if (!instruction.next) visitBranch(work);
  const auto defs = function.defs(work.id);
  for (size_t i = 0; i < defs.size(); i++) {
    Fact fact = version.facts[defs[i].reg()];
    if (defs[i].type != Type::None) {
      fact = Fact::of(registerTypeOf(defs[i].type));
    } else if (instruction.opcode == core::Phi) {
      const auto uses = function.uses(work.id);
      for (size_t k = 0; k < uses.size(); k += 2) {
        if (version.liveEdges.contains({uses[k].block(), work.block}))
          fact = join(fact, version.factOf(uses[k + 1]), instruction.location);
      }
    } else {
      fact = join(fact, naturalFactOf(version, work.id, i), instruction.location);
    }
    if (std::exchange(version.facts[defs[i].reg()], fact) == fact) continue;
    for (const UseLists::Reader reader : shared_[function.symbolId()].readers[defs[i].reg()]) {
      if (version.isAlive[reader.block] != 0)
        toVisit_.push_back({&version, reader.block, reader.instruction});
    }
  }
}

void Inference::visitCall(const Work& work) {
  const Function& function = *work.version->function;
  const Signature* signature = openSignatureOf(function, work.id);
  if (signature == nullptr) return;
  const auto uses = function.uses(work.id);
  const Location location = function[work.id].location;
  const std::string_view name = editor_.module.symbols[uses[0].symbol()].name;
  const size_t count = signature->parameters.size();
  if (signature->isVariadic ? uses.size() - 1 < count : uses.size() - 1 != count)
    fail(location, "'@{}' takes {} argument{}, not {}", name, count, count == 1 ? "" : "s", uses.size() - 1);
  if (const size_t defCount = function[work.id].defCount;
      defCount != 0 && defCount != signature->results.size())
    fail(location, "'@{}' has {} result{}, not {}", name, signature->results.size(),
         signature->results.size() == 1 ? "" : "s", defCount);
  const Function* callee = editor_.bodyOf(uses[0].symbol());
  if (callee == nullptr) return;
  std::vector<Type> parameters;
  for (size_t i = 0; i < count && callee->symbol().linkage != Linkage::Weak; i++) {
    const Fact argument = work.version->factOf(uses[i + 1]);
    if (argument.level == Fact::Unreached) return;
    parameters.push_back(signature->parameters[i].type == Type::None ? argument.type
                                                                     : signature->parameters[i].type);
  }
  Version& version = versionFor(*callee, std::move(parameters));
  work.version->callees[work.id] = &version;
  version.callers.emplace(work.version->index, work.block, work.id);
}

void Inference::visitReturn(const Work& work) {
  Version& version = *work.version;
  const Function& function = *version.function;
  for (size_t i = 0; i < version.results.size(); i++) {
    if (function.signature().results[i].type != Type::None) continue;
    const Fact result =
        join(version.results[i], version.factOf(function.uses(work.id)[i]), function[work.id].location);
    if (std::exchange(version.results[i], result) == result) continue;
    for (const auto& [caller, block, call] : version.callers)
      toVisit_.push_back({&versions_[caller], block, call});
  }
}

void Inference::visitBranch(const Work& work) {
  Version& version = *work.version;
  const Function& function = *version.function;
  const Opcode opcode = function[work.id].opcode;
  auto uses = function.uses(work.id);
  const bool wantsTruth = opcode == JumpNotZero || opcode == dyn_[Op::JumpTrue];
  if (wantsTruth || opcode == JumpZero || opcode == dyn_[Op::JumpFalse]) {
    const Fact condition = version.factOf(uses[0]);
    if (condition.level == Fact::Unreached) return;
    if (condition.truth) uses = uses.subspan(*condition.truth == wantsTruth ? 1 : 2, 1);
  }
  for (const Operand& use : uses) {
    if (use.isBlock() && version.liveEdges.emplace(work.block, use.block()).second)
      reach(version, use.block());
  }
}

Fact Inference::naturalFactOf(const Version& version, InstructionId id, size_t def) const {
  const Function& function = *version.function;
  const Op op = dyn_.opOf(function, id);
  if (op != Op::Foreign) return factOfOperation(version, id, op);
  const Operand& target = function.defs(id)[def];
  const Signature* signature = function[id].opcode == Call ? openSignatureOf(function, id) : nullptr;
  if (signature != nullptr) {
    if (const auto callee = version.callees.find(id); callee != version.callees.end())
      return callee->second->results[def];
    if (editor_.bodyOf(function.uses(id)[0].symbol()) != nullptr) return {};
    return Fact::of(signature->results[def].type == Type::None
                        ? dyn_.any()
                        : registerTypeOf(signature->results[def].type));
  }
  const bool isWritten =
      target.type != Type::None && (!dyn_.isCounted(target.type) || function[id].opcode == Call);
  return isWritten && function[id].opcode != core::Copy ? Fact::of(registerTypeOf(target.type))
                                                        : factOfPortable(version, id);
}

Fact Inference::factOfOperation(const Version& version, InstructionId id, Op op) const {
  const Function& function = *version.function;
  if (op == Op::String) return Fact::of(dyn_.typeOf(Kind::String));
  Kinds kinds;
  for (const Operand& use : function.uses(id)) {
    const Fact fact = version.factOf(use);
    if (fact.level != Fact::Typed) return fact;
    if (!dyn_.kindOf(fact.type)) refuseType(function, id, fact.type);
    kinds.push_back(*dyn_.kindOf(fact.type));
  }
  const Fact first = version.factOf(function.uses(id)[0]);
  if (op == Op::Cast)
    return function.defs(id)[0].type == Type::None ? first : Fact::of(function.defs(id)[0].type);
  Outcome outcome = outcomeOf(op, kinds);
  if (first.truth && (op == Op::Truth || op == Op::Not)) outcome.answer = *first.truth == (op == Op::Truth);
  return outcome.result ? Fact::of(dyn_.typeOf(*outcome.result), outcome.answer) : Fact{Fact::Unspecified};
}

Type Inference::operandTypeOf(const Version& version, InstructionId id) const {
  const Function& function = *version.function;
  const Opcode opcode = function[id].opcode;
  const bool isUniform = core::owns(opcode) || isOperator(opcode) || isMathFunction(opcode);
  if (isUniform && function.defs(id)[0].type != Type::None && !dyn_.isCounted(function.defs(id)[0].type))
    return function.defs(id)[0].type;
  const auto uses = function.uses(id);
  for (const Operand& use : uses.first(isShift(opcode) || isRotation(opcode) ? 1 : uses.size())) {
    if (const Fact fact = version.factOf(use); fact.level == Fact::Typed && !dyn_.isCounted(fact.type))
      return fact.type;
  }
  const bool needsFloat = takesFloats(opcode) && opcode != FExt;
  return needsFloat ? Type::F64 : Type::I64;
}

Fact Inference::factOfPortable(const Version& version, InstructionId id) const {
  const Function& function = *version.function;
  const Opcode opcode = function[id].opcode;
  const auto uses = function.uses(id);
  if (opcode == core::Copy) return version.factOf(uses[0]);
  if (opcode == Select) return join(version.factOf(uses[1]), version.factOf(uses[2]), function[id].location);
  if (opcode == StackSlot || opcode == Alloca || opcode == StackSave || opcode == ThreadAddress)
    return Fact::of(Type::I64);
  if (!isArithmetic(opcode) || isConversion(opcode))
    fail(function[id].location, "the target of this '{}' needs a written type that is not counted",
         function.rowOf(id).name());
  for (const Operand& use : uses) {
    if (version.factOf(use).level != Fact::Typed) return version.factOf(use);
  }
  const Type type = operandTypeOf(version, id);
  return Fact::of(isComparison(opcode) ? withLanesOf(type, Type::I1) : type);
}

}  // namespace usm::dyn
