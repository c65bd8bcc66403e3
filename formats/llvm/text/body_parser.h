#pragma once

#include "formats/llvm/text/attribute_parser.h"
#include "formats/llvm/text/constant_parser.h"
#include "formats/llvm/text/local_names.h"
#include "formats/llvm/translate/debug_records.h"

namespace usm::llvm {

// Reads one body, and hands each instruction to the translator as soon as it has been read.
class BodyParser {
 public:
  BodyParser(const ModuleIndex& index, const FunctionDefinition& definition, Function& function,
             Workspace& workspace);
  void run();

 private:
  // Kept from function to function.
  struct Tables {
    LocalNames names;
    std::vector<Argument> arguments;
    std::vector<std::string_view> metadata;
  };

  // body_parser.cpp
  void readBlock();
  bool atUseListOrder() const;
  Name readLabel();
  Value readInstruction(const Name& name, Location location);
  Value readRareInstruction(std::string_view mnemonic);

  [[gnu::always_inline]] const IrType* readValueType() {
    const IrType* type = types_.read(scanner_);
    if (!type->isScalar()) out_.checkValueType(type);
    return type;
  }
  // From after its '%'.
  [[gnu::always_inline]] Value readLocal(const IrType* type) {
    const Location location{scanner_.location().offset - 1};
    return locals_.use(names_.find(scanner_.readBareName()), type, location);
  }
  [[gnu::always_inline]] Value readValue(const IrType* type) {
    return scanner_.acceptText("%") ? readLocal(type) : readConstant(type);
  }
  Value readConstant(const IrType* type) {
    if (int64_t number = 0; type->isInteger() && type->isSimple && scanner_.acceptSmallNumber(number))
      return {type, Operand::constant(integerType(type->bits), number)};
    return constants_.readValue(type);
  }
  [[gnu::always_inline]] Value readTypedValue() { return readValue(readValueType()); }
  Value readValueOf(const IrType* type);  // with its type
  [[gnu::always_inline]] Operand readPointer() {
    return (scanner_.acceptText("ptr %") ? readLocal(&store_.pointer) : readValueOf(&store_.pointer)).operand;
  }

  // value_parser.cpp
  std::array<Value, 2> readOperands();
  Value readIntegerBinary(IntegerOperation operation);
  Value readFloatBinary(FloatOperation operation);
  Value readIntegerComparison();
  Value readFloatComparison();
  std::pair<Value, const IrType*> readCastOperands();
  Value readConversion(Conversion conversion);
  Value readCast(Value (FunctionTranslator::*cast)(const Value&, const IrType*));
  Value readSelect();
  IrType::Member readMemberPath(const IrType* type);
  Value readExtractValue();
  Value readInsertValue();
  Value readExtractElement();
  Value readInsertElement();
  Value readShuffle();

  // memory_parser.cpp
  Operand readNextPointer();
  uint32_t readOptionalAlignment(const IrType* type, bool isOfAccess = true);
  Value readAlloca();
  Value readLoad();
  Value readStore();
  Value readElementAddress();
  Ordering readOrdering();
  void readScopeAndOrdering(MemoryAccess& access);
  Value readFence();
  Value readCompareExchange();
  Value readAtomicUpdate();

  // control_parser.cpp
  BlockId readSuccessor();
  Value readBranch();
  void readBranchHint();
  Value readSwitch();
  Value readIndirectBranch();
  Value readReturn();
  Value readPhi(const Name& name, Location location);
  void readPhiInput(const IrType* type);

  // exception_parser.cpp
  Value readInvoke();
  Value readLandingPad();
  Value readResume();

  // call_parser.cpp
  Value readCall(TailMarker tail = TailMarker::None);
  bool acceptLifetimeMarker();
  uint32_t readParameterTypes();
  void readArguments(bool mayHaveMetadata = false);
  std::string_view readMetadataArgument();
  void skipCallAttributes();
  Value readIntrinsicCall(const Global& callee, IrCall& call);
  Value readInlineAssembly(const IrType* result);
  IrAssembly readAssemblyCallee(std::string& text, std::string& constraints);
  Value readCallBranch(const Name& name, Location location);
  Value readVariadicArgument();

  // debug_record_parser.cpp
  void attachLocation(Location instruction);
  void readDebugRecord(std::string_view name, Location location, bool isCall);
  void readDebugOperand(Scanner ahead, DebugRecord& record);

  const ModuleIndex& index_;
  const ModuleIndex::Body& body_;
  TypeParser& types_;
  TypeStore& store_;
  Tables& tables_;
  LocalNames& names_;
  Scanner scanner_;
  FunctionTranslator out_;
  Locals& locals_;
  BlockNumbers blockNumbers_;
  ConstantParser constants_{scanner_, index_, out_.constants(), blockNumbers_};
  std::optional<BodyDescriber> describer_;  // if debug information is wanted
  bool hasTerminated_ = false;
  Attributes callAttributes_;  // of the last call
  bool hasCallAttributes_ = false;
};

// The name that a block has in USM text, which cannot spell all that LLVM can.
inline std::string_view blockNameFor(const Name& name) {
  return name.isPlain ? name.text : std::string_view();
}

}  // namespace usm::llvm
