#pragma once

#include <string>

#include "formats/llvm/translate/emitter.h"

namespace usm {
class Workspace;
}

namespace usm::llvm {

// Counts up from 0 in each function.
using LocalId = Id<struct LocalTag>;

// How messages name a local. Only its reader knows.
class LocalSpelling {
 public:
  // The local is mentioned at that location.
  virtual std::string spell(LocalId id, Location location) const = 0;

 protected:
  ~LocalSpelling() = default;
};

// The values and blocks of a function. An id is bound to the parts that were computed for it, so a cast that
// changes no bits costs nothing. A use above the definition states its type, and gets registers which the
// definition then fills.
class Locals {
 public:
  void reset(Emitter& out, const LocalSpelling& spelling);

  // One that is yet to be used or defined.
  LocalId add() { return locals_.push({}); }
  size_t count() const { return locals_.size(); }
  const IrType* typeOf(LocalId id) const { return locals_[id].value.type; }
  const Value& valueOf(LocalId id) const { return locals_[id].value; }
  BlockId homeOf(LocalId id) const { return locals_[id].home; }
  bool isDefined(LocalId id) const { return static_cast<bool>(locals_[id].home); }

  [[gnu::always_inline]] Value use(LocalId id, const IrType* type, Location location) {
    const Local& local = locals_[id];
    // The entry block dominates everything.
    if (local.value.type != type || (local.home != block_ && local.home != BlockId(0))) [[unlikely]] {
      return useOtherwise(id, type, location);
    }
    return local.value;
  }
  // As a phi's input.
  Value useOnEdge(LocalId id, const IrType* type, BlockId predecessor, Location location);

  // Each is defined once. The first form also adds it.
  [[gnu::always_inline]] LocalId define(const Value& value) {
    boundRegisterCount_ = out_->function->registers.size();
    return locals_.push({value, block_});
  }
  void define(LocalId id, const Value& value);
  // Binds it to registers that the caller has to assign.
  Value defineRegisters(LocalId id, const IrType* type);
  // For printing. The name is of name characters only, as is a block's, which may be empty.
  void nameRegister(LocalId id, std::string_view name) const;

  BlockId label(LocalId id, std::string_view name, Location location);
  void beginBlock(LocalId id, std::string_view name);
  BlockId currentBlock() const { return block_; }
  // Goes on in another portable block, as part of the same LLVM block.
  void continueIn(BlockId block);
  // The portable block with which an LLVM block ends.
  BlockId lastPieceOf(BlockId block) const {
    return block.index < lastPiece_.size() && lastPiece_[block] ? lastPiece_[block] : block;
  }
  // False if the current phi has already named this predecessor.
  bool isNewInput(BlockId predecessor, uint32_t phiNumber);

  // Checks that all that is used is defined, in a place that dominates the use.
  void finish(Workspace& workspace);

 private:
  struct Local {
    Value value;        // of a label, its block
    BlockId home;       // none until it is defined
    Location firstUse;  // if that came before the definition
  };
  struct FarUse {
    LocalId id;
    BlockId block;
    Location location;
    bool isAboveDefinition;
  };

  Value useOtherwise(LocalId id, const IrType* type, Location location);
  Local& mention(LocalId id, const IrType* type, Location location, std::string_view name = {});
  Local& claim(LocalId id, const IrType* type);
  void introduce(Local& local, const IrType* type, std::string_view name = {});
  void assignEarlyRegisters(const Value& early, const Value& value) const;
  void relabelPhis();
  void checkDominance(Workspace& workspace) const;

  Emitter* out_ = nullptr;
  const LocalSpelling* spelling_ = nullptr;
  BlockId block_;  // the first portable block of the current LLVM block
  size_t undefinedCount_ = 0;
  size_t boundRegisterCount_ = 0;  // registers from here on are bound to no local
  IdVector<LocalId, Local> locals_;
  FlatArray<FarUse> farUses_;
  IdVector<BlockId, BlockId> lastPiece_;  // of the blocks that were split
  IdVector<BlockId, uint32_t> lastPhi_;
};

}  // namespace usm::llvm
