#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "engine/code/annotator.h"
#include "engine/code/machine_code.h"
#include "engine/support/error.h"

namespace usm {

// One way to encode a reference to a label. Distances count from the reference's first byte.
struct ReferenceForm {
  uint32_t size;
  int64_t lowest;
  int64_t highest;
  // `payload` is what the target passed to CodeBuffer::refer.
  void (*write)(uint8_t* place, int64_t distance, uint64_t payload);
};

// Collects one function's bytes, and owns its labels, the references to them, its fixups and its pool.
class CodeBuffer final : public Annotator {
 public:
  using Label = uint32_t;

  // There is one label for each block.
  void reset(size_t labelCount);

  void byte(uint8_t value) { *extend(1) = value; }
  // The low `size` bytes, little-endian.
  void integer(uint64_t value, unsigned size) {
    std::memcpy(extend(sizeof value), &value, sizeof value);
    size_ -= sizeof value - size;
  }

  // For writing without a check for each byte: gives room for `count`, and then takes those before `end`.
  uint8_t* reserve(size_t count) {
    uint8_t* const place = extend(count);
    size_ -= count;
    return place;
  }
  void commit(const uint8_t* end) { size_ = static_cast<size_t>(end - bytes_.data()); }

  void bind(Label label);
  Label markPoint() override;
  Label markSecondByte() override;
  // Pads to a multiple of `alignment`, a power of two that divides the function's own. `write` gives exactly
  // `size` bytes of instructions that do nothing.
  void align(uint32_t alignment, void (*write)(uint8_t* place, uint32_t size));
  // Leaves room for the shortest of `forms` that reaches the label. They are listed shortest first.
  void refer(Label label, std::span<const ReferenceForm> forms, uint64_t payload);
  // These are for the bytes that come next.
  void addFixup(FixupKind kind, SymbolId symbol, int64_t addend = 0) {
    fixups_.add({0, kind, Fixup::To::Symbol, symbol.index, addend}, here());
  }
  void addFixup(FixupKind kind, PoolId entry, int64_t addend = 0) {
    fixups_.add({0, kind, Fixup::To::Pool, entry.index, addend}, here());
  }
  void addSecondFixup(FixupKind kind, int64_t distanceToFirst) {
    fixups_.add({0, kind, Fixup::To::FirstOfPair, 0, distanceToFirst}, here());
  }

  // Only an assembler can encode it. This leaves room for it, so that the forms of references are still
  // right.
  void inlineAssembly(const Function& function, InstructionId id) override;
  // Where the first of those stands in the input. If there is one, the bytes are not the function's code.
  const std::optional<Location>& firstAssembly() const { return firstAssembly_; }

  // Fails at `location` if a label is beyond the reach of every form.
  void finish(MachineCode& code, Location location);
  // After finish: the index in its `forms` that the nth call of refer came to use.
  size_t chosenForm(size_t reference) const;

  ConstantPool pool;

 private:
  // A place in the fixed bytes, and how many gaps come before it.
  struct Position {
    uint32_t offset = 0;
    uint32_t gapsBefore = 0;
  };
  // A reference or padding: bytes whose number is not known yet.
  struct Gap {
    uint32_t offset;
    Label label;                 // for padding: the alignment
    const ReferenceForm* forms;  // null for padding
    uint32_t form;
    uint32_t size;
    uint64_t payload;
    void (*writePadding)(uint8_t* place, uint32_t size) = nullptr;
  };

  // Things that have an offset, which is not final until the gaps before them are.
  template <class Item>
  struct Placed {
    std::vector<Item> items;
    std::vector<uint32_t> gapsBefore;

    void clear() {
      items.clear();
      gapsBefore.clear();
    }
    void add(Item item, Position position) {
      item.offset = position.offset;
      items.push_back(item);
      gapsBefore.push_back(position.gapsBefore);
    }
  };

  void note(FrameNote note) override { frameNotes_.add(note, here()); }
  void note(LineRow row) override { lineRows_.add(row, here()); }
  template <class Item>
  void settle(const Placed<Item>& placed, std::vector<Item>& items) const;
  [[gnu::always_inline]] uint8_t* extend(size_t count) {
    if (size_ + count > bytes_.size()) bytes_.resize(2 * bytes_.size() + 4096);
    size_ += count;
    return &bytes_[size_ - count];
  }
  Position here() const { return {static_cast<uint32_t>(size_), static_cast<uint32_t>(gaps_.size())}; }
  int64_t addressOf(Position position) const {
    return position.offset + gapBytesBefore_[position.gapsBefore];
  }
  int64_t distanceOf(size_t gap) const;
  void measure(bool isFinal);
  bool shrinkReferences();

  std::vector<uint8_t> bytes_;
  size_t size_ = 0;
  std::vector<Position> labels_;
  std::vector<Gap> gaps_;
  std::vector<uint32_t> references_;  // indices into gaps_
  std::vector<int64_t> gapBytesBefore_;
  Placed<Fixup> fixups_;
  Placed<FrameNote> frameNotes_;
  Placed<LineRow> lineRows_;
  std::optional<Location> firstAssembly_;
  bool hasUnboundedSize_ = false;  // so every reference keeps its longest form
};

}  // namespace usm
