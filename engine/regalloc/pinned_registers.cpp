#include "engine/regalloc/pinned_registers.h"

#include <algorithm>

namespace usm {
namespace {

template <class Predicate>
bool anyInstruction(const Function& function, Predicate holds) {
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (holds(id)) return true;
    }
  }
  return false;
}

bool needsAllocator(const Function& function, InstructionId id) {
  const auto operands = function.operands(id);
  return function[id].opcode == core::Entry ||
         std::any_of(operands.begin(), operands.end(), [&](const Operand& operand) {
           if (!operand.isRegister()) return operand.isSlot();
           const MachineRegister pin = function.registers[operand.reg()].home;
           return pin == noMachineRegister || (operand.detail != Operand::noDetail && operand.detail != pin);
         });
}

// Dropping the version numbers is right only if each use names the version that its register holds
// there. That is so as construction leaves it, but text may have been edited. A forward dataflow
// analysis finds what each register holds: one version, or none when paths disagree.
class Unpinner {
 public:
  Unpinner(Function& function, const RegisterFile& file, bool pinsAll)
      : function_(function), file_(file), pinsAll_(pinsAll) {}

  void run(const ControlFlowGraph& graph) {
    findHeldVersions(graph);
    for (const BlockId block : function_.layout()) {
      Contents contents = atStart_[block];
      walk(block, contents, true);
      atStart_[block] = std::move(contents);  // from here on, at its end
    }
    for (const BlockId block : function_.layout()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        function_.isPhi(id) ? removePinnedPhi(block, id) : unpin(id);
      }
    }
  }

 private:
  using Contents = std::vector<RegisterId>;

  MachineRegister pinOf(const Operand& operand) const {
    if (!operand.isRegister()) return noMachineRegister;
    const MachineRegister pin = function_.registers[operand.reg()].home;
    return pinsAll_ || (maskOf(pin) & file_.allAllocatable()) == 0 ? pin : noMachineRegister;
  }

  void check(InstructionId id, const Operand& use, MachineRegister pin, const Contents& contents) const {
    if (contents[pin] == use.reg()) return;
    fail(function_[id].location, "%{} no longer holds the version that is read here",
         file_.registers[pin].name);
  }

  void clobber(const CallSite& call, Contents& contents) const {
    for (MachineRegister reg = 0; reg < static_cast<MachineRegister>(contents.size()); reg++) {
      if (!file_.survives(reg, file_.conventions[call.convention])) contents[reg] = {};
    }
  }

  void walk(BlockId block, Contents& contents, bool checksUses) const {
    for (const InstructionId id : function_.instructionsOf(block)) {
      for (const Operand& use : function_.uses(id)) {
        const MachineRegister pin = pinOf(use);
        if (checksUses && pin != noMachineRegister && !function_.isPhi(id)) check(id, use, pin, contents);
      }
      if (function_.rowOf(id).has(trait::Call)) clobber(function_.callSiteOf(id), contents);
      for (const Operand& def : function_.defs(id)) {
        if (const MachineRegister pin = pinOf(def); pin != noMachineRegister) contents[pin] = def.reg();
      }
    }
  }

  void findHeldVersions(const ControlFlowGraph& graph) {
    atStart_.assign(function_.blockCount());
    Contents& onEntry = atStart_[function_.entry()];
    onEntry.resize(file_.registers.size());
    for (const RegisterId value : function_.entryValues) onEntry[function_.registers[value].home] = value;
    for (std::vector<BlockId> toVisit{function_.entry()}; !toVisit.empty();) {
      const BlockId block = toVisit.back();
      toVisit.pop_back();
      Contents contents = atStart_[block];
      walk(block, contents, false);
      for (const BlockId successor : graph.successors(block)) {
        Contents& known = atStart_[successor];
        bool changed = known.empty();
        if (changed) known = contents;
        for (size_t reg = 0; reg < known.size(); reg++) {
          if (known[reg] == contents[reg] || !known[reg]) continue;
          known[reg] = {};
          changed = true;
        }
        if (changed) toVisit.push_back(successor);
      }
    }
  }

  void removePinnedPhi(BlockId block, InstructionId phi) {
    const MachineRegister pin = pinOf(function_.defs(phi)[0]);
    const auto uses = function_.uses(phi);
    for (size_t i = 1; i < uses.size(); i += 2) {
      if (uses[i].isUndefined()) continue;
      if (pinOf(uses[i]) != pin)
        fail(function_[phi].location, "this phi can only join versions of one register");
      if (pin != noMachineRegister) check(phi, uses[i], pin, atStart_[uses[i - 1].block()]);
    }
    if (pin != noMachineRegister) function_.remove(block, phi);
  }

  // Any register will do, but the target's is the one that makes `xor` of undefined values zero.
  MachineRegister registerForUndefined(InstructionId id, const Operand& use) const {
    if (use.detail != Operand::noDetail) return use.detail;
    const auto defs = function_.defs(id);
    if (!defs.empty() && file_.bankOf(defs[0].machineRegister()) == bankOf(use.type))
      return defs[0].machineRegister();
    return lowestOf(file_.allocatable[isInteger(use.type) ? 0 : 1]);
  }

  void unpin(InstructionId id) {
    for (Operand& operand : function_.operands(id)) {
      MachineRegister pin = pinOf(operand);
      if (pinsAll_ && operand.isUndefined()) pin = registerForUndefined(id, operand);
      if (pin != noMachineRegister) operand = Operand::machine(pin).withValue(operand.value);
    }
  }

  Function& function_;
  const RegisterFile& file_;
  bool pinsAll_;
  IdVector<BlockId, Contents> atStart_;
};

void defineEntryValues(Function& function, const RegisterFile& file) {
  const BlockId block = function.entry();
  InstructionId entry = function[block].first;
  if (function[entry].opcode != core::Entry) {
    entry = Inserter{&function, block, entry, function.symbol().location}.add(core::Entry, {}, {});
  }
  std::vector<bool> isRead(function.registers.size());
  anyInstruction(function, [&](InstructionId id) {
    for (const Operand& use : function.uses(id)) {
      if (use.isRegister()) isRead[use.id] = true;
    }
    return false;
  });

  std::vector<Operand> defs(function.defs(entry).begin(), function.defs(entry).end());
  const Inserter afterEntry{&function, block, function[entry].next, function[entry].location};
  for (const RegisterId value : function.entryValues) {
    const MachineRegister pin = function.registers[value].home;
    if (!isRead[value.index] || (maskOf(pin) & file.allAllocatable()) == 0) continue;
    const auto twin =
        std::find_if(defs.begin(), defs.end(), [&](const Operand& def) { return def.detail == pin; });
    if (twin == defs.end()) {
      defs.push_back(function.operandFor(value).withDetail(pin));
    } else {
      afterEntry.add(core::Copy, {function.operandFor(value)}, {twin->withDetail(Operand::noDetail)});
    }
  }
  function.setOperands(entry, defs, {});
}

// Then the register is the function's own frame pointer, and not a value of its caller's.
bool onlyReadsFramePointer(const Function& function, const RegisterFile& file) {
  return function.keepsFramePointer() == When::Always && !anyInstruction(function, [&](InstructionId id) {
           return std::ranges::any_of(function.defs(id),
                                      [&](const Operand& def) { return def.detail == file.framePointer; });
         });
}

void widenVersions(Function& function) {
  const Type whole = wholeVectorRegisterIn(function);
  for (Register& reg : function.registers) {
    if (reg.home != noMachineRegister && isVector(reg.type) && bitsOf(reg.type) < bitsOf(whole))
      reg.type = whole;
  }
}

}  // namespace

Type wholeVectorRegisterIn(const Function& function) {
  unsigned bits = bitsOf(Type::V128);
  anyInstruction(function, [&](InstructionId id) {
    for (const OperandRole& role : function.rowOf(id).roles) {
      if (role.bank == Bank::Float) bits = std::max<unsigned>(bits, role.bits);
    }
    for (const Operand& operand : function.operands(id)) {
      if (operand.isRegister()) bits = std::max(bits, bitsOf(function.registers[operand.reg()].type));
    }
    return false;
  });
  return vectorType(Type::I8, bits / 8);
}

bool isFinishedCode(const Function& function) {
  return !anyInstruction(function, [&](InstructionId id) {
    const auto operands = function.operands(id);
    return function.isPhi(id) || needsAllocator(function, id) ||
           std::any_of(operands.begin(), operands.end(),
                       [](const Operand& operand) { return operand.isRegister() || operand.isUndefined(); });
  });
}

void releasePinnedRegisters(Function& function, const RegisterFile& wholeFile, Workspace& workspace) {
  RegisterFile file = wholeFile;
  if (onlyReadsFramePointer(function, file)) file.allocatable[0] &= ~maskOf(file.framePointer);
  const bool pinsAll =
      !anyInstruction(function, [&](InstructionId id) { return needsAllocator(function, id); });
  const auto isPinned = [](const Register& reg) { return reg.home != noMachineRegister; };
  if (pinsAll || std::any_of(function.registers.begin(), function.registers.end(), isPinned)) {
    widenVersions(function);
    Unpinner(function, file, pinsAll).run(workspace.controlFlow(function));
  }
  if (!pinsAll && (!function.entryValues.empty() || !function.asksForFrame())) {
    defineEntryValues(function, file);
  }
  function.entryValues.clear();
}

}  // namespace usm
