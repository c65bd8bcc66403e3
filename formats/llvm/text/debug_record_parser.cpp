// These look ahead, and leave it to their callers to skip the same text. So what they cannot read is no
// error.

#include "formats/llvm/text/body_parser.h"
#include "formats/llvm/text/metadata_parser.h"

namespace usm::llvm {

// At the metadata that may close the instruction.
void BodyParser::attachLocation(Location instruction) try {
  MetadataParser parser(index_, scanner_);
  Scanner& ahead = parser.scanner;
  while (ahead.accept(',') && ahead.accept('!')) {
    if (ahead.acceptWord("dbg")) return describer_->attach(instruction, parser.readLocation());
    ahead.readBareName();
    ahead.skipMetadata();
  }
} catch (const CompileError&) {
  return;
}

// A type and a value. Anything but a local or a plain number leaves the record without an operand.
void BodyParser::readDebugOperand(Scanner ahead, DebugRecord& record) try {
  if (ahead.peek() == '!') return;
  const IrType* const type = types_.read(ahead);
  if (ahead.peek() == '%') {
    record.local = names_.find(ahead.readName('%'));
  } else if (const std::optional<Constant> number = readPlainNumber(ahead, index_, type);
             number && !type->isWide()) {
    record.number = number->low;
  }
} catch (const CompileError&) {
  return;
}

// At the '(' of a record, or of a call, whose location is attached as any other instruction's.
void BodyParser::readDebugRecord(std::string_view name, Location location, bool isCall) try {
  const std::optional<DebugRecord::Kind> kind = DebugRecord::kindNamed(name);
  if (!kind) return;
  MetadataParser parser(index_, scanner_);
  Scanner& ahead = parser.scanner;
  const auto step = [&](char separator) {
    ahead.expect(separator);
    if (isCall) ahead.expectWord("metadata");
  };
  DebugRecord record{.kind = *kind, .location = location};
  step('(');
  readDebugOperand(ahead, record);
  parser.skipOperand();
  step(',');
  record.variable = parser.readOperand();
  step(',');
  record.expression = parser.readExpression();
  if (kind == DebugRecord::Kind::Assign) {
    step(',');
    parser.skipOperand();
    step(',');
    DebugRecord address;
    readDebugOperand(ahead, address);
    record.hasAddress = static_cast<bool>(address.local);
    parser.skipOperand();
    step(',');
    parser.skipOperand();
  }
  if (!isCall) {
    step(',');
    describer_->attach(location, parser.readLocation());
  }
  describer_->add(record, out_.anchor());
} catch (const CompileError&) {
  return;
}

}  // namespace usm::llvm
