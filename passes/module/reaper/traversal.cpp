#include "passes/module/reaper/traversal.h"

#include "isa/portable/opcodes.h"

namespace usm::passes::reaper {
namespace {

using namespace portable;

constexpr uint8_t wordSize = 8;
constexpr int64_t largestFollowedCopy = 256;  // bytes, since a copy is followed word by word

// Any other type can hold an address only after that has escaped, through a conversion.
bool canHoldAddress(Type type) { return type == Type::I64 || isOfDialect(type); }

}  // namespace

void ProgramAnalysis::Traversal::run() {
  Body& body = analysis_.bodies_[symbol_];
  if (body.data != nullptr) return visitData(*body.data);
  body.firstSite = static_cast<uint32_t>(analysis_.sites_.size());
  body.firstWrite = static_cast<uint32_t>(analysis_.writes_.size());
  for (const BlockId block : function_->layout()) {
    for (InstructionId id = (*function_)[block].first; id; id = (*function_)[id].next) visit(id);
  }
}

// Each mention of a global has a node, which counts only if this function or datum is alive.
NodeId ProgramAnalysis::Traversal::valueOf(const Operand& operand) {
  if (operand.isRegister()) return analysis_.nodeOf(symbol_, operand.reg());
  if (!operand.isSymbol()) return constants;
  const NodeId mention = graph_.add(symbol_);
  graph_.need(mention, DependencyGraph::nodeOf(operand.symbol()));
  if (analysis_.bodies_[operand.symbol()].data != nullptr) analysis_.enter(operand.symbol());
  flow_.point(mention, AddressFlow::objectOf(operand.symbol()), operand.value);
  return mention;
}

void ProgramAnalysis::Traversal::visitData(const Data& data) {
  int64_t offset = 0;
  for (const Data::Piece& piece : data.pieces) {
    if (piece.kind == Data::Piece::Kind::Address) {
      if (piece.size != wordSize) flow_.escape(AddressFlow::objectOf(symbol_));
      const NodeId field = flow_.fieldOf(AddressFlow::objectOf(symbol_), offset, wordSize, true);
      const NodeId value = valueOf(Operand::of(piece.symbol, piece.offset));
      flow_.copy(value, field);
      graph_.need(field == outside ? own_ : field, value);
    }
    offset += static_cast<int64_t>(piece.size);
  }
}

void ProgramAnalysis::Traversal::visit(InstructionId id) {
  const OpcodeRow& row = function_->rowOf(id);
  const Opcode opcode = (*function_)[id].opcode;
  if (visitMove(id) || visitAccess(id) || visitBlockWrite(id)) return;
  if (opcode == Call || row.has(trait::CallsThrough)) return visitCall(id);
  if (opcode == StackSlot || row.has(trait::MakesRecord)) return visitRecord(id);
  if (opcode == TailCall) return visitTailCall(id);
  opcode == Ret ? visitReturn(id) : visitOther(id);
}

bool ProgramAnalysis::Traversal::visitMove(InstructionId id) {
  const Opcode opcode = (*function_)[id].opcode;
  if (opcode != core::Phi && opcode != core::Copy && opcode != Select && opcode != Add && opcode != Sub)
    return false;
  const Operand& def = function_->defs(id)[0];
  if (!canHoldAddress(def.type)) return false;
  const NodeId result = valueOf(def);
  auto uses = function_->uses(id);
  int64_t offset = 0;
  if (opcode == Add || opcode == Sub) {
    const size_t constant = opcode == Add && uses[0].isImmediate() ? 0 : 1;
    if (!uses[constant].isImmediate() || !fitsSigned(uses[constant].value, 32)) return false;
    offset = opcode == Add ? uses[constant].value : -uses[constant].value;
    uses = uses.subspan(1 - constant, 1);
  } else if (opcode == Select) {
    graph_.need(result, valueOf(uses[0]));
    uses = uses.subspan(1);
  }
  for (const Operand& use : uses) {
    if (use.isBlock() || use.isUndefined()) continue;
    const NodeId value = valueOf(use);
    flow_.copy(value, result, offset);
    graph_.need(result, value);
  }
  return true;
}

NodeId ProgramAnalysis::Traversal::addStore(NodeId address, int32_t offset, uint8_t size, NodeId value) {
  const NodeId stored = graph_.add(symbol_);
  flow_.copy(value, stored);
  flow_.store(address, offset, size, stored);
  graph_.need(stored, value);
  return stored;
}

bool ProgramAnalysis::Traversal::visitAccess(InstructionId id) {
  const Instruction& instruction = (*function_)[id];
  const bool readsField = function_->rowOf(id).has(trait::ReadsField);
  if ((instruction.opcode != Load && instruction.opcode != Store && !readsField) || function_->isVolatile(id))
    return false;
  const auto uses = function_->uses(id);
  const Operand& moved = instruction.opcode == Store ? uses[1] : function_->defs(id)[0];
  if (bytesOf(moved.type) > wordSize) return false;
  const auto size = static_cast<uint8_t>(readsField ? wordSize : accessedBytesOf(moved.type));
  const NodeId address = valueOf(uses[0]);
  const NodeId value = valueOf(moved);
  if (instruction.opcode == Store) {
    const NodeId stored = addStore(address, 0, size, value);
    if (!canHoldAddress(moved.type)) flow_.pointAnywhere(stored);
    graph_.need(stored, address);
    analysis_.writes_.push_back({id, stored});
  } else {
    flow_.load(address, readsField ? static_cast<int32_t>(uses[1].value * wordSize) : 0, size, value);
    if (!canHoldAddress(moved.type) && size == wordSize) flow_.copy(value, outside);
    graph_.need(value, address);
  }
  return true;
}

// A short copy or fill is a store of each word. It stays whole if any of them is needed.
bool ProgramAnalysis::Traversal::visitBlockWrite(InstructionId id) {
  const Instruction& instruction = (*function_)[id];
  auto uses = function_->uses(id);
  bool copies = instruction.opcode == Blit;
  if (!copies) {
    if (instruction.opcode != Call || instruction.defCount != 0 || uses.size() != 4 || !uses[0].isSymbol() ||
        function_->callSiteOf(id).isNoBuiltin || function_->callSiteOf(id).isInvoke)
      return false;
    const Symbol& callee = analysis_.module_.symbols[uses[0].symbol()];
    copies = callee.name == "memcpy";
    if (callee.isDefined || uses[0].value != 0 || (!copies && callee.name != "memset")) return false;
    uses = uses.subspan(1);
    if (uses[0].type != Type::I64 || isAggregate(uses[1].type)) return false;
  }
  if (!uses[2].isImmediate() || uses[2].value < 0 || uses[2].value > largestFollowedCopy) return false;
  const NodeId whole = graph_.add(symbol_);
  const NodeId destination = valueOf(uses[0]);
  const NodeId source = valueOf(uses[1]);
  graph_.need(whole, destination);
  graph_.need(whole, source);
  for (int32_t offset = 0; offset < uses[2].value; offset += wordSize) {
    const auto size = static_cast<uint8_t>(std::min<int64_t>(wordSize, uses[2].value - offset));
    const NodeId word = copies ? graph_.add(symbol_) : constants;
    if (copies) flow_.load(source, offset, size, word);
    graph_.need(addStore(destination, offset, size, word), whole);
  }
  analysis_.writes_.push_back({id, whole});
  return true;
}

void ProgramAnalysis::Traversal::visitRecord(InstructionId id) {
  const auto uses = function_->uses(id);
  const bool isSlot = (*function_)[id].opcode == StackSlot;
  const NodeId address = valueOf(function_->defs(id)[0]);
  flow_.point(address, flow_.addRecord(symbol_, isSlot ? uses[0].value : wordSize * uses.size()), 0);
  for (size_t i = 0; !isSlot && i < uses.size(); i++) {
    const NodeId stored = addStore(address, static_cast<int32_t>(wordSize * i), wordSize, valueOf(uses[i]));
    if (!canHoldAddress(uses[i].type)) flow_.pointAnywhere(stored);
    analysis_.writes_.push_back({id, stored});
  }
}

void ProgramAnalysis::Traversal::visitCall(InstructionId id) {
  const Operand& first = function_->uses(id)[0];
  const auto arguments = argumentsOf(*function_, id);
  Site site{
      .caller = symbol_, .call = id, .firstArgument = static_cast<uint32_t>(analysis_.arguments_.size())};
  for (const Operand& argument : arguments) {
    const NodeId value = analysis_.arguments_.emplace_back(valueOf(argument));
    if (isAggregate(argument.type)) flow_.copy(value, outside);
    if (isInMemory(argument.type, argument.passing())) graph_.need(own_, value);
  }
  const bool namesCallee = (*function_)[id].opcode == Call && first.isSymbol() && first.value == 0;
  site.isVersioned = namesCallee && analysis_.bodies_[first.symbol()].hasNewerVersion &&
                     analysis_.preservation_ != Preservation::Always && !function_->symbol().neverAllocates &&
                     !analysis_.module_.symbols[first.symbol()].neverAllocates && !arguments.empty() &&
                     canHoldAddress(arguments[0].type);
  // A newer version may fall back on an older one, and must not end up calling itself.
  for (SymbolId older = function_->symbol().olderVersion; older && site.isVersioned;
       older = analysis_.module_.symbols[older].olderVersion)
    site.isVersioned = older != first.symbol();
  const bool goesThroughClosure = site.isVersioned || (*function_)[id].opcode != Call;
  const NodeId callee = site.callee = goesThroughClosure ? graph_.add(symbol_) : valueOf(first);
  const auto index = static_cast<uint32_t>(analysis_.sites_.size());
  const uint32_t firstArgument = analysis_.sites_.emplace_back(std::move(site)).firstArgument;
  if (!goesThroughClosure) return flow_.call(callee, index);
  const NodeId closure = analysis_.arguments_[firstArgument];
  flow_.load(closure, 0, wordSize, callee);
  graph_.need(callee, closure);
  flow_.callThrough(closure, index);
}

void ProgramAnalysis::Traversal::visitReturn(InstructionId id) {
  const auto uses = function_->uses(id);
  for (size_t i = 0; i < uses.size(); i++) {
    const NodeId result = analysis_.resultOf(symbol_, i);
    const NodeId value = valueOf(uses[i]);
    flow_.copy(value, result);
    graph_.need(result, value);
  }
}

// Whether it is possible depends on both signatures, so both functions count as known outside, and keep
// theirs.
void ProgramAnalysis::Traversal::visitTailCall(InstructionId id) {
  flow_.copy(valueOf(Operand::of(symbol_)), outside);
  for (size_t i = 0; i < function_->signature().results.size(); i++)
    flow_.pointAnywhere(analysis_.resultOf(symbol_, i));
  visitOther(id);
}

void ProgramAnalysis::Traversal::visitOther(InstructionId id) {
  const Opcode opcode = (*function_)[id].opcode;
  const bool onlyLooks = isComparison(opcode) || isLifetimeMarker(opcode) || opcode == Prefetch ||
                         opcode == IsConstant || opcode == ObjectSize ||
                         (isTerminator(opcode) && opcode != Resume && opcode != TailCall);
  const auto defs = function_->defs(id);
  const NodeId user = hasEffect(*function_, id) ? own_
                      : defs.size() == 1        ? valueOf(defs[0])
                                                : graph_.add(symbol_);
  for (const Operand& def : defs) {
    if (canHoldAddress(def.type)) flow_.pointAnywhere(valueOf(def));
    if (defs.size() > 1 && user != own_) graph_.need(valueOf(def), user);
  }
  for (const Operand& use : function_->uses(id)) {
    if (!use.isRegister() && !use.isSymbol()) continue;
    const NodeId value = valueOf(use);
    graph_.need(user, value);
    if (!onlyLooks && canHoldAddress(registerTypeOf(use.type))) flow_.copy(value, outside);
  }
}

}  // namespace usm::passes::reaper
