// An instruction's location follows it, and so do the debug records that stand before it in the text.

#include "formats/llvm/bitcode/body_decoder.h"

namespace usm::llvm::bitcode {

MetadataId BodyDecoder::takeMetadata() {
  return index_.metadataNumberings[global_].idOf(record_.takeOr(~0ULL));
}

void BodyDecoder::setOperand(DebugRecord& record, uint32_t number) const {
  if (number - firstParameter_ < parameterCount_) {
    record.local = LocalId(number - parameterBias_);
  } else if (number >= firstResult_) {
    record.local = LocalId(number - resultBias_);
    record.isDefinedLater = number >= described_.nextValue;
  } else if (const ConstantTable::Entry& entry = constantAt(number); entry.isNumber() && entry.isReady()) {
    record.number = entry.ready.operand;
  }
}

// Operands that are missing or of the wrong kind leave the variable without a value.
void BodyDecoder::addDebugRecord(DebugRecord& record, MetadataId value, MetadataId expression,
                                 MetadataId address) {
  const DebugMetadata& metadata = *index_.debugMetadata;
  record.location = location_;
  record.expression = metadata.expressionOf(expression);
  if (const std::optional<uint32_t> number = metadata.valueOf(value)) setOperand(record, *number);
  if (const std::optional<uint32_t> number = metadata.valueOf(address)) {
    DebugRecord other;
    setOperand(other, *number);
    record.hasAddress = static_cast<bool>(other.local);
  }
  describer_->add(record, described_.anchor);
}

void BodyDecoder::readDebugRecord(FunctionCode code) {
  using Kind = DebugRecord::Kind;
  describer_->attach(location_, index_.debugMetadata->locationOf(takeMetadata()));
  DebugRecord record{.kind = code == FunctionCode::DebugDeclare ? Kind::Declare : Kind::Value,
                     .variable = takeMetadata()};
  const MetadataId expression = takeMetadata();
  MetadataId value;
  MetadataId address;
  if (code != FunctionCode::DebugSimpleValue) {
    value = takeMetadata();
  } else if (!record_.atEnd()) {
    setOperand(record, takeNumber());
  }
  if (code == FunctionCode::DebugAssign && record_.left() == 3) {
    record_.take(2);
    address = takeMetadata();
  }
  addDebugRecord(record, value, expression, address);
}

// From the arguments on. Each is metadata, whose number is written as if it were a value's.
void BodyDecoder::readDebugCall(std::string_view callee) {
  constexpr std::string_view prefix = "llvm.dbg.";
  const auto kind =
      callee.starts_with(prefix) ? DebugRecord::kindNamed(callee.substr(prefix.size())) : std::nullopt;
  if (!kind) return;
  std::array<MetadataId, 5> arguments;
  for (MetadataId& each : arguments) {
    if (!record_.atEnd()) each = index_.metadataNumberings[global_].idOf(takeNumber());
  }
  DebugRecord record{.kind = *kind, .variable = arguments[1]};
  addDebugRecord(record, arguments[0], arguments[2], arguments[4]);
}

void BodyDecoder::readDebugLocation() {
  const MetadataNumbering& numbering = index_.metadataNumberings[global_];
  described_.place = {.line = DebugFields::position(record_.takeOr(0)),
                      .column = DebugFields::position(record_.takeOr(0)),
                      .scope = numbering.idOf(record_.takeOr(0) - 1),
                      .inlinedAt = numbering.idOf(record_.takeOr(0) - 1)};
}

// Up to the next instruction.
void BodyDecoder::readDebugEntries() {
  using enum FunctionCode;
  const Location instruction = location_;
  for (;;) {
    const auto code = static_cast<FunctionCode>(cursor_.peekCode());
    const bool isLocation = code == DebugLocation || code == SameDebugLocation;
    if (!isLocation && (code < DebugValue || code > DebugDeclareValue)) return;
    cursor_.next(record_);
    location_ = record_.location();
    if (code == DebugLocation) readDebugLocation();
    if (isLocation) {
      describer_->attach(instruction, described_.place);
    } else if (code != DebugLabel) {
      readDebugRecord(code);
    }
  }
}

}  // namespace usm::llvm::bitcode
