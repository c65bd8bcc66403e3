// Bottom-up inlining. A function takes in its callees once they are simplified, and is then simplified
// itself, so a decision rests on the size that will really be copied. Functions of one level of the call
// graph do not read each other, which lets threads share them without changing the result.
//
// Whatever is copied is paid for from one budget. Choices are made on one thread, between the steps that run
// on many, so the budget runs out at the same call for any number of threads.
//
// Bottom-up alone would copy a growing body at each link of an alwaysinline chain. So an alwaysinline
// function defers a call whose code has been copied often, and the function at the top inlines those calls
// top-down.
#include <algorithm>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

#include "engine/debug/note_edits.h"
#include "engine/pipeline/pass.h"
#include "passes/analysis/aliases.h"
#include "passes/analysis/instructions.h"
#include "passes/analysis/unwinding.h"
#include "passes/module/cpu_boundaries.h"
#include "passes/module/inlining/call_splicer.h"
#include "passes/module/inlining/copy_budget.h"
#include "passes/module/inlining/inherited_options.h"
#include "passes/module/inlining/symbol_graph.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

// Sizes are in instructions that are likely to take any.
constexpr uint32_t sizeOfCall = 6;      // with the moves and saves around it
constexpr uint32_t sizeOfBareCall = 2;  // without its arguments. A cold call is inlined only if nothing grows
constexpr uint32_t usualLimit = 26;     // beside a larger callee, the call itself costs little
constexpr uint32_t hintedLimit = 60;    // the author expects a gain
// The limit follows how often the call's overhead is paid.
constexpr uint32_t hotFactor = 2;
constexpr float seldom = 0.2F;  // behind more than two even branches
constexpr uint32_t seldomDivisor = 3;
// A function's only call adds no code. But a large callee competes for its caller's registers, which is worth
// it only in a loop.
constexpr uint32_t onlyCallLimit = 250;
constexpr uint32_t onlyHotCallLimit = 2000;
// What one use of a parameter saves if the argument is a constant. Most uses just fold, which saves 1.
constexpr uint32_t savingOfKnownCallee = 20;  // the call becomes direct, and may be inlined in turn
constexpr uint32_t savingOfDecision = 8;      // a branch loses an arm, or a division becomes cheap

// A caller may grow by a fixed amount and in proportion to its size, which keeps the module's growth linear.
constexpr uint32_t leastGrowth = 3000;
constexpr uint32_t growthPerSize = 2;
constexpr uint32_t deepestCopy = 16;       // how often the same code may be copied upwards
constexpr uint32_t deepestForcedCopy = 8;  // the same, from one alwaysinline function to the next
constexpr uint32_t mostWeightPerSize = 8;  // instructions that are free one by one are not so in bulk
constexpr uint64_t mostSlotBytes = 2048;   // of a caller's frame, which recursion multiplies
constexpr int mostRounds = 3;              // each simplifies the caller again

struct Profile {
  uint32_t size = 0;
  uint64_t weight = 0;          // all its instructions, free or not: what a copy costs the compiler
  uint64_t deferredWeight = 0;  // of the alwaysinline callees that it has left to its callers, and of theirs
  uint32_t depth = 0;
  uint64_t slotBytes = 0;
  bool canBeInlined = false;
  bool returnsTwice = false;
  MemoryUse memoryUse = MemoryUse::None;
  bool mayUnwind = false;
  SymbolId personality;         // of its pads, and of those that it will take in
  uint32_t longestLanding = 0;  // in operands
  uint32_t unwindPoints = 0;    // the pads and calls that get the clauses of an invoke at which it is inlined
  MachineNeeds needs;
  std::vector<uint32_t> savings;  // for each parameter, if it is a constant
};

bool isFree(const Function& function, InstructionId id) {
  const Opcode opcode = function[id].opcode;
  return core::owns(opcode) || opcode == Jump || opcode == Ret || opcode == Trunc || opcode == ZExt ||
         opcode == StackSlot || isComparison(opcode) || opcode == Freeze || isLifetimeMarker(opcode) ||
         isQuery(opcode) || (opcode == Bitcast && isVector(function.uses(id)[0].type)) ||
         (opcode == Add && function.uses(id)[1].isImmediate() && function.uses(id)[1].type == Type::I64);
}

MemoryUse memoryUseOf(const Function& function, InstructionId id, const Aliases& aliases) {
  const Instruction& instruction = function[id];
  if (function.isVolatile(id)) return MemoryUse::Any;
  if (isLifetimeMarker(instruction.opcode) && aliases.placeOf(function.uses(id)[0], 0).slot)
    return MemoryUse::None;
  if (instruction.opcode == Load || instruction.opcode == Store) {
    if (aliases.isPrivate(aliases.placeOf(id))) return MemoryUse::None;
  }
  if (aliases.writesMemory(id) || instruction.opcode == Term) return MemoryUse::Any;
  const bool reads = function.rowOf(id).has(trait::ReadsMemory | trait::Call) || instruction.opcode == Trap;
  return reads ? MemoryUse::Reads : MemoryUse::None;
}

void measureUnwinding(const Function& function, InstructionId id, Profile& profile) {
  if (letsExceptionsOut(function, id)) {
    profile.mayUnwind = true;
    profile.unwindPoints++;
  }
  if (function[id].opcode != core::Landing) return;
  profile.personality = function.uses(id)[0].symbol();
  profile.longestLanding = std::max(profile.longestLanding, function[id].useCount);
}

void measure(const Function& function, PassContext& context, Profile& profile) {
  const Symbol& symbol = function.symbol();
  profile = {
      .depth = profile.depth, .returnsTwice = function.mayReturnTwice(), .personality = profile.personality};
  profile.canBeInlined = symbol.inlining != Inlining::Never && !symbol.mayBeReplaced() &&
                         !symbol.returnsTwice && !profile.returnsTwice;
  if (symbol.personality) profile.personality = symbol.personality;
  profile.mayUnwind = static_cast<bool>(symbol.personality);
  profile.needs = MachineNeeds(function, context.machine);
  profile.savings.resize(function.parameters.size());
  auto& aliases = context.workspace.scratch<Aliases>();
  aliases.compute(function, context.workspace);
  std::vector<uint32_t> useCounts(function.registers.size());
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const Opcode opcode = function[id].opcode;
      profile.weight += copyWeightOf(function[id]);
      if (!isFree(function, id))
        profile.size += isCall(opcode)      ? 1 + function[id].useCount
                        : isOnLanes(opcode) ? 1
                                            : copyWeightOf(function[id]);
      if (opcode == StackSlot)
        profile.slotBytes += std::min<uint64_t>(function.uses(id)[0].value, UINT32_MAX);
      profile.canBeInlined &=
          !(movesStack(opcode) || inspectsFrame(opcode) || isUniqueAssembly(function, id)) ||
          symbol.inlining == Inlining::Always;
      profile.canBeInlined &=
          opcode != VaStart && !(function.rowOf(id).has(trait::Call) && function.callSiteOf(id).forwardsRest);
      profile.memoryUse = std::max(profile.memoryUse, memoryUseOf(function, id, aliases));
      if (isAnyOf(opcode, Call, TailCall, Resume, core::Landing)) measureUnwinding(function, id, profile);
      const bool decides =
          isComparison(opcode) || function.rowOf(id).has(trait::Terminator) || isDivision(opcode);
      for (const Operand& use : function.uses(id)) {
        if (use.isSymbol() && function.module().symbols[use.symbol()].isPrivateToComdat())
          profile.canBeInlined = false;
        if (use.isRegister())
          useCounts[use.id] += isCall(opcode) ? (&use == function.uses(id).data() ? savingOfKnownCallee : 0)
                               : decides      ? savingOfDecision
                                              : 1;
      }
    }
  }
  profile.size = std::max(profile.size, static_cast<uint32_t>(profile.weight / mostWeightPerSize));
  for (size_t i = 0; i < profile.savings.size(); i++)
    profile.savings[i] = useCounts[function.parameters[i].id];
}

class Inliner {
 public:
  explicit Inliner(WholeModule& whole)
      : whole_(whole),
        graph_(whole.module, whole.bodies),
        profiles_(whole.bodies.size()),
        callers_(whole.bodies.size()),
        isOnlyForced_(valueOf(whole.options, "only") == "always") {}

  void run() {
    const bool hasInvokes = std::ranges::any_of(whole_.bodies, &Function::mayHaveInvokes);
    for (const std::vector<size_t>& level : graph_.levels()) {
      whole_.forEach(level, [&](size_t body, PassContext& context) { start(body, context); });
      std::vector<size_t> open = level;
      const auto isFinished = [&](size_t body) { return callers_[body].sites.empty(); };
      std::erase_if(open, isFinished);
      for (int round = 0; !open.empty(); round++) {
        for (const size_t body : open) choose(body, round == 0);
        whole_.forEach(open, [&](size_t body, PassContext& context) { expand(body, round, context); });
        std::erase_if(open, isFinished);
      }
      for (const size_t body : level) {
        budget_.giveBack(std::exchange(callers_[body], {}).share);
        Symbol& symbol = whole_.module.symbols[whole_.bodies[body].symbolId()];
        if (!symbol.isExact()) continue;
        symbol.memoryUse = profiles_[body].memoryUse;
        symbol.neverUnwinds |= hasInvokes && !profiles_[body].mayUnwind;
      }
    }
  }

 private:
  struct Site {
    BlockId block;
    InstructionId call;
    uint32_t callee;
    float frequency = 0;
    bool includesDeferred = true;
    InstructionId landing;  // if it is an invoke
  };
  // What is kept of a function from round to round.
  struct Caller {
    std::vector<Site> sites;  // in each block from the last to the first. None once it is finished
    // The functions that are arguments of inlined calls, or that indirect calls have turned out to call.
    std::set<uint32_t> passed;
    uint32_t allowance = 0;  // of size, for callees that are neither forced nor tiny
    CopyBudget::Share share;
  };

  struct Callees {
    std::vector<uint32_t> known;  // sorted bodies, one for each call
    bool hasUnknown = false;
  };

  Callees calleesOf(const Function& function) const {
    Callees callees;
    for (const BlockId block : function.layout()) {
      for (const InstructionId id : function.instructionsOf(block)) {
        if (function[id].opcode != Call) continue;
        const Operand& target = function.uses(id)[0];
        callees.hasUnknown |= target.isRegister();
        if (target.isSymbol() && graph_.bodyOf(target.symbol()) != SymbolGraph::noBody)
          callees.known.push_back(graph_.bodyOf(target.symbol()));
      }
    }
    std::ranges::sort(callees.known);
    return callees;
  }

  bool isForced(size_t body) const {
    return whole_.bodies[body].symbol().inlining == Inlining::Always && profiles_[body].canBeInlined;
  }

  // Whether the caller ends a chain of alwaysinline functions, and so has to take in what they have deferred.
  // One that is exported has code of its own, in which only calls of others that are exported may remain.
  bool endsChain(size_t body, size_t callee) const {
    return !isForced(body) || (whole_.bodies[body].symbol().isVisibleOutside() &&
                               !whole_.bodies[callee].symbol().isVisibleOutside());
  }

  void start(size_t body, PassContext& context) {
    Function& function = whole_.bodies[body];
    requireSsa(function, context);
    // Simplifying first shows which arguments are constants, and drops the calls that cannot run.
    whole_.runNested(function, context);
    measure(function, context, profiles_[body]);
    Caller& caller = callers_[body];
    caller.allowance = leastGrowth + growthPerSize * profiles_[body].size;
    caller.share = CopyBudget::shareOf(profiles_[body].weight);
    caller.sites = findSites(body, context.workspace);
    if (caller.sites.empty()) finish(body, context.workspace);
  }

  // Inlines the chosen calls, and finds those of the next round.
  void expand(size_t body, int round, PassContext& context) {
    Function& function = whole_.bodies[body];
    Caller& caller = callers_[body];
    std::erase_if(caller.sites, [&](const Site& site) { return !context.mayRewrite(function, site.call); });
    if (caller.sites.empty()) return finish(body, context.workspace);
    splice(body, context);
    const Callees before = calleesOf(function);
    normalizeControlFlow(function, context.workspace);
    whole_.runNested(function, context);
    measure(function, context, profiles_[body]);
    caller.sites.clear();
    if (before.hasUnknown) {
      std::ranges::set_difference(calleesOf(function).known, before.known,
                                  std::inserter(caller.passed, caller.passed.end()));
    }
    if (round + 1 < mostRounds && !caller.passed.empty()) {
      caller.sites = findSites(body, context.workspace);
      // The callees have judged all their other calls already.
      std::erase_if(caller.sites, [&](const Site& site) { return !caller.passed.contains(site.callee); });
    }
    if (caller.sites.empty()) finish(body, context.workspace);
  }

  void splice(size_t body, PassContext& context) {
    Function& function = whole_.bodies[body];
    Caller& caller = callers_[body];
    auto& splicer = context.workspace.scratch<CallSplicer>();
    splicer.start(function);
    for (size_t next = 0; next < caller.sites.size(); next++) {
      const Site site = caller.sites[next];
      for (const Operand& argument : function.uses(site.call).subspan(1)) {
        if (argument.isSymbol()) caller.passed.insert(graph_.bodyOf(argument.symbol()));
      }
      splicer.splice(site.block, site.call, whole_.bodies[site.callee]);
      if (!site.includesDeferred || profiles_[site.callee].deferredWeight == 0) continue;
      for (const BlockId block : splicer.copiedBlocks()) {
        forEachSite(function, block, site.callee, [&](const Site& inner) {
          if (isForced(inner.callee) && context.mayRewrite(function, inner.call))
            caller.sites.push_back(inner);
        });
      }
    }
    splicer.finish();
    caller.passed.erase(SymbolGraph::noBody);
  }

  void finish(size_t body, Workspace& workspace) {
    Function& function = whole_.bodies[body];
    dropNotesOfVanishedCalls(function);
    function = workspace.scratch<BodyCopier>().compacted(function);
    if (!isForced(body)) return;
    uint64_t& deferred = profiles_[body].deferredWeight;
    for (const BlockId block : function.layout()) {
      forEachSite(function, block, body, [&](const Site& site) {
        if (isForced(site.callee))
          deferred = std::min(deferred + fullWeightOf(site.callee), CopyBudget::unaffordable);
      });
    }
  }

  uint64_t fullWeightOf(size_t body) const { return profiles_[body].weight + profiles_[body].deferredWeight; }

  // Visits the calls that could be inlined, from the last to the first. The block's code is that of `origin`.
  template <class Visit>
  void forEachSite(const Function& function, BlockId block, size_t origin, Visit visit) const {
    for (InstructionId id = function[block].last; id; id = function[id].previous) {
      if (function[id].opcode != Call) continue;
      const Operand& target = function.uses(id)[0];
      const uint32_t callee =
          target.isSymbol() && target.value == 0 ? graph_.bodyOf(target.symbol()) : SymbolGraph::noBody;
      if (callee != SymbolGraph::noBody && graph_.levelOf(callee) < graph_.levelOf(origin) &&
          profiles_[callee].canBeInlined &&
          canHost(function.symbol().options, whole_.bodies[callee].symbol()) &&
          profiles_[graph_.bodyOf(function.symbolId())].needs.canHost(profiles_[callee].needs) &&
          matchesSignature(function, id, whole_.bodies[callee].signature())) {
        const Site site{.block = block,
                        .call = id,
                        .callee = callee,
                        .landing = function.callSiteOf(id).isInvoke
                                       ? function[landingPadOf(function, block)].first
                                       : InstructionId()};
        if (canMergePads(function, site)) visit(site);
      }
    }
  }

  bool canMergePads(const Function& caller, const Site& site) const {
    const SymbolId own = profiles_[graph_.bodyOf(caller.symbolId())].personality;
    const Profile& callee = profiles_[site.callee];
    return (!own || !callee.personality || own == callee.personality) &&
           (!site.landing || caller[site.landing].useCount + callee.longestLanding <= Clause::operandLimit);
  }

  std::vector<Site> findSites(size_t body, Workspace& workspace) const {
    const Function& function = whole_.bodies[body];
    std::vector<Site> sites;
    for (const BlockId block : function.layout()) {
      forEachSite(function, block, body, [&](Site site) {
        // A function that returns twice is optimised less than its callees were.
        if ((isOnlyForced_ || profiles_[body].returnsTwice) && !isForced(site.callee)) return;
        const BlockFrequency& frequencies = workspace.frequencies(function);
        site.frequency =
            frequencies.isCold(block) && frequencies[block] < BlockFrequency::rare ? 0 : frequencies[block];
        sites.push_back(site);
      });
    }
    return sites;
  }

  uint32_t limitFor(const Function& caller, const Site& site) const {
    const auto arguments = caller.uses(site.call).subspan(1);
    if (site.frequency == 0) return sizeOfBareCall + static_cast<uint32_t>(arguments.size());
    const uint32_t base =
        whole_.bodies[site.callee].symbol().inlining == Inlining::Hinted ? hintedLimit : usualLimit;
    uint32_t saved = 0;
    for (size_t i = 0; i < profiles_[site.callee].savings.size(); i++)
      saved += arguments[i].isRegister() ? 0 : profiles_[site.callee].savings[i];
    const uint32_t usual = site.frequency > BlockFrequency::hot ? hotFactor * base
                           : site.frequency > seldom            ? base
                                                                : base / seldomDivisor;
    return sizeOfCall + usual + std::min(saved, usual);
  }

  // Leaves the sites that are to be inlined, and pays for them.
  void choose(size_t body, bool isFirstRound) {
    const Function& function = whole_.bodies[body];
    auto& [sites, passed, allowance, share] = callers_[body];
    Profile& own = profiles_[body];
    std::vector<Site*> byWorth;
    for (Site& site : sites) byWorth.push_back(&site);
    std::ranges::stable_sort(byWorth, std::greater(), [&](const Site* it) {
      return it->frequency / static_cast<float>(profiles_[it->callee].size + 1);
    });
    // A small function with many callers is worth more if it stays small.
    const bool staysSmall = graph_.referenceCount(body) > 1 && own.canBeInlined && own.size <= usualLimit &&
                            function.symbol().linkage == Linkage::Local;
    for (Site* site : byWorth) {
      const Profile& callee = profiles_[site->callee];
      const bool isAlways = isForced(site->callee);
      const bool isOnlyCall =
          isFirstRound && graph_.referenceCount(site->callee) == 1 && !staysSmall && site->frequency != 0 &&
          callee.size <= (site->frequency > BlockFrequency::hot ? onlyHotCallLimit : onlyCallLimit);
      const bool isTiny = callee.size <= sizeOfCall && callee.slotBytes == 0;
      const bool fits = callee.depth < deepestCopy && callee.size <= allowance &&
                        (callee.slotBytes == 0 || own.slotBytes + callee.slotBytes <= mostSlotBytes);
      site->includesDeferred = endsChain(body, site->callee);
      const bool isDeferred = !site->includesDeferred && callee.depth >= deepestForcedCopy;
      const bool isWanted =
          canMergePads(function, *site) &&
          (isTiny ||
           (isAlways ? !isDeferred : fits && (isOnlyCall || callee.size <= limitFor(function, *site))));
      uint64_t cost = site->includesDeferred ? fullWeightOf(site->callee) : callee.weight;
      if (site->landing) cost += uint64_t{callee.unwindPoints} * copyWeightOf(function[site->landing]);
      if ((isWanted || isDeferred) && !own.personality) own.personality = callee.personality;
      if (const SymbolId personality = whole_.bodies[site->callee].symbol().personality;
          personality && (isWanted || isDeferred))
        whole_.module.symbols[function.symbolId()].personality = personality;
      // A deferred callee ends up wherever this caller does.
      if (isWanted || isDeferred)
        inherit(whole_.module.symbols[function.symbolId()].options,
                whole_.bodies[site->callee].symbol().options);
      if (!isWanted || !budget_.pay(share, cost, isAlways)) {
        site->call = {};
        continue;
      }
      if (!isAlways && !isTiny) allowance -= callee.size;
      own.slotBytes += callee.slotBytes;
      if (!isTiny) own.depth = std::max(own.depth, callee.depth + 1);
    }
    std::erase_if(sites, [](const Site& site) { return !site.call; });
  }

  WholeModule& whole_;
  const SymbolGraph graph_;
  std::vector<Profile> profiles_;
  std::vector<Caller> callers_;
  const bool isOnlyForced_;
  CopyBudget budget_;
};

}  // namespace

void inlineCalls(WholeModule& whole) {
  if (!std::ranges::all_of(whole.bodies, isPortable)) return;
  if (const std::string_view only = valueOf(whole.options, "only"); !only.empty() && only != "always")
    fail({}, "'only' takes always, not '{}'", only);
  describeData(whole.module, whole.bodies, valueOf(whole.options, "only").empty());
  Inliner(whole).run();
  removeUnusedDefinitions(whole.module, whole.bodies);
}

}  // namespace usm::passes
