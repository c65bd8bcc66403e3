#include "assembly/assign/renaming.h"

#include <algorithm>

#include "assembly/assign/listing_edits.h"

namespace usm::assembly {
namespace {

// A part of the file within which a register's values stay.
struct Scope {
  std::vector<StatementId> instructions;
  std::vector<StatementId> directives;
  RegisterMask crossing = 0;  // those whose values do not
};

class Renamer {
 public:
  Renamer(Listing& listing, const FileAnalysis& analysis, RegisterMask reserved)
      : listing_(listing), analysis_(analysis), classes_(analysis.classes), reserved_(reserved) {}

  bool run() {
    Scope file{.crossing = classes_.arguments | classes_.results};
    for (StatementId id(0); id.index < listing_.statements.size(); id.index++) {
      if (listing_.statements[id].kind == Statement::Kind::Instruction) file.instructions.push_back(id);
      if (listing_.statements[id].kind == Statement::Kind::Frame) file.directives.push_back(id);
    }
    for (const MachineRegister reg : RegistersIn{reserved_}) {
      if (analysis_.liveness.exchangedAt(reg)) file.crossing |= maskOf(reg);
    }
    if (renameIn(file, reserved_)) return true;
    bool hasRenamed = false;
    for (const RoutineId id : analysis_.routines.calleesFirst) hasRenamed |= renameSaved(id);
    return hasRenamed;
  }

 private:
  bool renameSaved(RoutineId id) {
    const Routine& routine = analysis_.routines.all[id];
    const RegisterMask saved = mentionedBy(listing_, routine) & reserved_ & classes_.calleeSaved;
    if (saved == 0 || routine.sharesCode) return false;
    FrameRegions::OfRoutine regions = analysis_.regions.of(routine);
    const RegisterMask crossing = analysis_.liveness.boundariesOf(id).exchanged() |
                                  analysis_.liveness.readBy(id) | analysis_.liveness.changedBy(id);
    return regions.isExclusive &&
           renameIn({routine.instructions, std::move(regions.directives), crossing}, saved);
  }

  bool renameIn(const Scope& scope, RegisterMask registers) {
    RegisterMask mentioned = 0;
    for (const StatementId id : scope.instructions) mentioned |= mentionedBy(listing_, id);
    bool hasRenamed = false;
    for (const MachineRegister from : RegistersIn{registers & mentioned & ~scope.crossing}) {
      const RegisterMask choices = substitutesFor(from, scope) & ~mentioned & ~reserved_ & ~scope.crossing;
      if (choices == 0) continue;
      const MachineRegister to = classes_.cheapestFirst(choices).front();
      rename(scope, from, to);
      mentioned |= maskOf(to);
      hasRenamed = true;
    }
    return hasRenamed;
  }

  RegisterMask substitutesFor(MachineRegister reg, const Scope& scope) const {
    const bool isSaved = (maskOf(reg) & classes_.calleeSaved) != 0;
    RegisterMask choices = classes_.usable & classes_.inBank(listing_.registers->bankOf(reg)) &
                           (isSaved ? classes_.calleeSaved : classes_.scratch);
    if ((analysis_.liveness.crossesLinker() & maskOf(reg)) != 0)
      choices &= ~listing_.syntax->conventions.linkerScratch;
    for (const StatementId id : scope.instructions) {
      const auto mentions = listing_.mentionsOf(listing_.statements[id]);
      for (size_t i = 0; i < mentions.size(); i++) {
        if (mentions[i].reg != reg || isUpperClear(mentions[i])) continue;
        const bool isInList =
            mentions[i].followsPrevious || (i + 1 < mentions.size() && mentions[i + 1].followsPrevious);
        choices &= isInList || mentions[i].length == 0 ? 0 : mentions[i].allowed;
      }
    }
    // The bytes of an escape may say where the register is saved.
    const auto isEscape = [&](StatementId id) { return FrameDirective(listing_, id).is("escape"); };
    return isSaved && std::ranges::any_of(scope.directives, isEscape) ? 0 : choices;
  }

  void rename(const Scope& scope, MachineRegister from, MachineRegister to) {
    std::vector<MachineRegister> registers;
    for (const StatementId id : scope.instructions) {
      registers.clear();
      for (const Mention& mention : listing_.mentionsOf(listing_.statements[id]))
        registers.push_back(mention.reg == from && !isUpperClear(mention) ? to : mention.reg);
      respell(listing_, id, registers);
    }
    for (const StatementId id : scope.directives) FrameDirective(listing_, id).rename(from, to);
  }

  Listing& listing_;
  const FileAnalysis& analysis_;
  const RegisterClasses& classes_;
  const RegisterMask reserved_;
};

}  // namespace

bool renameReserved(Listing& listing, const FileAnalysis& analysis, RegisterMask reserved) {
  return Renamer(listing, analysis, reserved).run();
}

}  // namespace usm::assembly
