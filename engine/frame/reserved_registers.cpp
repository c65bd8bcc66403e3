#include "engine/frame/frame_options.h"

#include <algorithm>
#include <vector>

namespace usm {
namespace {

// The most that one instruction names is six, and a parallel move wants two more.
constexpr int fewestInBank = 8;

void refuseFixedOperands(const Function& function, const RegisterFile& file, RegisterMask removed) {
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      RegisterMask named = 0;
      for (const OperandRole& role : function.rowOf(id).roles) named |= maskOf(role.fixed);
      for (const Operand& operand : function.operands(id)) {
        if (operand.isRegister()) named |= maskOf(operand.detail);
      }
      if ((named &= removed) != 0) {
        fail(function[id].location, "reserving %{} is not supported here, where the code needs it",
             file.registers[lowestOf(named)].name);
      }
    }
  }
}

// Whether some path from the start of `first` reads the register before it writes it. `isSearched` holds the
// instructions from which none does, so that all the searches together pass each instruction once.
bool isLiveAt(const Function& function, InstructionId first, MachineRegister reg,
              std::vector<bool>& isSearched) {
  const auto namesIt = [&](const Operand& operand) { return operand.isMachine() && operand.id == reg; };
  for (std::vector<InstructionId> work{first}; !work.empty();) {
    const InstructionId id = work.back();
    work.pop_back();
    if (!id || isSearched[id.index]) continue;
    isSearched[id.index] = true;
    if (std::ranges::any_of(function.uses(id), namesIt)) return true;
    const auto defs = function.defs(id);
    if (const auto def = std::ranges::find_if(defs, namesIt); def != defs.end()) {
      // Finished code need not repeat a target as the operand that it is tied to.
      const OpcodeRow& row = function.rowOf(id);
      const auto position = static_cast<size_t>(def - defs.begin());
      if (position < row.defCount && row.def(position).tiedUse != OperandRole::untied) return true;
      continue;
    }
    work.push_back(function[id].next);
    for (const Operand& use : function.uses(id)) {
      if (use.isBlock()) work.push_back(function[use.block()].first);
    }
  }
  return false;
}

}  // namespace

RegisterMask reservedRegistersOf(const Function& function, const RegisterFile& file) {
  RegisterMask reserved = 0;
  for (const std::string_view name : namesIn(function.symbol().options.reservedRegisters)) {
    const MachineRegister reg = file.find(name);
    if (maskOf(reg) == 0 || reg == file.stackPointer || file.bankOf(reg) == Bank::Special)
      fail(function.symbol().location, "reserving %{} is not supported on {}", name, function.isa->name);
    reserved |= maskOf(reg);
  }
  return reserved;
}

RegisterFile withoutReserved(const Function& function, RegisterFile file) {
  const Symbol& symbol = function.symbol();
  const RegisterMask removed = reservedRegistersOf(function, file) |
                               (function.keepsFramePointer() != When::Never ? maskOf(file.framePointer) : 0);
  if (removed == 0) return file;
  refuseFixedOperands(function, file, removed);
  for (RegisterMask& bank : file.allocatable) {
    if ((bank & removed) != 0 && std::popcount(bank &= ~removed) < fewestInBank)
      fail(symbol.location, "reserving all but {} registers of a kind is not supported", std::popcount(bank));
  }
  return file;
}

void requireUnreserved(const Function& function, const RegisterFile& file, RegisterMask needed,
                       std::string_view user) {
  if (function.symbol().options.reservedRegisters.empty()) return;
  if (const RegisterMask both = needed & reservedRegistersOf(function, file)) {
    fail(function.symbol().location, "reserving %{} is not supported here: {} needs it",
         file.registers[lowestOf(both)].name, user);
  }
}

void requireFreeScratch(const Function& function, const RegisterFile& file, MachineRegister scratch,
                        ScratchUser userOf) {
  if (function.module().isa != function.isa) return;
  std::vector<bool> isSearched(function.instructionCount());
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const std::string_view user = userOf(function, id);
      if (user.empty()) continue;
      requireUnreserved(function, file, maskOf(scratch), user);
      if (isLiveAt(function, id, scratch, isSearched)) {
        fail(function[id].location, "{} needs %{}, which holds a value of the function's own", user,
             file.registers[scratch].name);
      }
    }
  }
}

}  // namespace usm
