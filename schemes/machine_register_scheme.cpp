#include "schemes/machine_register_scheme.h"

#include <algorithm>

#include "engine/frame/frame_options.h"
#include "engine/plugin/target.h"
#include "engine/ssa/reaching_definitions_set.h"
#include "engine/ssa/variable_accesses.h"

namespace usm {
namespace {

void appendRegisters(std::vector<Operand>& operands, RegisterMask mask) {
  for (const MachineRegister reg : RegistersIn{mask}) operands.push_back(Operand::machine(reg));
}

void appendUnlessNamed(const Function& function, std::vector<Operand>& operands, MachineRegister reg) {
  const auto names = [&](const Operand& it) {
    return it == Operand::machine(reg) || (it.isRegister() && function.registers[it.reg()].home == reg);
  };
  if (std::ranges::none_of(operands, names)) operands.push_back(Operand::machine(reg));
}

}  // namespace

MachineRegisterScheme::MachineRegisterScheme(Function& function)
    : RegisterScheme(function),
      file_(function.isa->target->registerFile()),
      variables_(file_.registers.size()) {}

// Operands that name their register claim it; the others take those of their bank that are left, in order.
void MachineRegisterScheme::followConvention(std::span<Operand> operands, const Convention& convention,
                                             const Convention::Registers& lists, Location location,
                                             RegisterMask alsoNamed) const {
  RegisterMask claimed = 0;
  for (Operand& operand : operands) {
    const MachineRegister home = operand.isMachine()    ? operand.machineRegister()
                                 : operand.isRegister() ? function_.registers[operand.reg()].home
                                                        : noMachineRegister;
    if (home != noMachineRegister && operand.detail == Operand::noDetail) {
      if (home != linkRegister() && (maskOf(home) & (maskOf(lists[0]) | maskOf(lists[1]) |
                                                     convention.hiddenArguments | alsoNamed)) == 0) {
        fail(location, "the convention passes nothing in %{} here: move the value to a virtual register",
             file_.registers[home].name);
      }
      operand.detail = home;
    }
    claimed |= maskOf(operand.detail);
  }
  for (Operand& operand : operands) {
    if (operand.detail != Operand::noDetail) continue;
    const Type type = operand.isRegister() ? function_.registers[operand.reg()].type : operand.type;
    const auto registers = lists[isInteger(type) ? 0 : 1];
    const auto next =
        std::ranges::find_if(registers, [&](MachineRegister reg) { return (claimed & maskOf(reg)) == 0; });
    if (next == registers.end()) {
      fail(location, "too many values for the convention's registers: machine code uses the stack itself");
    }
    claimed |= maskOf(operand.detail = *next);
  }
}

void MachineRegisterScheme::bindParameters() {
  auto& parameters = function_.parameters;
  const auto isVirtual = [&](const Operand& operand) { return operand.isRegister(); };
  if (std::none_of(parameters.begin(), parameters.end(), isVirtual)) return;
  const Location location = function_.symbol().location;
  const InstructionId first = function_[function_.entry()].first;
  const Signature& signature = function_.signature();
  const auto isScalar = [](const Parameter& it) {
    return !isAggregate(it.type) && it.passing != Passing::Environment &&
           it.passing != Passing::ResultAddress;
  };
  if (function_[first].opcode == core::Entry ||
      !std::all_of(parameters.begin(), parameters.end(), isVirtual) ||
      !std::all_of(signature.parameters.begin(), signature.parameters.end(), isScalar) ||
      !std::all_of(signature.results.begin(), signature.results.end(), isScalar)) {
    fail(location,
         "virtual parameters need a signature of scalars, and cannot be mixed with machine ones or 'entry'");
  }
  followConvention(parameters, ownConvention(), ownConvention().arguments, location);
  Inserter{&function_, function_.entry(), first, location}.add(core::Entry, parameters, {});
  parameters.clear();
}

void MachineRegisterScheme::addImplicitOperands(const OpcodeRow& row) {
  while (defs_.size() < row.defCount) defs_.push_back(Operand::machine(row.def(defs_.size()).fixed));
  while (uses_.size() < row.useCount) uses_.push_back(Operand::machine(row.use(uses_.size()).fixed));
  for (size_t i = 0; i < row.defCount; i++) {
    // A partial write keeps the rest of its target.
    const uint8_t tied = row.def(i).tiedUse;
    if (tied != OperandRole::untied && uses_[tied] == Operand::machine(noMachineRegister))
      uses_[tied] = defs_[i];
  }
  auto constrain = [](Operand& operand, const OperandRole& role) {
    if (role.fixed != noMachineRegister && !operand.isMachine()) operand.detail = role.fixed;
  };
  for (size_t i = 0; i < row.defCount; i++) constrain(defs_[i], row.def(i));
  for (size_t i = 0; i < row.useCount; i++) constrain(uses_[i], row.use(i));
}

// Those of a signature with one scalar result; otherwise all that could hold one.
RegisterMask MachineRegisterScheme::resultRegisters() const {
  const auto& results = function_.signature().results;
  if (results.size() == 1 && (isFloat(results[0].type) || isIntegerUpTo(results[0].type, 64))) {
    return maskOf(ownConvention().results[static_cast<size_t>(bankOf(results[0].type))][0]);
  }
  return ownConvention().resultMask();
}

void MachineRegisterScheme::addConventionOperands(InstructionId id) {
  const OpcodeRow& row = function_.rowOf(id);
  const Location location = function_[id].location;
  const bool isCall = row.has(trait::Call);
  const Convention& convention = isCall ? conventionOf(id) : ownConvention();
  const RegisterMask usable = ~reservedRegistersOf(function_, file_);
  // Results that are `inreg` go on into the argument registers. Only their number shows that of a call's.
  const bool hasMoreResults = isCall ? defs_.size() > row.defCount + convention.results[0].size()
                                     : std::ranges::count(function_.signature().results, Passing::InRegisters,
                                                          &Parameter::passing) != 0;
  const RegisterMask moreResults = hasMoreResults ? convention.argumentMask() : 0;
  if (uses_.size() > row.useCount) {
    followConvention(std::span(uses_).subspan(row.useCount), convention,
                     isCall ? convention.arguments : convention.results, location, moreResults);
  } else if (isCall) {
    appendRegisters(uses_, (convention.argumentMask() | convention.hiddenArguments) & usable);
  } else {
    appendRegisters(uses_, resultRegisters() & usable);
  }
  if (const MachineRegister link = linkRegister(); row.has(trait::Return) && link != noMachineRegister)
    appendUnlessNamed(function_, uses_, link);
  if (isCall && row.has(trait::Return)) {
    if (!defs_.empty()) fail(location, "a tail call has no target");
    return;
  }
  if (defs_.size() > row.defCount) {
    followConvention(std::span(defs_).subspan(row.defCount), convention, convention.results, location,
                     moreResults);
  } else if (isCall) {
    appendRegisters(defs_, convention.resultMask() & usable);
  }
  if (const MachineRegister link = linkWrittenByCalls(); isCall && link != noMachineRegister)
    appendUnlessNamed(function_, defs_, link);
}

void MachineRegisterScheme::makeVariable(Operand& operand) {
  if (operand.isMachine() && !file_.registers[operand.id].isConstant) {
    const MachineRegister reg = operand.machineRegister();
    const MachineRegisterInfo& info = file_.registers[reg];
    if (!variables_[reg]) {
      variables_[reg] = function_.registers.push({function_.addName(info.name), info.type, reg});
      function_.entryValues.push_back(variables_[reg]);
    }
    operand = function_.operandFor(variables_[reg]).withValue(operand.value);
  }
  if (operand.isRegister() && operand.detail == Operand::noDetail) {
    operand.detail = function_.registers[operand.reg()].home;
  }
}

void MachineRegisterScheme::makeOperandsExplicit() {
  bindParameters();
  for (const BlockId block : function_.layout()) {
    for (const InstructionId id : function_.instructionsOf(block)) {
      if (!core::owns(function_[id].opcode)) {
        const OpcodeRow& row = function_.rowOf(id);
        defs_.assign(function_.defs(id).begin(), function_.defs(id).end());
        uses_.assign(function_.uses(id).begin(), function_.uses(id).end());
        addImplicitOperands(row);
        completeInstruction(row, defs_, uses_);
        if (row.has(trait::Call | trait::Return)) addConventionOperands(id);
        function_.setOperands(id, defs_, uses_);
      }
      for (Operand& operand : function_.operands(id)) makeVariable(operand);
    }
  }
}

template <class Visit>
void MachineRegisterScheme::forEachClobbered(InstructionId call, Visit visit) const {
  const Convention& callee = conventionOf(call);
  for (MachineRegister reg = 0; reg < static_cast<MachineRegister>(variables_.size()); reg++) {
    if (variables_[reg] && !file_.survives(reg, callee)) visit(variables_[reg]);
  }
}

void MachineRegisterScheme::listAccesses(BlockId block, VariableAccesses& accesses) {
  if (block == function_.entry()) {
    for (const RegisterId value : function_.entryValues) accesses.write(value);
  }
  for (const InstructionId id : function_.instructionsOf(block)) {
    listUses(id, accesses);
    if (function_.rowOf(id).has(trait::Call))
      forEachClobbered(id, [&](RegisterId variable) { accesses.write(variable); });
    listDefs(id, accesses);
  }
}

void MachineRegisterScheme::renameBasicBlock(BlockId block, ReachingDefinitionsSet& definitions) {
  if (block == function_.entry()) {
    for (const RegisterId value : function_.entryValues) definitions.setReachingDefinition(value, value);
  }
  for (const InstructionId id : function_.instructionsOf(block)) {
    renameUses(id, definitions);
    if (function_.rowOf(id).has(trait::Call))
      forEachClobbered(id, [&](RegisterId variable) { definitions.setReachingDefinition(variable, {}); });
    // What a jump writes is scratch, and must not pass for an argument of a later call.
    const bool isJump = function_.rowOf(id).has(trait::Terminator) && function_[id].opcode != core::AsmJump;
    if (isJump) defs_.assign(function_.defs(id).begin(), function_.defs(id).end());
    renameDefs(id, definitions);
    for (size_t i = 0; isJump && i < defs_.size(); i++) {
      if (defs_[i].isRegister()) definitions.setReachingDefinition(defs_[i].reg(), {});
    }
  }
}

// A call or return need not mention the registers that hold nothing.
void MachineRegisterScheme::finish() {
  for (const BlockId block : function_.layout()) {
    for (const InstructionId id : function_.instructionsOf(block)) {
      const OpcodeRow& row = function_.rowOf(id);
      if (!row.has(trait::Call | trait::Return)) continue;
      const auto uses = function_.uses(id);
      const auto end = std::remove_if(uses.begin() + row.useCount, uses.end(),
                                      [](const Operand& use) { return use.isUndefined(); });
      function_[id].useCount = static_cast<uint32_t>(end - uses.begin());
    }
  }
}

}  // namespace usm
