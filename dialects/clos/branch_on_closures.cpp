// Where phis and selects pick among a few known closures, twins of theirs pick a number, and the call becomes
// a switch on that number among direct calls.
#include <algorithm>

#include "dialects/clos/dialect.h"
#include "engine/ir/def_use.h"

namespace usm::clos {
namespace {

constexpr size_t mostCodes = 4;
constexpr size_t mostInputs = 32;

class Branching {
 public:
  Branching(const Clos& clos, Function& function) : clos_(clos), function_(function) {}

  void run() {
    definitions_.compute(function_);
    std::vector<Site> sites;
    forEachInstruction(function_, [&](BlockId block, InstructionId id) {
      if (clos_.opOf(function_, id) == Op::Call && findChoices(function_.uses(id)[0]))
        sites.push_back({block, id, addTwins(), codes_});
    });
    portable::FlowEditor editor(function_);
    for (auto site = sites.rbegin(); site != sites.rend(); ++site)
      branch(*site, editor.cutAt(site->block, site->call));
    editor.finish();
  }

 private:
  struct Site {
    BlockId block;
    InstructionId call;
    Operand number;
    std::vector<Operand> codes;
  };

  bool isClosure(const Operand& operand) const { return operand.type == clos_.type(); }

  bool findChoices(const Operand& closure) {
    codes_.clear();
    choices_.clear();
    std::vector<Operand> inputs{closure};
    for (size_t i = 0; i < inputs.size(); i++) {
      const InstructionId id = definitions_.of(inputs[i]);
      if (!id || inputs.size() > mostInputs) return false;
      if (isPack(clos_.opOf(function_, id)) && function_.uses(id)[0].isSymbol()) {
        if (std::ranges::count(codes_, function_.uses(id)[0]) == 0) codes_.push_back(function_.uses(id)[0]);
      } else if (!function_.isPhi(id) && function_[id].opcode != portable::Select) {
        return false;
      } else if (std::ranges::count(choices_, id) == 0) {
        if (function_[id].useCount > 2 * mostInputs) return false;
        choices_.push_back(id);
        std::ranges::copy_if(function_.uses(id), std::back_inserter(inputs),
                             [&](const Operand& it) { return isClosure(it); });
      }
    }
    return !choices_.empty() && !codes_.empty() && codes_.size() <= mostCodes;
  }

  Operand addTwins() {
    std::map<InstructionId, Operand> twins;
    for (const InstructionId id : choices_) twins[id] = function_.addTemporary(Type::I32);
    for (const InstructionId id : choices_) {
      std::vector<Operand> uses = copyOf(function_.uses(id));
      for (Operand& use : uses) {
        if (!isClosure(use)) continue;
        const InstructionId source = definitions_.of(use);
        use = twins.contains(source)
                  ? twins[source]
                  : Operand::immediate(Type::I32,
                                       std::ranges::find(codes_, function_.uses(source)[0]) - codes_.begin());
      }
      const BlockId block = definitions_.blockOf(function_.defs(id)[0].reg());
      Builder::justBefore(function_, block, id).add(function_[id].opcode, {twins[id]}, uses);
    }
    return twins[choices_[0]];
  }

  void branch(const Site& site, BlockId rest) {
    const Location location = function_[site.call].location;
    const std::vector<Operand> results = copyOf(function_.defs(site.call));
    std::vector<Operand> uses = copyOf(function_.uses(site.call));
    uses.insert(uses.begin(), Operand());
    std::vector<InstructionId> phis;
    for (const Operand& result : results)
      phis.push_back(function_.addPhi(rest, plain(result), site.codes.size()));
    std::vector<Operand> cases{site.number};
    for (size_t i = 0; i < site.codes.size(); i++) {
      const Builder arm = Builder::inNewBlock(function_, location);
      if (i != 0) cases.push_back(Operand::immediate(Type::I32, static_cast<int64_t>(i)));
      cases.push_back(Operand::of(arm.block));
      std::vector<Operand> defs = results;
      for (size_t k = 0; k < defs.size(); k++) {
        defs[k].replaceValue(function_.addTemporary(registerTypeOf(defs[k].type)));
        function_.addPhiInput(phis[k], arm.block, plain(defs[k]));
      }
      uses[0] = site.codes[i];
      arm.add(portable::Call, defs, uses);
      arm.jump(rest);
    }
    function_.append(site.block, portable::Switch, {}, cases, location);
  }

  const Clos& clos_;
  Function& function_;
  Definitions definitions_;
  std::vector<Operand> codes_;
  std::vector<InstructionId> choices_;
};

}  // namespace

void branchOnClosures(Editor& editor) {
  for (Function& function : editor.bodies) Branching(editor.clos, function).run();
}

}  // namespace usm::clos
