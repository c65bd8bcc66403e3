// Terminators and phis.

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

BlockId BodyParser::readSuccessor() {
  if (!scanner_.acceptText("label %")) {
    scanner_.expectWord("label");
    if (!scanner_.acceptText("%")) scanner_.failExpecting("'%'");
  }
  const Location location{scanner_.location().offset - 1};
  const Name name = scanner_.readBareName();
  return out_.successor(names_.find(name), blockNameFor(name), location);
}

Value BodyParser::readBranch() {
  hasTerminated_ = true;
  if (scanner_.peek() == 'l') {
    out_.branch(readSuccessor());
    return out_.nothing();
  }
  const IrType* flag = store_.integer(1);
  const Value condition = scanner_.acceptText("i1 %") ? readLocal(flag) : readValueOf(flag);
  scanner_.expect(',');
  const BlockId taken = readSuccessor();
  scanner_.expect(',');
  out_.branch(condition.operand, taken, readSuccessor());
  if (!index_.branchHints.empty()) readBranchHint();
  return out_.nothing();
}

void BodyParser::readBranchHint() {
  for (Scanner ahead = scanner_; ahead.accept(',') && ahead.accept('!');) {
    const bool isProfile = ahead.readBareName().text == "prof";
    int64_t node = 0;
    if (!ahead.accept('!') || !ahead.acceptSmallNumber(node)) return;
    const auto hint = index_.branchHints.find(static_cast<uint32_t>(node));
    if (isProfile && hint != index_.branchHints.end()) out_.hintBranch(hint->second);
  }
}

Value BodyParser::readSwitch() {
  hasTerminated_ = true;
  const Value value = readTypedValue();
  scanner_.expect(',');
  out_.beginSwitch(value, readSuccessor());
  scanner_.expect('[');
  while (!scanner_.accept(']')) {
    const Location location = scanner_.location();
    const Value match = readValueOf(value.type);
    scanner_.expect(',');
    out_.addCase(match, readSuccessor(), location);
  }
  out_.finishSwitch();
  return out_.nothing();
}

Value BodyParser::readIndirectBranch() {
  hasTerminated_ = true;
  const Operand address = readPointer();
  scanner_.expect(',');
  scanner_.expect('[');
  std::vector<IndirectTarget> targets;
  while (!scanner_.accept(']')) {
    if (!targets.empty()) scanner_.expect(',');
    Scanner ahead = scanner_;
    const BlockId block = readSuccessor();
    ahead.expectWord("label");
    targets.emplace_back(blockNumbers_.numberOf(ahead.readName('%').text), block);
  }
  out_.indirectBranch(address, std::move(targets));
  return out_.nothing();
}

Value BodyParser::readReturn() {
  hasTerminated_ = true;
  const Location location = scanner_.location();
  const IrType* type = types_.read(scanner_);
  if (type != out_.resultType()) failMismatch(location, out_.resultType(), type);
  out_.returnValue(type->isVoid() ? out_.nothing() : readValue(type));
  return out_.nothing();
}

void BodyParser::readPhiInput(const IrType* type) {
  scanner_.expect('[');
  const Location location = scanner_.location();
  const LocalId local = scanner_.peek() == '%' ? names_.find(scanner_.readName('%')) : LocalId();
  const Value constant = local ? Value() : out_.constantForPhi([&] { return readValue(type); });
  scanner_.expect(',');
  const Location labelLocation = scanner_.location();
  const Name label = scanner_.readName('%');
  const BlockId predecessor = locals_.label(names_.find(label), blockNameFor(label), labelLocation);
  scanner_.expect(']');
  local ? out_.addPhiInput(local, predecessor, location) : out_.addPhiInput(constant, predecessor);
}

Value BodyParser::readPhi(const Name& name, Location location) {
  skipFlags(scanner_);
  const IrType* type = readValueType();
  const LocalId result = names_.claim(name, location);
  out_.beginPhi(result, type);
  names_.nameRegister(result, name);
  if (scanner_.peek() == '[') {
    do {
      readPhiInput(type);
    } while (scanner_.acceptComma());
  }
  out_.finishPhi();
  return {};
}

}  // namespace usm::llvm
