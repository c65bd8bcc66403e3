// Whatever can keep its name does, first come first served. The rest get a stem and that stem's next
// free number.
#include "formats/usm/local_names.h"

#include "engine/plugin/target.h"
#include "formats/usm/machine_names.h"
#include "formats/usm/name_map.h"

namespace usm::text {
namespace {

// It keeps views of the names that it hands out, which must stay where they are.
class Namespace {
 public:
  explicit Namespace(size_t size) { taken_.reserve(size); }

  void claim(std::string_view wanted, std::string& name) {
    if (taken_.emplace(wanted, true).second) name = wanted;
  }

  void number(const std::string& stem, std::string& name) {
    uint32_t& counter = counters_[stem];
    do {
      name = stem + std::to_string(counter++);
    } while (!taken_.emplace(name, true).second);
  }

 private:
  NameMap<bool> taken_;
  boost::unordered_flat_map<std::string, uint32_t, std::hash<std::string>> counters_;
};

class RegisterNamer {
 public:
  RegisterNamer(const Function& function, IdVector<RegisterId, std::string>& names)
      : function_(function),
        file_(function.isa->target != nullptr ? &function.isa->target->registerFile() : nullptr),
        names_(names),
        space_(names.size()) {}

  void keepName(RegisterId id) {
    const Register& reg = function_.registers[id];
    if (reg.isVersion || !names_[id].empty()) return;
    const std::string_view name = usableName(reg);
    if (reg.home != noMachineRegister && (homeOfName(name) != reg.home || name == machineName(reg))) {
      names_[id] = machineName(reg);
    } else if (!name.empty() && homeOfName(name) == reg.home &&
               (file_ == nullptr || miscasedRegister(name, *file_) == noMachineRegister)) {
      space_.claim(name, names_[id]);
    }
  }

  void inventName(RegisterId id) {
    if (names_[id].empty()) space_.number(stemOf(function_.registers[id]), names_[id]);
  }

 private:
  std::string_view machineName(const Register& reg) const { return file_->registers[reg.home].name; }
  MachineRegister homeOfName(std::string_view name) const {
    return file_ != nullptr ? homeOf(name, *file_) : noMachineRegister;
  }

  std::string_view usableName(const Register& reg) const {
    const std::string_view name = function_.nameOf(reg.name);
    const bool wouldEndAddress = file_ != nullptr && name.find(']') != std::string_view::npos;
    return isOneToken(name) && !wouldEndAddress ? name : std::string_view();
  }

  std::string stemOf(const Register& reg) const {
    if (reg.home != noMachineRegister) return std::string(machineName(reg)) + '_';
    const std::string_view name = usableName(reg);
    if (name.empty()) return {};
    return std::string(homeOfName(name) != noMachineRegister ? "v." : "").append(name) + '_';
  }

  const Function& function_;
  const RegisterFile* file_;
  IdVector<RegisterId, std::string>& names_;
  Namespace space_;
};

// In the order of their ids.
std::vector<RegisterId> occurringRegisters(const Function& function,
                                           IdVector<RegisterId, uint8_t>& isAssigned) {
  IdVector<RegisterId, uint8_t> isRead;
  isRead.assign(function.registers.size());
  isAssigned.assign(function.registers.size());
  auto mark = [](std::span<const Operand> operands, IdVector<RegisterId, uint8_t>& marks) {
    for (const Operand& operand : operands) {
      if (operand.isRegister()) marks[operand.reg()] = 1;
    }
  };
  mark(function.parameters, isAssigned);
  for (const RegisterId value : function.valueLocations.values) isAssigned[value] = 1;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      mark(function.defs(id), isAssigned);
      mark(function.uses(id), isRead);
    }
  }
  std::vector<RegisterId> occurring;
  for (RegisterId id(0); id.index < function.registers.size(); id.index++) {
    if (isAssigned[id] != 0 || isRead[id] != 0) occurring.push_back(id);
  }
  return occurring;
}

void nameBlocks(const Function& function, IdVector<BlockId, std::string>& names) {
  names.assign(function.blockCount());
  Namespace space(function.layout().size());
  for (const BlockId block : function.layout()) {
    const std::string_view name = function.nameOf(function[block].name);
    if (isOneToken(name)) space.claim(name, names[block]);
  }
  for (const BlockId block : function.layout()) {
    const std::string_view name = function.nameOf(function[block].name);
    if (names[block].empty()) space.number(isOneToken(name) ? std::string(name) + '_' : "L", names[block]);
  }
}

}  // namespace

LocalNames::LocalNames(const Function& function) {
  const std::vector<RegisterId> occurring = occurringRegisters(function, isAssigned);
  registers.assign(function.registers.size());
  RegisterNamer namer(function, registers);
  for (const Operand& parameter : function.parameters) {
    if (parameter.isRegister()) namer.keepName(parameter.reg());
  }
  for (const RegisterId id : occurring) namer.keepName(id);
  for (const RegisterId id : occurring) namer.inventName(id);
  nameBlocks(function, blocks);
}

}  // namespace usm::text
