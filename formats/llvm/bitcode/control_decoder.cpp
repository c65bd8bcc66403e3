// Terminators and phis.

#include "formats/llvm/bitcode/common_instructions.h"

namespace usm::llvm::bitcode {

void BodyDecoder::readBranch() {
  const uint64_t first = record_.take();
  if (record_.atEnd()) {
    begin("br");
    return out_.branch(successor(first));
  }
  const uint64_t second = record_.take();
  const uint32_t condition = takeNumber();
  finishRecord();
  branch(first, second, condition);
}

void BodyDecoder::readSwitch() {
  begin("switch");
  const Value value = takeValue(takeValueType());
  out_.beginSwitch(value, successor(record_.take()));
  while (!record_.atEnd()) {
    const Value match = valueOf(record_.takeSmall(), value.type);
    out_.addCase(match, successor(record_.take()), location_);
  }
  out_.finishSwitch();
}

void BodyDecoder::readIndirectBranch() {
  begin("indirectbr");
  checkType(takeValueType(), &types_.pointer);
  const Operand address = addressOf(takeNumber());
  std::vector<IndirectTarget> targets;
  while (!record_.atEnd()) {
    const uint32_t block = record_.takeSmall();
    targets.emplace_back(blockNumbers_.numberOf(block), successor(block));
  }
  out_.indirectBranch(address, std::move(targets));
}

void BodyDecoder::readReturn() {
  begin("ret");
  const Value value = record_.atEnd() ? out_.nothing() : takeTypedValue();
  checkType(value.type, out_.resultType());
  finishRecord();
  out_.returnValue(value);
}

void BodyDecoder::readPhi() {
  begin("phi");
  const IrType* type = takeValueType();
  reserveLocal(next_);
  out_.beginPhi(LocalId(next_ - resultBias_), type);
  while (record_.left() >= 2) {
    const uint32_t number = next_ - static_cast<uint32_t>(record_.takeSigned());
    const bool isParameter = number - firstParameter_ < parameterCount_;
    if (number >= next_) reserveLocal(number);
    const LocalId local = isParameter              ? LocalId(number - parameterBias_)
                          : number >= firstResult_ ? LocalId(number - resultBias_)
                                                   : LocalId();
    const Value constant = local ? Value() : out_.constantForPhi([&] { return valueOf(number, type); });
    const BlockId predecessor = locals_.label(labelOf(record_.take()), {}, location_);
    local ? out_.addPhiInput(local, predecessor, location_) : out_.addPhiInput(constant, predecessor);
  }
  skipFlags(Flags::FastMath);
  out_.finishPhi();
  next_++;
}

}  // namespace usm::llvm::bitcode
