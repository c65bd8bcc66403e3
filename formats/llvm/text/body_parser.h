#pragma once

#include "formats/llvm/translate/calls.h"
#include "formats/llvm/translate/constants.h"
#include "formats/llvm/translate/floats.h"
#include "formats/llvm/translate/integers.h"
#include "formats/llvm/translate/locals.h"

namespace usm::llvm {

// Kept from function to function.
struct BodyTables {
  Locals locals;
  FlatArray<Operand> parts;
  std::vector<Operand> operands;
  std::vector<Argument> arguments;
  std::vector<std::pair<BlockId, Value>> phiInputs;
  std::vector<int64_t> cases;
  std::vector<RegisterId> slots;  // ascending
};

// Reads one body. Each family of instructions has a file of its own.
class BodyParser {
 public:
  BodyParser(const ModuleIndex& index, const FunctionDefinition& definition, Function& function,
             BodyTables& tables);
  void run(Workspace& workspace);

 private:
  struct Ordering {
    bool acquires = false;
    bool releases = false;
    bool isSequential = false;
    bool isWithinThread = false;
  };

  // body_parser.cpp
  void receiveParameters();
  void readBlock();
  Name readLabel();
  Value readInstruction(const Name& name);
  Value readRareInstruction(std::string_view mnemonic);
  [[gnu::always_inline]] const IrType* readValueType() {
    const IrType* type = types_.read(scanner_);
    if (!type->isScalar()) checkValueType(type);
    return type;
  }
  void checkValueType(const IrType* type) const;
  [[gnu::always_inline]] Value readValue(const IrType* type) {
    if (scanner_.peek() != '%') return constants_.readValue(type);
    return locals_.use(scanner_.readName('%'), type);
  }
  // For a scalar of one part, which is what most instructions work on: it needs no place in the pool.
  Operand readSimple(const IrType* type) {
    if (scanner_.peek() == '%') return out_.part(locals_.use(scanner_.readName('%'), type));
    if (int64_t number = 0; type->isInteger() && scanner_.acceptSmallNumber(number))
      return Operand::constant(integerType(type->bits), number);
    return constants_.readScalar(type).low;
  }
  Value readTypedValue() { return readValue(readValueType()); }
  Value readValueOf(const IrType* type);  // with its type
  [[gnu::always_inline]] Operand readPointer() {
    if (!scanner_.acceptText("ptr %")) return out_.part(readValueOf(&types_.pointer));
    return out_.part(locals_.use(scanner_.readBareName(), &types_.pointer));
  }
  // With its type.
  [[gnu::always_inline]] Number readInteger() {
    const IrType* type = types_.read(scanner_);
    require(type->isInteger(), "an integer", type);
    return type->isSimple() ? Number{type, readSimple(type)} : out_.lane(readValue(type));
  }
  void require(bool holds, std::string_view wanted, const IrType* found) const {
    if (!holds) failNeeding(wanted, found);
  }
  [[noreturn, gnu::cold]] void failNeeding(std::string_view wanted, const IrType* found) const;
  Value nothing() const { return {&types_.voidType}; }
  // The value whose lane i, or which itself, is compute(i).
  template <class Compute>
  Value mapLanes(const IrType* type, Compute compute) {
    if (!type->isVector()) return out_.valueOf(compute(0));
    std::array<Operand, IrType::mostLanes> lanes;
    for (size_t i = 0; i < type->count; i++) lanes[i] = compute(i).low;
    const Value value = out_.startValue(type);
    std::copy_n(lanes.data(), type->count, out_.parts.extend(type->count));
    return value;
  }

  // arithmetic.cpp
  Operand readOperands(Opcode opcode, const IrType* type);
  Value readIntegerBinary(Opcode opcode);
  Value readFloatBinary(Opcode opcode);
  Value readNegation();
  Value readIntegerComparison();
  Value readFloatComparison();
  const IrType* flagsFor(const IrType* compared);
  Value readCast(Opcode opcode);
  Number convert(Opcode opcode, const Number& number, const IrType* type) const;
  Value readPointerCast(bool makesPointer);
  Value readBitcast();
  Value readSelect();
  Value readFreeze();

  // members.cpp
  IrType::Member readMemberPath(const IrType* type);
  Value readExtractValue();
  Value readInsertValue();
  Value readVector();
  Value readExtractElement();
  Value readInsertElement();
  Value readShuffle();

  // memory.cpp
  Value readAlloca();
  bool isBuffer(const IrType* type, uint64_t count) const;
  Value readLifetimeMarker(Opcode marker);
  void removeLifetimeMarkers();
  Value readLoad();
  Value readStore();
  Value readElementAddress();
  uint32_t readOptionalAlignment(const IrType* type, bool isOfAccess = true);

  // atomics.cpp
  Ordering readOrdering();
  void separate(Ordering ordering, bool evenOnX86 = false);
  Number compareAndSwap(const Operand& address, const Number& expected, const Number& desired) const;
  Value modifyInLoop(std::string_view operation, const Operand& address, Value operand);
  void readAtomicAlignment(const IrType* type);
  Value readAtomicLoad();
  Value readAtomicStore();
  Value readFence();
  Value readCompareExchange();
  Value readModifyAtomically();
  Number modify(std::string_view operation, const Number& old, const Number& operand) const;

  // control_flow.cpp
  Operand readSuccessor();
  Value readBranch();
  Value readSwitch();
  Value readIndirectBranch();
  Value readReturn();
  Value readPhi(const Name& name);
  void readPhiInput(const IrType* type);

  // call_parser.cpp
  Value readCall();
  std::optional<size_t> readParameterTypes();
  void readArguments();
  void readCallAttributes();
  Value describeCall(InstructionId call, const Global* global, Value result);
  Value readIntrinsicCall(const Intrinsic& intrinsic, const IrType* result);
  Value readVariadicArgument();

  // inline_assembly.cpp
  Value readInlineAssembly(const IrType* result);

  const ModuleIndex& index_;
  const ModuleIndex::Body& body_;
  TypeStore& types_;
  Function& function_;
  BodyTables& tables_;
  Locals& locals_;
  Scanner scanner_;
  Emitter out_;
  const Integers integers_{out_};
  const Floats floats_{out_};
  BlockNumbers blockNumbers_;
  ConstantReader constants_{scanner_, out_, blockNumbers_};
  std::string_view mnemonic_;
  uint32_t phiCount_ = 0;
  bool isInEntry_ = true;
  bool isAmongPhis_ = false;
  bool hasTerminated_ = false;
  bool hasStrayMarker_ = false;
  Attributes callAttributes_;  // of the last call
  bool hasCallAttributes_ = false;
};

}  // namespace usm::llvm
