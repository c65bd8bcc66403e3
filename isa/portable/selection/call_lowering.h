#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isa/portable/selection/calling_convention.h"
#include "isa/portable/selection/vector_homes.h"
#include "isa/portable/selection/wide_registers.h"

namespace usm::portable {

// Applies a calling convention. Afterwards `entry`, `call` and `ret` have only operands that fit a register,
// each with the machine register that it travels in as its detail; all else is loads and stores.
class CallLowering {
 public:
  void lowerParameters(const LoweringBuilder& builder, const CallingConvention& convention,
                       const RegisterFile& file, const TargetMachine& machine);
  void lowerCall(const LoweringBuilder& builder, InstructionId call);
  void lowerReturn(const LoweringBuilder& builder, InstructionId ret);
  // tail_call_lowering.cpp. The first is for a call that is TailPolicy::Allowed. If it succeeds, the return
  // after the call has become the tail call, and is yet to be lowered.
  bool turnIntoTailCall(const LoweringBuilder& builder, InstructionId call);
  void lowerTailCall(const LoweringBuilder& builder, InstructionId call);
  void lowerVaStart(const LoweringBuilder& builder, const Operand& list) const;
  void lowerVaArg(const LoweringBuilder& builder, const Operand& target, const Operand& list);
  void lowerJoinOrSplit(const LoweringBuilder& builder);
  // As LoweringBuilder::allocate, but it has the frame realigned if the target can.
  Operand allocate(const LoweringBuilder& builder, uint64_t size, uint64_t alignment);

 private:
  bool realignsTo(const Function& function, uint64_t alignment);
  Operand allocateFor(const LoweringBuilder& builder, Type type);
  bool hasRegisterForEach(const Placement& placement, const std::vector<Field>& results) const;
  void pushOnX87Stack(const LoweringBuilder& builder, Operand value, Type type, const Placement& placement);
  void makePlan(const LoweringBuilder& builder, CallShape shape, std::span<const Parameter> results,
                CallPlan& plan);
  void planCall(const LoweringBuilder& builder, InstructionId call);
  void sendScalar(const LoweringBuilder& builder, Operand value, const Piece& piece);
  void send(const LoweringBuilder& builder, const Operand& value, Type type, const Placement& placement);
  void sendWide(const LoweringBuilder& builder, const Operand& value, Passing passing,
                const Placement& placement);
  void receiveWide(const LoweringBuilder& builder, const Operand& target, const Placement& placement);
  Operand receivePiece(const LoweringBuilder& builder, const Piece& piece, Operand into);
  void receive(const LoweringBuilder& builder, const Operand& target, Type type, const Placement& placement);
  void receiveResults(const LoweringBuilder& builder, Type type, const Operand& room);
  void saveVariadicRegisters(const LoweringBuilder& builder, const RegisterFile& file);
  bool movesDirectly(Type vector, const Placement& placement) const;

  // tail_call_lowering.cpp
  void passOnAddresses(Function& function, InstructionId call);
  // Empty if there is none.
  std::string obstacleToTailCall(const Function& function, InstructionId call) const;
  void forwardRest(Function& function, InstructionId call);

  // in_registers.cpp
  InRegisterRules inRegisterRules(const LoweringBuilder& builder) const;
  // Where the parts of `inreg` results go. Empty for any other results, and for those that go to memory.
  std::vector<Placement> placeInRegisters(const LoweringBuilder& builder,
                                          std::span<const Parameter> results) const;
  // Replaces each vector that is `inreg` by its parts.
  void expandInRegisters(const LoweringBuilder& builder, CallShape& shape,
                         std::vector<Parameter>& expanded) const;
  // Each takes one value, and the places of its parts from the front of the list.
  void sendParts(const LoweringBuilder& builder, const Operand& value, std::span<const Placement>& places);
  void receiveParts(const LoweringBuilder& builder, const Operand& target,
                    std::span<const Placement>& places);

  const TargetMachine* machine_ = nullptr;
  std::optional<bool> mayRealign_;  // once it has been asked
  const CallingConvention* convention_ = nullptr;
  CallPlan own_;  // of the function being lowered
  Type ownResult_ = Type::None;
  std::vector<Placement> ownResultParts_;
  Operand ownResultAddress_;
  std::vector<Operand> ownCopies_;  // the aggregates that have come as the address of a copy
  RegisterSaveArea saveArea_;

  WideRegisters wide_;
  VectorHomes vectors_;
  std::vector<Placement> resultParts_;  // of the latest plan
  std::vector<Parameter> passedTypes_;
  CallPlan call_;
  Type plannedResult_ = Type::None;
  std::vector<Parameter> argumentTypes_;
  std::vector<Parameter> resultTypes_;
  std::vector<Operand> arguments_;
  std::vector<Operand> results_;
  std::vector<Operand> sent_;      // the new uses
  std::vector<Operand> received_;  // the new definitions
};

// Whether a call carries it in the parts that InRegisterRules describe.
constexpr bool travelsInParts(const Parameter& value) {
  return value.passing == Passing::InRegisters && isVector(value.type);
}

// By moves if it is short, and by memcpy if not.
void copyMemory(const LoweringBuilder& builder, const CallingConvention& convention, const Operand& to,
                const Operand& from, uint64_t size);

}  // namespace usm::portable
