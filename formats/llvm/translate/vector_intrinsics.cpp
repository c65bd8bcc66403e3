// The intrinsics that move or combine the lanes of vectors, or that access memory under a mask.

#include "formats/llvm/translate/floats.h"
#include "formats/llvm/translate/halves.h"
#include "formats/llvm/translate/intrinsic_table.h"
#include "formats/llvm/translate/intrinsics.h"
#include "formats/llvm/translate/lanes.h"

namespace usm::llvm {
namespace {

using namespace portable;

// Lane i of the result is lane indexOf(i) of the two vectors together.
template <class IndexOf>
Value rearranged(const Emitter& out, const Value& first, const Value& second, unsigned count,
                 IndexOf indexOf) {
  std::vector<int> indices;
  for (int i = 0; i < static_cast<int>(count); i++) indices.push_back(indexOf(i));
  return shuffleLanes(out, first, second, indices);
}

template <class IndexOf>
Value rearranged(const Emitter& out, const Value& vector, unsigned count, IndexOf indexOf) {
  const Value unused{vector.type,
                     vector.type->hasOddLanes() ? vector.operand : Operand::undefined(vector.operand.type)};
  return rearranged(out, vector, unused, count, indexOf);
}

// 0, 1, 2 and so on.
Value steps(const Emitter& out, const IrType* type) {
  int64_t next = 0;
  return byLanes(out, type, {}, [&](auto) { return out.number(type->lane()->portable(), next++); });
}

Value combine(const Emitter& out, Opcode step, const Value& left, const Value& right) {
  if (left.type->lane()->isInteger()) return {left.type, out.binary(step, left.operand, right.operand)};
  if (step != Add && step != Mul) return Floats{out}.extreme(step, left, right);
  return Floats{out}.binary(step == Add ? FloatOperation::Add : FloatOperation::Mul, left, right);
}

// A sum or a product of floats has a value to start from, and goes from the first lane to the last.
Value reduce(const IntrinsicCall& call) {
  const Emitter& out = call.out;
  const Opcode opcode = call.intrinsic.opcode;
  const Opcode step = reductionSteps[opcode];
  const bool hasStart = call.arguments.size() == 2;
  const Value& vector = call.arguments.back().value;
  if (!vector.type->hasOddLanes() && (!hasStart || call.mayReassociate)) {
    const Value whole = call.result->isHalf() ? widenHalf(out, vector) : vector;
    const IrType* lane = whole.type->element;
    Value total{lane, out.compute(opcode, lane->portable(), {whole.operand})};
    if (call.result->isHalf()) total = narrowToHalf(out, total, call.result);
    return hasStart ? combine(out, step, call[0], total) : total;
  }
  Value total = hasStart ? call[0] : Value();
  for (const Operand& lane : lanesOf(out, vector))
    total = total.type == nullptr ? Value{call.result, lane} : combine(out, step, total, {call.result, lane});
  return total;
}

struct Masked {
  bool loads = false;
  Value address;  // of the first lane, or a vector with one for each
  Value mask;
  Value vector;           // what is stored, or what the lanes that are not loaded hold
  bool isPacked = false;  // memory has no room for the lanes that are masked off
};

// A lane that is masked off goes to a slot instead, so nothing branches.
Value accessByLanes(const Emitter& out, const Masked& access) {
  const IrType* type = access.vector.type->element;
  const auto size = static_cast<int64_t>(type->size);
  const Operand elsewhere = out.stackSlot(type->size, type->alignment);
  Operand next = access.address.operand;
  std::vector<Operand> loaded;
  forEachLane(
      out, access.vector.type->laneCount(), std::array{access.address, access.mask, access.vector},
      [&](auto lanes) {
        const Operand& isActive = lanes[1].operand;
        const Operand address =
            out.select(isActive, access.address.type->isVector() ? lanes[0].operand : next, elsewhere);
        if (access.loads) {
          loaded.push_back(out.select(isActive, out.loadPart(type->portable(), address), lanes[2].operand));
        } else {
          out.storePart(address, lanes[2].operand);
        }
        if (access.address.type->isVector()) return;
        next =
            out.binary(Add, next, access.isPacked ? out.select(isActive, word(size), word(0)) : word(size));
      });
  return access.loads ? fromLanes(out, access.vector.type, loaded) : Value{&out.types.voidType};
}

Value accessUnderMask(const IntrinsicCall& call) {
  const Emitter& out = call.out;
  const bool loads = !call.result->isVoid();
  const size_t last = call.arguments.size() - 1;
  const Masked access{.loads = loads,
                      .address = call[loads ? 0 : 1],
                      .mask = call[loads ? last - 1 : last],
                      .vector = call[loads ? last : 0],
                      .isPacked = call.intrinsic.kind == Intrinsic::Kind::PackedAccess};
  const Operand& vector = access.vector.operand;
  call.require(access.address.type->isVector() || access.vector.type->liesAsArray());
  if (access.isPacked || !isVector(vector.type) || isMask(vector.type)) return accessByLanes(out, access);
  const Opcode opcode = call.intrinsic.opcode;
  if (loads)
    return {call.result,
            out.compute(opcode, vector.type, {access.address.operand, access.mask.operand, vector})};
  out.add(opcode, {}, {access.address.operand, vector, access.mask.operand});
  return {call.result};
}

Value compress(const IntrinsicCall& call) {
  const Emitter& out = call.out;
  call.require(call.result->liesAsArray());
  const Value room{&out.types.pointer, out.spill(call[2])};
  accessByLanes(out, {.address = room, .mask = call[1], .vector = call[0], .isPacked = true});
  return out.load(call.result, room.operand);
}

// Where a shorter vector starts in a longer one.
int startOfPart(const IntrinsicCall& call, const IrType* whole, const IrType* part) {
  call.require(whole->element == part->element && part->count <= whole->count);
  return static_cast<int>(
      call.immediate(call.arguments.size() - 1, static_cast<int64_t>(whole->count - part->count)));
}

Value insertPart(const IntrinsicCall& call) {
  const int start = startOfPart(call, call.result, call[1].type);
  const unsigned count = call.result->laneCount();
  const auto isInPart = [&](int i) {
    return i >= start && i - start < static_cast<int>(call[1].type->count);
  };
  const Value placed =
      rearranged(call.out, call[1], count, [&](int i) { return isInPart(i) ? i - start : anyLane; });
  return rearranged(call.out, call[0], placed, count,
                    [&](int i) { return isInPart(i) ? static_cast<int>(count) + i : i; });
}

Value splice(const IntrinsicCall& call) {
  const Operand& distance = call[2].operand;
  const int64_t count = call.result->laneCount();
  if (!distance.isImmediate() || distance.value < -count || distance.value >= count) {
    fail(call.out.location, "argument 3 of llvm.vector.splice must be a constant from {} to {}", -count,
         count - 1);
  }
  const auto start = static_cast<int>(distance.value < 0 ? count + distance.value : distance.value);
  return rearranged(call.out, call[0], call[1], call.result->laneCount(), [&](int i) { return start + i; });
}

Value interleave(const IntrinsicCall& call) {
  const auto ways = static_cast<int>(call.arguments.size());
  const auto each = static_cast<int>(call[0].type->count);
  const unsigned count = call.result->laneCount();
  call.require(call.result->element == call[0].type->element &&
               count == call.arguments.size() * call[0].type->count);
  const auto source = [&](int i) { return i / ways + i % ways * each; };
  if (ways == 2) return rearranged(call.out, call[0], call[1], count, source);
  const auto widened = [&](int way) {
    return rearranged(call.out, call[static_cast<size_t>(way)], count,
                      [&](int i) { return i % ways == way ? i / ways : anyLane; });
  };
  Value result = widened(0);
  for (int way = 1; way < ways; way++) {
    result = rearranged(call.out, result, widened(way), count,
                        [&](int i) { return i % ways == way ? static_cast<int>(count) + i : i; });
  }
  return result;
}

Value deinterleave(const IntrinsicCall& call) {
  const Emitter& out = call.out;
  const IrType* whole = call[0].type;
  const auto ways = static_cast<unsigned>(call.intrinsic.name.back() - '0');
  call.require(whole->count % ways == 0 && call.result->members.size() == ways &&
               call.result->partCount == ways);
  return out.valueOf(call.result, [&](size_t part) {
    const Value some = rearranged(out, call[0], whole->laneCount() / ways,
                                  [&](int i) { return static_cast<int>(ways) * i + static_cast<int>(part); });
    call.require(call.result->members[part].type == some.type);
    return some.operand;
  });
}

// Adds each piece of the long vector to the short one.
Value partialSum(const IntrinsicCall& call) {
  const IrType* type = call.result;
  const unsigned count = type->laneCount();
  call.require(type->isVector() && !type->hasOddLanes() && call[1].type->element == type->element &&
               call[1].type->count % count == 0);
  Value sum = call[0];
  for (unsigned start = 0; start < call[1].type->count; start += count)
    sum = combine(call.out, Add, sum,
                  rearranged(call.out, call[1], count, [&](int i) { return static_cast<int>(start) + i; }));
  return sum;
}

Value lastActiveLane(const IntrinsicCall& call) {
  call.require(call.result == call[0].type->element && call[2].type == call.result);
  Operand last = call[2].operand;
  forEachLane(call.out, call[0].type->laneCount(), std::array{call[0], call[1]},
              [&](auto lanes) { last = call.out.select(lanes[1].operand, lanes[0].operand, last); });
  return {call.result, last};
}

// Lane i is active if base + i < limit, and that sum does not wrap.
Value activeLanes(const IntrinsicCall& call) {
  const Emitter& out = call.out;
  call.require(call.result->isVector() && call[0].type == call[1].type);
  const Operand left = out.resize(out.binary(USubSat, call[1].operand, call[0].operand), Type::I64);
  const Operand count = out.resize(out.binary(UMin, left, call.result->laneCount()), Type::I32);
  const Operand positions = steps(out, out.withLanesOf(call.result, out.types.integer(32))).operand;
  return {call.result, out.binary(Lt, positions, out.splat(positions.type, count))};
}

Value firstActiveLane(const IntrinsicCall& call) {
  const Emitter& out = call.out;
  const Value& vector = call[0];
  call.require(isVector(vector.operand.type));
  const Operand positions = steps(out, out.withLanesOf(vector.type, out.types.integer(16))).operand;
  const Operand none = out.number(positions.type, vector.type->laneCount());
  const Operand candidates = out.select(out.binary(Ne, vector.operand, 0), positions, none);
  return {call.result, out.resize(out.compute(ReduceMin, Type::I16, {candidates}), call.result->portable())};
}

}  // namespace

Value emitVectorIntrinsic(const IntrinsicCall& call) {
  using enum Intrinsic::Kind;
  const Emitter& out = call.out;
  const unsigned count = call.result->laneCount();
  switch (call.intrinsic.kind) {
    case Reduction: return reduce(call);
    case MaskedAccess:
    case PackedAccess: return accessUnderMask(call);
    case Compress: return compress(call);
    case Reverse:
      return rearranged(out, call[0], count, [&](int i) { return static_cast<int>(count) - 1 - i; });
    case Splice: return splice(call);
    case InsertPart: return insertPart(call);
    case ExtractPart: {
      const int start = startOfPart(call, call[0].type, call.result);
      return rearranged(out, call[0], count, [&](int i) { return start + i; });
    }
    case SpliceRight: {
      const auto start = static_cast<int>(count - call.immediate(2, count));
      return rearranged(out, call[0], call[1], count, [&](int i) { return start + i; });
    }
    case PartialSum: return partialSum(call);
    case LastActiveLane: return lastActiveLane(call);
    case Interleave: return interleave(call);
    case Deinterleave: return deinterleave(call);
    case Steps: return steps(out, call.result);
    case ActiveLanes: return activeLanes(call);
    default: return firstActiveLane(call);
  }
}

}  // namespace usm::llvm
