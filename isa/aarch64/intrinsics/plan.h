// The choice of one Advanced SIMD instruction for an intrinsic.
#pragma once

#include <boost/container/static_vector.hpp>

#include "isa/aarch64/intrinsics/table.h"
#include "isa/aarch64/selector.h"

namespace usm::aarch64 {

// An instruction whose operands have not been asked for, so that it may still grow into another.
struct SimdPlan {
  Simd mnemonic;
  Arrangement arrangement;
  SimdForm form = SimdForm::Plain;
  boost::container::static_vector<Operand, OpcodeRow::roleLimit> sources;  // in the row's order
  Operand old;  // of the target, if the instruction reads it

  bool exists() const { return hasRow(mnemonic, arrangement, form); }
  // Moves integers to and from the vector registers as the row needs.
  void emit(ArmSelector& selector, const Operand& target) const;
};

// For an intrinsic of the kind Instruction, with the type that checkUse gives.
SimdPlan planInstruction(ArmSelector& selector, const portable::IntrinsicUse& use, Type key);

// Takes the "2" form of an instruction that widens, if its sources are the upper halves of vectors.
void readUpperHalves(ArmSelector& selector, SimdPlan& plan);

// The first of `length` consecutive registers, among so many from %v0 on, that the function does not reserve.
// If there are none it is `preferred`, which the allocator then refuses.
MachineRegister unreservedRun(const Function& function, MachineRegister preferred, size_t length,
                              size_t choices = 32);

}  // namespace usm::aarch64
