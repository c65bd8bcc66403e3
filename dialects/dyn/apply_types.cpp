// Writes each version that is needed as a function of its own, with the inferred types and without its dead
// blocks. Wherever a value's type differs from what its reader or its register needs, a cast goes between.
#include <algorithm>

#include "dialects/dyn/inference.h"
#include "engine/ir/verifier.h"
#include "isa/portable/call_signatures.h"

namespace usm::dyn {
namespace {

using namespace portable;
using Symbols = std::map<const Version*, SymbolId>;

Signature signatureOf(const Version& version) {
  Signature signature = version.function->signature();
  for (size_t i = 0; i < signature.parameters.size(); i++)
    signature.parameters[i].type = version.parameters[i];
  for (size_t i = 0; i < signature.results.size(); i++) {
    if (signature.results[i].type == Type::None) signature.results[i].type = version.results[i].type;
  }
  return signature;
}

void boxOpenTypes(const Dyn& dyn, Signature& signature) {
  for (auto* list : {&signature.parameters, &signature.results}) {
    for (Parameter& it : *list) it.type = it.type == Type::None ? dyn.any() : it.type;
  }
}

// It edits a copy, whose ids are those of the function that the inference has seen.
class Typing {
 public:
  Typing(Editor& editor, const Inference& inference, const Version& version, const Symbols& symbols,
         Function& copy)
      : editor_(editor),
        dyn_(editor.dyn),
        inference_(inference),
        version_(version),
        original_(*version.function),
        symbols_(symbols),
        function_(copy),
        edges_(copy) {}

  void run() {
    for (RegisterId reg(0); reg.index < original_.registers.size(); reg.index++) {
      if (function_.registers[reg].type == Type::None)
        function_.registers[reg].type = version_.facts[reg].type;
    }
    for (Operand& parameter : function_.parameters) parameter = function_.operandFor(parameter.reg());
    std::erase_if(function_.editLayout(), [&](BlockId block) { return version_.isAlive[block] == 0; });
    forEachAlive([&](BlockId block, InstructionId id) {
      if (!original_.isPhi(id)) rewrite(block, id);
    });
    // Only now are the edges final.
    forEachAlive([&](BlockId block, InstructionId id) {
      if (original_.isPhi(id)) rewritePhi(block, id);
    });
    edges_.finish();
  }

 private:
  template <class Visit>
  void forEachAlive(Visit visit) const {
    forEachInstruction(original_, [&](BlockId block, InstructionId id) {
      if (version_.isAlive[block] != 0) visit(block, id);
    });
  }

  bool isTyped(const Operand& use) const { return version_.factOf(use).level == Fact::Typed; }
  Operand unspecified(Type type) const {
    return dyn_.isCounted(type) || isVector(type) ? Operand::undefined(type) : Operand::constant(type, 0);
  }

  Operand typed(const Operand& use) const {
    if (!isTyped(use)) return unspecified(Type::I64);
    return use.isRegister() && use.type == Type::None ? use.withType(version_.factOf(use).type) : use;
  }

  bool needsCast(Type from, Type to) const { return from != to && dyn_.kindOf(from) && dyn_.kindOf(to); }

  // The verifier does not judge an instruction that has a value of this dialect.
  void refuseIfCountedMeetsMachineType(Type from, Type to) const {
    const auto lacksKind = [&](Type type) {
      return (isInteger(type) || isFloat(type) || isVector(type)) && !dyn_.kindOf(type);
    };
    if ((dyn_.isCounted(from) && lacksKind(to)) || (lacksKind(from) && dyn_.isCounted(to))) {
      const TypeTable& types = editor_.module.types;
      fail(before_.location, "type mismatch: {} cannot be cast to {}", types.nameOf(from), types.nameOf(to));
    }
  }

  // What else no cast can mend is left for the verifier.
  template <class Place>
  Operand castTo(Type type, const Operand& use, Place place) const {
    if (!isTyped(use)) return unspecified(type).withDetail(use.detail);
    refuseIfCountedMeetsMachineType(typed(use).type, type);
    if (!needsCast(typed(use).type, type)) return typed(use);
    return place().compute(dyn_[Op::Cast], type, {plain(typed(use))}).withDetail(use.detail);
  }
  Operand castTo(Type type, const Operand& use) const {
    return castTo(type, use, [&] { return before_; });
  }

  // For a reader that knows nothing of this dialect.
  Operand uncounted(const Operand& use, Type otherwise = Type::I64) const {
    return !isTyped(use) || dyn_.isCounted(typed(use).type) ? castTo(otherwise, use) : typed(use);
  }

  void rewritePhi(BlockId block, InstructionId id) {
    before_ = Builder::justBefore(function_, block, id);
    const Operand def = function_.operandFor(original_.defs(id)[0].reg());
    const auto written = original_.uses(id);
    std::vector<Operand> uses;
    for (size_t i = 0; i < written.size(); i += 2) {
      const BlockId from = written[i].block();
      if (version_.liveEdges.contains({from, block}))
        uses.insert(uses.end(), {written[i], castTo(def.type, written[i + 1],
                                                    [&] { return edges_.onEdge(from, block); })});
    }
    function_.setOperands(id, {def}, uses);
  }

  void rewrite(BlockId block, InstructionId id) {
    before_ = Builder::justBefore(function_, block, id);
    const Builder after = Builder::justAfter(function_, block, id);
    uses_ = copyOf(original_.uses(id));
    defs_ = copyOf(original_.defs(id));
    for (size_t i = 0; i < defs_.size(); i++) {
      const Operand target = function_.operandFor(defs_[i].reg());
      if (defs_[i].type == Type::None) defs_[i].type = target.type;
      const Fact natural = inference_.naturalFactOf(version_, id, i);
      const bool isCopy = original_[id].opcode == core::Copy;
      if (natural.level != Fact::Typed && original_[id].opcode != Call && !isCopy && !canOnlyFail(id)) {
        function_[id].opcode = core::Copy;
        function_[id].flags = 0;
        function_[id].record = {};
        return function_.setOperands(id, {target}, {unspecified(target.type)});
      }
      if (!isCopy && natural.level == Fact::Typed && isArithmetic(original_[id].opcode))
        refuseIfCountedMeetsMachineType(natural.type, target.type);
      if (isCopy || (natural.level == Fact::Typed ? !needsCast(natural.type, target.type)
                                                  : natural.type == target.type))
        continue;
      defs_[i] = function_.addTemporary(natural.type);
      natural.level == Fact::Typed ? after.add(dyn_[Op::Cast], {target}, {defs_[i]})
                                   : after.add(core::Copy, {target}, {unspecified(target.type)});
    }
    const Op op = dyn_.opOf(original_, id);
    if (!original_[id].next && decideBranch(block, id)) return;
    if (original_[id].opcode == Call) return rewriteCall(block, id);
    op == Op::Foreign ? rewriteUses(id) : rewriteOperation(id, op);
    function_.setOperands(id, defs_, uses_);
  }

  bool canOnlyFail(InstructionId id) const {
    return dyn_.opOf(original_, id) != Op::Foreign &&
           std::ranges::all_of(uses_, [&](const Operand& use) { return isTyped(use); });
  }

  // True if some edge is dead. If all are, the condition comes from a call that never returns.
  bool decideBranch(BlockId block, InstructionId id) {
    const auto isDead = [&](const Operand& use) {
      return use.isBlock() && !version_.liveEdges.contains({block, use.block()});
    };
    if (std::ranges::none_of(uses_, isDead)) return false;
    std::erase_if(uses_, [&](const Operand& use) { return !use.isBlock() || isDead(use); });
    function_[id].opcode = uses_.empty() ? Trap : Jump;
    function_[id].flags = 0;
    function_.setOperands(id, {}, uses_);
    return true;
  }

  void rewriteOperation(InstructionId id, Op op) {
    for (Operand& use : uses_) {
      if (use.isBlock() || op == Op::String) continue;
      use = typed(use);
      if (!dyn_.kindOf(use.type)) refuseType(function_, id, use.type);
    }
    if (op != Op::JumpTrue && op != Op::JumpFalse) return;
    if (uses_[0].type != Type::I1) uses_[0] = before_.compute(dyn_[Op::Truth], Type::I1, {uses_[0]});
    function_[id].opcode = op == Op::JumpTrue ? JumpNotZero : JumpZero;
  }

  void rewriteUses(InstructionId id) {
    const Opcode opcode = original_[id].opcode;
    for (size_t i = 0; i < uses_.size(); i++) {
      Operand& use = uses_[i];
      if (use.isBlock()) continue;
      if (opcode == core::Copy || (opcode == Select && i != 0)) {
        use = castTo(defs_[0].type, use);
      } else if (opcode == Ret) {
        use = castTo(version_.results[i].type, use);
      } else if (isArithmetic(opcode) && opcode != Select &&
                 (i == 0 || (!isShift(opcode) && !isRotation(opcode)))) {
        use = uncounted(use, inference_.operandTypeOf(version_, id));
      } else if (defs_.size() == 1 && (opcode == Splat || opcode == Build || (opcode == Insert && i == 1))) {
        use = uncounted(use, laneTypeOf(defs_[0].type));
      } else if (!core::owns(opcode) && !portable::owns(opcode) && isTyped(use) &&
                 dyn_.isCounted(typed(use).type)) {
        fail(before_.location, "'{}' cannot take {}, which is counted", original_.rowOf(id).name(),
             editor_.module.types.nameOf(typed(use).type));
      } else {
        use = uncounted(use);
      }
    }
  }

  void rewriteCall(BlockId block, InstructionId id) {
    const bool isOpen = inference_.openSignatureOf(original_, id) != nullptr;
    const auto callee = version_.callees.find(id);
    if (callee != version_.callees.end()) {
      uses_[0] = Operand::of(symbols_.at(callee->second));
    } else if (isOpen && editor_.bodyOf(uses_[0].symbol()) != nullptr) {
      // An argument comes from a call that never returns.
      for (const Operand& def : defs_) before_.add(core::Copy, {plain(def)}, {unspecified(plain(def).type)});
      return function_.remove(block, id);
    }
    uses_[0] = uncounted(uses_[0]);
    const Signature signature = !isOpen                            ? Signature()
                                : callee != version_.callees.end() ? signatureOf(*callee->second)
                                                                   : externalSignatureOf(uses_[0].symbol());
    for (size_t i = 1; i < uses_.size(); i++) {
      uses_[i] = !isOpen ? typed(uses_[i])
                 : i <= signature.parameters.size()
                     ? castTo(registerTypeOf(signature.parameters[i - 1].type), uses_[i])
                     : uncounted(uses_[i]);
    }
    // A result that is not wanted still has to be released.
    for (size_t i = defs_.size(); i < signature.results.size(); i++)
      defs_.push_back(function_.addTemporary(registerTypeOf(signature.results[i].type)));
    function_.setOperands(id, defs_, uses_);
    if (isOpen) applySignature(function_, id, signature);
  }

  Signature externalSignatureOf(SymbolId symbol) const {
    Signature signature = editor_.module.symbols[symbol].signature;
    boxOpenTypes(dyn_, signature);
    return signature;
  }

  Editor& editor_;
  const Dyn& dyn_;
  const Inference& inference_;
  const Version& version_;
  const Function& original_;
  const Symbols& symbols_;
  Function& function_;
  FlowEditor edges_;
  Builder before_;
  std::vector<Operand> defs_;
  std::vector<Operand> uses_;
};

std::string nameFor(const Editor& editor, const Version& version) {
  std::string name(version.function->symbol().name);
  for (size_t i = 0; i < version.parameters.size(); i++) {
    if (version.function->signature().parameters[i].type != Type::None) continue;
    const std::optional<Kind> kind = editor.dyn.kindOf(version.parameters[i]);
    (name += '.') += kind ? std::string(kindNames[static_cast<size_t>(*kind)])
                          : editor.module.types.nameOf(version.parameters[i]).substr(1);
  }
  return name;
}

}  // namespace

void applyTypes(Editor& editor) {
  Module& module = editor.module;
  const Inference inference(editor);
  Symbols symbols;
  std::vector<const Version*> needed(inference.roots().begin(), inference.roots().end());
  for (const Version* root : needed) symbols[root] = root->function->symbolId();
  for (size_t i = 0; i < needed.size(); i++) {
    for (const auto& [call, callee] : needed[i]->callees) {
      if (symbols.contains(callee)) continue;
      const Symbol original = callee->function->symbol();
      const SymbolId id = symbols[needed.emplace_back(callee)] =
          editor.addSymbol(nameFor(editor, *callee), original.location, Symbol::Kind::Function);
      editor.describeLike(id, callee->function->symbolId());
    }
  }
  // The originals keep their signatures until all versions are written.
  std::vector<Function> typed;
  std::vector<Signature> signatures;
  for (const Version* version : needed) {
    Function& copy = typed.emplace_back(*version->function);
    copy.moveTo(module, symbols[version]);
    Typing(editor, inference, *version, symbols, copy).run();
    signatures.push_back(signatureOf(*version));
  }
  std::set<SymbolId> kept;
  for (size_t i = 0; i < needed.size(); i++) {
    module.symbols[symbols[needed[i]]].signature = signatures[i];
    kept.insert(symbols[needed[i]]);
  }
  for (const FunctionDefinition& definition : std::exchange(module.functions, {})) {
    Symbol& symbol = module.symbols[definition.symbol];
    if (!kept.contains(definition.symbol)) symbol = {.name = symbol.name};
    if (!kept.contains(symbol.olderVersion)) symbol.olderVersion = {};
  }
  for (Symbol& symbol : module.symbols) boxOpenTypes(editor.dyn, symbol.signature);
  for (const Function& function : typed) module.functions.push_back({function.symbolId()});
  editor.bodies = std::move(typed);
  for (const Function& function : editor.bodies) verify(function, editor.workspace);
}

}  // namespace usm::dyn
