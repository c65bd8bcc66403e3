// Calls of functions, of intrinsics and of inline assembly.

#include "formats/llvm/text/body_parser.h"
#include "formats/llvm/translate/intrinsics.h"

namespace usm::llvm {

// Gives the number of fixed parameters if the function's type is written out and is variadic.
uint32_t BodyParser::readParameterTypes() {
  if (!scanner_.accept('(')) return CallSite::allFixed;
  for (uint32_t count = 0; !scanner_.accept(')'); count++) {
    if (count != 0) scanner_.expect(',');
    if (scanner_.acceptWord("...")) {
      scanner_.expect(')');
      return count;
    }
    types_.read(scanner_);
  }
  return CallSite::allFixed;
}

// From after its type.
std::string_view BodyParser::readMetadataArgument() {
  if (Scanner ahead = scanner_; ahead.accept('!') && ahead.peek() == '"') {
    scanner_ = ahead;
    return scanner_.readString();
  }
  // The name of a register is the one string of a node.
  Scanner node = scanner_;
  scanner_.skipMetadata();
  if (node.peek() == '!' && isDigit(node.position()[1]))
    node = Scanner(index_.source, index_.nodes.find(node.readName('!').number));
  const bool hasString = node.location().offset != 0 && node.accept('!') && node.accept('{') &&
                         node.accept('!') && node.peek() == '"';
  return hasString ? node.readString() : std::string_view();
}

// From just after the opening parenthesis. It reads the call's attributes too.
void BodyParser::readArguments(bool mayHaveMetadata) {
  std::vector<Argument>& arguments = tables_.arguments;
  while (!scanner_.accept(')')) {
    if (!arguments.empty() || (mayHaveMetadata && !tables_.metadata.empty())) scanner_.expect(',');
    if (mayHaveMetadata && scanner_.acceptWord("metadata")) {
      tables_.metadata.push_back(readMetadataArgument());
      continue;
    }
    // A `musttail` call in a variadic function ends with this, which says nothing more.
    if (scanner_.peek() == '.' && scanner_.acceptWord("...")) {
      scanner_.expect(')');
      break;
    }
    const Passed passed = readArgumentType(scanner_, types_);
    if (!passed.type->isScalar()) out_.checkValueType(passed.type);
    arguments.push_back({passed, readValue(passed.type)});
  }
  if (std::exchange(hasCallAttributes_, false)) callAttributes_ = {};
  while (atCallAttribute(scanner_)) {
    readAttributes(scanner_, index_, [&](const Attribute& attribute) {
      hasCallAttributes_ = true;
      callAttributes_.add(index_.context, attribute, false);
    });
  }
  if (scanner_.peek() == '[') fail(scanner_.location(), "an operand bundle is not supported");
}

// Of a call that does nothing, with any operand bundles.
void BodyParser::skipCallAttributes() {
  while (atCallAttribute(scanner_))
    scanner_.accept('#') ? void(scanner_.readBareName()) : void(readSpelledAttribute(scanner_));
  if (scanner_.peek() == '[') scanner_.skipToken();
}

// Every local variable has two of these, so their usual spelling has a short way.
bool BodyParser::acceptLifetimeMarker() {
  const char* const start = scanner_.position();
  if (!scanner_.acceptText("void @llvm.lifetime.")) return false;
  const bool starts = scanner_.acceptText("start.p0(");
  const bool opens = starts || scanner_.acceptText("end.p0(");
  // Up to LLVM 21, a size comes first.
  if (int64_t size = 0; scanner_.acceptText("i64 ") && scanner_.acceptSmallNumber(size)) scanner_.accept(',');
  if (!opens || !(scanner_.acceptText("ptr %") || scanner_.acceptText("ptr nonnull %"))) {
    scanner_.moveTo(start);
    return false;
  }
  if (index_.context.module.mayBeOptimized) {
    out_.markLifetime(starts ? portable::LifetimeStart : portable::LifetimeEnd,
                      readLocal(&store_.pointer).operand);
  } else {
    scanner_.readBareName();
  }
  scanner_.expect(')');
  skipCallAttributes();
  return true;
}

Value BodyParser::readCall(TailMarker tail) {
  if (acceptLifetimeMarker()) return out_.nothing();
  IrCall call{.attributes = &callAttributes_, .tail = tail};
  // Most calls go straight on to one of these types.
  const std::string_view opening(scanner_.position(), 4);
  if (opening != "void" && opening != "i32 " && opening != "i64 " && opening != "ptr ") {
    call.mayReassociate = skipFlags(scanner_);
    call.convention = readCallingConvention(scanner_);
  }
  call.result = readResultType(scanner_, types_);
  call.fixedCount = readParameterTypes();
  tables_.arguments.clear();
  call.calleeLocation = scanner_.location();
  if (scanner_.acceptWord("asm")) return readInlineAssembly(call.result.type);
  const Global* global = scanner_.peek() == '@' ? &index_.readGlobal(scanner_) : nullptr;
  if (global != nullptr && FunctionTranslator::intrinsicOf(*global, call.calleeLocation) != nullptr)
    return readIntrinsicCall(*global, call);
  const Operand address = global == nullptr ? readValue(&store_.pointer).operand : Operand();
  scanner_.expect('(');
  readArguments();
  call.arguments = tables_.arguments;
  return global != nullptr ? out_.call(*global, call) : out_.call(address, call);
}

Value BodyParser::readIntrinsicCall(const Global& callee, IrCall& call) {
  const Intrinsic& intrinsic = *callee.intrinsic;
  if (scanner_.peek() == '(' && isIgnored(index_.context, intrinsic)) {
    if (constexpr std::string_view prefix = "llvm.dbg."; describer_ && callee.name.starts_with(prefix))
      readDebugRecord(callee.name.substr(prefix.size()), out_.location(), true);
    scanner_.skipParentheses();
    skipCallAttributes();
    return out_.nothing();
  }
  scanner_.expect('(');
  tables_.metadata.clear();
  readArguments(true);
  call.arguments = tables_.arguments;
  call.metadata = tables_.metadata;
  return out_.callIntrinsic(callee, call);
}

Value BodyParser::readVariadicArgument() {
  const Operand list = readPointer();
  scanner_.expect(',');
  return out_.variadicArgument(list, readValueType());
}

}  // namespace usm::llvm
