// Escapes flow backwards, from the uses that let a closure go to the instructions that make it. A call
// through a closure is no such use: what its code does with it is charged to the instruction that names the
// code.
#include "dialects/clos/escapes.h"

namespace usm::clos {

Escapes::Escapes(const Editor& editor, Past past) : editor_(editor), past_(past) {
  ownNodes_.assign(editor.module.symbols.size());
  for (const Function& function : editor.bodies) {
    ownNodes_[function.symbolId()] = static_cast<uint32_t>(masks_.size());
    masks_.resize(masks_.size() + 1 + function.registers.size());
  }
  edges_.resize(masks_.size());
  for (const Function& function : editor.bodies)
    forEachInstruction(function, [&](BlockId, InstructionId id) { visit(function, id); });
  while (!toVisit_.empty()) {
    const uint32_t user = toVisit_.back();
    toVisit_.pop_back();
    for (const Edge& edge : edges_[user]) {
      if ((masks_[user] & edge.when) != 0) raise(edge.source, edge.gives != 0 ? edge.gives : masks_[user]);
    }
  }
}

void Escapes::raise(uint32_t node, Mask mask) {
  if ((mask & ~masks_[node]) == 0) return;
  masks_[node] |= mask;
  toVisit_.push_back(node);
}

void Escapes::escape(const Function& function, const Operand& value) {
  if (value.isRegister() && value.type == editor_.clos.type()) raise(nodeOf(function, value), whole);
}

void Escapes::follow(uint32_t user, const Function& function, const Operand& source, Mask when, Mask gives) {
  if (source.isRegister() && source.type == editor_.clos.type())
    edges_[user].push_back({nodeOf(function, source), when, gives});
}

void Escapes::visit(const Function& function, InstructionId id) {
  const Op op = editor_.clos.opOf(function, id);
  const Opcode opcode = function[id].opcode;
  const auto defs = function.defs(id);
  const auto uses = function.uses(id);
  const bool staysInFrame = past_ == Past::Return;
  if (isFunctionValue(op) || isPack(op)) return visitMaking(function, id);
  if (op == Op::Field)
    return follow(nodeOf(function, defs[0]), function, uses[0], ~Mask{0}, bitOf(uses[1].value));
  if (op == Op::Captured) {
    for (size_t i = 0; i < defs.size(); i++)
      edges_[nodeOf(function, defs[i])].push_back(
          {ownNodes_[function.symbolId()], ~Mask{0}, bitOf(static_cast<int64_t>(i) + 1)});
  } else if (opcode == core::Copy || opcode == portable::Select || (opcode == core::Phi && staysInFrame)) {
    for (const Operand& use : uses) follow(nodeOf(function, defs[0]), function, use);
  } else if (op == Op::Save && staysInFrame && uses[0].isRegister()) {
    follow(nodeOf(function, uses[0]), function, uses[1]);
  } else if (op == Op::Restore && uses[0].isRegister()) {
    edges_[nodeOf(function, defs[0])].push_back({nodeOf(function, uses[0]), ~Mask{0}, 0});
  } else if (opcode == portable::Call) {
    if (staysInFrame) visitCall(function, id);
  } else {
    for (const Operand& use : uses.subspan(op == Op::Call || op == Op::Jump ? 1 : 0)) escape(function, use);
  }
}

void Escapes::visitMaking(const Function& function, InstructionId id) {
  const Operand& closure = function.defs(id)[0];
  const auto uses = function.uses(id);
  for (size_t i = 1; i < uses.size(); i++)
    follow(nodeOf(function, closure), function, uses[i], whole | bitOf(static_cast<int64_t>(i)), whole);
  if (past_ != Past::Return || uses[0].isUndefined()) return;
  const Function* code = editor_.bodyOf(uses[0]);
  if (!isPack(editor_.clos.opOf(function, id))) {
    if (code != nullptr) follow(ownNodes_[code->symbolId()], function, closure);
  } else if (code != nullptr && !code->parameters.empty() &&
             code->parameters[0].type == editor_.clos.type()) {
    follow(nodeOf(*code, code->parameters[0]), function, closure);
  } else {
    escape(function, closure);
  }
}

void Escapes::visitCall(const Function& function, InstructionId id) {
  const Function* callee = editor_.bodyOf(function.uses(id)[0]);
  const auto arguments = function.uses(id).subspan(1);
  for (size_t i = 0; i < arguments.size(); i++) {
    if (callee != nullptr && i < callee->parameters.size() &&
        callee->parameters[i].type == arguments[i].type) {
      follow(nodeOf(*callee, callee->parameters[i]), function, arguments[i]);
    } else {
      escape(function, arguments[i]);
    }
  }
}

}  // namespace usm::clos
