#include <algorithm>
#include <map>

#include "formats/llvm/text/body_parser.h"

namespace usm::llvm {

using namespace portable;

Operand BodyParser::readSuccessor() {
  scanner_.expectWord("label");
  const Location location = scanner_.location();
  const BlockId block = locals_.label(scanner_.readName('%'));
  if (block == function_.entry()) fail(location, "nothing may jump to the entry block");
  return Operand::of(block);
}

Value BodyParser::readBranch() {
  hasTerminated_ = true;
  if (scanner_.peek() == 'l') {
    out_.add(Jump, {}, {readSuccessor()});
    return nothing();
  }
  const IrType* flag = types_.integer(1);
  const Operand condition =
      out_.part(scanner_.acceptText("i1 %") ? locals_.use(scanner_.readBareName(), flag) : readValueOf(flag));
  scanner_.expect(',');
  const Operand taken = readSuccessor();
  scanner_.expect(',');
  out_.add(JumpNotZero, {}, {condition, taken, readSuccessor()});
  return nothing();
}

// A wide value is first turned into the position of its case.
Value BodyParser::readSwitch() {
  hasTerminated_ = true;
  const Number value = readInteger();
  const bool isWide = value.type->isWide();
  scanner_.expect(',');
  std::vector<Operand>& operands = out_.operands;
  std::vector<int64_t>& cases = tables_.cases;
  std::map<std::vector<int64_t>, int64_t> wideCases;
  operands = {isWide ? word(0) : value.low, readSuccessor()};
  cases.clear();
  scanner_.expect('[');
  for (scanner_.skipSpace(); !scanner_.accept(']'); scanner_.skipSpace()) {
    const Location location = scanner_.location();
    const Number match = readInteger();
    if (match.type != value.type) failMismatch(location, value.type, match.type);
    if (!match.low.isImmediate() || match.high.isRegister()) fail(location, "a case must be a constant");
    if (isWide) {
      std::vector<int64_t> words;
      for (const Operand& part : integers_.partsOf(match)) words.push_back(part.value);
      const auto next = static_cast<int64_t>(wideCases.size()) + 1;
      operands.push_back(word(wideCases.try_emplace(std::move(words), next).first->second));
    } else {
      operands.push_back(match.low);
    }
    cases.push_back(operands.back().value);
    if (isWide) operands[0] = out_.select(integers_.compare(Eq, value, match), operands.back(), operands[0]);
    scanner_.expect(',');
    operands.push_back(readSuccessor());
  }
  std::ranges::sort(cases);
  if (std::ranges::adjacent_find(cases) != cases.end())
    fail(out_.location, "'switch' has the same case twice");
  out_.add(Switch, {}, operands);
  return nothing();
}

Value BodyParser::readIndirectBranch() {
  hasTerminated_ = true;
  const Operand address = readPointer();
  scanner_.expect(',');
  scanner_.expect('[');
  std::vector<std::pair<int64_t, BlockId>> targets;
  while (!scanner_.accept(']')) {
    if (!targets.empty()) scanner_.expect(',');
    Scanner ahead = scanner_;
    const BlockId block = readSuccessor().block();
    ahead.expectWord("label");
    targets.emplace_back(blockNumbers_.numberOf(ahead.readName('%').text), block);
  }
  if (targets.empty()) {
    out_.add(Trap, {}, {});
    return nothing();
  }
  std::ranges::sort(targets);
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  out_.operands = {out_.binary(And, address, UINT32_MAX), Operand::of(targets[0].second)};
  for (const auto& [number, block] : std::span(targets).subspan(1)) {
    out_.operands.insert(out_.operands.end(), {word(number), Operand::of(block)});
  }
  out_.add(Switch, {}, out_.operands);
  return nothing();
}

Value BodyParser::readReturn() {
  hasTerminated_ = true;
  const Location location = scanner_.location();
  const IrType* type = types_.read(scanner_);
  if (type != body_.result.type) failMismatch(location, body_.result.type, type);
  emitReturn(out_, body_.result, type->isVoid() ? nothing() : readValue(type));
  return nothing();
}

void BodyParser::readPhiInput(const IrType* type) {
  scanner_.expect('[');
  const Location location = scanner_.location();
  std::optional<uint32_t> local;
  Value value;
  if (scanner_.peek() == '%') {
    local = locals_.mention(scanner_.readName('%'), type);
  } else {
    // Whatever instructions a constant needs go into the entry block, which precedes every edge.
    const BlockId own = std::exchange(out_.block, function_.entry());
    out_.before = function_[out_.block].last;
    value = constants_.readValue(type);
    out_.block = own;
    out_.before = {};
  }
  scanner_.expect(',');
  const BlockId predecessor = locals_.label(scanner_.readName('%'));
  scanner_.expect(']');
  if (local) value = locals_.useOnEdge(*local, predecessor, location);
  // LLVM lists a predecessor once for each of its edges.
  if (locals_.isNewInput(predecessor, phiCount_)) tables_.phiInputs.emplace_back(predecessor, value);
}

Value BodyParser::readPhi(const Name& name) {
  if (!isAmongPhis_)
    fail(out_.location, "a phi must be at the top of its block, which cannot be the entry block");
  skipFlags(scanner_);
  const IrType* type = readValueType();
  const Value result = locals_.defineRegisters(name, type);
  phiCount_++;
  tables_.phiInputs.clear();
  if (scanner_.peek() == '[') {
    do {
      readPhiInput(type);
    } while (scanner_.acceptComma());
  }
  for (size_t i = 0; i < type->partCount; i++) {
    out_.operands.clear();
    for (const auto& [predecessor, value] : tables_.phiInputs) {
      out_.operands.push_back(Operand::of(predecessor));
      out_.operands.push_back(out_.part(value, i));
    }
    out_.add(core::Phi, {out_.part(result, i)}, out_.operands);
  }
  return {};
}

}  // namespace usm::llvm
