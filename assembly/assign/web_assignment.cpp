// Chaitin's interference graph: a write interferes with all that is live after it, except the source of a
// copy. Counting what is live comes first, since it fails quickly and says where. A spilled web leaves the
// graph, and each instruction that mentions it gets a temporary that lives no longer than that.
#include "assembly/assign/web_assignment.h"

#include <algorithm>
#include <cmath>

#include "assembly/assign/web_colouring.h"

namespace usm::assembly {
namespace {

using Access = WebbedRoutine::Access;
using Point = WebbedRoutine::Point;

bool needsLoad(const Access& access) {
  return access.reads != 0 || (access.writes != 0 && (access.liveAfter & ~access.writes) != 0);
}
bool needsStore(const Access& access) { return access.writes != 0 && access.liveAfter != 0; }

class WebAssigner {
 public:
  WebAssigner(const Listing& listing, const WebbedRoutine& code, const AssignmentLimits& limits)
      : listing_(listing),
        code_(code),
        limits_(limits),
        classes_(listing),
        available_(maskOf(limits.registers)) {
    states_.resize(code.webs.size());
    for (WebId web(0); web.index < code.webs.size(); web.index++) {
      const Variable variable = code.webs[web].variable;
      const bool mayMove =
          !code.webs[web].isPinned() && (originalOf(web) & (limits.vacated | limits.evictable)) != 0;
      states_[web].isFixed = !Variables::isVirtual(variable) && !mayMove;
    }
    weigh();
  }

  std::variant<Assignment, Shortage> run() {
    if (std::optional<Shortage> shortage = relievePressure()) return *shortage;
    if (!limits_.spills) {
      const Colouring byName = colour(true);
      if (byName.stuck.empty()) return assignmentOf(byName);
    }
    while (true) {
      const Colouring colouring = colour(false);
      if (colouring.stuck.empty()) return assignmentOf(colouring);
      if (!limits_.spills || !spillFor(colouring.stuck)) return shortageOf(colouring.stuck);
    }
  }

 private:
  struct State {
    double cost = 0;      // of spilling it
    uint32_t length = 0;  // in points
    uint32_t writeCount = 0;
    ByteMask live = 0;
    bool isFixed = false;
    bool isCopy = false;
    bool canSpill = true;
    bool isSpilled = false;
  };

  RegisterMask originalOf(WebId web) const {
    const Variable variable = code_.webs[web].variable;
    return Variables::isVirtual(variable) ? 0 : maskOf(static_cast<MachineRegister>(variable));
  }
  const Mention& mentionOf(const Point& point, const Access& access) const {
    return listing_.mentionsOf(listing_.statements[point.statement])[access.mention];
  }

  // The two sides of an instruction that does nothing but copy.
  std::pair<const Access*, const Access*> copyAt(const Point& point) const {
    const auto accesses = code_.accessesOf(point);
    if (point.kind != Point::Kind::Instruction || accesses.size() != 2) return {};
    const auto steps = listing_.stepsOf(listing_.statements[point.statement]);
    if (steps.size() != 1 || steps[0].kind != Step::Kind::Copy) return {};
    const bool isFirstWritten = accesses[0].mention == steps[0].result;
    const Access& to = accesses[isFirstWritten ? 0 : 1];
    const Access& from = accesses[isFirstWritten ? 1 : 0];
    if (to.mention != steps[0].result || from.mention != steps[0].left) return {};
    return {&to, &from};
  }
  bool copiesAll(const Point& point) const {
    const auto [to, from] = copyAt(point);
    return to != nullptr && from->writes == 0 &&
           to->writes == lowBytes(listing_.stepsOf(listing_.statements[point.statement])[0].size);
  }

  void setLive(WebId web, ByteMask bytes) {
    if (!web || states_[web].isSpilled) return;
    const ByteMask old = std::exchange(states_[web].live, bytes);
    if (old == 0 && bytes != 0) live_.push_back(web);
    if (old != 0 && bytes == 0) std::erase(live_, web);
  }

  // Calls `visit(index, isAfter)` for each point, with `live_` holding what is live after it and then before.
  // It stops if that returns false.
  template <class Visit>
  void scan(Visit visit) {
    for (const WebbedRoutine::Block& block : code_.blocks) {
      for (const WebId web : live_) states_[web].live = 0;
      live_.clear();
      for (const auto& [web, bytes] : block.liveOut) setLive(web, bytes);
      for (uint32_t index = block.points.first + block.points.count; index-- > block.points.first;) {
        if (!visit(index, true)) return;
        const auto accesses = code_.accessesOf(code_.points[index]);
        for (const Access& access : accesses) {
          if (access.web) setLive(access.web, states_[access.web].live & ~access.writes);
        }
        for (const Access& access : accesses) {
          if (access.web) setLive(access.web, states_[access.web].live | access.reads);
        }
        if (!visit(index, false)) return;
      }
    }
  }

  void weigh() {
    constexpr double roundsOfALoop = 8;  // a guess, with which a use in a loop outweighs several outside it
    constexpr unsigned depthLimit = 8;   // so that uses outside the deepest loops still count in a sum
    for (const WebbedRoutine::Block& block : code_.blocks) {
      const double weight = std::pow(roundsOfALoop, std::min(block.loopDepth, depthLimit));
      for (const auto& [web, bytes] : block.liveOut) states_[web].length += block.points.count;
      for (uint32_t index = block.points.first; index < block.points.first + block.points.count; index++) {
        const Point& point = code_.points[index];
        for (const Access& access : code_.accessesOf(point)) {
          if (!access.web) continue;
          State& state = states_[access.web];
          state.cost += weight;
          state.length = std::max(state.length, index - code_.webs[access.web].firstPoint);
          if (access.writes != 0) state.isCopy = ++state.writeCount == 1 && copiesAll(point);
          state.canSpill = state.canSpill && limits_.spills && !state.isFixed && canSpillAt(point, access);
        }
      }
    }
    for (State& state : states_) state.cost /= state.length + 1;
  }

  bool canSpillAt(const Point& point, const Access& access) const {
    if (!limits_.stackOffsets[point.position]) return false;
    if (!needsStore(access)) return true;
    const Statement& statement = listing_.statements[point.statement];
    const auto movesStack = [&](const Mention& it) {
      return it.reg == listing_.registers->stackPointer && it.writes != 0;
    };
    const bool isOffsetKnown = std::ranges::none_of(listing_.mentionsOf(statement), movesStack);
    return statement.control.flow == Flow::Next && isOffsetKnown;
  }

  bool isAccessedAt(const Point& point, WebId web) const {
    return std::ranges::count(code_.accessesOf(point), web, &Access::web) != 0;
  }

  // How many more values there are than registers. A copy might share the register of its source.
  int excessAt(const Point& point, bool isAfter) const {
    RegisterMask free = available_ | limits_.evictable;
    if (isAfter && point.kind == Point::Kind::Call) free &= ~point.forbidden;
    int count = 0;
    const auto add = [&](WebId web) {
      const bool mayStay =
          isAfter && point.kind == Point::Kind::Call && (originalOf(web) & limits_.evictable) != 0;
      if (states_[web].isFixed || mayStay) {
        if (states_[web].isFixed) free &= ~originalOf(web);
      } else if (limits_.spills || !states_[web].isCopy) {
        count++;
      }
    };
    std::ranges::for_each(live_, add);
    const auto accesses = code_.accessesOf(point);
    for (auto at = accesses.begin(); at != accesses.end(); ++at) {
      const auto counts = [&](const Access& it) {
        return it.web == at->web && (isAfter ? it.writes != 0 : needsLoad(it));
      };
      if (at->web && states_[at->web].live == 0 && std::ranges::find_if(accesses, counts) == at) add(at->web);
    }
    return count - std::popcount(free);
  }

  bool spillCheapestAt(const Point& point) {
    WebId cheapest;
    for (const WebId web : live_) {
      if (!states_[web].canSpill || isAccessedAt(point, web)) continue;
      if (!cheapest || states_[web].cost < states_[cheapest].cost) cheapest = web;
    }
    if (!cheapest) return false;
    setLive(cheapest, 0);
    states_[cheapest].isSpilled = true;
    return true;
  }

  Shortage shortageAt(uint32_t index, bool isAfter) const {
    Shortage shortage{index, live_};
    for (const Access& access : code_.accessesOf(code_.points[index])) {
      if (isAfter && access.web && access.writes != 0 && std::ranges::count(shortage.live, access.web) == 0)
        shortage.live.push_back(access.web);
    }
    std::ranges::sort(shortage.live);
    return shortage;
  }

  // Gives the first of the most crowded points, if any is too crowded.
  std::optional<Shortage> relievePressure() {
    // Listing the live values of each new worst point is quadratic, and beyond this excess any will do.
    constexpr int largestExcessCompared = 256;
    std::optional<Shortage> worst;
    int most = 1;
    scan([&](uint32_t index, bool isAfter) {
      const Point& point = code_.points[index];
      int excess = excessAt(point, isAfter);
      while (excess > 0 && spillCheapestAt(point)) excess--;
      if (excess > most || (excess == most && (!worst || index < worst->point))) {
        most = excess;
        worst = shortageAt(index, isAfter);
      }
      return most < largestExcessCompared;
    });
    return worst;
  }

  uint32_t addNode(WebId web) {
    InterferenceGraph::Node& node = graph_.nodes.emplace_back();
    webOfNode_.push_back(web);
    const RegisterMask original = originalOf(web);
    node.allowed = states_[web].isFixed ? original : available_ | (original & ~limits_.vacated);
    if ((original & ~limits_.vacated) != 0) node.original = lowestOf(original);
    return static_cast<uint32_t>(graph_.nodes.size() - 1);
  }

  void makeNodes(bool joinsNames) {
    graph_ = {.cycle = listing_.syntax->conventions.listCycle};
    webOfNode_.clear();
    nodeOfWeb_.assign(code_.webs.size());
    std::unordered_map<Variable, uint32_t> latest;
    for (WebId web(0); web.index < code_.webs.size(); web.index++) {
      if (states_[web].isSpilled) continue;
      const Variable variable = code_.webs[web].variable;
      const auto namesake = states_[web].isFixed || (originalOf(web) & limits_.evictable) != 0
                                ? latest.end()
                                : latest.find(variable);
      nodeOfWeb_[web] = joinsNames && namesake != latest.end() ? namesake->second : addNode(web);
      if (!joinsNames && namesake != latest.end()) graph_.nodes.back().hints.push_back(namesake->second);
      if (!states_[web].isFixed) latest[variable] = nodeOfWeb_[web];
    }
    nodeOfAccess_.assign(code_.accesses.size(), 0);
    for (const Point& point : code_.points) {
      const auto accesses = code_.accessesOf(point);
      for (const Access& access : accesses) {
        if (!access.web) continue;
        const Access& first = *std::ranges::find(accesses, access.web, &Access::web);
        const bool isSpilled = states_[access.web].isSpilled;
        nodeOfAccess_[&access - code_.accesses.data()] = !isSpilled          ? nodeOfWeb_[access.web]
                                                         : &first == &access ? addNode(access.web)
                                                                             : nodeOf(first);
      }
    }
  }

  uint32_t nodeOf(const Access& access) const { return nodeOfAccess_[&access - code_.accesses.data()]; }

  // What the author wrote is right as it is.
  void forbid(uint32_t node, RegisterMask registers) {
    if (states_[webOfNode_[node]].isFixed) return;
    graph_.nodes[node].allowed &= ~registers | maskOf(graph_.nodes[node].original);
  }

  void separate(uint32_t a, uint32_t b) {
    if (a == b) return;
    if (states_[webOfNode_[a]].isFixed) std::swap(a, b);
    if (states_[webOfNode_[a]].isFixed) return;
    if (states_[webOfNode_[b]].isFixed) {
      graph_.nodes[a].allowed &= ~graph_.nodes[b].allowed;
    } else {
      graph_.separate(a, b);
    }
  }

  void constrainOperands(const Point& point) {
    const auto accesses = code_.accessesOf(point);
    for (const Access& access : accesses) {
      if (!access.web) continue;
      const Mention& mention = mentionOf(point, access);
      forbid(nodeOf(access), ~mention.allowed | point.forbidden);
      if (mention.followsPrevious) graph_.sequences.emplace_back(nodeOf(*(&access - 1)), nodeOf(access));
      for (const Access& other : accesses) {
        if (other.web && (mention.isEarly || (access.writes != 0 && other.writes != 0)))
          separate(nodeOf(access), nodeOf(other));
      }
    }
    if (const auto [to, from] = copyAt(point); to != nullptr) {
      graph_.nodes[nodeOf(*to)].hints.push_back(nodeOf(*from));
      graph_.nodes[nodeOf(*from)].hints.push_back(nodeOf(*to));
    }
  }

  void constrainAfter(const Point& point) {
    if (point.kind == Point::Kind::Instruction) constrainOperands(point);
    const WebId copied = copiesAll(point) ? copyAt(point).second->web : WebId();
    for (const Access& access : code_.accessesOf(point)) {
      if (access.writes == 0) continue;
      for (const WebId web : live_) {
        if (access.web && web != copied) separate(nodeOf(access), nodeOfWeb_[web]);
        if (!access.web && (states_[web].live & access.writes) != 0)
          forbid(nodeOfWeb_[web], maskOf(static_cast<MachineRegister>(access.variable)));
      }
    }
    if (point.kind != Point::Kind::Call) return;
    for (const WebId web : live_) {
      const bool isWide = (states_[web].live & ~preservedBytes) != 0;
      forbid(nodeOfWeb_[web], point.forbidden | (isWide ? classes_.calleeSaved : 0));
    }
  }

  void constrainLoads(const Point& point) {
    const auto isLoaded = [&](const Access& it) {
      return it.web && states_[it.web].isSpilled && needsLoad(it);
    };
    for (const Access& access : code_.accessesOf(point)) {
      if (!isLoaded(access)) continue;
      for (const WebId web : live_) separate(nodeOf(access), nodeOfWeb_[web]);
      for (const Access& other : code_.accessesOf(point)) {
        if (isLoaded(other)) separate(nodeOf(access), nodeOf(other));
      }
    }
  }

  Colouring colour(bool joinsNames) {
    makeNodes(joinsNames);
    scan([&](uint32_t index, bool isAfter) {
      isAfter ? constrainAfter(code_.points[index]) : constrainLoads(code_.points[index]);
      return true;
    });
    return colourWebs(graph_, limits_.registers, !joinsNames);
  }

  bool spillFor(const std::vector<uint32_t>& stuck) {
    bool hasSpilled = false;
    const auto isNewlySpilled = [&](uint32_t node) {
      return states_[webOfNode_[node]].isSpilled && nodeOfWeb_[webOfNode_[node]] == node;
    };
    for (const uint32_t node : stuck) {
      const auto& neighbours = graph_.nodes[node].neighbours;
      const bool hasNoChoice = graph_.nodes[node].allowed == 0;
      if (hasSpilled && !hasNoChoice && std::ranges::any_of(neighbours, isNewlySpilled)) continue;
      State* cheapest = nullptr;
      const auto consider = [&](uint32_t candidate) {
        State& state = states_[webOfNode_[candidate]];
        if (state.canSpill && !state.isSpilled && (cheapest == nullptr || state.cost < cheapest->cost))
          cheapest = &state;
      };
      consider(node);
      const bool isInList = std::ranges::any_of(
          graph_.sequences, [&](auto it) { return it.second == node || it.first == node; });
      if (!hasNoChoice && (cheapest == nullptr || !isInList)) std::ranges::for_each(neighbours, consider);
      if (cheapest != nullptr) cheapest->isSpilled = hasSpilled = true;
    }
    return hasSpilled;
  }

  Shortage shortageOf(const std::vector<uint32_t>& stuck) {
    const auto hasToMove = [&](uint32_t node) {
      return (originalOf(webOfNode_[node]) & ~limits_.vacated) == 0;
    };
    const auto found = std::ranges::find_if(stuck, hasToMove);
    const WebId web = webOfNode_[found == stuck.end() ? stuck[0] : *found];
    // A call or a clearing of upper bytes that it has to survive is the likeliest cause, and otherwise the
    // most crowded point.
    Shortage worst{code_.webs[web].firstPoint, {web}};
    std::pair<bool, size_t> most(false, 0);
    scan([&](uint32_t index, bool isAfter) {
      const Point& point = code_.points[index];
      const auto clears = [&](const Access& it) { return !it.web && (it.writes & states_[web].live) != 0; };
      const std::pair crowd(
          point.kind == Point::Kind::Call || std::ranges::any_of(code_.accessesOf(point), clears),
          live_.size());
      if (isAfter && states_[web].live != 0 && crowd > most) {
        most = crowd;
        worst = shortageAt(index, isAfter);
      }
      return true;
    });
    worst.stuck = web;
    return worst;
  }

  Assignment assignmentOf(const Colouring& colouring) const {
    Assignment result;
    for (const Point& point : code_.points) {
      const auto accesses = code_.accessesOf(point);
      for (auto at = accesses.begin(); at != accesses.end(); ++at) {
        const MachineRegister reg =
            at->web ? colouring.registers[nodeOf(*at)] : static_cast<MachineRegister>(at->variable);
        result.registers.push_back(reg);
        if (!at->web || !states_[at->web].isSpilled) continue;
        for (const auto needs : {needsLoad, needsStore}) {
          const auto first = std::ranges::find_if(
              accesses, [&](const Access& it) { return it.web == at->web && needs(it); });
          if (first == at) result.spills.push_back({point.position, at->web, reg, needs == needsStore});
        }
      }
    }
    return result;
  }

  const Listing& listing_;
  const WebbedRoutine& code_;
  const AssignmentLimits& limits_;
  const RegisterClasses classes_;
  const RegisterMask available_;
  IdVector<WebId, State> states_;
  std::vector<WebId> live_;

  InterferenceGraph graph_;
  std::vector<WebId> webOfNode_;
  IdVector<WebId, uint32_t> nodeOfWeb_;
  std::vector<uint32_t> nodeOfAccess_;
};

}  // namespace

std::variant<Assignment, Shortage> assignWebs(const Listing& listing, const WebbedRoutine& code,
                                              const AssignmentLimits& limits) {
  return WebAssigner(listing, code, limits).run();
}

}  // namespace usm::assembly
