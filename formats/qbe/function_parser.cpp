// The syntax of a function's body. FunctionBuilder gives the names their meaning.

#include <optional>

#include "engine/ir/verifier.h"
#include "engine/pipeline/workspace.h"
#include "formats/qbe/float_folding.h"
#include "formats/qbe/function_builder.h"
#include "formats/qbe/mnemonics.h"
#include "formats/qbe/module_index.h"
#include "formats/qbe/slot_overruns.h"
#include "isa/portable/evaluate.h"

namespace usm::qbe {
namespace {

using Reading = FunctionBuilder::Reading;

class FunctionParser {
 public:
  FunctionParser(const ModuleIndex& index, const FunctionDefinition& definition, Function& function,
                 BuilderTables& tables, Reading reading)
      : index_(index),
        function_(function),
        operands_(tables.operands),
        scanner_(index.module.source, definition.sourceOffset),
        builder_(function, tables, index.bodies[definition.symbol].size, reading),
        nextMention_(index.bodies[definition.symbol].firstMention) {}

  // False if the body has to be read a second time.
  bool run() {
    readLabel();
    receiveParameters();
    for (scanner_.endLine(); scanner_.peek() != '}'; scanner_.endLine()) {
      builder_.moveTo(scanner_.location());
      if (scanner_.peek() == '@') {
        readLabel();
      } else if (place_ == Place::AfterJump) {
        failUnexpected("a label or '}' after a jump");
      } else if (scanner_.peek() == '%') {
        readAssignment();
      } else {
        readStatement();
      }
    }
    if (place_ != Place::AfterJump)
      fail(scanner_.location(), "the last block must end with a jump, 'ret' or 'hlt'");
    return builder_.finish();
  }

  bool hasPhis() const { return hasPhis_; }
  bool roundsFloats() const { return roundsFloats_; }

 private:
  enum class Place : uint8_t { AmongPhis, AmongInstructions, AfterJump };

  std::string_view readLabelName() { return scanner_.expectName('@', "a label such as @start"); }

  void readLabel() {
    builder_.beginBlock(readLabelName());
    place_ = Place::AmongPhis;
  }

  void receiveParameters() {
    const std::string_view* names =
        index_.parameterNames.data() + index_.bodies[function_.symbolId()].firstParameter;
    for (const Parameter parameter : function_.signature().parameters) {
      const std::string_view name = *names++;
      builder_.moveTo(scanner_.sigilOf(name));
      const size_t knownCount = function_.registers.size();
      const Operand temporary = builder_.define(name, temporaryTypeOf(parameter.type));
      if (temporary.id < knownCount) fail(scanner_.sigilOf(name), "two parameters are named %{}", name);
      const Operand receiver = builder_.receiverFor(temporary, parameter);
      function_.parameters.push_back(function_.operandFor(receiver.reg()));
      builder_.deliver(temporary, receiver);
    }
  }

  [[gnu::always_inline]] const Mnemonic& readMnemonic() {
    const std::string_view word = scanner_.readWord();
    const Mnemonic* mnemonic = findMnemonic(word);
    if (mnemonic == nullptr) failUnknown(word);
    return *mnemonic;
  }

  [[noreturn, gnu::cold]] void failUnknown(std::string_view word) {
    scanner_.moveTo(word.data());
    if (word.empty() || atDefinition()) failUnexpected("an instruction");
    fail(scanner_.location(), "unknown instruction '{}'", word);
  }

  [[noreturn, gnu::cold]] void failUnexpected(std::string_view expected) const {
    if (!atDefinition()) scanner_.failExpecting(expected);
    fail(scanner_.location(), "the body of ${} has no closing '}}'", function_.symbol().name);
  }

  bool atDefinition() const {
    const std::string_view word = Scanner(scanner_).readWord();
    return word == "function" || word == "export" || word == "data" || word == "type";
  }

  [[noreturn, gnu::cold]] static void failResult(Location location, const Mnemonic& mnemonic) {
    if (mnemonic.results == NoResult) fail(location, "'{}' has no result", mnemonic.name);
    std::string letters;
    for (const char letter : {'w', 'l', 's', 'd'}) {
      if ((mnemonic.results & resultsOf(baseTypeOf(letter))) == 0) continue;
      letters += fmt::format("{}{}", letters.empty() ? "" : " or ", letter);
    }
    fail(location, "type mismatch: the result of '{}' must have type {}", mnemonic.name, letters);
  }

  // %name =type ...
  void readAssignment() {
    const std::string_view name = scanner_.readName();
    scanner_.expect('=');
    const Location typeLocation = scanner_.location();
    const Parameter result = index_.typeNames.readAbiType(scanner_);
    const Mnemonic& mnemonic = readMnemonic();
    const Type type = result.type;
    if (mnemonic.form != Form::Call &&
        ((mnemonic.results & resultsOf(type)) == 0 || temporaryTypeOf(type) != type)) {
      failResult(typeLocation, mnemonic);
    }
    if (mnemonic.form == Form::Phi) return readPhi(name, type);
    place_ = Place::AmongInstructions;
    roundsFloats_ |= portable::isRounded(mnemonic.opcode, type, mnemonic.first);
    const Type first = mnemonic.first == Type::None ? type : mnemonic.first;
    switch (mnemonic.form) {
      case Form::Unary: return builder_.assign(name, type, mnemonic.opcode, {readOperand(first)});
      case Form::Binary: {
        const Operand left = readOperand(first);
        scanner_.expect(',');
        const Operand right = readOperand(mnemonic.second == Type::None ? type : mnemonic.second);
        return builder_.assign(name, type, mnemonic.opcode, {left, right});
      }
      case Form::Cast:
        return builder_.assign(name, type, portable::Bitcast, {readOperand(castSourceOf(type))});
      case Form::Load: return readLoad(name, type, first, mnemonic.opcode);
      case Form::Alloc: return readAlloc(name, mnemonic.alignment);
      default: return readCall(name, result);
    }
  }

  static Type castSourceOf(Type type) {
    if (isFloat(type)) return integerType(bitsOf(type));
    return type == Type::I32 ? Type::F32 : Type::F64;
  }

  void readLoad(std::string_view name, Type type, Type stored, Opcode extension) {
    const Operand address = readOperand(Type::I64);
    if (stored == type) return builder_.assign(name, type, portable::Load, {address});
    const Operand narrow = function_.addTemporary(stored);
    builder_.add(portable::Load, {narrow}, {address});
    builder_.assign(name, type, extension, {narrow});
  }

  void readAlloc(std::string_view name, unsigned alignment) {
    const Location location = scanner_.location();
    const Operand size = readOperand(Type::I64);
    if (size.isImmediate() && size.value < 0) fail(location, "the size of an allocation cannot be negative");
    const Opcode opcode =
        size.isImmediate() && builder_.isInEntryBlock() ? portable::StackSlot : portable::Alloca;
    builder_.assign(name, Type::I64, opcode, {size, Operand::immediate(Type::I64, alignment)});
  }

  void readPhi(std::string_view name, Type type) {
    if (builder_.isInEntryBlock()) fail(scanner_.sigilOf(name), "the first block cannot have a phi");
    if (place_ != Place::AmongPhis) fail(scanner_.sigilOf(name), "a phi must be at the top of its block");
    const Operand result = builder_.define(name, type);
    operands_.clear();
    do {
      operands_.push_back(Operand::of(builder_.label(readLabelName())));
      operands_.push_back(readValue(result.type));
    } while (scanner_.accept(',') && !scanner_.atLineEnd());
    builder_.addPhi(result, operands_);
    hasPhis_ = true;
  }

  // `name` is empty if the call has no result.
  void readCall(std::string_view name, Parameter result) {
    operands_.assign(1, readOperand(Type::I64));
    const std::optional<uint32_t> namedCount = readArguments();
    InstructionId call;
    if (name.empty()) {
      call = builder_.add(portable::Call, {}, operands_);
    } else {
      const Operand temporary = builder_.define(name, temporaryTypeOf(result.type));
      const Operand receiver = builder_.receiverFor(temporary, result);
      call = builder_.add(portable::Call, {receiver}, operands_);
      builder_.deliver(temporary, receiver);
    }
    if (!namedCount) return;
    function_.setRecord(call, CallSite{.fixedCount = *namedCount});
  }

  // Gives the number of arguments before the "...", if there is one.
  std::optional<uint32_t> readArguments() {
    std::optional<uint32_t> namedCount;
    scanner_.expect('(');
    while (!scanner_.accept(')')) {
      const Location location = scanner_.location();
      if (scanner_.acceptWord("...")) {
        if (namedCount) fail(location, "a call can have only one '...'");
        namedCount = static_cast<uint32_t>(operands_.size() - 1);
      } else if (scanner_.acceptWord("env")) {
        if (operands_.size() > 1 || namedCount) fail(location, "'env' must come first");
        readArgument({Type::I64, Passing::Environment});
      } else {
        readArgument(index_.typeNames.readAbiType(scanner_));
      }
      if (!scanner_.accept(',') && scanner_.peek() != ')') scanner_.failExpecting("',' or ')'");
    }
    return namedCount;
  }

  void readArgument(Parameter parameter) {
    const Operand value = readOperand(registerTypeOf(parameter.type));
    operands_.push_back(value.withType(parameter.type).withDetail(static_cast<uint8_t>(parameter.passing)));
  }

  // An instruction without a result, or a jump.
  void readStatement() {
    const Location location = scanner_.location();
    const Mnemonic& mnemonic = readMnemonic();
    if (mnemonic.form == Form::DebugLocation) return readDebugLocation();
    place_ = Place::AmongInstructions;
    switch (mnemonic.form) {
      case Form::Call: return readCall({}, {});
      case Form::Store: return readStore(mnemonic.first);
      case Form::Blit: return readBlit();
      case Form::VaStart:
        if (!function_.signature().isVariadic) fail(location, "'vastart' needs a function with '...'");
        builder_.add(portable::VaStart, {}, {readOperand(Type::I64)});
        return;
      case Form::Jump: return endBlock(portable::Jump, {builder_.successor(readLabelName())});
      case Form::Branch: return readBranch();
      case Form::Return: return readReturn();
      case Form::Halt: return endBlock(portable::Trap, {});
      default: fail(location, "'{}' needs a temporary for its result", mnemonic.name);
    }
  }

  void readDebugLocation() {
    scanner_.readCount("a line number", INT32_MAX);
    if (scanner_.accept(',')) scanner_.readCount("a column number", INT32_MAX);
  }

  void readStore(Type type) {
    const Operand value = readOperand(type);
    scanner_.expect(',');
    builder_.add(portable::Store, {}, {readOperand(Type::I64), value});
  }

  void readBlit() {
    const Operand source = readOperand(Type::I64);
    scanner_.expect(',');
    const Operand destination = readOperand(Type::I64);
    scanner_.expect(',');
    const auto size = static_cast<int64_t>(scanner_.readCount("a constant size", INT32_MAX));
    builder_.add(portable::Blit, {}, {destination, source, Operand::immediate(Type::I64, size)});
  }

  void endBlock(Opcode opcode, OperandList uses) {
    builder_.add(opcode, {}, uses);
    place_ = Place::AfterJump;
  }

  void readBranch() {
    const Operand condition = readOperand(Type::I32);
    scanner_.expect(',');
    const Operand taken = builder_.successor(readLabelName());
    scanner_.expect(',');
    endBlock(portable::JumpNotZero, {condition, taken, builder_.successor(readLabelName())});
  }

  void readReturn() {
    const std::vector<Parameter>& results = function_.signature().results;
    if (results.empty()) {
      if (!scanner_.atLineEnd()) {
        fail(scanner_.location(), "${} has no return type, so 'ret' takes no value", function_.symbol().name);
      }
      return endBlock(portable::Ret, {});
    }
    const Type type = registerTypeOf(results[0].type);
    endBlock(portable::Ret, {scanner_.atLineEnd() ? Operand::undefined(type) : readOperand(type)});
  }

  // A value, with the instructions that give it exactly the type `wanted`.
  [[gnu::always_inline]] Operand readOperand(Type wanted) {
    const Operand value = readValue(wanted);
    return builder_.needsConversion(value, wanted) ? builder_.convert(value, wanted) : value;
  }

  [[gnu::always_inline]] Operand readValue(Type wanted) {
    if (scanner_.peek() == '%') return builder_.use(scanner_.readName(), wanted);
    if (scanner_.atInteger()) return Operand::constant(wanted, scanner_.readInteger());
    if (scanner_.atFloat()) return Operand::constant(wanted, scanner_.readFloatBits());
    return readSymbol();
  }

  // Indexing has interned the symbol, and checked that "thread" stands before it if and only if it must.
  Operand readSymbol() {
    const bool isExtern = scanner_.acceptWord("extern");
    const bool isThread = scanner_.acceptWord("thread");
    if (!isExtern && !isThread && scanner_.peek() != '$') scanner_.failExpecting("a value");
    const std::vector<ModuleIndex::Mention>& mentions = index_.mentions;
    if (nextMention_ == mentions.size() || mentions[nextMention_].start != scanner_.location().offset) {
      scanner_.failExpecting("a global name such as $f");
    }
    scanner_.moveTo(index_.module.source.data() + mentions[nextMention_].end);
    return Operand::of(mentions[nextMention_++].symbol);
  }

  const ModuleIndex& index_;
  Function& function_;
  std::vector<Operand>& operands_;
  Scanner scanner_;
  FunctionBuilder builder_;
  size_t nextMention_;
  Place place_ = Place::AmongPhis;
  bool hasPhis_ = false;
  bool roundsFloats_ = false;
};

}  // namespace

void ModuleIndex::read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const {
  for (const Reading reading : {Reading::First, Reading::Second}) {
    function.reset(module, definition.symbol);
    FunctionParser parser(*this, definition, function, workspace.scratch<BuilderTables>(), reading);
    if (!parser.run()) continue;
    if (parser.hasPhis()) verifyPhiLabels(function, workspace);
    if (standsInForQbe) coverSlotOverruns(function, workspace);
    if (parser.roundsFloats()) foldConstantFloats(function, workspace);
    return;
  }
}

}  // namespace usm::qbe
