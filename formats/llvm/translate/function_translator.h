#pragma once

#include <map>
#include <optional>

#include "formats/llvm/translate/attributes.h"
#include "formats/llvm/translate/calls.h"
#include "formats/llvm/translate/constants.h"
#include "formats/llvm/translate/floats.h"
#include "formats/llvm/translate/large_values.h"
#include "formats/llvm/translate/locals.h"

namespace usm::llvm {

// The word before `call`. A plain `tail` is only a promise, which inlining may break, so it counts as None.
enum class TailMarker : uint8_t { None, NoTail, MustTail };

// What a call says, but for its callee.
struct IrCall {
  IrConvention convention = IrConvention::C;
  Passed result;
  std::span<const Argument> arguments;
  uint32_t fixedCount = CallSite::allFixed;  // the arguments before the "..." of a variadic function
  const Attributes* attributes = nullptr;
  Location calleeLocation;
  bool mayReassociate = false;
  TailMarker tail = TailMarker::None;
  // An intrinsic's arguments that are metadata, which `arguments` leaves out. A node counts as an empty
  // string.
  std::span<const std::string_view> metadata;
};

// The callee of a call of inline assembly. The strings have no escapes.
struct IrAssembly {
  std::string_view text;
  std::string_view constraints;
  bool hasSideEffect = false;
  bool alignsStack = false;
  bool isIntel = false;
  bool mayUnwind = false;
};

struct AssemblyResult {
  Value value;
  Operand label;  // of a callbr: 0, or which of its labels was taken, counting from 1
  size_t labelCount = 0;
};

// A block of an indirectbr, with the number that its blockaddress has.
using IndirectTarget = std::pair<uint32_t, BlockId>;

// Writes the portable code for one body. A reader calls it once for each instruction, in order, and nothing
// is kept of an instruction but its result.
//
// The reader finds operands in `locals()` or makes them with `constants()`, and binds each result to a local.
// It sees to it that each block ends with one terminator, that every type of a value has passed
// checkValueType, and that operands which LLVM gives one type do have it. All other rules are checked here.
//
// The commonest cases are inline. Each family of instructions has a file of its own for the rest.
class FunctionTranslator {
 public:
  // It resets the function.
  FunctionTranslator(const ModuleContext& context, SymbolId symbol, const LocalSpelling& spelling,
                     Function& function, Workspace& workspace);
  FunctionTranslator(const FunctionTranslator&) = delete;
  FunctionTranslator& operator=(const FunctionTranslator&) = delete;

  Locals& locals() const { return tables_.locals; }
  ConstantBuilder constants() const { return ConstantBuilder(out_); }
  Location location() const { return out_.location; }
  NoteAnchor anchor() const { return {out_.block, function_[out_.block].last}; }
  Value nothing() const { return {&types_.voidType}; }

  // function_translator.cpp
  Value nextParameter();
  void beginBlock(LocalId label, std::string_view name, Location location);
  // Messages call the instruction by the name.
  void beginInstruction(std::string_view name, Location location) {
    name_ = name;
    out_.location = location;
    instructionsAfterPhis_++;
  }
  void checkValueType(const IrType* type) const;
  void require(bool holds, std::string_view wanted, const IrType* found) const {
    if (!holds) failNeeding(wanted, found);
  }
  void finish();

  // arithmetic.cpp
  [[gnu::always_inline]] Value binary(IntegerOperation operation, const Value& left, const Value& right,
                                      bool hasNoSignedWrap) {
    const auto opcode = static_cast<Opcode>(operation);
    if (!left.type->isInteger() || left.type->isWide()) return binaryOtherwise(opcode, left, right);
    const Operand result = function_.addTemporary(left.operand.type);
    const InstructionId id = out_.add(opcode, {result}, {left.operand, right.operand});
    if (hasNoSignedWrap && portable::mayWrap(opcode)) function_[id].flags = Instruction::NoSignedWrap;
    return {left.type, result};
  }
  Value binary(FloatOperation operation, const Value& left, const Value& right);
  Value negate(const Value& value);
  [[gnu::always_inline]] Value compare(IntegerPredicate predicate, const Value& left, const Value& right) {
    const auto opcode = static_cast<Opcode>(predicate);
    if (!left.type->isInteger() && !left.type->isPointer()) return compareLanes(opcode, left, right);
    return {types_.integer(1), out_.compute(opcode, Type::I1, {left.operand, right.operand})};
  }
  Value compare(FloatPredicate predicate, const Value& left, const Value& right);
  [[gnu::always_inline]] Value convert(Conversion conversion, const Value& value, const IrType* type) {
    const bool isResize =
        conversion == Conversion::Trunc
            ? type->bits < value.bits()
            : (conversion == Conversion::ZExt || conversion == Conversion::SExt) && type->bits > value.bits();
    if (!isResize || !value.type->isInteger() || !type->isInteger() || type->isWide())
      return convertOtherwise(static_cast<Opcode>(conversion), value, type);
    return {type, out_.resize(value.operand, type->portable(), conversion == Conversion::SExt)};
  }
  Value pointerToInteger(const Value& value, const IrType* type);
  Value integerToPointer(const Value& value, const IrType* type);
  Value bitcast(const Value& value, const IrType* type);
  Value select(const Value& condition, const Value& ifSet, const Value& ifClear);
  Value freeze(const Value& value);

  // members.cpp. A path starts as {the aggregate's type}, and takes one index at a time.
  void stepToMember(IrType::Member& path, uint64_t index, Location location) const;
  Value extractValue(const Value& whole, const IrType::Member& path) const;
  Value insertValue(const Value& whole, const Value& inserted, const IrType::Member& path);
  Value extractElement(const Value& vector, const Value& index);
  Value insertElement(const Value& vector, const Value& inserted, const Value& index);
  Value shuffle(const Value& first, const Value& second, const Pieces& mask);

  // memory.cpp. An address is the operand of a pointer.
  Value allocate(const IrType* type, const Value& count, uint32_t alignment);
  bool isSlot(const Operand& address) const;
  // The marker is LifetimeStart or LifetimeEnd.
  void markLifetime(Opcode marker, const Operand& address);
  [[gnu::always_inline]] Value load(const IrType* type, const Operand& address, const MemoryAccess& access) {
    if (!type->isSimple || access.isVolatile) return out_.load(type, address, access);
    return {type, out_.compute(portable::Load, type->portable(), {address})};
  }
  [[gnu::always_inline]] void store(const Value& value, const Operand& address, const MemoryAccess& access) {
    if (!value.type->isSimple || access.isVolatile) return out_.store(address, value, access);
    out_.add(portable::Store, {}, {address, value.operand});
  }
  void setBase(ElementAddress& element, const Value& vector) const;  // in place of one address
  void addIndex(ElementAddress& element, const Value& index, Location location);
  Value finishAddress(const ElementAddress& element) const {
    if (!element.lanes.isNone()) return finishVectorAddress(element);
    return {&types_.pointer, out_.offset(element.address, element.offset)};
  }

  // atomics.cpp. The ordering `unordered` is Relaxed.
  Value atomicLoad(const IrType* type, const Operand& address, const MemoryAccess& access);
  void atomicStore(const Value& value, const Operand& address, const MemoryAccess& access);
  void fence(const MemoryAccess& access);
  Value compareExchange(const Operand& address, const Value& expected, const Value& desired,
                        MemoryAccess access, Ordering onFailure);
  Value atomicUpdate(AtomicOperation operation, const Operand& address, const Value& operand,
                     const MemoryAccess& access);

  // control_flow.cpp
  BlockId successor(LocalId label, std::string_view name, Location location) const;
  void branch(BlockId block) const { out_.jump(block); }
  // The condition is the operand of an i1.
  void branch(const Operand& condition, BlockId taken, BlockId otherwise) const {
    out_.add(portable::JumpNotZero, {}, {condition, Operand::of(taken), Operand::of(otherwise)});
  }
  // Of the branch that has just been added.
  void hintBranch(bool isLikely) const { function_.hint(function_[out_.block].last, isLikely); }
  void beginSwitch(const Value& value, BlockId otherwise);
  void addCase(const Value& match, BlockId block, Location location);
  void finishSwitch();
  void indirectBranch(const Operand& address, std::vector<IndirectTarget> targets);
  void unreachable() const { out_.add(portable::Trap, {}, {}); }
  const IrType* resultType() const { return body_.result.type; }
  void returnValue(const Value& value) const { emitReturn(out_, body_.result, value); }

  // A phi binds its result itself, because its inputs may name that.
  void beginPhi(LocalId result, const IrType* type);
  void addPhiInput(LocalId input, BlockId predecessor, Location location);
  // The value comes from `make`. Whatever instructions it needs go into the entry block, which precedes
  // every edge. A vector of numbers moves on to its own edge, once that is known.
  template <class Make>
  Value constantForPhi(Make make) {
    const BlockId own = std::exchange(out_.block, function_.entry());
    out_.before = endOf(out_.block);
    const Value value = make();
    out_.block = own;
    out_.before = {};
    return value;
  }
  void addPhiInput(const Value& constant, BlockId predecessor);
  void finishPhi();

  // exceptions.cpp. Between the first two comes a call of any kind, whose result may be bound before or after
  // the second. Nothing else may follow in the block.
  void beginInvoke();
  void finishInvoke(BlockId normal, BlockId pad);
  // The clauses come between the next two, in order. A filter's types are an array.
  void beginLandingPad(const IrType* type);
  Value finishLandingPad(const IrType* type);
  void addCleanup();
  void addClause(bool isFilter, const Value& types);
  void resume(const Value& caught) const;

  // call_instructions.cpp
  // Null for an ordinary function. It refuses an intrinsic that is not supported.
  static const Intrinsic* intrinsicOf(const Global& callee, Location location) {
    if (!callee.symbol && callee.intrinsic == nullptr)
      fail(location, "the intrinsic '{}' is not supported", callee.name);
    return callee.intrinsic;
  }
  Value call(const Global& callee, const IrCall& call);
  Value call(const Operand& address, const IrCall& call) { return callAt(address, nullptr, call); }
  Value callIntrinsic(const Global& callee, const IrCall& call);
  Value variadicArgument(const Operand& list, const IrType* type);

  // inline_assembly.cpp. An argument with an indirect constraint needs its Passed::elementType.
  Value inlineAssembly(const IrAssembly& assembly, const IrType* result, std::span<const Argument> arguments);
  // A callbr takes two steps, and the reader binds the result between them.
  AssemblyResult beginCallBranch(const IrAssembly& assembly, const IrType* result,
                                 std::span<const Argument> arguments);
  void finishCallBranch(const AssemblyResult& call, BlockId next, std::span<const BlockId> labels);

 private:
  // Kept from function to function.
  struct Tables {
    Locals locals;
    FlatArray<Operand> parts;
    std::vector<Operand> operands;
    std::vector<std::pair<BlockId, Value>> phiInputs;
    std::vector<int64_t> cases;
    std::vector<RegisterId> typeTests;  // ascending
    std::vector<Operand> clauses;
    std::vector<std::pair<BlockId, BlockId>> droppedEdges;  // a pad, and an invoke that cannot reach it
    std::vector<RegisterId> slots;                          // ascending
    std::vector<std::pair<InstructionId, BlockId>>
        edgeConstants;  // in the entry block, and their predecessors
  };

  struct PendingInvoke {
    BlockId block;       // none unless the block at hand ends with one
    InstructionId call;  // none if it cannot throw
    BlockId normal;
    BlockId pad;
  };

  [[noreturn, gnu::cold]] void failNeeding(std::string_view wanted, const IrType* found) const;
  Value binaryOtherwise(Opcode opcode, const Value& left, const Value& right);
  Value compareLanes(Opcode opcode, const Value& left, const Value& right);
  const IrType* flagsFor(const IrType* compared) const;
  Value convertOtherwise(Opcode opcode, const Value& value, const IrType* type);
  void checkSameShape(const Value& value, const IrType* type) const;
  Value resize(const Value& value, const IrType* type, bool isSigned) const;
  Operand asIndex(const Value& integer) const;
  Operand asLaneIndex(const Value& vector, const Value& index) const;
  void addVectorIndex(ElementAddress& element, const Value& index, Location location);
  Value finishVectorAddress(const ElementAddress& element) const;
  void addInput(const Value& value, BlockId predecessor);
  void moveConstantsToEdges();
  Value updateInLoop(AtomicOperation operation, const Operand& address, const Value& operand,
                     const MemoryAccess& access);
  bool isBuffer(const IrType* type, uint64_t count) const;
  void removeLifetimeMarkers();
  void refuseUsesOfTypeTests() const;
  void checkAtomic(const IrType* type, bool mayBeVector = false) const;
  void addAtomic(Opcode opcode, OperandList defs, OperandList uses, const MemoryAccess& access) const;
  void closeInvoke();
  // Where code goes that all of the block's successors are to see.
  InstructionId endOf(BlockId block) const;
  void checkCaughtType(const IrType* type) const;
  void removeInputsOfDroppedEdges();
  Value tailCallAt(const Operand& address, const IrCall& call, CallSite site, Linking linking);
  void checkTailCalls() const;
  Value callAt(const Operand& address, const Global* global, const IrCall& call);

  const ModuleContext& context_;
  const ModuleContext::Body& body_;
  TypeStore& types_;
  Function& function_;
  Workspace& workspace_;
  Tables& tables_;
  Emitter out_;
  const Floats floats_{out_};
  ArgumentPlanner parameterPlanner_{context_, body_.linking};
  size_t parameterCount_ = 0;
  LargeValues largeValues_;
  std::optional<Location> callBranch_;
  std::string_view name_;  // of the instruction at hand
  // Of this block, with the one at hand. The entry block, which can have no phi, starts at 1.
  uint32_t instructionsAfterPhis_ = 0;
  bool isInEntry_ = true;
  bool hasStrayMarker_ = false;
  PendingInvoke invoke_;
  bool hasPads_ = false;
  bool hasTailCall_ = false;
  bool hasMovedResults_ = false;
  Value phi_;
  uint32_t phiCount_ = 0;
  std::map<std::vector<int64_t>, int64_t> wideCases_;  // of the switch at hand: their words and positions
};

}  // namespace usm::llvm
