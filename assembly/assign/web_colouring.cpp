// Nodes that must have consecutive registers form a unit, which is coloured as one. Units are first coloured
// greedily, in a few orders: that of the program is optimal for straight code without constraints. Any
// conflicts that are left go to a tabu search (Hertz and de Werra's TabuCol), which makes the best move of a
// conflicting unit that is not the undoing of a recent one. Unlike backtracking, it does not mind how far
// from a conflict its cause lies.
#include "assembly/assign/web_colouring.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace usm {
namespace {

constexpr size_t registerCount = 64;  // that a mask can hold
constexpr uint32_t noUnit = UINT32_MAX;

class Colourer {
 public:
  Colourer(InterferenceGraph& graph, std::span<const MachineRegister> order)
      : nodes_(graph.nodes), cycle_(graph.cycle), unitOf_(nodes_.size(), noUnit), distance_(nodes_.size()) {
    rank_.fill(registerCount);
    for (size_t i = 0; i < order.size(); i++) rank_[order[i]] = static_cast<unsigned>(i);
    for (InterferenceGraph::Node& node : nodes_) {
      std::ranges::sort(node.neighbours);
      node.neighbours.erase(std::unique(node.neighbours.begin(), node.neighbours.end()),
                            node.neighbours.end());
    }
    formUnits(graph);
  }

  Colouring run(bool repairs) {
    Colouring result;
    for (const Unit& unit : units_) {
      if (unit.bases == 0) result.stuck.insert(result.stuck.end(), unit.members.begin(), unit.members.end());
    }
    if (!result.stuck.empty()) return result;
    colourGreedily();
    if (conflicts_ != 0 && repairs) search();
    for (uint32_t unit = 0; unit < units_.size(); unit++) {
      const MachineRegister original = units_[unit].original;
      if (conflicts_ == 0 && original != noMachineRegister && costOf(unit, original) == 0)
        move(unit, original);
    }
    for (uint32_t node = 0; node < nodes_.size(); node++) {
      result.registers.push_back(registerOf(node));
      if (conflictCounts_[node][registerOf(node)] != 0) result.stuck.push_back(node);
    }
    return result;
  }

 private:
  struct Unit {
    std::vector<uint32_t> members;
    RegisterMask bases = ~RegisterMask{0};  // the registers that its first member may have
    MachineRegister original = noMachineRegister;
    MachineRegister base = noMachineRegister;
    size_t degree = 0;
  };

  MachineRegister shifted(MachineRegister reg, unsigned distance) const {
    return static_cast<MachineRegister>((reg & -cycle_) | ((reg + distance) & (cycle_ - 1)));
  }

  void formUnits(const InterferenceGraph& graph) {
    std::vector<std::vector<std::pair<uint32_t, unsigned>>> links(nodes_.size());
    for (const auto& [first, second] : graph.sequences) {
      links[first].emplace_back(second, 1);
      links[second].emplace_back(first, cycle_ - 1);
    }
    for (uint32_t first = 0; first < nodes_.size(); first++) {
      if (unitOf_[first] != noUnit) continue;
      unitOf_[first] = static_cast<uint32_t>(units_.size());
      Unit& unit = units_.emplace_back(Unit{{first}});
      for (size_t i = 0; i < unit.members.size(); i++) {
        const uint32_t node = unit.members[i];
        for (const auto& [other, step] : links[node]) {
          const unsigned distance = (distance_[node] + step) % cycle_;
          if (std::exchange(unitOf_[other], unitOf_[first]) == noUnit) {
            unit.members.push_back(other);
            distance_[other] = distance;
          }
          if (distance_[other] != distance) unit.bases = 0;
        }
      }
      constrain(unit);
    }
  }

  void constrain(Unit& unit) const {
    for (const uint32_t node : unit.members) {
      RegisterMask bases = 0;
      for (const MachineRegister reg : RegistersIn{nodes_[node].allowed})
        bases |= maskOf(shifted(reg, cycle_ - distance_[node]));
      unit.bases &= bases;
      unit.degree += nodes_[node].neighbours.size();
      for (const uint32_t other : nodes_[node].neighbours) {
        if (unitOf_[other] == unitOf_[node] && distance_[other] == distance_[node]) unit.bases = 0;
      }
    }
    const MachineRegister original = nodes_[unit.members[0]].original;
    if ((maskOf(original) & unit.bases) != 0) unit.original = original;
  }

  MachineRegister registerOf(uint32_t node) const {
    const MachineRegister base = units_[unitOf_[node]].base;
    return base == noMachineRegister ? base : shifted(base, distance_[node]);
  }

  int64_t costOf(uint32_t unit, MachineRegister base) const {
    int64_t cost = 0;
    for (const uint32_t node : units_[unit].members)
      cost += conflictCounts_[node][shifted(base, distance_[node])];
    return cost;
  }

  void count(uint32_t unit, int change) {
    conflicts_ += change * costOf(unit, units_[unit].base);
    for (const uint32_t node : units_[unit].members) {
      const MachineRegister reg = registerOf(node);
      for (const uint32_t other : nodes_[node].neighbours) {
        if (unitOf_[other] != unit) conflictCounts_[other][reg] += change;
      }
    }
  }

  void move(uint32_t unit, MachineRegister base) {
    if (units_[unit].base != noMachineRegister) count(unit, -1);
    units_[unit].base = base;
    count(unit, 1);
  }

  MachineRegister bestBaseOf(uint32_t unit) const {
    const Unit& it = units_[unit];
    if (it.original != noMachineRegister && costOf(unit, it.original) == 0) return it.original;
    for (const uint32_t node : it.members) {
      for (const uint32_t hint : nodes_[node].hints) {
        if (registerOf(hint) == noMachineRegister) continue;
        const MachineRegister base = shifted(registerOf(hint), cycle_ - distance_[node]);
        if ((maskOf(base) & it.bases) != 0 && costOf(unit, base) == 0) return base;
      }
    }
    std::tuple<int64_t, unsigned, MachineRegister> best(INT64_MAX, 0, 0);
    for (const MachineRegister base : RegistersIn{it.bases}) {
      unsigned rank = 0;
      for (const uint32_t node : it.members) rank = std::max(rank, rank_[shifted(base, distance_[node])]);
      best = std::min(best, {costOf(unit, base), rank, base});
    }
    return std::get<2>(best);
  }

  // Units that have no choice come first, then those that have a place already.
  void colourInOrder(unsigned order) {
    const auto keyOf = [&](uint32_t unit) {
      const Unit& it = units_[unit];
      const int choices = std::popcount(it.bases);
      const int64_t size = -static_cast<int64_t>(it.members.size());
      const std::array<int64_t, orderCount> keys{choices + size * int64_t{registerCount}, 0, -int64_t{unit},
                                                 -static_cast<int64_t>(it.degree)};
      return std::tuple(choices != 1, it.original == noMachineRegister, keys[order], unit);
    };
    std::vector<uint32_t> units(units_.size());
    std::iota(units.begin(), units.end(), 0);
    std::ranges::sort(units, {}, keyOf);
    conflictCounts_.assign(nodes_.size(), {});
    conflicts_ = 0;
    for (Unit& unit : units_) unit.base = noMachineRegister;
    for (const uint32_t unit : units) move(unit, bestBaseOf(unit));
  }

  void colourGreedily() {
    std::pair<int64_t, unsigned> best(INT64_MAX, 0);
    for (unsigned order = 0; order < orderCount; order++) {
      colourInOrder(order);
      if (conflicts_ == 0) return;
      best = std::min(best, {conflicts_, order});
    }
    colourInOrder(best.second);
  }

  bool conflicts(uint32_t unit) const { return costOf(unit, units_[unit].base) != 0; }

  void search() {
    constexpr size_t sampleSize = 24;     // of the conflicting units, so that a step takes constant time
    constexpr uint32_t patience = 20000;  // steps without a new best, after which the search gives up
    // A move stays tabu for between this many steps and twice as many, and one more for each conflicting
    // unit.
    constexpr uint32_t tenure = 10;
    std::minstd_rand random;  // NOLINT(cert-msc51-cpp): the output must not vary
    std::vector<std::array<uint32_t, registerCount>> tabuUntil(units_.size());
    std::vector<uint32_t> suspects(units_.size());
    std::iota(suspects.begin(), suspects.end(), 0);
    std::vector<bool> isSuspect(units_.size(), true);
    int64_t fewest = conflicts_;
    for (uint32_t step = 1, deadline = patience; conflicts_ != 0 && step < deadline; step++) {
      std::erase_if(suspects, [&](uint32_t unit) { return !(isSuspect[unit] = conflicts(unit)); });
      std::tuple<int64_t, bool, uint32_t, uint32_t, MachineRegister> best(INT64_MAX, true, 0, noUnit, 0);
      const size_t start = random();
      for (size_t i = 0; i < std::min(sampleSize, suspects.size()); i++) {
        const uint32_t unit = suspects[(start + i) % suspects.size()];
        const int64_t now = costOf(unit, units_[unit].base);
        for (const MachineRegister base : RegistersIn{units_[unit].bases & ~maskOf(units_[unit].base)}) {
          const int64_t change = costOf(unit, base) - now;
          if (change > std::get<0>(best) || (tabuUntil[unit][base] > step && conflicts_ + change >= fewest))
            continue;
          best = std::min(
              best, {change, base != units_[unit].original, static_cast<uint32_t>(random()), unit, base});
        }
      }
      const uint32_t unit = std::get<3>(best);
      if (unit == noUnit) continue;
      tabuUntil[unit][units_[unit].base] =
          step + static_cast<uint32_t>(random() % tenure + suspects.size()) + tenure;
      move(unit, std::get<4>(best));
      for (const uint32_t node : units_[unit].members) {
        for (const uint32_t other : nodes_[node].neighbours) {
          if (registerOf(other) != registerOf(node) || isSuspect[unitOf_[other]]) continue;
          isSuspect[unitOf_[other]] = true;
          suspects.push_back(unitOf_[other]);
        }
      }
      if (conflicts_ < fewest) {
        fewest = conflicts_;
        deadline = step + patience;
      }
    }
  }

  static constexpr unsigned orderCount = 4;  // see colourInOrder

  std::vector<InterferenceGraph::Node>& nodes_;
  const unsigned cycle_;
  std::vector<uint32_t> unitOf_;
  std::vector<unsigned> distance_;  // from the first member of its unit
  std::vector<Unit> units_;
  std::array<unsigned, registerCount> rank_{};
  std::vector<std::array<int32_t, registerCount>>
      conflictCounts_;  // how many of a node's neighbours have a register
  int64_t conflicts_ = 0;
};

}  // namespace

Colouring colourWebs(InterferenceGraph& graph, std::span<const MachineRegister> order, bool repairs) {
  return Colourer(graph, order).run(repairs);
}

}  // namespace usm
