#include "isa/portable/tail_calls.h"

#include "isa/portable/builder.h"

namespace usm::portable {

InstructionId expandTailCall(Function& function, BlockId block, std::span<const Parameter> results) {
  const InstructionId call = function[block].last;
  const std::vector<Operand> uses(function.uses(call).begin(), function.uses(call).end());
  std::vector<Operand> targets;
  std::vector<Operand> values;
  for (const auto& [type, passing] : results) {
    values.push_back(function.addTemporary(registerTypeOf(type)));
    targets.push_back(values.back().withType(type).withDetail(static_cast<uint8_t>(passing)));
    function.mayHaveWideIntegers |= isWide(type);
    function.mayHaveVectors |= isVector(type);
  }
  function[call].opcode = Call;
  function.setOperands(call, targets, uses);
  function.append(block, Ret, {}, values, function[call].location);
  return call;
}

}  // namespace usm::portable
