#pragma once

#include "formats/llvm/translate/emitter.h"

// Takes vectors apart and puts them together, whether their lanes are odd or not. A scalar is its own only
// lane.
namespace usm::llvm {

std::vector<Operand> lanesOf(const Emitter& out, const Value& value);
Value fromLanes(const Emitter& out, const IrType* type, std::span<const Operand> lanes);

// As shufflevector. An index may be portable::anyLane.
Value shuffleLanes(const Emitter& out, const Value& first, const Value& second, std::span<const int> indices);

// Calls visit(lanes) for each of `count` lanes, with that lane of each vector and with each scalar as it is.
template <class Visit>
void forEachLane(const Emitter& out, unsigned count, std::span<const Value> operands, Visit visit) {
  std::vector<std::vector<Operand>> all;
  for (const Value& operand : operands) all.push_back(lanesOf(out, operand));
  std::vector<Value> lanes(operands.size());
  for (unsigned lane = 0; lane < count; lane++) {
    for (size_t i = 0; i < operands.size(); i++)
      lanes[i] = {operands[i].type->lane(), all[i][operands[i].type->isVector() ? lane : 0]};
    visit(std::span<const Value>(lanes));
  }
}

// For what no portable instruction does on a whole vector: make(lanes) gives one lane of the result.
template <class Make>
Value byLanes(const Emitter& out, const IrType* type, std::span<const Value> operands, Make make) {
  std::vector<Operand> results;
  forEachLane(out, type->laneCount(), operands,
              [&](std::span<const Value> lanes) { results.push_back(make(lanes)); });
  return fromLanes(out, type, results);
}

}  // namespace usm::llvm
