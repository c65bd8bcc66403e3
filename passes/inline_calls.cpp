// Bottom-up inlining. A function takes in its callees once they are simplified, and is then simplified
// itself, so a decision rests on the size that will really be copied. Functions of one level of the call
// graph do not read each other, which lets threads share them without changing the result.
#include <set>

#include "engine/pipeline/whole_module.h"
#include "passes/analysis/aliases.h"
#include "passes/analysis/instructions.h"
#include "passes/inlining/call_splicer.h"
#include "passes/inlining/symbol_graph.h"
#include "passes/passes.h"

namespace usm::passes {
namespace {

using namespace portable;

// Sizes are in instructions that are likely to take any.
constexpr uint32_t sizeOfCall = 6;
constexpr uint32_t usualLimit = 26;
constexpr uint32_t hintedLimit = 60;
constexpr uint32_t onlyCallLimit = 2000;
constexpr uint32_t forcedLimit = 50'000;
constexpr uint32_t leastGrowth = 3000;  // that any caller is allowed, besides twice its own size
constexpr uint32_t deepestCopy = 16;    // how often the same code may be copied upwards
constexpr uint64_t mostSlotBytes = 2048;
constexpr int mostRounds = 3;

struct Profile {
  uint32_t size = 0;
  uint32_t depth = 0;
  uint64_t slotBytes = 0;
  bool canBeInlined = false;
  bool returnsTwice = false;
  MemoryUse memoryUse = MemoryUse::None;
  std::vector<uint32_t> savings;  // for each parameter, if it is a constant
};

bool isFree(const Function& function, InstructionId id) {
  const Opcode opcode = function[id].opcode;
  return opcode < core::Count || opcode == Jump || opcode == Ret || opcode == Trunc || opcode == ZExt ||
         opcode == StackSlot || isComparison(opcode) ||
         (opcode == Add && function.uses(id)[1].isImmediate() && function.uses(id)[1].type == Type::I64);
}

MemoryUse memoryUseOf(const Function& function, InstructionId id, const Aliases& aliases) {
  const Instruction& instruction = function[id];
  if (isVolatile(instruction)) return MemoryUse::Any;
  if (instruction.opcode == Load || instruction.opcode == Store) {
    if (aliases.isPrivate(aliases.placeOf(id))) return MemoryUse::None;
  }
  if (aliases.writesMemory(id) || instruction.opcode == Term) return MemoryUse::Any;
  const bool reads = function.rowOf(id).has(trait::ReadsMemory | trait::Call) || instruction.opcode == Trap;
  return reads ? MemoryUse::Reads : MemoryUse::None;
}

void measure(const Function& function, Workspace& workspace, Profile& profile) {
  const Symbol& symbol = function.symbol();
  profile = {.depth = profile.depth, .returnsTwice = function.mayReturnTwice()};
  profile.canBeInlined = symbol.inlining != Inlining::Never && symbol.linkage != Linkage::Weak &&
                         !symbol.signature.isVariadic && !symbol.returnsTwice && !profile.returnsTwice;
  profile.savings.resize(function.parameters.size());
  auto& aliases = workspace.scratch<Aliases>();
  aliases.compute(function, workspace);
  std::vector<uint32_t> useCounts(function.registers.size());
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const Opcode opcode = function[id].opcode;
      if (!isFree(function, id))
        profile.size += opcode == Call ? 1 + function[id].useCount : 1 + function[id].useCount / 4;
      if (opcode == StackSlot)
        profile.slotBytes += std::min<uint64_t>(function.uses(id)[0].value, UINT32_MAX);
      profile.canBeInlined &= opcode < Alloca || opcode > StackRestore;
      profile.memoryUse = std::max(profile.memoryUse, memoryUseOf(function, id, aliases));
      const bool decides = isComparison(opcode) || function.rowOf(id).has(trait::Terminator) ||
                           (opcode >= Div && opcode <= URem);
      for (const Operand& use : function.uses(id)) {
        if (use.isRegister())
          useCounts[use.id] += opcode == Call ? (&use == function.uses(id).data() ? 20 : 0) : decides ? 8 : 1;
      }
    }
  }
  for (size_t i = 0; i < profile.savings.size(); i++)
    profile.savings[i] = useCounts[function.parameters[i].id];
}

class Inliner {
 public:
  explicit Inliner(WholeModule& whole)
      : whole_(whole), graph_(whole.module, whole.bodies), profiles_(whole.bodies.size()) {}

  void run() {
    for (const std::vector<size_t>& level : graph_.levels()) {
      whole_.forEach(level, [&](size_t body, PassContext& context) { process(body, context); });
      for (const size_t body : level) {
        Symbol& symbol = whole_.module.symbols[whole_.bodies[body].symbolId()];
        if (symbol.linkage != Linkage::Weak) symbol.memoryUse = profiles_[body].memoryUse;
      }
    }
  }

 private:
  struct Site {
    BlockId block;
    InstructionId call;
    uint32_t callee;
    float frequency;
  };

  void process(size_t body, PassContext& context) {
    Function& function = whole_.bodies[body];
    requireSsa(function, context);
    // Simplifying first shows which arguments are constants, and drops the calls that cannot run.
    whole_.runNested(function, context);
    measure(function, context.workspace, profiles_[body]);
    uint32_t allowance = leastGrowth + 2 * profiles_[body].size;
    std::set<uint32_t> passed;  // the functions that are arguments of inlined calls
    for (int round = 0;
         round < mostRounds && !profiles_[body].returnsTwice && (round == 0 || !passed.empty()); round++) {
      std::vector<Site> sites = findSites(body, context.workspace);
      // The callees have judged all their other calls already.
      std::erase_if(sites, [&](const Site& site) { return round != 0 && !passed.contains(site.callee); });
      choose(sites, body, round == 0, allowance, context);
      if (sites.empty()) break;
      for (const Site& site : sites) {
        for (const Operand& argument : function.uses(site.call).subspan(1)) {
          if (argument.isSymbol()) passed.insert(graph_.bodyOf(argument.symbol()));
        }
      }
      passed.erase(SymbolGraph::noBody);
      auto& splicer = context.workspace.scratch<CallSplicer>();
      splicer.start(function);
      for (const Site& site : sites) splicer.splice(site.block, site.call, whole_.bodies[site.callee]);
      splicer.finish();
      normalizeControlFlow(function, context.workspace);
      whole_.runNested(function, context);
      measure(function, context.workspace, profiles_[body]);
    }
    Function compacted;
    context.workspace.scratch<BodyCopier>().compact(function, compacted);
    function = std::move(compacted);
  }

  // From the last instruction of each block to the first.
  std::vector<Site> findSites(size_t body, Workspace& workspace) const {
    const Function& function = whole_.bodies[body];
    std::vector<Site> sites;
    for (const BlockId block : function.layout()) {
      for (InstructionId id = function[block].last; id; id = function[id].previous) {
        if (function[id].opcode != Call) continue;
        const Operand& target = function.uses(id)[0];
        const uint32_t callee =
            target.isSymbol() && target.value == 0 ? graph_.bodyOf(target.symbol()) : SymbolGraph::noBody;
        if (callee == SymbolGraph::noBody || graph_.levelOf(callee) >= graph_.levelOf(body) ||
            !profiles_[callee].canBeInlined ||
            !matchesSignature(function, id, whole_.bodies[callee].signature()))
          continue;
        const BlockFrequency& frequencies = workspace.frequencies(function);
        sites.push_back({block, id, callee,
                         frequencies.isCold(block) && frequencies[block] < 0.01F ? 0 : frequencies[block]});
      }
    }
    return sites;
  }

  uint32_t limitFor(const Function& caller, const Site& site) const {
    const auto arguments = caller.uses(site.call).subspan(1);
    if (site.frequency == 0) return 2 + static_cast<uint32_t>(arguments.size());
    const uint32_t base =
        whole_.bodies[site.callee].symbol().inlining == Inlining::Hinted ? hintedLimit : usualLimit;
    uint32_t saved = 0;
    for (size_t i = 0; i < arguments.size(); i++)
      saved += arguments[i].isRegister() ? 0 : profiles_[site.callee].savings[i];
    const uint32_t usual = site.frequency > 2 ? 2 * base : site.frequency > 0.2F ? base : base / 3;
    return sizeOfCall + usual + std::min(saved, usual);
  }

  // Leaves those that are to be inlined.
  void choose(std::vector<Site>& sites, size_t body, bool isFirstRound, uint32_t& allowance,
              PassContext& context) {
    const Function& function = whole_.bodies[body];
    Profile& own = profiles_[body];
    std::vector<Site*> byWorth;
    for (Site& site : sites) byWorth.push_back(&site);
    std::ranges::stable_sort(byWorth, std::greater(), [&](const Site* it) {
      return it->frequency / static_cast<float>(profiles_[it->callee].size + 1);
    });
    // A small function with many callers is worth more if it stays small.
    const bool staysSmall = graph_.referenceCount(body) > 1 && own.canBeInlined && own.size <= usualLimit &&
                            function.symbol().linkage == Linkage::Local;
    uint64_t forcedSize = own.size;
    for (Site* site : byWorth) {
      const Profile& callee = profiles_[site->callee];
      const bool isForced = whole_.bodies[site->callee].symbol().inlining == Inlining::Always &&
                            forcedSize + callee.size <= forcedLimit;
      const bool isOnlyCall = isFirstRound && graph_.referenceCount(site->callee) == 1 && !staysSmall &&
                              site->frequency != 0 &&
                              callee.size <= (site->frequency > 2 ? onlyCallLimit : onlyCallLimit / 8);
      const bool isTiny = callee.size <= sizeOfCall && callee.slotBytes == 0;
      const bool fits = callee.depth < deepestCopy && callee.size <= allowance &&
                        (callee.slotBytes == 0 || own.slotBytes + callee.slotBytes <= mostSlotBytes);
      const bool isWanted =
          isForced || isTiny || (fits && (isOnlyCall || callee.size <= limitFor(function, *site)));
      if (!isWanted || !context.mayRewrite(function, site->call)) {
        site->call = {};
        continue;
      }
      forcedSize += callee.size;
      if (!isForced && !isTiny) allowance -= callee.size;
      own.slotBytes += callee.slotBytes;
      if (!isTiny) own.depth = std::max(own.depth, callee.depth + 1);
    }
    std::erase_if(sites, [](const Site& site) { return !site.call; });
  }

  WholeModule& whole_;
  const SymbolGraph graph_;
  std::vector<Profile> profiles_;
};

}  // namespace

void inlineCalls(WholeModule& whole) {
  if (!std::ranges::all_of(whole.bodies, isPortable)) return;
  describeData(whole.module, whole.bodies);
  Inliner(whole).run();
  removeDeadFunctions(whole.module, whole.bodies);
}

}  // namespace usm::passes
