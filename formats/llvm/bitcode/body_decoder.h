#pragma once

#include "formats/llvm/bitcode/constant_decoder.h"
#include "formats/llvm/translate/debug_records.h"

namespace usm::llvm::bitcode {

// Reads one body, and hands each instruction to the translator as soon as it has been read.
//
// Values are numbered in this order: globals, the module's constants, parameters, the function's constants,
// and results. The translator's locals are the blocks, the parameters and the results, so no table lies
// between.
//
// The first mention of a constant, a block or a later value may add code or take a number. So operands are
// evaluated in the order in which the text has them, which makes the code the same.
class BodyDecoder final : LocalSpelling {
 public:
  BodyDecoder(const ModuleIndex& index, const FunctionDefinition& definition, Function& function,
              Workspace& workspace);
  void run();

 private:
  struct ConditionalBranch {
    uint32_t instruction;  // counted from the body's first
    InstructionId jump;
  };
  // Kept from function to function.
  struct Tables {
    Record record;
    ConstantTable constants;
    std::vector<Argument> arguments;
    std::string assembly, constraints;
    std::vector<std::string_view> metadata;   // among the arguments
    std::vector<ConditionalBranch> branches;  // if the code may be optimised
  };
  // An operand that is yet to be evaluated.
  struct Mention {
    uint32_t number;
    const IrType* type;
  };

  // body_decoder.cpp
  std::string spell(LocalId id, Location location) const override;
  void readHead();
  template <bool isDescribed>
  void readBlock();
  [[gnu::noinline]] bool readAnyEntry();
  void readTail();
  void readInnerBlock(const Block& block);
  bool readInstruction();
  void readAttachments(const Block& block);
  void applyBranchWeights(uint64_t instruction, uint64_t node);
  const MetadataTable& metadata();
  void reserveLocal(uint32_t number);
  const IrType* typeOfConstant(uint32_t number) const;
  Value valueOtherwise(uint32_t number, const IrType* type);

  [[gnu::always_inline]] void begin(std::string_view name) { out_.beginInstruction(name, location_); }
  [[gnu::always_inline]] void define(const Value& value) {
    const LocalId id(next_++ - resultBias_);
    id.index == locals_.count() ? void(locals_.define(value)) : locals_.define(id, value);
  }
  void defineUnlessVoid(const Value& value) {
    if (!value.type->isVoid()) define(value);
  }
  void finishRecord() const { record_.expectEnd(index_.stream, record_.code<uint32_t>()); }
  // The last operand, if it is there.
  uint64_t takeFlags() {
    const uint64_t bits = record_.takeOr(0);
    finishRecord();
    return bits;
  }
  void skipFlags(Flags family) { index_.checkFlags(family, takeFlags(), location_); }

  [[gnu::always_inline]] const IrType* valueType(uint64_t number) const {
    const IrType* type = index_.types.at(number, location_);
    if (!type->isScalar()) out_.checkValueType(type);
    return type;
  }
  [[gnu::always_inline]] const IrType* takeValueType() { return valueType(record_.take()); }
  // An operand is a distance back from the next result, modulo 2^32.
  uint32_t numberAt(uint64_t distance) const { return next_ - static_cast<uint32_t>(distance); }
  [[gnu::always_inline]] uint32_t takeNumber() { return numberAt(record_.take()); }
  bool isEarlierResult(uint32_t number) const { return number - firstResult_ < next_ - firstResult_; }
  // Of an operand that has no type with it.
  [[gnu::always_inline]] Mention earlier(uint32_t number) const {
    if (isEarlierResult(number)) return {number, locals_.typeOf(LocalId(number - resultBias_))};
    if (number >= next_) failMalformed(location_, "a value that is defined later has no type");
    return {number, typeOfOther(number)};
  }
  [[gnu::always_inline]] Mention takeMention() {
    const uint32_t number = takeNumber();
    return number < next_ ? earlier(number) : Mention{number, takeValueType()};
  }
  [[gnu::always_inline]] const IrType* typeOfOther(uint32_t number) const {
    if (number - firstParameter_ < parameterCount_) return locals_.typeOf(LocalId(number - parameterBias_));
    const IrType* type = constantAt(number).ready.type;
    return type != nullptr ? type : typeOfConstant(number);
  }
  const ConstantTable::Entry& constantAt(uint32_t number) const {
    return (number < firstParameter_ ? index_.constants : tables_.constants)[number];
  }
  [[gnu::always_inline]] Value valueOf(uint32_t number, const IrType* type) {
    if (isEarlierResult(number)) return locals_.use(LocalId(number - resultBias_), type, location_);
    if (number < firstResult_ && number - firstParameter_ >= parameterCount_) {
      if (const Value& ready = constantAt(number).ready; ready.type == type) return ready;
    }
    return valueOtherwise(number, type);
  }
  [[gnu::always_inline]] Value valueOf(const Mention& mention) {
    return valueOf(mention.number, mention.type);
  }
  [[gnu::always_inline]] Value takeTypedValue() { return valueOf(takeMention()); }
  [[gnu::always_inline]] Value takeValue(const IrType* type) { return valueOf(takeNumber(), type); }
  // For an operand that has its type, which has to be a pointer's.
  [[gnu::always_inline]] uint32_t takeAddress() {
    const uint32_t number = takeNumber();
    if (number >= next_) checkType(takeValueType(), &types_.pointer);
    return number;
  }
  [[gnu::always_inline]] Operand addressOf(uint32_t number) {
    return valueOf(number, &types_.pointer).operand;
  }
  void checkType(const IrType* found, const IrType* wanted) const {
    if (found != wanted) failMismatch(location_, wanted, found);
  }

  // common_instructions.h. They take the operands of the record.
  uint32_t alignmentOf(uint64_t code, const IrType* type) const;
  Value allocate(uint64_t type, uint64_t countType, uint64_t count, uint64_t bits);
  Value binary(const Mention& first, uint32_t second, uint64_t code, uint64_t flags);
  Value compare(const Mention& first, uint32_t second, uint64_t code, uint64_t flags);
  Value cast(const Mention& mention, uint64_t typeNumber, uint64_t code, uint64_t flags);
  void branch(uint64_t first, uint64_t second, uint32_t condition);
  Value load(uint32_t address, uint64_t typeNumber, uint64_t alignment, uint64_t isVolatile);
  void store(uint32_t address, const Mention& mention, uint64_t alignment, uint64_t isVolatile);

  // value_decoder.cpp
  Value readBinary();
  Value readNegation();
  Value readComparison();
  Value readCast();
  Value readSelect();
  IrType::Member takeMemberPath(const IrType* type);
  Value readExtractValue();
  Value readInsertValue();
  Value readExtractElement();
  Value readInsertElement();
  Value readShuffle();

  // memory_decoder.cpp
  [[noreturn, gnu::cold]] void refuseAlloca(uint64_t bits) const;
  uint32_t takeAlignment(const IrType* type);
  Ordering takeOrdering();
  void takeOrderingAndScope(MemoryAccess& access);
  Value readAlloca();
  Value readLoad();
  void readStore();
  MemoryAccess takeAtomicAccess(const IrType* type);
  Value readAtomicLoad();
  void readAtomicStore();
  Value readElementAddress();
  void readFence();
  Value readCompareExchange();
  Value readAtomicUpdate();

  // control_decoder.cpp
  LocalId labelOf(uint64_t block) const {
    if (block >= blockCount_) failMalformed(location_, "a block is not defined");
    return LocalId(block);
  }
  BlockId successor(uint64_t block) const { return out_.successor(labelOf(block), {}, location_); }
  void readBranch();
  void readSwitch();
  void readIndirectBranch();
  void readReturn();
  void readPhi();

  // exception_decoder.cpp
  void readInvoke();
  Value readLandingPad();
  void readResume();

  // call_decoder.cpp
  void readCall();
  Value completeCall(IrCall& call, const AttributeList& attributes);
  void takeArguments(IrCall& call, const FunctionType& type, const AttributeList& attributes,
                     const Intrinsic* intrinsic);
  Value readVariadicArgument();

  // assembly_decoder.cpp
  bool namesAssembly(uint32_t number) const;
  IrAssembly assemblyAt(uint32_t number);
  void readCallBranch();

  // debug_record_decoder.cpp
  void readDebugEntries();
  void readDebugLocation();
  void readDebugRecord(FunctionCode code);
  void readDebugCall(std::string_view callee);
  void addDebugRecord(DebugRecord& record, MetadataId value, MetadataId expression, MetadataId address);
  void setOperand(DebugRecord& record, uint32_t number) const;
  MetadataId takeMetadata();

  const ModuleIndex& index_;
  const uint32_t global_;
  const Block& body_;
  TypeStore& types_;
  Function& function_;
  Tables& tables_;
  Record& record_;
  Cursor cursor_;
  FunctionTranslator out_;
  Locals& locals_;
  Budget budget_;
  BlockNumbers blockNumbers_;
  ConstantDecoder constants_{index_, out_.constants(), tables_.constants, blockNumbers_, budget_};
  Block metadataBlock_;
  std::unique_ptr<MetadataTable> metadata_;  // once it is needed
  std::optional<BodyDescriber> describer_;   // if debug information is wanted
  // Of the last instruction.
  struct {
    NoteAnchor anchor;       // just before it
    uint32_t nextValue = 0;  // the number that its result has
    IrLocation place;        // the last that was spelled out
  } described_;
  Location location_;  // of the record at hand

  uint32_t blockCount_ = 0;
  // The numbers of values. Less its bias, a number is a local's.
  const uint32_t firstParameter_;
  uint32_t parameterCount_ = 0;
  uint32_t parameterBias_ = 0;
  uint32_t firstResult_ = 0;
  uint32_t resultBias_ = 0;
  uint32_t next_ = 0;
  uint32_t instructionCount_ = 0;
  bool hasBundle_ = false;  // for the next call
};

}  // namespace usm::llvm::bitcode
