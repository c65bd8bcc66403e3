// A jump to a block that is a value may come from inside any later call, and must find the registers as they
// were then. So each register that is live there is saved whenever it is assigned, and restored by a landing
// pad. Nothing else is live into a pad, which makes its one edge, from where the value is made, true enough
// for SSA.
#include <algorithm>

#include "dialects/clos/dialect.h"
#include "engine/graph/live_registers.h"

namespace usm::clos {
namespace {

class Landings {
 public:
  Landings(Editor& editor, Function& function)
      : clos_(editor.clos), workspace_(editor.workspace), function_(function) {}

  void run() {
    const auto isConcerned = [&](BlockId block) {
      return clos_.opOf(function_, function_[block].last) == Op::Block;
    };
    if (std::ranges::any_of(function_.layout(), isConcerned)) normalizeControlFlow(function_, workspace_);
    check();
    std::vector<BlockId> sites;
    std::ranges::copy_if(function_.layout(), std::back_inserter(sites), isConcerned);
    if (sites.empty()) return;
    const LiveRegisters live = findLiveRegisters(function_, workspace_, [](RegisterId) { return true; });
    for (const BlockId site : sites) {
      for (const RegisterId reg : live[targetOf(site)]) addCell(reg, site);
    }
    std::map<BlockId, std::vector<Operand>> arguments;
    for (const BlockId site : sites) {
      const BlockId target = targetOf(site);
      if (!arguments.contains(target)) arguments[target] = takeArguments(target);
      addPad(site, arguments[target], live[target]);
    }
    saveAssignments();
    function_.isSsa = false;
  }

 private:
  BlockId targetOf(BlockId site) const { return function_.uses(function_[site].last)[0].block(); }
  bool takesArguments(BlockId block) const {
    return clos_.opOf(function_, function_[block].first) == Op::Arguments;
  }

  void check() const {
    std::map<BlockId, int> landingCounts;
    forEachInstruction(function_, [&](BlockId block, InstructionId id) {
      const Op op = clos_.opOf(function_, id);
      const Location location = function_[id].location;
      if (op == Op::Arguments && (function_[block].first != id || block == function_.entry()))
        fail(location, "'clos.arguments' can only open a block that is used as a value");
      if (function_.isPhi(id)) return;
      const auto uses = function_.uses(id);
      for (size_t i = 0; i < uses.size(); i++) {
        if (!uses[i].isBlock()) continue;
        const BlockId target = uses[i].block();
        const bool isValue = i == 0 && (op == Op::Block || isLanding(op));
        if (isValue && function_.hasPhis(target))
          fail(location, "a block that is used as a value cannot have phis");
        if (!isValue && takesArguments(target))
          fail(location, "only 'clos.jump' can enter a block that takes arguments");
        if (isValue && (isLanding(op) || landingCounts.contains(target)) &&
            (!takesArguments(target) || ++landingCounts[target] > 1))
          fail(location, "a landing needs a block of its own that opens with 'clos.arguments'");
      }
    });
  }

  // After `clos.captured`, which has to stay first.
  Builder atStart() const {
    const InstructionId captured = clos_.capturedOf(function_);
    const BlockId entry = function_.entry();
    return captured ? Builder::justAfter(function_, entry, captured)
                    : Builder::justBefore(function_, entry, function_[entry].first);
  }

  void addCell(RegisterId reg, BlockId site) {
    if (cells_.contains(reg)) return;
    const Register saved = function_.registers[reg];
    if (!fitsFields(saved.type) && saved.type != clos_.type()) {
      fail(function_[function_[site].last].location,
           "'%{}' is live in this block, so it needs a written type: $clos, a float, a vector or at most 64 "
           "bits",
           function_.nameOf(saved.name));
    }
    cells_[reg] = function_.addTemporary(Type::I64);
  }

  void save(const Builder& builder, const Operand& def) const {
    if (const auto cell = cells_.find(def.reg()); cell != cells_.end())
      builder.add(clos_[Op::Save], {}, {cell->second, plain(def)});
  }

  void saveAssignments() {
    portable::FlowEditor edges(function_);
    forEachInstruction(function_, [&](BlockId block, InstructionId id) {
      for (const Operand& def : copyOf(function_.defs(id))) {
        if (!cells_.contains(def.reg()) || clos_.opOf(function_, id) == Op::Restore) continue;
        save(function_[id].next ? Builder::justAfter(function_, block, id)
                                : edges.onEdge(block, function_.uses(id)[1].block()),
             def);
      }
    });
    edges.finish();
    const Builder start = atStart();
    for (const auto& [reg, cell] : cells_)
      start.add(portable::StackSlot, {cell},
                {word(fieldSize * fieldCountOf(function_.registers[reg].type)), word(fieldSize)});
    for (const Operand& parameter : function_.parameters) save(start, parameter);
  }

  std::vector<Operand> takeArguments(BlockId target) {
    if (!takesArguments(target)) return {};
    std::vector<Operand> arguments = copyOf(function_.defs(function_[target].first));
    function_.remove(target, function_[target].first);
    return arguments;
  }

  void addPad(BlockId site, const std::vector<Operand>& arguments, const std::vector<RegisterId>& live) {
    const InstructionId last = function_[site].last;
    const BlockId target = targetOf(site);
    const Builder pad = Builder::inNewBlock(function_, function_[last].location, function_[target].name);
    pad.add(clos_[Op::Arguments], arguments, {});
    for (const RegisterId reg : live)
      pad.add(clos_[Op::Restore], {function_.operandFor(reg)}, {cells_.at(reg)});
    pad.jump(target);
    function_[last].opcode = clos_[Op::Landing];
    function_.retarget(function_.uses(last)[0], pad.block);
  }

  const Clos& clos_;
  Workspace& workspace_;
  Function& function_;
  std::map<RegisterId, Operand> cells_;
};

}  // namespace

void addLandings(Editor& editor) {
  for (Function& function : editor.bodies) Landings(editor, function).run();
}

}  // namespace usm::clos
