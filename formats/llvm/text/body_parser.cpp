#include "formats/llvm/text/body_parser.h"

#include "engine/pipeline/workspace.h"

namespace usm::llvm {

using namespace portable;

BodyParser::BodyParser(const ModuleIndex& index, const FunctionDefinition& definition, Function& function,
                       BodyTables& tables)
    : index_(index),
      body_(index.bodies[definition.symbol]),
      types_(index.types),
      function_(function),
      tables_(tables),
      locals_(tables.locals),
      scanner_(index.module.source, definition.sourceOffset),
      out_{{&function, function.addBlock(), {}, function.symbol().location},
           index,
           types_,
           tables.parts,
           tables.operands,
           tables.locals} {
  tables.parts.clear();
  tables.slots.clear();
  locals_.reset(out_, body_.end - definition.sourceOffset);
  const auto numbers = index.blocksInData.find(definition.symbol.index);
  if (numbers != index.blocksInData.end()) blockNumbers_ = numbers->second;
}

void BodyParser::run(Workspace& workspace) {
  receiveParameters();
  scanner_.skipSpace();
  do {
    readBlock();
    isInEntry_ = false;
  } while (scanner_.location().offset < body_.end);
  if (hasStrayMarker_) removeLifetimeMarkers();
  locals_.finish(workspace);
}

void BodyParser::receiveParameters() {
  for (size_t i = 0; i < body_.parameters.size(); i++) {
    locals_.define(body_.parameterNames[i], receiveParameter(out_, body_.parameters[i]));
  }
}

// Gives no name, and stays put, if no label stands here.
Name BodyParser::readLabel() {
  const char* start = scanner_.position();
  if (!isNameCharacter(*start) && *start != '"' && *start != '-') return {};
  const Name name = scanner_.readBareName();
  if (scanner_.acceptText(":")) return name;
  scanner_.moveTo(start);
  return {};
}

void BodyParser::readBlock() {
  out_.location = scanner_.location();
  locals_.beginBlock(readLabel());
  scanner_.skipSpace();
  isAmongPhis_ = !isInEntry_;
  for (hasTerminated_ = false; !hasTerminated_; scanner_.endLine()) {
    if (scanner_.peek() == '#' && scanner_.accept('#')) {
      if (!scanner_.peekWord().starts_with("dbg_")) scanner_.failExpecting("a debug record");
      scanner_.skipLine();
      continue;
    }
    out_.location = scanner_.location();
    Name name;
    if (scanner_.peek() == '%') {
      name = scanner_.readName('%');
      scanner_.expect('=');
    }
    const Value result = readInstruction(name);
    if (result.type == nullptr) continue;  // a phi, which has bound its name
    isAmongPhis_ = false;
    if (!result.type->isVoid()) {
      locals_.define(name, result);
    } else if (name.text.data() != nullptr) {
      fail(out_.location, "this '{}' has no result to name", mnemonic_);
    }
  }
}

[[gnu::always_inline]] inline Value BodyParser::readInstruction(const Name& name) {
  mnemonic_ = scanner_.readWord();
  switch (keyOf(mnemonic_)) {
    case key("load"): return readLoad();
    case key("store"): return readStore();
    case key("alloca"): return readAlloca();
    case key("br"): return readBranch();
    case key("switch"): return readSwitch();
    case key("ret"): return readReturn();
    case key("phi"): return readPhi(name);
    case key("tail"):
    case key("notail"): scanner_.expectWord("call"); return readCall();
    case key("call"): return readCall();
    case key("add"): return readIntegerBinary(Add);
    case key("sub"): return readIntegerBinary(Sub);
    case key("mul"): return readIntegerBinary(Mul);
    case key("sdiv"): return readIntegerBinary(Div);
    case key("udiv"): return readIntegerBinary(UDiv);
    case key("srem"): return readIntegerBinary(Rem);
    case key("urem"): return readIntegerBinary(URem);
    case key("and"): return readIntegerBinary(And);
    case key("or"): return readIntegerBinary(Or);
    case key("xor"): return readIntegerBinary(Xor);
    case key("shl"): return readIntegerBinary(Shl);
    case key("lshr"): return readIntegerBinary(Shr);
    case key("ashr"): return readIntegerBinary(Sar);
    case key("fadd"): return readFloatBinary(Add);
    case key("fsub"): return readFloatBinary(Sub);
    case key("fmul"): return readFloatBinary(Mul);
    case key("fdiv"): return readFloatBinary(Div);
    case key("frem"): return readFloatBinary(Rem);
    case key("fneg"): return readNegation();
    case key("icmp"): return readIntegerComparison();
    case key("fcmp"): return readFloatComparison();
    case key("trunc"): return readCast(Trunc);
    case key("zext"): return readCast(ZExt);
    case key("sext"): return readCast(SExt);
    case key("fpext"): return readCast(FExt);
    case key("fptrunc"): return readCast(FTrunc);
    case key("sitofp"): return readCast(SToF);
    case key("uitofp"): return readCast(UToF);
    case key("fptosi"): return readCast(FToS);
    case key("fptoui"): return readCast(FToU);
    case key("ptrtoint"): return readPointerCast(false);
    case key("inttoptr"): return readPointerCast(true);
    case key("bitcast"): return readBitcast();
    case key("select"): return readSelect();
    case key("freeze"): return readFreeze();
    case key("fence"): return readFence();
    case key("cmpxchg"): return readCompareExchange();
    case key("va_arg"): return readVariadicArgument();
    default: return mnemonic_ == "getelementptr" ? readElementAddress() : readRareInstruction(mnemonic_);
  }
}

Value BodyParser::readRareInstruction(std::string_view mnemonic) {
  if (mnemonic == "extractvalue") return readExtractValue();
  if (mnemonic == "insertvalue") return readInsertValue();
  if (mnemonic == "extractelement") return readExtractElement();
  if (mnemonic == "insertelement") return readInsertElement();
  if (mnemonic == "shufflevector") return readShuffle();
  if (mnemonic == "atomicrmw") return readModifyAtomically();
  if (mnemonic == "indirectbr") return readIndirectBranch();
  if (mnemonic == "unreachable") {
    out_.add(Trap, {}, {});
    hasTerminated_ = true;
    return nothing();
  }
  scanner_.moveTo(mnemonic.data());
  for (const char* other : {"invoke", "landingpad", "resume", "catchswitch", "catchpad", "catchret",
                            "cleanuppad", "cleanupret", "callbr", "musttail", "addrspacecast"}) {
    if (mnemonic == other) fail(scanner_.location(), "'{}' is not supported", mnemonic);
  }
  const bool endsBlock = scanner_.peek() == '}' || mnemonic.data()[mnemonic.size()] == ':';
  scanner_.failExpecting(endsBlock ? "a terminator, such as 'br' or 'ret'" : "an instruction");
}

void BodyParser::checkValueType(const IrType* type) const {
  require(type->isSized(), "a type with a size", type);
  if (type->partCount > IrType::partLimit) {
    fail(out_.location, "a value may consist of at most {} scalars", IrType::partLimit);
  }
}

Value BodyParser::readValueOf(const IrType* type) {
  const Location location = scanner_.location();
  const IrType* found = types_.read(scanner_);
  if (found != type) failMismatch(location, type, found);
  return readValue(type);
}

void BodyParser::failNeeding(std::string_view wanted, const IrType* found) const {
  fail(out_.location, "type mismatch: '{}' needs {}, not {}", mnemonic_, wanted, found->spelling());
}

void ModuleIndex::read(const FunctionDefinition& definition, Function& function, Workspace& workspace) const {
  function.reset(module, definition.symbol);
  BodyParser(*this, definition, function, workspace.scratch<BodyTables>()).run(workspace);
}

}  // namespace usm::llvm
