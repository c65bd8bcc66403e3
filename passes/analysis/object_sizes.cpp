#include "passes/analysis/object_sizes.h"

#include <algorithm>

#include "isa/portable/opcodes.h"

namespace usm::passes {
namespace {

using namespace portable;

// Of one search. It also ends the search for a constant in a cycle.
constexpr int mostSteps = 128;
// No object is this large, and sums of so few such offsets cannot overflow.
constexpr unsigned offsetBits = 48;

// The values among which a move, a select or a phi chooses. Empty for any other instruction.
std::span<const Operand> choicesOf(const Function& function, InstructionId id) {
  const Opcode opcode = function[id].opcode;
  if (opcode == Select) return function.uses(id).subspan(1);
  return opcode == core::Copy || opcode == core::Phi ? function.uses(id) : std::span<const Operand>();
}

}  // namespace

void ObjectSizes::reset(Function& function, Workspace& workspace) {
  graph_ = &workspace.controlFlow(function);
  function_ = &function;
  definitions_.compute(function);
}

// Of a symbol plus any offset, or of the register that names an object's start.
std::optional<ObjectSizes::Object> ObjectSizes::objectAt(const Operand& address) const {
  if (address.isSymbol()) {
    const Module& module = function_->module();
    const uint32_t index = module.symbols[address.symbol()].dataIndex;
    if (index == UINT32_MAX) return std::nullopt;
    return Object{address.withValue(0),
                  Operand::immediate(Type::I64, static_cast<int64_t>(module.data[index].size))};
  }
  const InstructionId id = definitions_.of(address);
  const Opcode opcode = id ? (*function_)[id].opcode : Opcode{End};
  if (opcode != StackSlot && opcode != Alloca && opcode != Extent) return std::nullopt;
  const Operand& size = function_->uses(id)[opcode == Extent ? 1 : 0];
  if (size.isUndefined() || (size.isImmediate() && size.value < 0)) return std::nullopt;
  return Object{address, size};
}

std::optional<int64_t> ObjectSizes::bytesAfter(const Operand& address, bool wantsMost) {
  wantsMost_ = wantsMost;
  stepsLeft_ = mostSteps;
  return bytesAfterOffset(address, 0);
}

std::optional<int64_t> ObjectSizes::bytesAfterOffset(const Operand& address, int64_t offset) {
  if (--stepsLeft_ < 0 || !fitsSigned(address.value, offsetBits)) return std::nullopt;
  if (const std::optional<Object> object = objectAt(address)) {
    if (!object->size.isImmediate()) return std::nullopt;
    offset += address.value;
    return offset < 0 ? 0 : std::max<int64_t>(object->size.value - offset, 0);
  }
  const InstructionId id = definitions_.of(address);
  if (!id) return std::nullopt;
  const auto uses = function_->uses(id);
  if ((*function_)[id].opcode == Add && uses[1].isImmediate() && fitsSigned(uses[1].value, offsetBits))
    return bytesAfterOffset(uses[0], offset + uses[1].value);
  std::optional<int64_t> bound;
  for (const Operand& choice : choicesOf(*function_, id)) {
    if (choice.isBlock()) continue;
    const std::optional<int64_t> own = bytesAfterOffset(choice, offset);
    if (!own) return std::nullopt;
    if (!bound || (*own > *bound) == wantsMost_) bound = own;
  }
  return bound;
}

std::optional<ObjectSizes::Object> ObjectSizes::objectOf(const Operand& address) {
  stepsLeft_ = mostSteps;
  const Origin origin = originOf(address);
  return stepsLeft_ >= 0 && origin.kind == Origin::Kind::Known ? std::optional(origin.object) : std::nullopt;
}

// Of a sum, one side is the address and the other a plain number.
ObjectSizes::Origin ObjectSizes::originOf(Operand value) {
  if (--stepsLeft_ < 0) return {};
  if (const std::optional<Object> object = objectAt(value)) return {Origin::Kind::Known, *object};
  const InstructionId id = definitions_.of(value);
  if (!id) return {};
  const Opcode opcode = (*function_)[id].opcode;
  if (opcode != Add && opcode != Sub) return originOfChoice(id);
  const Origin left = originOf(function_->uses(id)[0]);
  const Origin right = originOf(function_->uses(id)[1]);
  if (right.kind == Origin::Kind::Unknown) return left;
  return left.kind == Origin::Kind::Unknown && opcode == Add ? right : Origin();
}

// A phi that is met again is taken to have the one object of its other inputs. So within a cycle all must
// agree.
ObjectSizes::Origin ObjectSizes::originOfChoice(InstructionId id) {
  if (std::ranges::count(openPhis_, id) != 0) {
    cycleCount_++;
    return {Origin::Kind::Cycle};
  }
  const size_t count = choicesOf(*function_, id).size();
  const BlockId block = definitions_.blockOf(function_->defs(id)[0].reg());
  // Along an edge that a phi leaves out, no object need exist.
  if (count == 0 || (function_->isPhi(id) && count < 2 * graph_->predecessors(block).size())) return {};
  const int cyclesBefore = cycleCount_;
  std::vector<Object> objects;
  bool isKnown = true;
  openPhis_.push_back(id);
  for (size_t i = 0; i < count && isKnown; i++) {
    const Operand choice = choicesOf(*function_, id)[i];
    if (choice.isBlock()) continue;
    const Origin own = originOf(choice);
    isKnown = own.kind != Origin::Kind::Unknown;
    if (own.kind == Origin::Kind::Known) objects.push_back(own.object);
  }
  openPhis_.pop_back();
  if (!isKnown) return {};
  if (objects.empty()) return {Origin::Kind::Cycle};
  if (std::ranges::count(objects, objects[0]) == std::ssize(objects))
    return {Origin::Kind::Known, objects[0]};
  if (cycleCount_ != cyclesBefore) return {};
  return {Origin::Kind::Known,
          {chooseLike(id, objects, &Object::start), chooseLike(id, objects, &Object::size)}};
}

// A copy of the select or phi, which chooses among that part of the objects.
Operand ObjectSizes::chooseLike(InstructionId id, std::span<const Object> objects, Operand Object::* part) {
  std::vector<Operand> uses(function_->uses(id).begin(), function_->uses(id).end());
  for (size_t i = 0; i < objects.size(); i++)
    uses[function_->isPhi(id) ? 2 * i + 1 : i + 1] = objects[i].*part;
  const Operand chosen = function_->addTemporary(Type::I64);
  const Inserter at{function_, definitions_.blockOf(function_->defs(id)[0].reg()), id,
                    (*function_)[id].location};
  at.add((*function_)[id].opcode, {chosen}, uses);
  return chosen;
}

}  // namespace usm::passes
