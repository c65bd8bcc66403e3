#include "engine/frame/frame_options.h"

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
  const RegisterMask removed =
      reservedRegistersOf(function, file) |
      (symbol.options.keepsFramePointer != When::Never ? maskOf(file.framePointer) : 0);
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

}  // namespace usm
