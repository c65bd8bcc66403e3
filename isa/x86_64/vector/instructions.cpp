#include "isa/x86_64/vector/instructions.h"

#include "isa/x86_64/vector/rows.h"

namespace usm::x86_64 {

bool hasRow(Vec mnemonic, Form form, Shape shape) {
  return vector_rows::numbering.of(mnemonic, form, shape) != vector_rows::Numbering::none;
}

size_t rowFor(Vec mnemonic, Form form, Shape shape) {
  assert(hasRow(mnemonic, form, shape));
  return vector_rows::firstRow + vector_rows::numbering.of(mnemonic, form, shape);
}

std::optional<size_t> missingFeatureOf(const TargetMachine& machine, Vec mnemonic, Form form, Shape shape) {
  const vector_rows::Line& line = vector_rows::lineOf(mnemonic);
  if (!machine.has(line.narrowFeature)) return line.narrowFeature;
  if (form == Form::Vex256 && !machine.has(line.wideFeature)) return line.wideFeature;
  if (form != Form::Sse && !machine.has(feature::Avx)) return feature::Avx;
  if (shape == Shape::RR && line.has(vector_rows::RegisterNeedsAvx2) && !machine.has(feature::Avx2))
    return feature::Avx2;
  return std::nullopt;
}

bool isAvailable(const TargetMachine& machine, Vec mnemonic, Form form, Shape shape) {
  return hasRow(mnemonic, form, shape) && !missingFeatureOf(machine, mnemonic, form, shape);
}

unsigned memoryBytesOf(Vec mnemonic, Form form) { return vector_rows::lineOf(mnemonic).bytesIn(form); }

bool needsAlignment(Vec mnemonic, Form form) {
  const vector_rows::Line& line = vector_rows::lineOf(mnemonic);
  return line.has(vector_rows::Aligned) ||
         (form == Form::Sse && line.narrowBytes == 16 && !line.has(vector_rows::Unaligned));
}

Vec mnemonicOfRow(size_t row) {
  return row < vector_rows::firstRow ? Vec::Count
                                     : vector_rows::numbering.keys[row - vector_rows::firstRow].mnemonic;
}

bool cancelsItself(Vec mnemonic) { return vector_rows::lineOf(mnemonic).has(vector_rows::Cancels); }

std::optional<size_t> vectorMemoryRowFor(size_t row, size_t use, Type spilled) {
  const auto [mnemonic, form, shape] = vector_rows::numbering.keys[row - vector_rows::firstRow];
  if (shape != Shape::RR || !hasRow(mnemonic, form, Shape::RM) ||
      vector_rows::lineOf(mnemonic).has(vector_rows::MemoryDiffers))
    return std::nullopt;
  // A spill slot is aligned to its size, up to the 16 bytes of the stack.
  const unsigned bytes = memoryBytesOf(mnemonic, form);
  if (bytes > bytesOf(spilled) || (bytes > 16 && needsAlignment(mnemonic, form))) return std::nullopt;
  const size_t other = rowFor(mnemonic, form, Shape::RM);
  const OpcodeRow& candidate = rows()[other];
  const bool isSource = use < candidate.useCount && candidate.use(use).accepts == OperandRole::Accepts::Base;
  return isSource ? std::optional(other) : std::nullopt;
}

}  // namespace usm::x86_64
