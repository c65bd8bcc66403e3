// Callees come first, so that a caller knows what each will overwrite. A routine's banks are assigned apart,
// each by a series of attempts that allow more and more: the free registers; moving the author's other
// values; saving callee-saved registers; result registers that seem unused; spills.
#include "assembly/assign/reassignment.h"

#include <algorithm>

#include "assembly/analysis/code_map.h"
#include "assembly/assign/added_frame.h"
#include "assembly/assign/assignment_messages.h"
#include "assembly/assign/renaming.h"

namespace usm::assembly {
namespace {

using Point = WebbedRoutine::Point;

struct AssignedBank {
  WebbedRoutine code;
  Assignment assignment;
  RegisterMask saved = 0;
};

bool needsWork(const Listing& listing, StatementId id, RegisterMask reserved) {
  return hasVirtuals(listing, id) || (mentionedBy(listing, id) & reserved) != 0;
}

// The least that one instruction can move and that holds all those bytes.
unsigned spillBytesFor(ByteMask bytes) {
  return std::max(8U, std::bit_ceil(static_cast<unsigned>(std::bit_width(bytes))));
}

class Reassigner {
 public:
  Reassigner(Listing& listing, const FileAnalysis& analysis, const ReassignOptions& options)
      : listing_(listing), analysis_(analysis), classes_(analysis.classes), options_(options) {
    for (const Mention& mention : listing.mentions) chosen_.push_back(mention.reg);
    isChosen_.resize(chosen_.size());
  }

  void run() {
    const auto needs = [&](StatementId id) { return needsWork(listing_, id, options_.reserved); };
    const IdVector<RoutineId, uint8_t> isAffected = findAffected();
    for (RoutineId id(0); id.index < isAffected.size(); id.index++)
      clobbered_.push(isAffected[id] != 0 ? ~RegisterMask{0} : analysis_.liveness.changedBy(id));
    for (const RoutineId id : analysis_.routines.calleesFirst) {
      if (isAffected[id] == 0) continue;
      const Routine& routine = analysis_.routines.all[id];
      RegisterMask clobbered = analysis_.liveness.changedBy(id);
      if (std::ranges::any_of(routine.instructions, needs)) clobbered |= assign(id) & classes_.scratch;
      for (const CodeBlock& block : routine.blocks) {
        for (const RoutineId callee : {block.callee, block.tailCallee})
          clobbered |= callee ? clobbered_[callee] & classes_.scratch : 0;
      }
      clobbered_[id] = clobbered;
    }
    for (const StatementId id : analysis_.routines.deadInstructions) {
      if (needs(id)) assignDead(id);
    }
    for (StatementId id(0); id.index < listing_.statements.size(); id.index++)
      respell(listing_, id, listing_.statements[id].mentions.of(chosen_));
    for (auto& [frame, saved] : frames_) frame.build(lines_, saved);
    lines_.mergeInto(listing_);
  }

 private:
  // The routines that will change, and their callers.
  IdVector<RoutineId, uint8_t> findAffected() const {
    IdVector<RoutineId, uint8_t> isAffected;
    std::vector<RoutineId> work;
    const auto needs = [&](StatementId id) { return needsWork(listing_, id, options_.reserved); };
    for (const Routine& routine : analysis_.routines.all) {
      const RoutineId id = isAffected.push(std::ranges::any_of(routine.instructions, needs) ? 1 : 0);
      if (isAffected[id] != 0) work.push_back(id);
    }
    for (size_t i = 0; i < work.size(); i++) {
      for (const RoutineId caller : analysis_.liveness.callersOf(work[i])) {
        if (std::exchange(isAffected[caller], 1) == 0) work.push_back(caller);
      }
    }
    return isAffected;
  }

  RegisterMask clobberedByCall(const Routine& routine, BlockId block) const {
    const Statement& call = listing_.statements[routine.instructionsOf(block).back()];
    const RoutineId callee = routine.blocks[block].callee;
    if (call.control.callsDescriptor) return classes_.firstResult;
    if (!callee) return classes_.scratch;
    const bool mayBeReplaced = analysis_.liveness.mayPassLinker(call, callee);
    return analysis_.liveness.changedBy(callee) |
           (classes_.scratch & (mayBeReplaced ? classes_.scratch : clobbered_[callee]));
  }

  // Gives the registers that the routine then names.
  RegisterMask assign(RoutineId id) {
    const Routine& routine = analysis_.routines.all[id];
    requireAnalysable(listing_, routine);
    const Variables variables(listing_, routine);
    const Boundaries boundaries = analysis_.liveness.boundariesOf(id);
    auto& [frame, saved] = frames_.emplace_back(AddedFrame(listing_, analysis_, id), 0);
    const RegisterMask described = releaseFromDirectives(routine) | framePointerOf(id);
    std::vector<AssignedBank> banks;
    for (const Bank bank : {Bank::Integer, Bank::Float})
      banks.push_back(assignBank(id, bank, variables, boundaries, frame, described));

    RegisterMask named = 0;
    for (const AssignedBank& bank : banks) {
      named |= record(bank);
      saved |= bank.saved;
      addSpills(bank, frame);
    }
    for (const AssignedBank& bank : banks) {
      for (std::string& line : describeAssignment(listing_, variables, bank.code, bank.assignment))
        lines_.addBefore(listing_.labels[routine.label].definition, std::move(line));
    }
    return named;
  }

  // A compiler leaves code after a call that it does not know to be final. Any register will do there.
  void assignDead(StatementId id) {
    const Statement& statement = listing_.statements[id];
    const RegisterMask free = classes_.usable & ~options_.reserved & ~mentionedBy(listing_, id);
    for (uint32_t i = statement.mentions.first; i < statement.mentions.first + statement.mentions.count;
         i++) {
      const Mention& mention = listing_.mentions[i];
      if (!mention.isVirtual() && ((maskOf(mention.reg) & options_.reserved) == 0 || isUpperClear(mention)))
        continue;
      const RegisterMask choices = free & mention.allowed & classes_.inBank(mention.bank);
      if (!listing_.isFromCompiler || mention.isVirtual() || choices == 0)
        fail(locationOf(id), "no function reaches this, so its registers cannot be assigned");
      chosen_[i] = lowestOf(choices);
    }
  }

  // Unwinders and profilers read it, although no instruction may.
  RegisterMask framePointerOf(RoutineId id) const {
    for (const RoutineFacts::StackResult& made : analysis_.facts[id].stackResults) {
      const Statement& statement = listing_.statements[made.statement];
      const Mention& result = listing_.mentionsOf(statement)[listing_.stepsOf(statement)[made.step].result];
      if (!result.isVirtual() && result.reg == listing_.registers->framePointer) return maskOf(result.reg);
    }
    return 0;
  }

  // A reserved register needs no saving any more. Gives the registers that locate the frame or hold a copy.
  RegisterMask releaseFromDirectives(const Routine& routine) {
    RegisterMask described = 0;
    const bool savesReserved =
        (mentionedBy(listing_, routine) & options_.reserved & classes_.calleeSaved) != 0;
    for (const StatementId id : analysis_.regions.of(routine).directives) {
      FrameDirective directive(listing_, id);
      if (!directive.isAboutSaving()) described |= directive.registers();
      if ((described & options_.reserved) != 0 || (savesReserved && directive.is("escape")))
        fail(locationOf(id), "a reserved register is part of this description of the frame");
      directive.dropSaving(options_.reserved);
    }
    return described;
  }

  AssignedBank assignBank(RoutineId id, Bank bank, const Variables& variables, const Boundaries& boundaries,
                          const AddedFrame& frame, RegisterMask described) const {
    const Routine& routine = analysis_.routines.all[id];
    const RegisterMask usable = classes_.usable & classes_.inBank(bank) & ~options_.reserved;
    const RegisterMask mentioned = mentionedBy(listing_, routine);
    const RegisterMask exchanged = boundaries.exchanged() | analysis_.liveness.readBy(id);
    WebOptions webOptions{.bank = bank,
                          .abandoned = options_.reserved & classes_.calleeSaved & ~exchanged,
                          .clobberedBy = [&](BlockId block) { return clobberedByCall(routine, block); }};
    AssignmentLimits limits{.registers = classes_.cheapestFirst(usable & ~described),
                            .vacated = options_.reserved,
                            .stackOffsets = analysis_.facts[id].stackOffsets};
    const RegisterMask saveable =
        frame.obstacle() ? 0 : usable & classes_.calleeSaved & ~mentioned & ~exchanged;
    enum Attempt { AsItIs, Evicting, Saving, TakingResults, Spilling };
    for (int attempt = AsItIs;; attempt++) {
      if (attempt == Evicting && (mentioned & options_.reserved) != 0 && !routine.sharesCode)
        limits.evictable = usable & classes_.scratch & ~described;
      if (attempt == Saving) webOptions.saveable = saveable;
      if (attempt == TakingResults && variables.hasVirtuals())
        webOptions.unreturned = classes_.results & ~classes_.firstResult & ~(mentioned & classes_.floats);
      if (attempt == Spilling) limits.spills = options_.allowsSpills && !frame.obstacle();
      WebbedRoutine code = findWebs(listing_, routine, variables, boundaries, webOptions);
      refusePinnedWebs(listing_, code, options_.reserved);
      std::variant<Assignment, Shortage> result = assignWebs(listing_, code, limits);
      if (Assignment* assignment = std::get_if<Assignment>(&result)) {
        const RegisterMask saved = takenBy(code, *assignment) & webOptions.saveable;
        return {std::move(code), std::move(*assignment), saved};
      }
      if (attempt != Spilling) continue;
      std::string remedy = options_.allowsSpills ? "" : "--allow-spills would keep some on the stack";
      if (const auto& obstacle = frame.obstacle()) {
        remedy = fmt::format("nothing can be saved or spilled in '{}', since at line {} {}",
                             listing_.labels[routine.label].name,
                             listing_.places[listing_.statements[obstacle->at].place].line, obstacle->why);
      }
      refuseShortage(listing_, variables, code, std::get<Shortage>(result), remedy);
    }
  }

  static RegisterMask takenBy(const WebbedRoutine& code, const Assignment& assignment) {
    RegisterMask taken = 0;
    for (size_t i = 0; i < code.accesses.size(); i++) {
      if (code.accesses[i].web && code.webs[code.accesses[i].web].isMentioned)
        taken |= maskOf(assignment.registers[i]);
    }
    return taken;
  }

  RegisterMask record(const AssignedBank& bank) {
    for (const Point& point : bank.code.points) {
      if (point.kind != Point::Kind::Instruction) continue;
      for (uint32_t i = point.accesses.first; i < point.accesses.first + point.accesses.count; i++) {
        const size_t mention =
            listing_.statements[point.statement].mentions.first + bank.code.accesses[i].mention;
        if (isChosen_[mention] && chosen_[mention] != bank.assignment.registers[i])
          fail(locationOf(point.statement),
               "two functions share this code, and need different registers in it");
        chosen_[mention] = bank.assignment.registers[i];
        isChosen_[mention] = true;
      }
    }
    return takenBy(bank.code, bank.assignment);
  }

  // The webs of one variable are never live together, so they share a slot.
  void addSpills(const AssignedBank& bank, AddedFrame& frame) {
    std::map<Variable, ByteMask> bytesRead;
    for (const Assignment::Spill& spill : bank.assignment.spills)
      bytesRead[bank.code.webs[spill.web].variable] |= bank.code.webs[spill.web].bytesRead;
    std::map<Variable, int64_t> slots;
    for (const auto& [variable, bytes] : bytesRead) slots[variable] = frame.addSlot(spillBytesFor(bytes));
    for (const Assignment::Spill& spill : bank.assignment.spills) {
      const Variable variable = bank.code.webs[spill.web].variable;
      frame.addSpill(lines_, spill.position, spill.reg, spillBytesFor(bytesRead[variable]), slots[variable],
                     spill.isStore);
    }
  }

  Listing& listing_;
  const FileAnalysis& analysis_;
  const RegisterClasses& classes_;
  const ReassignOptions& options_;
  IdVector<RoutineId, RegisterMask> clobbered_;  // by a call to it, as it will be; all, until that is known
  std::vector<MachineRegister> chosen_;          // for each of the listing's mentions
  std::vector<bool> isChosen_;
  std::deque<std::pair<AddedFrame, RegisterMask>> frames_;
  Insertions lines_;
};

bool needsWork(const Listing& listing, RegisterMask reserved) {
  return std::ranges::any_of(listing.mentions, [&](const Mention& mention) {
    return mention.isVirtual() || ((maskOf(mention.reg) & reserved) != 0 && !isUpperClear(mention));
  });
}

}  // namespace

void reassignRegisters(Listing& listing, const ReassignOptions& options) {
  if (options.reserved == 0 && !needsWork(listing, 0)) return;
  std::optional<FileAnalysis> analysis(listing);
  if (options.reserved != 0) {
    for (const Routine& routine : analysis->routines.all) requireAnalysable(listing, routine);
    while (renameReserved(listing, *analysis, options.reserved)) {
      if (!needsWork(listing, options.reserved)) return;
      analysis.emplace(listing);
    }
  }
  Reassigner(listing, *analysis, options).run();
}

}  // namespace usm::assembly
