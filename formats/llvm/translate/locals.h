#pragma once

#include "engine/support/name_table.h"
#include "formats/llvm/translate/emitter.h"

namespace usm::llvm {

// The values and blocks that a function names. A name is bound to the parts that were computed for it,
// so a cast that changes no bits costs nothing. A use above the definition states its type, and gets
// registers which the definition then fills.
class Locals {
 public:
  void reset(Emitter& out, size_t bodySize);

  [[gnu::always_inline]] Value use(const Name& name, const IrType* type) {
    const uint32_t id = idOf(name);
    const Local& local = locals_[id];
    // The entry block dominates everything.
    if (local.type != type || (local.home != block_ && local.home != BlockId(0))) [[unlikely]] {
      return useOtherwise(id, name, type);
    }
    return {type, local.first};
  }
  // A phi's input. Pass what it gives to useOnEdge, once the predecessor is known.
  uint32_t mention(const Name& name, const IrType* type);
  Value useOnEdge(uint32_t id, BlockId predecessor, Location location);

  // A name without text stands for the next number.
  [[gnu::always_inline]] void define(const Name& name, Value value) {
    if (name.number >= numbered_.size() || numbered_[name.number] != none)
      return defineOtherwise(name, value);
    numbered_[name.number] = static_cast<uint32_t>(locals_.size());
    locals_.push_back({value.type, value.firstPart, block_, name.text});
    nextNumber_ = name.number + 1;
    namedRegisterCount_ = out_->function->registers.size();
  }
  // Binds the name to registers that the caller has to assign.
  Value defineRegisters(const Name& name, const IrType* type);

  BlockId label(const Name& name) { return BlockId(locals_[mention(name, &out_->types.label)].first); }
  void beginBlock(const Name& name);
  // Goes on in another portable block, as part of the same LLVM block.
  void continueIn(BlockId block);
  // False if the current phi has already named this predecessor.
  bool isNewInput(BlockId predecessor, uint32_t phiNumber);

  // Checks that all that is used is defined, in a place that dominates the use.
  void finish(Workspace& workspace);

 private:
  struct Local {
    const IrType* type = nullptr;
    uint32_t first = 0;  // its first part, or its block
    BlockId home;        // none until it is defined
    std::string_view name;
  };
  struct FarUse {
    uint32_t id;
    BlockId block;
    Location location;
    bool isAboveDefinition;
  };
  static constexpr uint32_t none = UINT32_MAX;

  [[gnu::always_inline]] uint32_t idOf(const Name& name) {
    if (name.number < numbered_.size() && numbered_[name.number] != none) return numbered_[name.number];
    return findOrAdd(name);
  }
  uint32_t findOrAdd(const Name& name);
  void defineOtherwise(const Name& name, Value value);
  uint32_t& entryFor(const Name& name);
  Local& claim(const Name& name, const IrType* type);
  Value useOtherwise(uint32_t id, const Name& name, const IrType* type);
  void introduce(Local& local, const IrType* type);
  void assignEarlyRegisters(const Local& local, Value value);
  NameId nameFor(const Local& local) const;
  Location locationOf(std::string_view name) const;
  void relabelPhis();
  void checkDominance(Workspace& workspace) const;

  Emitter* out_ = nullptr;
  BlockId block_;  // the first portable block of the current LLVM block
  uint32_t nextNumber_ = 0;
  size_t numberLimit_ = 0;
  size_t undefinedCount_ = 0;
  size_t namedRegisterCount_ = 0;  // registers from here on have no name bound to them
  FlatArray<Local> locals_;
  FlatArray<uint32_t> numbered_;
  NameTable plain_;
  std::unordered_map<std::string_view, uint32_t> quoted_;
  std::unordered_map<uint32_t, uint32_t> farNumbers_;
  FlatArray<FarUse> farUses_;
  IdVector<BlockId, BlockId> lastPiece_;  // of the blocks that were split
  IdVector<BlockId, uint32_t> lastPhi_;
};

}  // namespace usm::llvm
