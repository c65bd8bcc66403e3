// A byte of a variable is live where a read lies ahead and a write may lie behind. Counting bytes keeps a
// partial write from seeming to read, and asking for a write keeps a value that is built in parts from being
// live since the entry. A web is then a connected piece of a variable's liveness, as in Chaitin's allocator.
#include "assembly/assign/webs.h"

#include <algorithm>

#include "engine/support/union_find.h"

namespace usm::assembly {
namespace {

using Access = WebbedRoutine::Access;
using Point = WebbedRoutine::Point;

// Of blocks times variables. The tables have a few words for each, so this bounds their memory.
constexpr size_t tableLimit = size_t{1} << 23;

class WebFinder {
 public:
  WebFinder(const Listing& listing, const Routine& routine, const Variables& variables,
            const WebOptions& options)
      : listing_(listing),
        routine_(routine),
        variables_(variables),
        options_(options),
        classes_(listing),
        ofBank_(classes_.inBank(options.bank)),
        width_(variables.count()) {}

  WebbedRoutine run(const Boundaries& boundaries) {
    if ((routine_.blocks.size() + 1) * width_ > tableLimit) {
      fail(locationOf(listing_.labels[routine_.label].definition),
           "the function is too large: its blocks times its registers may come to {}", tableLimit);
    }
    result_.bank = options_.bank;
    listPoints(boundaries);
    findLoopDepths();
    findDefined();
    findLive();
    connect();
    return std::move(result_);
  }

 private:
  std::span<Access> accessesOf(const Point& point) {
    return {result_.accesses.data() + point.accesses.first, point.accesses.count};
  }
  std::span<ByteMask> rowOf(std::vector<ByteMask>& table, size_t block) const {
    return {table.data() + block * width_, width_};
  }

  Point& addPoint(Point::Kind kind, StatementId statement, uint32_t position) {
    result_.blocks.back().points.count++;
    result_.points.push_back(
        {kind, statement, position, {static_cast<uint32_t>(result_.accesses.size()), 0}});
    return result_.points.back();
  }

  void addAccess(const Access& access) {
    result_.accesses.push_back(access);
    result_.points.back().accesses.count++;
  }

  void addBoundary(const Boundary& boundary, RegisterMask unguessed = 0) {
    const RegisterMask keeps = boundary.keeps & ~options_.saveable & ~options_.abandoned;
    for (const MachineRegister reg : RegistersIn{ofBank_}) {
      const auto has = [&](RegisterMask mask) { return (mask & maskOf(reg)) != 0; };
      const ByteMask reads = boundary.reads[reg] | (has(keeps) ? preservedBytes : 0) |
                             (has(boundary.guessed & ~unguessed) ? classes_.wholeOf(reg) : 0);
      const ByteMask writes = has(boundary.defines) ? classes_.wholeOf(reg) : 0;
      if ((reads | writes) != 0) addAccess({reg, reads, writes});
    }
    result_.points.back().forgets = boundary.forgets & ofBank_;
  }

  void addInstruction(uint32_t position) {
    const StatementId id = routine_.instructions[position];
    const Statement& statement = listing_.statements[id];
    addPoint(Point::Kind::Instruction, id, position);
    const auto mentions = listing_.mentionsOf(statement);
    for (size_t i = 0; i < mentions.size(); i++) {
      const Mention& mention = mentions[i];
      if (mention.isVirtual() ? mention.bank != options_.bank : (maskOf(mention.reg) & ofBank_) == 0)
        continue;
      addAccess({.variable = variables_.of(statement, mention),
                 .reads = mention.reads,
                 .writes = mention.writes,
                 .mention = static_cast<MentionIndex>(i)});
    }
  }

  void listPoints(const Boundaries& boundaries) {
    result_.blocks.push_back({.successors = {1}});
    addPoint(Point::Kind::Entry, listing_.labels[routine_.label].definition, 0);
    for (const MachineRegister reg : RegistersIn{ofBank_ & ~options_.saveable & ~options_.abandoned}) {
      if (boundaries.arrives[reg] != 0) addAccess({reg, 0, boundaries.arrives[reg]});
    }
    for (BlockId block(0); block.index < routine_.blocks.size(); block.index++) {
      result_.blocks.push_back({{static_cast<uint32_t>(result_.points.size()), 0}});
      for (const CodeBlock::Edge& edge : routine_.successorsOf(block))
        result_.blocks.back().successors.push_back(edge.to.index + 1);
      const Range range = routine_.blocks[block].instructions;
      for (uint32_t i = 0; i < range.count; i++) addInstruction(range.first + i);
      const uint32_t last = range.first + range.count - 1;
      const auto& [call, exit] = boundaries.blocks[block];
      // The saved registers are restored before the instruction that leaves.
      if (routine_.blocks[block].exit != CodeBlock::Exit::None && !routine_.blocks[block].fallsOut)
        result_.points.back().forbidden = options_.saveable;
      if (call) {
        addPoint(Point::Kind::Call, routine_.instructions[last], last).forbidden =
            options_.clobberedBy(block);
        addBoundary(*call);
      }
      if (exit) {
        addPoint(Point::Kind::Exit, routine_.instructions[last], last);
        addBoundary(*exit, routine_.blocks[block].exit == CodeBlock::Exit::Return ? options_.unreturned : 0);
      }
    }
  }

  // An estimate: in reverse postorder, a loop lies between its header and its last edge back.
  void findLoopDepths() {
    std::vector<size_t> lastLatch(result_.blocks.size());
    for (size_t block = 0; block < result_.blocks.size(); block++) {
      for (const uint32_t to : result_.blocks[block].successors) {
        if (to <= block) lastLatch[to] = block;
      }
    }
    std::vector<unsigned> ending(result_.blocks.size());
    unsigned depth = 0;
    for (size_t block = 0; block < result_.blocks.size(); block++) {
      if (lastLatch[block] != 0) {
        depth++;
        ending[lastLatch[block]]++;
      }
      result_.blocks[block].loopDepth = depth;
      depth -= ending[block];
    }
  }

  void define(const Point& point, std::span<ByteMask> defined) {
    for (const MachineRegister reg : RegistersIn{point.forgets}) defined[reg] = 0;
    for (const Access& access : accessesOf(point)) defined[access.variable] |= access.writes;
  }

  // An instruction that merges something into a register may copy the rest from one that holds nothing.
  void requireDefinition(const Point& point, const Access& access) const {
    const Mention& mention = listing_.mentionsOf(listing_.statements[point.statement])[access.mention];
    if (access.reads == 0 || (mention.use == Mention::Use::Moved && (access.reads & 1) == 0)) return;
    fail(locationOf(point.statement), "<{}> is read, but no path to here gives it a value",
         variables_[access.variable].name);
  }

  void findDefined() {
    std::vector<ByteMask> definedIn(result_.blocks.size() * width_);
    definedOut_.resize(definedIn.size());
    for (bool isChanging = true; std::exchange(isChanging, false);) {
      for (size_t block = 0; block < result_.blocks.size(); block++) {
        const auto defined = rowOf(definedOut_, block);
        std::ranges::copy(rowOf(definedIn, block), defined.begin());
        for (const Point& point : result_.blocks[block].points.of(result_.points)) define(point, defined);
        for (const uint32_t to : result_.blocks[block].successors) {
          const auto next = rowOf(definedIn, to);
          for (size_t v = 0; v < width_; v++) {
            isChanging |= to <= block && (defined[v] & ~next[v]) != 0;
            next[v] |= defined[v];
          }
        }
      }
    }
    for (size_t block = 0; block < result_.blocks.size(); block++) {
      const auto defined = rowOf(definedIn, block);
      for (const Point& point : result_.blocks[block].points.of(result_.points)) {
        for (Access& access : accessesOf(point)) {
          if (Variables::isVirtual(access.variable) && defined[access.variable] == 0)
            requireDefinition(point, access);
          access.reads &= defined[access.variable];
        }
        define(point, defined);
      }
    }
  }

  void findLiveOut(size_t block, std::vector<ByteMask>& live) {
    live.assign(width_, 0);
    const auto defined = rowOf(definedOut_, block);
    for (const uint32_t to : result_.blocks[block].successors) {
      const auto next = rowOf(liveIn_, to);
      for (size_t v = 0; v < width_; v++) live[v] |= next[v] & defined[v];
    }
  }

  void retreat(const Point& point, std::vector<ByteMask>& live) {
    const auto accesses = accessesOf(point);
    for (Access& access : accesses) access.liveAfter = live[access.variable];
    for (const Access& access : accesses) live[access.variable] &= ~access.writes;
    for (const Access& access : accesses) live[access.variable] |= access.reads;
  }

  void findLive() {
    liveIn_.resize(definedOut_.size());
    std::vector<ByteMask> live;
    for (bool isChanging = true; std::exchange(isChanging, false);) {
      for (size_t block = result_.blocks.size(); block-- > 0;) {
        findLiveOut(block, live);
        const auto points = result_.blocks[block].points.of(result_.points);
        for (auto at = points.rbegin(); at != points.rend(); ++at) retreat(*at, live);
        isChanging |= !std::ranges::equal(live, rowOf(liveIn_, block));
        std::ranges::copy(live, rowOf(liveIn_, block).begin());
      }
    }
  }

  bool isDeadUpperClear(const Point& point, const Access& access) const {
    return point.kind == Point::Kind::Instruction && (access.writes & access.liveAfter) == 0 &&
           isUpperClear(listing_.mentionsOf(listing_.statements[point.statement])[access.mention]);
  }

  // The pieces are the accesses, and after them each variable at the start of each block.
  void connect() {
    const size_t accessCount = result_.accesses.size();
    UnionFind<WebId> pieces;
    pieces.reset(accessCount + liveIn_.size());
    const auto atStart = [&](size_t block, size_t variable) {
      return WebId(accessCount + block * width_ + variable);
    };
    std::vector<WebId> current;
    const auto join = [&](size_t variable, WebId piece) {
      if (current[variable]) pieces.unite(current[variable], piece);
      current[variable] = piece;
    };
    std::vector<ByteMask> live;
    for (size_t block = 0; block < result_.blocks.size(); block++) {
      findLiveOut(block, live);
      current.assign(width_, {});
      for (size_t v = 0; v < width_; v++) {
        if (live[v] == 0) continue;
        for (const uint32_t to : result_.blocks[block].successors) {
          if ((rowOf(liveIn_, to)[v] & live[v]) != 0) join(v, atStart(to, v));
        }
        result_.blocks[block].liveOut.emplace_back(current[v], live[v]);
      }
      const auto points = result_.blocks[block].points.of(result_.points);
      for (auto at = points.rbegin(); at != points.rend(); ++at) {
        retreat(*at, live);
        for (Access& access : accessesOf(*at)) {
          if (!isDeadUpperClear(*at, access))
            join(access.variable, access.web = WebId(&access - result_.accesses.data()));
        }
        for (const Access& access : accessesOf(*at)) {
          if (live[access.variable] == 0) current[access.variable] = {};
        }
      }
      for (size_t v = 0; v < width_; v++) {
        if (live[v] != 0) join(v, atStart(block, v));
      }
    }
    numberWebs(pieces);
  }

  void numberWebs(const UnionFind<WebId>& pieces) {
    std::unordered_map<size_t, WebId> numbers;
    for (uint32_t index = 0; index < result_.points.size(); index++) {
      const Point& point = result_.points[index];
      for (Access& access : accessesOf(point)) {
        if (!access.web) continue;
        WebId& number = numbers[pieces.find(access.web).index];
        if (!number) number = result_.webs.push({access.variable, index});
        access.web = number;
        WebbedRoutine::Web& web = result_.webs[number];
        web.bytesRead |= access.reads;
        const bool isInstruction = point.kind == Point::Kind::Instruction;
        const Mention* mention =
            isInstruction ? &listing_.mentionsOf(listing_.statements[point.statement])[access.mention]
                          : nullptr;
        web.isMentioned |= isInstruction && !isUpperClear(*mention);
        const bool pins = !isInstruction || mention->length == 0 || mention->allowed == maskOf(mention->reg);
        if (pins && !Variables::isVirtual(web.variable) && !web.isPinned()) web.pinnedAt = index;
      }
    }
    for (WebbedRoutine::Block& block : result_.blocks) {
      for (auto& [web, bytes] : block.liveOut) web = numbers.at(pieces.find(web).index);
    }
  }

  const Listing& listing_;
  const Routine& routine_;
  const Variables& variables_;
  const WebOptions& options_;
  const RegisterClasses classes_;
  const RegisterMask ofBank_;
  const size_t width_;
  WebbedRoutine result_;
  std::vector<ByteMask> definedOut_;  // a row for each block
  std::vector<ByteMask> liveIn_;
};

}  // namespace

WebbedRoutine findWebs(const Listing& listing, const Routine& routine, const Variables& variables,
                       const Boundaries& boundaries, const WebOptions& options) {
  return WebFinder(listing, routine, variables, options).run(boundaries);
}

}  // namespace usm::assembly
