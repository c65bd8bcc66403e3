#pragma once

#include <optional>
#include <span>

#include "engine/ir/opcode.h"
#include "engine/plugin/target_machine.h"

namespace usm {

// What the vector legaliser asks a target. isa/portable/vector/legalizer.h says what is left to select.
//
// A *register vector* has a power of two of lanes, at least two, that are no I1s, and fits a vector register.
// If it is narrower, it lies in the lowest bits, and the rest of the register holds anything. For every such
// type, a target selects moves, phis, load, store, splat, vector, extract and insert of a constant lane,
// shuffle, and, or, xor, blend, and bitcast to and from any other type that a register holds.
struct VectorUnit {
  // A power of two from 128 to 512, or 0 if this machine has no vector registers.
  unsigned (*registerBits)(const TargetMachine&) = nullptr;
  // Whether it also selects this portable instruction, in which each vector is a register vector and each
  // mask a full one. Of the operands, only the types count and which are immediates. A store has no result
  // type.
  bool (*selects)(const TargetMachine&, Opcode, Type result, std::span<const Operand> operands) = nullptr;

  // Optional: the intrinsic that moves so many register vectors, whose lanes take turns in memory. A load
  // takes the address, and a store the vectors and then the address.
  static constexpr unsigned mostInterleaved = 4;
  std::optional<uint32_t> (*interleavedAccess)(Type member, unsigned count, bool isStore) = nullptr;
};

}  // namespace usm
