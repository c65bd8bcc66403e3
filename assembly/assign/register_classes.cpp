#include "assembly/assign/register_classes.h"

#include <algorithm>

namespace usm::assembly {

RegisterClasses::RegisterClasses(const Listing& listing) {
  const RegisterFile& file = *listing.registers;
  const Conventions& conventions = listing.syntax->conventions;
  assert(file.registers.size() <= Variables::firstVirtual);
  for (size_t i = 0; i < file.registers.size(); i++) {
    const auto reg = static_cast<MachineRegister>(i);
    if (file.registers[i].isConstant || file.bankOf(reg) == Bank::Special) continue;
    tracked |= maskOf(reg);
    if (file.bankOf(reg) == Bank::Float) floats |= maskOf(reg);
  }
  tracked &= ~(maskOf(file.stackPointer) | maskOf(conventions.link) | conventions.alwaysDefined);
  usable = tracked & ~conventions.ofThePlatform;
  framePointer = maskOf(file.framePointer);
  linkerScratch = conventions.linkerScratch;
  calleeSaved = tracked & file.cConvention().preserved;
  scratch = tracked & ~calleeSaved;
  arguments =
      file.cConvention().argumentMask() | (conventions.hiddenArguments & file.cConvention().hiddenArguments);
  lowByteArguments = conventions.lowByteArguments;
  results = file.cConvention().resultMask();
  firstResult = maskOf(file.cConvention().results[0][0]);
  wholeVector = lowBytes(conventions.vectorBytes);
}

std::vector<MachineRegister> RegisterClasses::cheapestFirst(RegisterMask registers) const {
  std::vector<MachineRegister> order;
  for (const RegisterMask group :
       {scratch & ~linkerScratch, scratch & linkerScratch, calleeSaved & ~framePointer, framePointer}) {
    for (const MachineRegister reg : RegistersIn{registers & group}) order.push_back(reg);
  }
  return order;
}

RegisterMask registersIn(const RegisterBytes& bytes) {
  RegisterMask mask = 0;
  for (size_t reg = 0; reg < bytes.size(); reg++) mask |= RegisterMask{bytes[reg] != 0} << reg;
  return mask;
}

Variables::Variables(const Listing& listing, const Routine& routine) {
  for (const StatementId id : routine.instructions) {
    const Statement& statement = listing.statements[id];
    for (const Mention& mention : listing.mentionsOf(statement)) {
      if (!mention.isVirtual()) continue;
      const std::string_view name = mention.virtualName(statement.text);
      const auto [entry, isNew] = numbers_.try_emplace(name, static_cast<Variable>(count()));
      if (isNew) virtuals_.push_back({name, mention.bank});
      if ((*this)[entry->second].bank != mention.bank) {
        fail(locationOf(id), "<{}> is used both as an integer register and as a float or vector register",
             name);
      }
    }
  }
}

RegisterMask mentionedBy(const Listing& listing, StatementId statement) {
  RegisterMask mask = 0;
  for (const Mention& mention : listing.mentionsOf(listing.statements[statement])) {
    if (!isUpperClear(mention)) mask |= maskOf(mention.reg);
  }
  return mask;
}

RegisterMask mentionedBy(const Listing& listing, const Routine& routine) {
  RegisterMask mask = 0;
  for (const StatementId id : routine.instructions) mask |= mentionedBy(listing, id);
  return mask;
}

bool hasVirtuals(const Listing& listing, StatementId statement) {
  return std::ranges::any_of(listing.mentionsOf(listing.statements[statement]), &Mention::isVirtual);
}

}  // namespace usm::assembly
