// Branch relaxation by shrinking. Every reference starts in its longest form and all padding at its
// most, so each distance is an upper bound, and a form that reaches now still reaches after others
// shrink. Any round is therefore a valid place to stop, which keeps the whole linear.
#include "engine/code/code_buffer.h"

#include <algorithm>
#include <utility>

#include "engine/code/assembly_template.h"

namespace usm {
namespace {

constexpr int shrinkingRounds = 3;

bool reaches(const ReferenceForm& form, int64_t distance) {
  return distance >= form.lowest && distance <= form.highest;
}

}  // namespace

void CodeBuffer::reset(size_t labelCount) {
  size_ = 0;
  labels_.assign(labelCount, {});
  gaps_.clear();
  references_.clear();
  fixups_.clear();
  frameNotes_.clear();
  lineRows_.clear();
  pool.clear();
  firstAssembly_.reset();
  hasUnboundedSize_ = false;
}

void CodeBuffer::inlineAssembly(const Function& function, InstructionId id) {
  if (!firstAssembly_) firstAssembly_ = function[id].location;
  const std::optional<uint32_t> size = boundOnSizeOf(function, id);
  hasUnboundedSize_ |= !size;
  if (size.value_or(0) != 0) extend(*size);
}

void CodeBuffer::bind(Label label) { labels_[label] = here(); }

CodeBuffer::Label CodeBuffer::markPoint() {
  labels_.push_back(here());
  return static_cast<Label>(labels_.size() - 1);
}

CodeBuffer::Label CodeBuffer::markSecondByte() {
  const Label label = markPoint();
  labels_[label].offset++;
  return label;
}

void CodeBuffer::align(uint32_t alignment, void (*write)(uint8_t* place, uint32_t size)) {
  gaps_.push_back({here().offset, alignment, nullptr, 0, alignment - 1, 0, write});
}

void CodeBuffer::refer(Label label, std::span<const ReferenceForm> forms, uint64_t payload) {
  references_.push_back(here().gapsBefore);
  gaps_.push_back({here().offset, label, forms.data(), static_cast<uint32_t>(forms.size() - 1),
                   forms.back().size, payload});
}

size_t CodeBuffer::chosenForm(size_t reference) const { return gaps_[references_[reference]].form; }

int64_t CodeBuffer::distanceOf(size_t gap) const {
  return addressOf(labels_[gaps_[gap].label]) - (gaps_[gap].offset + gapBytesBefore_[gap]);
}

void CodeBuffer::measure(bool isFinal) {
  gapBytesBefore_.resize(gaps_.size() + 1);
  int64_t total = 0;
  for (size_t i = 0; i < gaps_.size(); i++) {
    Gap& gap = gaps_[i];
    gapBytesBefore_[i] = total;
    if (isFinal && gap.forms == nullptr)
      gap.size = static_cast<uint32_t>(-(gap.offset + total) & (gap.label - 1));
    total += gap.size;
  }
  gapBytesBefore_.back() = total;
}

bool CodeBuffer::shrinkReferences() {
  measure(false);
  bool shrank = false;
  for (const uint32_t index : references_) {
    Gap& gap = gaps_[index];
    if (gap.form == 0) continue;
    const int64_t distance = distanceOf(index);
    while (gap.form > 0 && reaches(gap.forms[gap.form - 1], distance)) {
      gap.size = gap.forms[--gap.form].size;
      shrank = true;
    }
  }
  return shrank;
}

template <class Item>
void CodeBuffer::settle(const Placed<Item>& placed, std::vector<Item>& items) const {
  items = placed.items;
  for (size_t i = 0; i < items.size(); i++)
    items[i].offset += static_cast<uint32_t>(gapBytesBefore_[placed.gapsBefore[i]]);
}

void CodeBuffer::finish(MachineCode& code, Location location) {
  for (int round = 0; round < shrinkingRounds && !hasUnboundedSize_ && shrinkReferences();) round++;
  measure(true);

  code.bytes.resize(static_cast<size_t>(addressOf(here())));
  uint8_t* place = code.bytes.data();
  size_t copied = 0;
  for (size_t i = 0; i < gaps_.size(); i++) {
    const Gap& gap = gaps_[i];
    place = std::copy(bytes_.data() + copied, bytes_.data() + gap.offset, place);
    copied = gap.offset;
    if (gap.forms == nullptr) {
      gap.writePadding(place, gap.size);
    } else {
      const int64_t distance = distanceOf(i);
      if (!reaches(gap.forms[gap.form], distance))
        fail(location, "the function is too large for its branches");
      gap.forms[gap.form].write(place, distance, gap.payload);
    }
    place += gap.size;
  }
  std::copy(bytes_.data() + copied, bytes_.data() + size_, place);

  settle(fixups_, code.fixups);
  settle(frameNotes_, code.frameNotes);
  const auto resolve = [&](uint32_t& label) { label = static_cast<uint32_t>(addressOf(labels_[label])); };
  if (described.symbol) {
    code.described = std::exchange(described, {});
    code.described.forEachMark(resolve);
    settle(lineRows_, code.described.lines);
  }
  code.pool = pool.entries();
  for (PoolEntry& entry : code.pool) std::ranges::for_each(entry.targets, resolve);
  if (!exceptions && !code.exceptions) return;
  code.exceptions = std::exchange(exceptions, {});
  for (ExceptionTable::Range& range : code.exceptions.ranges) {
    resolve(range.start);
    if (range.pad != ExceptionTable::noPad) resolve(range.pad);
  }
  if (code.exceptions) resolve(code.exceptions.end);
}

}  // namespace usm
