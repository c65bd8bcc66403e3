// A tail call is a call whose stack arguments go where the function's own came, and which the frame builder
// treats as a return. The callee returns to the function's caller, so it has to keep every promise that the
// function has made: the same results, the same preserved registers, and no more of the stack.
#include <algorithm>

#include "engine/frame/frame_layout.h"
#include "engine/frame/frame_options.h"
#include "engine/plugin/target.h"
#include "isa/portable/selection/call_lowering.h"
#include "isa/portable/tail_calls.h"

namespace usm::portable {
namespace {

bool givesStatus(const Function& function) {
  return function.signature().results.empty() && function.symbol().name == "main";
}

bool isOneRegister(Type type) { return isFloat(type) || isIntegerUpTo(type, 64); }

// Whether the `ret` leaves just what the call before it does.
bool returnsResultsOf(const Function& function, InstructionId ret, InstructionId call) {
  const auto& own = function.signature().results;
  const auto defs = function.defs(call);
  if (own.empty()) return defs.empty() || (defs.size() == 1 && isOneRegister(defs[0].type));
  const auto suits = [](const Operand& def, const Parameter& result) {
    const bool isExtended = def.passing() == Passing::SignExtend || def.passing() == Passing::ZeroExtend;
    return isOneRegister(def.type) && def.type == result.type &&
           (def.passing() == result.passing ||
            (isExtended && result.passing == Passing::Plain && def.type != Type::I1));
  };
  return std::ranges::equal(defs, function.uses(ret), {}, plain) && std::ranges::equal(defs, own, suits);
}

bool passesResultAddress(std::span<const Operand> uses) {
  return uses.size() > 1 && uses[1].passing() == Passing::ResultAddress;
}

}  // namespace

// What the function has been given the address of, it can pass on by that address: the room for its result,
// and each copy of an aggregate once.
void CallLowering::passOnAddresses(Function& function, InstructionId call) {
  std::vector<Operand> uses(function.uses(call).begin(), function.uses(call).end());
  std::vector<Operand> copies = ownCopies_;
  for (Operand& argument : uses) {
    const auto copy = isAggregate(argument.type) ? std::ranges::find(copies, argument) : copies.end();
    if (copy == copies.end()) continue;
    argument = plain(argument);
    copies.erase(copy);
  }
  if (own_.result.mode == Placement::Mode::Indirect) {
    uses.insert(uses.begin() + 1, ownResultAddress_.withDetail(static_cast<uint8_t>(Passing::ResultAddress)));
    CallSite site = function.callSiteOf(call);
    if (site.isVariadic()) site.fixedCount++;
    function.setRecord(call, site);
  }
  function.setOperands(call, {}, uses);
}

// Of the latest plan.
std::string CallLowering::obstacleToTailCall(const Function& function, InstructionId call) const {
  const RegisterFile& file = function.isa->target->registerFile();
  const Convention& own = file.conventions[function.signature().convention];
  const Convention& callee = file.conventions[function.callSiteOf(call).convention];
  const MachineRegister scratch = convention_->tailCallRegister();
  if (scratch == noMachineRegister) return fmt::format("{} has no tail calls", function.isa->name);
  if ((reservedRegistersOf(function, file) & maskOf(scratch)) != 0)
    return fmt::format("%{} is reserved", file.registers[scratch].name);
  if (function.symbol().options.stackAlignment != 0) return "the function's own stack may be misaligned";
  if (!std::ranges::equal(own.results, callee.results, std::ranges::equal))
    return "the callee's convention has other registers for results";
  RegisterMask changed = ~(callee.preserved | callee.alsoRestored) | maskOf(scratch);
  for (const Placement& placement : call_.arguments) {
    if (placement.mode == Placement::Mode::Indirect)
      return "an argument travels as the address of a copy in the caller's frame";
    for (const Piece& piece : placement.pieces()) changed |= maskOf(piece.reg);
  }
  if (const RegisterMask lost = changed & (own.preserved | own.alsoRestored))
    return fmt::format("the caller has to preserve %{}", file.registers[lowestOf(lost)].name);
  if (alignUp(call_.stackSize, 8) > alignUp(own_.stackSize, 8)) {
    return fmt::format("its arguments need {} bytes of the stack, and the caller's own have {}",
                       call_.stackSize, own_.stackSize);
  }
  if (call_.stackAlignment > std::max(own_.stackAlignment, FrameLayout::stackAlignment))
    return "its arguments need more alignment than the caller's own have";
  if (own_.resultAddressReturnedIn != noMachineRegister && !passesResultAddress(function.uses(call)))
    return "the callee has to get the caller's 'sret' parameter";
  if (function.callSiteOf(call).forwardsRest &&
      (call_.stackSize != own_.stackSize || call_.registersUsed != own_.registersUsed))
    return "its fixed arguments do not end where the caller's own do";
  return {};
}

bool CallLowering::turnIntoTailCall(const LoweringBuilder& builder, InstructionId call) {
  Function& function = *builder.function;
  const InstructionId ret = function[call].next;
  if (function[ret].opcode != Ret || givesStatus(function) || own_.result.mode == Placement::Mode::Indirect ||
      !returnsResultsOf(function, ret, call))
    return false;
  const std::vector<Operand> uses(function.uses(call).begin(), function.uses(call).end());
  if (own_.resultAddressReturnedIn != noMachineRegister &&
      (!passesResultAddress(uses) || plain(uses[1]) != ownResultAddress_))
    return false;
  planCall(builder, call);
  if (!obstacleToTailCall(function, call).empty()) return false;
  function[ret].opcode = TailCall;
  function[ret].location = function[call].location;
  function.setOperands(ret, {}, uses);
  function.copyRecord(ret, function, call);
  function.remove(builder.block, call);
  return true;
}

// The registers that no fixed argument has taken go on as they came, and the rest of the stack stays.
void CallLowering::forwardRest(Function& function, InstructionId call) {
  const Convention& c = function.isa->target->registerFile().cConvention();
  const InstructionId entry = function[function.entry()].first;
  RegisterMask rest =
      c.hiddenArguments & ~reservedRegistersOf(function, function.isa->target->registerFile());
  for (size_t bank = 0; bank < allocatableBankCount; bank++)
    rest |= maskOf(c.arguments[bank].subspan(own_.registersUsed[bank]));
  if (!call_.hiddenArgument.isNone()) sent_.pop_back();
  for (const Operand& argument : sent_) rest &= ~maskOf(argument.detail);
  received_.assign(function.defs(entry).begin(), function.defs(entry).end());
  RegisterMask missing = rest & c.hiddenArguments;
  for (const Operand& value : received_) missing &= ~maskOf(value.detail);
  for (const MachineRegister reg : RegistersIn{missing})
    received_.push_back(function.addTemporary(Type::I64).withDetail(reg));
  for (const Operand& value : received_) {
    if ((rest & maskOf(value.detail)) != 0) sent_.push_back(value);
  }
  function.setOperands(entry, received_, {});
  function.setOperands(call, {}, sent_);
}

void CallLowering::lowerTailCall(const LoweringBuilder& builder, InstructionId call) {
  Function& function = *builder.function;
  // Such a `main` still has to give its status.
  if (givesStatus(function) && function.uses(call)[0] != Operand::of(function.symbolId())) {
    lowerCall(builder, expandTailCall(function, builder.block, {}));
    const InstructionId ret = function[builder.block].last;
    return lowerReturn({Builder::justBefore(function, builder.block, ret)}, ret);
  }
  passOnAddresses(function, call);
  planCall(builder, call);
  if (const std::string obstacle = obstacleToTailCall(function, call); !obstacle.empty())
    fail(builder.location, "this cannot be a tail call: {}", obstacle);
  // An argument in memory may lie where another one goes, so then they are all put together elsewhere first.
  const bool isStaged = std::ranges::any_of(arguments_, isAggregate, Operand::typeOf);
  const Slot outgoing = function.slots[outgoingSlot];
  const size_t firstAdded = function.instructionCount();
  lowerCall(builder, call);
  if (function.callSiteOf(call).forwardsRest) forwardRest(function, call);
  if (isStaged)
    return copyMemory(builder, *convention_, Operand::of(incomingSlot), Operand::of(outgoingSlot),
                      call_.stackSize);
  function.slots[outgoingSlot] = outgoing;
  for (InstructionId id(firstAdded); id.index < function.instructionCount(); id.index++) {
    for (Operand& use : function.uses(id)) {
      if (use.isSlot() && use.slot() == outgoingSlot) use.id = incomingSlot.index;
    }
  }
}

}  // namespace usm::portable
