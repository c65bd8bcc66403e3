#include "formats/llvm/text/body_parser.h"

#include "engine/pipeline/workspace.h"

namespace usm::llvm {

BodyParser::BodyParser(const ModuleIndex& index, const FunctionDefinition& definition, Function& function,
                       Workspace& workspace)
    : index_(index),
      body_(index.bodies[definition.symbol]),
      types_(index.types),
      store_(index.context.types),
      tables_(workspace.scratch<Tables>()),
      names_(tables_.names),
      scanner_(index.source, definition.sourceOffset),
      out_(index.context, definition.symbol, names_, function, workspace),
      locals_(out_.locals()) {
  names_.reset(index.source, body_.end - definition.sourceOffset, locals_);
  const auto numbers = index.blocksInData.find(definition.symbol.index);
  if (numbers != index.blocksInData.end()) blockNumbers_ = numbers->second;
  if (index.debugMetadata == nullptr) return;
  describer_.emplace(*index.debugMetadata, out_, function, workspace);
  describer_->setSubprogram(MetadataId(index.nodes.positionOf(body_.subprogram)));
}

void BodyParser::run() {
  for (const Name& name : body_.parameterNames) {
    const bool isNamed = name.text.data() != nullptr;
    names_.define(name, out_.nextParameter(),
                  isNamed ? scanner_.locationOf(name.text.data() - 1) : out_.location());
  }
  scanner_.skipSpace();
  do {
    readBlock();
  } while (scanner_.location().offset < body_.end && !atUseListOrder());
  while (scanner_.location().offset < body_.end) scanner_.skipToken();
  if (scanner_.location().offset != body_.end) fail({body_.end}, "this '}}' stands inside other brackets");
  out_.finish();
  if (describer_) describer_->finish();
}

// These directives close a body, and only matter to LLVM's passes.
bool BodyParser::atUseListOrder() const {
  if (scanner_.peek() != 'u') return false;
  Scanner ahead = scanner_;
  return ahead.acceptWord("uselistorder") && ahead.peek() != ':';
}

// Gives no name, and stays put, if no label stands here.
Name BodyParser::readLabel() {
  const char* start = scanner_.position();
  if (!isNameCharacter(*start) && *start != '"' && *start != '-') return {};
  const Name name = scanner_.readBareName();
  if (scanner_.accept(':')) return name;
  scanner_.moveTo(start);
  return {};
}

void BodyParser::readBlock() {
  const Location start = scanner_.location();
  const Name label = readLabel();
  out_.beginBlock(names_.claim(label, start), blockNameFor(label), start);
  for (hasTerminated_ = false; !hasTerminated_; scanner_.skipAttachments()) {
    const Location location = scanner_.location();
    if (scanner_.peek() == '#' && scanner_.accept('#')) {
      const std::string_view kind = scanner_.peekWord();
      if (!kind.starts_with("dbg_")) scanner_.failExpecting("a debug record");
      scanner_.skip(kind);
      if (describer_) readDebugRecord(kind.substr(kind.find('_') + 1), location, false);
      scanner_.skipParentheses();
      continue;
    }
    Name name;
    if (scanner_.peek() == '%') name = scanner_.readDefinedName();
    const char* const mnemonic = scanner_.position();
    const Value result = readInstruction(name, location);
    if (describer_) attachLocation(location);
    if (result.type == nullptr) continue;  // a phi, which has bound its name
    if (!result.type->isVoid()) {
      names_.define(name, result, location);
    } else if (name.text.data() != nullptr) {
      scanner_.moveTo(mnemonic);
      fail(location, "this '{}' has no result to name", scanner_.peekWord());
    }
  }
}

[[gnu::always_inline]] inline Value BodyParser::readInstruction(const Name& name, Location location) {
  const std::string_view mnemonic = scanner_.readWord();
  out_.beginInstruction(mnemonic, location);
  switch (keyOf(mnemonic)) {
    case key("load"): return readLoad();
    case key("store"): return readStore();
    case key("alloca"): return readAlloca();
    case key("br"): return readBranch();
    case key("switch"): return readSwitch();
    case key("ret"): return readReturn();
    case key("phi"): return readPhi(name, location);
    case key("tail"): scanner_.expectWord("call"); return readCall();
    case key("notail"): scanner_.expectWord("call"); return readCall(TailMarker::NoTail);
    case key("musttail"): scanner_.expectWord("call"); return readCall(TailMarker::MustTail);
    case key("call"): return readCall();
    case key("callbr"): return readCallBranch(name, location);
    case key("add"): return readIntegerBinary(IntegerOperation::Add);
    case key("sub"): return readIntegerBinary(IntegerOperation::Sub);
    case key("mul"): return readIntegerBinary(IntegerOperation::Mul);
    case key("sdiv"): return readIntegerBinary(IntegerOperation::SDiv);
    case key("udiv"): return readIntegerBinary(IntegerOperation::UDiv);
    case key("srem"): return readIntegerBinary(IntegerOperation::SRem);
    case key("urem"): return readIntegerBinary(IntegerOperation::URem);
    case key("and"): return readIntegerBinary(IntegerOperation::And);
    case key("or"): return readIntegerBinary(IntegerOperation::Or);
    case key("xor"): return readIntegerBinary(IntegerOperation::Xor);
    case key("shl"): return readIntegerBinary(IntegerOperation::Shl);
    case key("lshr"): return readIntegerBinary(IntegerOperation::LShr);
    case key("ashr"): return readIntegerBinary(IntegerOperation::AShr);
    case key("fadd"): return readFloatBinary(FloatOperation::Add);
    case key("fsub"): return readFloatBinary(FloatOperation::Sub);
    case key("fmul"): return readFloatBinary(FloatOperation::Mul);
    case key("fdiv"): return readFloatBinary(FloatOperation::Div);
    case key("frem"): return readFloatBinary(FloatOperation::Rem);
    case key("fneg"): skipFlags(scanner_); return out_.negate(readTypedValue());
    case key("icmp"): return readIntegerComparison();
    case key("fcmp"): return readFloatComparison();
    case key("trunc"): return readConversion(Conversion::Trunc);
    case key("zext"): return readConversion(Conversion::ZExt);
    case key("sext"): return readConversion(Conversion::SExt);
    case key("fpext"): return readConversion(Conversion::FpExt);
    case key("fptrunc"): return readConversion(Conversion::FpTrunc);
    case key("sitofp"): return readConversion(Conversion::SiToFp);
    case key("uitofp"): return readConversion(Conversion::UiToFp);
    case key("fptosi"): return readConversion(Conversion::FpToSi);
    case key("fptoui"): return readConversion(Conversion::FpToUi);
    case key("ptrtoint"): return readCast(&FunctionTranslator::pointerToInteger);
    case key("inttoptr"): return readCast(&FunctionTranslator::integerToPointer);
    case key("bitcast"): return readCast(&FunctionTranslator::bitcast);
    case key("select"): return readSelect();
    case key("freeze"): return out_.freeze(readTypedValue());
    case key("fence"): return readFence();
    case key("cmpxchg"): return readCompareExchange();
    case key("va_arg"): return readVariadicArgument();
    default: return mnemonic == "getelementptr" ? readElementAddress() : readRareInstruction(mnemonic);
  }
}

Value BodyParser::readRareInstruction(std::string_view mnemonic) {
  if (mnemonic == "extractvalue") return readExtractValue();
  if (mnemonic == "invoke") return readInvoke();
  if (mnemonic == "landingpad") return readLandingPad();
  if (mnemonic == "resume") return readResume();
  if (mnemonic == "insertvalue") return readInsertValue();
  if (mnemonic == "extractelement") return readExtractElement();
  if (mnemonic == "insertelement") return readInsertElement();
  if (mnemonic == "shufflevector") return readShuffle();
  if (mnemonic == "ptrtoaddr") return readCast(&FunctionTranslator::pointerToInteger);
  if (mnemonic == "atomicrmw") return readAtomicUpdate();
  if (mnemonic == "indirectbr") return readIndirectBranch();
  if (mnemonic == "unreachable") {
    out_.unreachable();
    hasTerminated_ = true;
    return out_.nothing();
  }
  scanner_.moveTo(mnemonic.data());
  for (const char* other :
       {"catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret", "addrspacecast"}) {
    if (mnemonic == other) fail(scanner_.location(), "'{}' is not supported", mnemonic);
  }
  const bool endsBlock = scanner_.peek() == '}' || mnemonic.data()[mnemonic.size()] == ':';
  if (endsBlock) scanner_.failExpecting("a terminator, such as 'br' or 'ret'");
  scanner_.failExpectingKeyword("an instruction");
}

Value BodyParser::readValueOf(const IrType* type) {
  const Location location = scanner_.location();
  const IrType* found = types_.read(scanner_);
  if (found != type) failMismatch(location, type, found);
  return readValue(type);
}

void ModuleIndex::read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const
    try {
  BodyParser(*this, definition, function, workspace).run();
} catch (const CompileError& error) {
  failNamingProducer(error, findProducer(source));
}

}  // namespace usm::llvm
