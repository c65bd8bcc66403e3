#pragma once

#include <vector>

#include "isa/portable/selection/calling_convention.h"
#include "isa/portable/selection/wide_registers.h"

namespace usm::portable {

// Applies a calling convention. Afterwards `entry`, `call` and `ret` have only scalar operands, each
// with the machine register that it travels in as its detail; all else is loads and stores.
class CallLowering {
 public:
  void lowerParameters(const LoweringBuilder& builder, const CallingConvention& convention,
                       const RegisterFile& file);
  void lowerCall(const LoweringBuilder& builder, InstructionId call);
  void lowerReturn(const LoweringBuilder& builder, InstructionId ret);
  void lowerVaStart(const LoweringBuilder& builder, const Operand& list) const;
  void lowerVaArg(const LoweringBuilder& builder, const Operand& target, const Operand& list);
  void lowerJoinOrSplit(const LoweringBuilder& builder) { wide_.lower(builder); }

 private:
  void makePlan(const LoweringBuilder& builder, CallShape shape, std::span<const Parameter> results,
                CallPlan& plan);
  void sendScalar(const LoweringBuilder& builder, Operand value, const Piece& piece);
  void send(const LoweringBuilder& builder, const Operand& value, Type type, const Placement& placement);
  void sendWide(const LoweringBuilder& builder, const Operand& value, Passing passing,
                const Placement& placement);
  void receiveWide(const LoweringBuilder& builder, const Operand& target, const Placement& placement);
  Operand receivePiece(const LoweringBuilder& builder, const Piece& piece, Operand into);
  void receive(const LoweringBuilder& builder, const Operand& target, Type type, const Placement& placement);
  void receiveResults(const LoweringBuilder& builder, Type type, const Operand& room);
  void saveVariadicRegisters(const LoweringBuilder& builder, const RegisterFile& file);

  const CallingConvention* convention_ = nullptr;
  CallPlan own_;  // of the function being lowered
  Type ownResult_ = Type::None;
  Operand ownResultAddress_;
  RegisterSaveArea saveArea_;

  WideRegisters wide_;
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

// By moves if it is short, and by memcpy if not.
void copyMemory(const LoweringBuilder& builder, const CallingConvention& convention, const Operand& to,
                const Operand& from, uint64_t size);

}  // namespace usm::portable
