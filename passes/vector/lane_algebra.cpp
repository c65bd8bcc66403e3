// Simplifies the instructions that make vectors and take them apart, by following each lane to where it comes
// from. Two shuffles become one only if the result is trivial: a target may have an instruction for each of
// them, and none for both together.
#include "isa/portable/builder.h"
#include "passes/vector/vector_table.h"

namespace usm::passes {
namespace {

using namespace portable;

class LaneAlgebra {
 public:
  LaneAlgebra(const VectorExpression& expression, VectorTable& table)
      : it_(expression), table_(table), count_(laneCountOf(expression.type)) {}

  Operand run() {
    if (it_.opcode == Extract) return extract();
    if (count_ > mostFollowedLanes) return {};
    switch (it_.opcode) {
      case Splat: return it_.uses[0].isUndefined() ? Operand::undefined(it_.type) : Operand();
      case Build: return build();
      case Insert: return insert();
      case Shuffle: return shuffle();
      case Swizzle: return swizzle();
      default: return {};
    }
  }

 private:
  static unsigned positionIn(const Operand& vector, const Operand& index) {
    return static_cast<unsigned>(zeroExtend(index.value, bitsOf(index.type)) % laneCountOf(vector.type));
  }
  Lane undefinedLane() const { return {Operand::undefined(laneTypeOf(it_.type))}; }

  // The lane that a scalar was extracted from, or the scalar.
  Lane sourceOf(const Operand& scalar) const {
    const VectorTable::Definition made = table_.definitionOf(scalar);
    if (made.opcode != Extract || !made[1].isImmediate()) return {scalar};
    return {made[0], positionIn(made[0], made[1])};
  }

  // None unless the lanes come from at most two vectors of one type, and the result differs from the
  // original.
  Operand shuffleOf(const Lanes& lanes) const {
    VectorExpression made{Shuffle, it_.type, {Operand(), Operand()}};
    for (const auto& [source, index] : lanes) {
      if (source.isUndefined()) {
        made.uses.push_back(laneIndex(anyLane));
        continue;
      }
      const unsigned side = made.uses[0].isNone() || made.uses[0] == source ? 0 : 1;
      if (made.uses[side].isNone()) made.uses[side] = source;
      if (!isVector(source.type) || made.uses[side] != source || source.type != made.uses[0].type) return {};
      made.uses.push_back(laneIndex(side * laneCountOf(source.type) + index));
    }
    if (made.uses[0].isNone()) return Operand::undefined(it_.type);
    if (made.uses[1].isNone()) made.uses[1] = Operand::undefined(made.uses[0].type);
    return it_.opcode == Shuffle && made.uses == it_.uses ? Operand() : table_.make(made);
  }

  Operand buildOf(const Lanes& lanes) const {
    VectorExpression made{Build, it_.type};
    for (const Lane& lane : lanes) made.uses.push_back(lane.source);
    return table_.make(made);
  }

  Operand extract() const {
    const Operand& vector = it_.uses[0];
    if (!it_.uses[1].isImmediate()) {
      const VectorTable::Definition made = table_.definitionOf(vector);
      return made.opcode == Splat ? made[0] : Operand();
    }
    const Lane lane = table_.originOf({vector, positionIn(vector, it_.uses[1])});
    if (lane.isScalar()) return lane.source;
    const Operand index = laneIndex(lane.index);
    return lane.source == vector && index == it_.uses[1]
               ? Operand()
               : table_.make({Extract, it_.type, {lane.source, index}});
  }

  Operand build() const {
    const auto defined = std::ranges::find_if_not(it_.uses, &Operand::isUndefined);
    if (defined == it_.uses.end()) return Operand::undefined(it_.type);
    // One register in one lane costs less than in all.
    const auto isSame = [&](const Operand& use) {
      return use == *defined || (use.isUndefined() && defined->isImmediate());
    };
    Lanes lanes;
    for (const Operand& use : it_.uses) lanes.push_back(sourceOf(use));
    if (const Operand shuffled = shuffleOf(lanes); !shuffled.isNone()) return shuffled;
    return std::ranges::all_of(it_.uses, isSame) ? table_.make({Splat, it_.type, {*defined}}) : Operand();
  }

  Operand insert() const {
    const Operand& vector = it_.uses[0];
    if (it_.uses[1].isUndefined()) return vector;
    if (!it_.uses[2].isImmediate()) return {};
    const unsigned position = positionIn(vector, it_.uses[2]);
    const Opcode maker = table_.definitionOf(vector).opcode;
    Lanes lanes;
    for (unsigned i = 0; i < count_; i++) lanes.push_back(table_.laneOf(vector, i));
    // A chain of insertions that fills a vector.
    const Lane replaced = std::exchange(lanes[position], {it_.uses[1]});
    if ((vector.isUndefined() || maker == Build || maker == Splat) && !replaced.source.isRegister())
      return buildOf(lanes);
    lanes[position] = sourceOf(it_.uses[1]);
    if (lanes[position].isScalar()) return {};
    if (const Operand merged = maker == Shuffle ? shuffleOf(lanes) : Operand(); !merged.isNone())
      return merged;
    for (unsigned i = 0; i < count_; i++) {
      if (i != position) lanes[i] = {vector, i};
    }
    return shuffleOf(lanes);
  }

  // One scalar in all lanes, constants, or one run of a vector's lanes.
  Operand trivialOf(const Lanes& lanes) const {
    const auto first =
        std::ranges::find_if(lanes, [](const Lane& lane) { return !lane.source.isUndefined(); });
    if (first == lanes.end()) return Operand::undefined(it_.type);
    const auto holdsForAll = [&](auto holds) {
      return std::ranges::all_of(lanes,
                                 [&](const Lane& lane) { return lane.source.isUndefined() || holds(lane); });
    };
    if (holdsForAll([](const Lane& lane) { return lane.source.isImmediate(); })) return buildOf(lanes);
    if (first->isScalar()) {
      const bool isSplat = holdsForAll([&](const Lane& lane) { return lane == *first; });
      return isSplat ? table_.make({Splat, it_.type, {first->source}}) : Operand();
    }
    const int64_t start = int64_t{first->index} - (first - lanes.begin());
    const auto isInRun = [&](const Lane& lane) {
      return lane.source == first->source && lane.index == start + (&lane - lanes.data());
    };
    if (start % count_ != 0 || !holdsForAll(isInRun)) return {};
    return first->source.type == it_.type ? first->source : shuffleOf(lanes);
  }

  Operand shuffle() const {
    const unsigned sourceCount = laneCountOf(it_.uses[0].type);
    Lanes lanes;
    Lanes origins;
    for (unsigned i = 0; i < count_; i++) {
      const auto index = static_cast<unsigned>(it_.uses[2 + i].value);
      const bool isAny = it_.uses[2 + i].value == anyLane || it_.uses[index / sourceCount].isUndefined();
      lanes.push_back(isAny ? undefinedLane() : Lane{it_.uses[index / sourceCount], index % sourceCount});
      origins.push_back(table_.originOf(lanes.back()));
    }
    for (const Lanes* each : {&origins, &lanes}) {
      if (const Operand trivial = trivialOf(*each); !trivial.isNone()) return trivial;
    }
    // A source that was only widened for this shuffle's sake, or the rest of whose lanes have been replaced.
    const auto isWidened = [&](const Operand& source) {
      const VectorTable::Definition made = table_.definitionOf(source);
      return made.opcode == Shuffle && made[1].isUndefined() && laneCountOf(made[0].type) < sourceCount;
    };
    if (isWidened(it_.uses[0]) && isWidened(it_.uses[1])) {
      Lanes earlier;
      for (const Lane& lane : lanes)
        earlier.push_back(lane.isScalar() ? lane : table_.laneOf(lane.source, lane.index));
      if (const Operand merged = shuffleOf(earlier); !merged.isNone()) return merged;
    }
    return shuffleOf(lanes);
  }

  Operand swizzle() const {
    VectorExpression made{Shuffle, it_.type, {it_.uses[0], Operand()}};
    for (unsigned i = 0; i < count_; i++) {
      const Operand index = table_.laneOf(it_.uses[1], i).source;
      if (!index.isImmediate()) return {};
      const uint64_t chosen = zeroExtend(index.value, bitsOf(index.type));
      made.uses.push_back(laneIndex(static_cast<int64_t>(chosen < count_ ? chosen : count_ + i)));
    }
    made.uses[1] = table_.splat(it_.type, 0);
    return table_.make(made);
  }

  const VectorExpression& it_;
  VectorTable& table_;
  const unsigned count_;
};

}  // namespace

Operand simplifyLanes(const VectorExpression& expression, VectorTable& table) {
  return LaneAlgebra(expression, table).run();
}

}  // namespace usm::passes
