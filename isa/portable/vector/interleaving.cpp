#include "isa/portable/vector/interleaving.h"

#include <numeric>
#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/ir/def_use.h"
#include "engine/plugin/target.h"
#include "engine/plugin/vector_unit.h"
#include "isa/portable/builder.h"

namespace usm::portable {
namespace {

class InterleavingFinder {
 public:
  InterleavingFinder(Function& function, const TargetMachine& machine)
      : function_(function),
        target_(machine.target()),
        registerBits_(target_.vectorUnit->registerBits(machine)) {}

  void run() {
    definitions_.compute(function_);
    knownCount_ = function_.registers.size();
    for (const BlockId block : function_.layout()) {
      for (const InstructionId id : function_.instructionsOf(block)) {
        if (function_[id].opcode == Shuffle) replaceMember(id);
        if (function_[id].opcode == Store && !function_.isVolatile(id)) replaceStore(block, id);
      }
    }
  }

 private:
  // The intrinsic, and the part of each member that one use of it moves.
  struct Access {
    Operand intrinsic;
    Type part;
  };

  std::optional<Access> accessFor(Type whole, unsigned memberCount, bool isStore) const {
    if (laneCountOf(whole) % memberCount != 0 || isMask(whole)) return {};
    const unsigned lanes = laneCountOf(whole) / memberCount;
    const Type part = withLaneCount(whole, std::min(lanes, registerBits_ / laneBitsOf(whole)));
    if (!std::has_single_bit(lanes) || lanes < 2) return {};
    const std::optional<uint32_t> index = target_.vectorUnit->interleavedAccess(part, memberCount, isStore);
    return index ? std::optional(Access{Operand::immediate(Type::I32, *index), part}) : std::nullopt;
  }

  InstructionId definitionOf(const Operand& value, Opcode opcode) const {
    const InstructionId id = value.id < knownCount_ ? definitions_.of(value) : InstructionId();
    return id && function_[id].opcode == opcode ? id : InstructionId();
  }

  // Where a run of lanes starts, if every `spacing`th index from `first` on is `step` more than the last.
  std::optional<unsigned> startOf(InstructionId shuffle, unsigned first, unsigned spacing,
                                  unsigned step) const {
    const auto indices = function_.uses(shuffle).subspan(2);
    std::optional<int64_t> start;
    for (size_t i = first; i < indices.size(); i += spacing) {
      if (indices[i].value == anyLane) continue;
      const int64_t implied = indices[i].value - static_cast<int64_t>(i / spacing * step);
      if (implied < 0 || implied != start.value_or(implied)) return {};
      start = implied;
    }
    return start ? std::optional(static_cast<unsigned>(*start)) : std::nullopt;
  }

  std::vector<Operand> loadMembers(InstructionId load, const Access& access, unsigned memberCount) {
    const Operand whole = function_.defs(load)[0];
    const Operand address = function_.uses(load)[0];
    const Builder at = Builder::justBefore(function_, definitions_.blockOf(whole.reg()), load);
    // Each member's parts lie `memberCount` apart.
    std::vector<Operand> parts(laneCountOf(whole.type) / laneCountOf(access.part));
    for (Operand& part : parts) part = function_.addTemporary(access.part);
    for (size_t i = 0; i < parts.size(); i += memberCount) {
      at.add(IntrinsicEffect, std::span<const Operand>(parts).subspan(i, memberCount),
             {access.intrinsic, at.offset(address, i * bytesOf(access.part))});
    }
    for (; parts.size() > memberCount; parts.resize(parts.size() / 2)) {
      for (size_t i = 0; i < parts.size() / 2; i++) {
        const size_t lower = i + i / memberCount * memberCount;
        parts[i] = at.concatenate(parts[lower], parts[lower + memberCount]);
      }
    }
    return parts;
  }

  // The load stays for any other use that it has.
  void replaceMember(InstructionId shuffle) {
    const Operand member = function_.defs(shuffle)[0];
    const Operand whole = function_.uses(shuffle)[0];
    const InstructionId load = definitionOf(whole, Load);
    const unsigned memberCount = laneCountOf(whole.type) / laneCountOf(member.type);
    if (!load || function_.isVolatile(load) || memberCount < 2 ||
        memberCount * laneCountOf(member.type) != laneCountOf(whole.type))
      return;
    const std::optional<unsigned> position = startOf(shuffle, 0, 1, memberCount);
    const std::optional<Access> access = accessFor(whole.type, memberCount, false);
    if (!position || *position >= memberCount || !access) return;
    std::vector<Operand>& members = loaded_[uint64_t{load.index} << 32 | memberCount];
    if (members.empty()) members = loadMembers(load, *access, memberCount);
    function_[shuffle].opcode = core::Copy;
    function_.setOperands(shuffle, {member}, {members[*position]});
  }

  void replaceStore(BlockId block, InstructionId store) {
    const Operand address = function_.uses(store)[0];
    const Operand whole = function_.uses(store)[1];
    const InstructionId shuffle = definitionOf(whole, Shuffle);
    for (unsigned memberCount = 2; shuffle && memberCount <= VectorUnit::mostInterleaved; memberCount++) {
      const std::optional<Access> access = accessFor(whole.type, memberCount, true);
      const Operand first = function_.uses(shuffle)[0];
      const Operand second = function_.uses(shuffle)[1];
      std::vector<unsigned> starts;
      for (unsigned i = 0; access && i < memberCount; i++) {
        const std::optional<unsigned> start = startOf(shuffle, i, memberCount, 1);
        if (start && *start + laneCountOf(whole.type) / memberCount <= 2 * laneCountOf(first.type))
          starts.push_back(*start);
      }
      if (starts.size() != memberCount) continue;
      const Builder at = Builder::justBefore(function_, block, store);
      std::vector<int> lanes(laneCountOf(access->part));
      for (unsigned done = 0; done < laneCountOf(whole.type) / memberCount;
           done += laneCountOf(access->part)) {
        std::vector<Operand> uses{access->intrinsic};
        for (const unsigned start : starts) {
          std::iota(lanes.begin(), lanes.end(), static_cast<int>(start + done));
          uses.push_back(at.shuffle(first, second, lanes));
        }
        uses.push_back(at.offset(address, done * memberCount * laneBitsOf(whole.type) / 8));
        at.add(IntrinsicEffect, {}, uses);
      }
      return function_.remove(block, store);
    }
  }

  Function& function_;
  const Target& target_;
  const unsigned registerBits_;
  Definitions definitions_;
  size_t knownCount_ = 0;                                      // of the registers in `definitions_`
  std::unordered_map<uint64_t, std::vector<Operand>> loaded_;  // by the load and the count of members
};

}  // namespace

void findInterleavedAccesses(Function& function, const TargetMachine& machine) {
  const VectorUnit* const unit = machine.target().vectorUnit;
  if (unit != nullptr && unit->interleavedAccess != nullptr && unit->registerBits(machine) != 0)
    InterleavingFinder(function, machine).run();
}

}  // namespace usm::portable
