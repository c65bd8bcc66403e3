// Removes what the whole program never uses, after the reaper of OCaml's Flambda2. The analysis, in reaper/,
// follows addresses forwards from what the outside can see, and then needs backwards. This file rebuilds the
// module from the answer. Invariant: an operand whose node is dead is removed, or becomes `undef`.
#include <algorithm>
#include <numeric>
#include <optional>

#include "engine/debug/debug_nodes.h"
#include "engine/debug/note_edits.h"
#include "engine/ir/reachability.h"
#include "engine/pipeline/pass.h"
#include "isa/portable/opcodes.h"
#include "passes/module/reaper/signature_plan.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace reaper;
using Site = ProgramAnalysis::Site;

void undefine(Operand& operand) { operand.replaceValue(Operand::undefined(operand.type)); }

template <class Item, class Keeps>
void filter(std::vector<Item>& items, Keeps keeps) {
  size_t kept = 0;
  for (size_t i = 0; i < items.size(); i++) {
    if (keeps(i)) items[kept++] = items[i];
  }
  items.resize(kept);
}

class Rebuild {
 public:
  Rebuild(WholeModule& whole, const ProgramAnalysis& analysis, PassContext& context)
      : whole_(whole),
        module_(whole.module),
        analysis_(analysis),
        plan_(module_, analysis),
        context_(context) {}

  void run() {
    for (Function& function : whole_.bodies) {
      function_ = &function;
      if (analysis_.isAlive(function.symbolId())) rebuildFunction();
    }
    if (module_.sourceMap != nullptr) forgetStaleGlobals();
    // Calls have looked at their callees' parameters until now.
    for (Function& function : whole_.bodies) {
      function_ = &function;
      if (analysis_.isAlive(function.symbolId()) && analysis_.bodyOf(function.symbolId()).isEntered)
        rebuildSignature();
    }
    const auto isDead = [&](SymbolId symbol) { return !analysis_.isAlive(symbol); };
    const bool hasDead = std::ranges::any_of(module_.functions, isDead, &FunctionDefinition::symbol) ||
                         std::ranges::any_of(module_.data, isDead, &Data::symbol);
    if (hasDead && (function_ == nullptr || mayChange(function_->symbol().location))) {
      for (Data& data : module_.data) clearDeadAddresses(data);
      removeDefinitions(module_, whole_.bodies, isDead);
    }
    // Each call is now settled, and one version may lack what another needs.
    if (isAllowed_ == true) {
      for (const Function& function : whole_.bodies) module_.symbols[function.symbolId()].olderVersion = {};
    }
  }

 private:
  // The changes rest on each other, so all of them together are one rewrite.
  bool mayChange(Location location) {
    if (!isAllowed_) isAllowed_ = context_.mayRewrite(*function_, location);
    function_->isRewritten = true;
    return *isAllowed_;
  }
  bool mayChange(InstructionId id) { return mayChange((*function_)[id].location); }

  bool isAlive(NodeId node) const { return analysis_.graph().isAlive(node); }
  bool isAlive(const Operand& reg) const {
    return isAlive(analysis_.nodeOf(function_->symbolId(), reg.reg()));
  }

  void rebuildFunction() {
    Function& function = *function_;
    const ProgramAnalysis::Body& body = analysis_.bodyOf(function.symbolId());
    if (!body.isEntered) return emptyFunction();
    if (!function.variables.isEmpty()) forgetStaleSlots();
    auto site = analysis_.sites().begin() + body.firstSite;
    auto write = analysis_.writes().begin() + body.firstWrite;
    const auto isWrite = [&](InstructionId id) {
      return write != analysis_.writes().end() && write->instruction == id &&
             analysis_.graph()[write->node].owner == function.symbolId();
    };
    for (const BlockId block : function.layout()) {
      for (const InstructionId id : function.instructionsOf(block)) {
        bool isNeeded =
            ProgramAnalysis::hasEffect(function, id) ||
            std::ranges::any_of(function.defs(id), [&](const Operand& def) { return isAlive(def); });
        if (function.rowOf(id).has(trait::MakesRecord)) {
          for (Operand& field : function.uses(id)) {
            if (!isAlive(write++->node) && !field.isUndefined() && mayChange(id)) undefine(field);
          }
        } else if (isWrite(id)) {
          isNeeded = isAlive(write++->node);
        } else if (function[id].opcode == portable::Call || function.rowOf(id).has(trait::CallsThrough)) {
          rebuildCall(block, *site++);
        } else if (function[id].opcode == portable::Ret) {
          rebuildReturn(id);
        }
        if (!isNeeded && mayChange(id)) function.remove(block, id);
      }
    }
  }

  // A debugger must not show memory whose stores are left out.
  void forgetStaleSlots() {
    const AddressFlow& flow = analysis_.flow();
    std::map<RegisterId, std::vector<ByteRange>> intact;
    for (const BlockId block : function_->layout()) {
      for (const InstructionId id : function_->instructionsOf(block)) {
        if ((*function_)[id].opcode != portable::StackSlot) continue;
        const RegisterId slot = function_->defs(id)[0].reg();
        if (auto bytes = flow.intactBytesOf(flow.objectAt(analysis_.nodeOf(function_->symbolId(), slot))))
          intact[slot] = std::move(*bytes);
      }
    }
    // A result or an argument may lie in another function's memory.
    function_->variables.forEach([&](VariableNote& note) {
      if (mayReadMemory(note) && note.value.isRegister() && !intact.contains(note.value.reg()) &&
          flow.mayPointToUnreadFields(analysis_.nodeOf(function_->symbolId(), note.value.reg())))
        note = note.unknown();
    });
    forgetPartsOfSlots(*function_, intact);
  }

  void forgetStaleGlobals() {
    for (DescribedGlobal& global : module_.sourceMap->unit->globals) {
      if (global.symbol && analysis_.flow().intactBytesOf(AddressFlow::objectOf(global.symbol)))
        global = {.variable = global.variable, .piece = global.piece};
    }
  }

  // Its address is needed, but nothing can call it.
  void emptyFunction() {
    Function& function = *function_;
    const BlockId entry = function.entry();
    const Location location = function.symbol().location;
    if (function[function[entry].first].opcode == portable::Trap || !mayChange(location)) return;
    function.editLayout() = {function.addBlock()};
    function.append(function.entry(), portable::Trap, {}, {}, location);
  }

  bool isArgumentRead(const Site& site, size_t i) const {
    return std::ranges::any_of(site.callees, [&](SymbolId callee) {
      return isAlive(analysis_.nodeOf(callee, analysis_.bodyOf(callee).function->parameters[i].reg()));
    });
  }

  void rebuildCall(BlockId block, const Site& site) {
    Function& function = *function_;
    const InstructionId id = site.call;
    const auto written = ProgramAnalysis::argumentsOf(function, id);
    uses_.assign(written.begin(), written.end());
    defs_.assign(function.defs(id).begin(), function.defs(id).end());
    const bool goesThroughClosure =
        !site.onlyCallee() && (site.isVersioned || function[id].opcode != portable::Call);
    if (!site.isOpaque) {
      for (size_t i = goesThroughClosure ? 1 : 0; i < uses_.size(); i++) {
        if (!isArgumentRead(site, i) && !ProgramAnalysis::isInMemory(uses_[i].type, uses_[i].passing()))
          undefine(uses_[i]);
      }
      if (!site.callees.empty()) {
        filter(uses_, [&](size_t i) { return plan_.keepsParameter(site.callees[0], i); });
        filter(defs_, [&](size_t i) { return plan_.keepsResult(site.callees[0], i); });
      }
    }
    Opcode opcode = portable::Call;
    if (!goesThroughClosure) {
      uses_.insert(uses_.begin(), site.onlyCallee() ? Operand::of(site.onlyCallee()) : function.uses(id)[0]);
    } else if (isOfDialect(uses_[0].type)) {
      opcode = static_cast<Opcode>(
          std::ranges::find_if(module_.rows,
                               [](const OpcodeRow* row) { return row->has(trait::CallsThrough); }) -
          module_.rows.begin());
    } else if (mayChange(id)) {
      const Operand code = function.addTemporary(Type::I64);
      Inserter{&function, block, id, function[id].location}.add(portable::Load, {code},
                                                                {uses_[0].withDetail(Operand::noDetail)});
      uses_.insert(uses_.begin(), code);
    }
    if ((std::ranges::equal(uses_, function.uses(id)) && defs_.size() == function[id].defCount) ||
        !mayChange(id))
      return;
    function[id].opcode = opcode;
    function.setOperands(id, defs_, uses_);
  }

  void rebuildReturn(InstructionId id) {
    const SymbolId symbol = function_->symbolId();
    uses_.assign(function_->uses(id).begin(), function_->uses(id).end());
    for (size_t i = 0; i < uses_.size(); i++) {
      if (!isAlive(analysis_.resultOf(symbol, i))) undefine(uses_[i]);
    }
    filter(uses_, [&](size_t i) { return plan_.keepsResult(symbol, i); });
    if (!std::ranges::equal(uses_, function_->uses(id)) && mayChange(id))
      function_->setOperands(id, {}, uses_);
  }

  void rebuildSignature() {
    const SymbolId id = function_->symbolId();
    Symbol& symbol = module_.symbols[id];
    const auto keepsParameter = [&](size_t i) {
      return plan_.keepsParameter(id, i) || !mayChange(symbol.location);
    };
    filter(function_->parameters, keepsParameter);
    filter(symbol.signature.parameters, keepsParameter);
    filter(symbol.signature.results,
           [&](size_t i) { return plan_.keepsResult(id, i) || !mayChange(symbol.location); });
  }

  void clearDeadAddresses(Data& data) const {
    const auto isDead = [&](const Data::Piece& it) {
      return it.kind == Data::Piece::Kind::Address && !analysis_.isAlive(it.symbol);
    };
    if (std::ranges::none_of(data.pieces, isDead)) return;
    Data cleared{data.symbol, data.alignment};
    for (const Data::Piece& piece : data.pieces) {
      if (piece.kind == Data::Piece::Kind::Bytes) {
        cleared.appendBytes(std::string_view(data.bytes).substr(piece.offset, piece.size));
      } else if (piece.kind == Data::Piece::Kind::Zeros || isDead(piece)) {
        cleared.appendZeros(piece.size);
      } else {
        cleared.appendAddress(piece.symbol, piece.offset, static_cast<unsigned>(piece.size));
      }
    }
    data = std::move(cleared);
  }

  WholeModule& whole_;
  Module& module_;
  const ProgramAnalysis& analysis_;
  const SignaturePlan plan_;
  PassContext& context_;
  std::optional<bool> isAllowed_;
  Function* function_ = nullptr;
  std::vector<Operand> defs_;
  std::vector<Operand> uses_;
};

Preservation preservationOf(std::string_view option) {
  if (option == "yes") return Preservation::Always;
  if (option == "no") return Preservation::Never;
  if (option.empty() || option == "auto") return Preservation::IfClosureIsUnknown;
  fail({}, "'preserve-direct-calls' takes yes, no or auto, not '{}'", option);
}

}  // namespace

void reap(WholeModule& whole) {
  if (!std::ranges::all_of(whole.bodies, isPortable)) return;
  std::vector<size_t> all(whole.bodies.size());
  std::iota(all.begin(), all.end(), 0);
  whole.forEach(all, [&](size_t index, PassContext& context) { requireSsa(whole.bodies[index], context); });
  const ProgramAnalysis analysis(whole.module, whole.bodies,
                                 preservationOf(valueOf(whole.options, "preserve-direct-calls")));
  if (const std::string_view name = valueOf(whole.options, "why"); !name.empty()) {
    if (!whole.module.find(name)) fail({}, "there is no global named '{}'", name);
    whole.report(explain(analysis, whole.module, whole.module.find(name)));
  }
  whole.forEach(std::array<size_t, 1>{},
                [&](size_t, PassContext& context) { Rebuild(whole, analysis, context).run(); });
}

}  // namespace usm::passes
