#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/ir/operand.h"

namespace usm {

using PoolId = Id<struct PoolTag>;

// A constant or a jump table, which goes into read-only data.
struct PoolEntry {
  // Each entry of a jump table is the signed distance from the start of the table to its target.
  static constexpr uint32_t jumpSize = 4;

  uint32_t alignment = 1;
  std::string bytes;  // of a constant
  // Of a jump table: its blocks or, in MachineCode, their offsets in the function.
  std::vector<uint32_t> targets;

  bool isJumpTable() const { return !targets.empty(); }
  friend auto operator<=>(const PoolEntry&, const PoolEntry&) = default;
};

// The read-only data of one function. Adding an entry that it has already gives the same id.
class ConstantPool {
 public:
  void clear();

  PoolId addConstant(std::string_view bytes, uint32_t alignment);
  // The low `size` bytes of the number, aligned to their size.
  PoolId addNumber(int64_t bits, uint32_t size);
  PoolId addJumpTable(std::span<const Operand> blocks);

  const std::vector<PoolEntry>& entries() const { return entries_; }  // by id

 private:
  PoolId add(PoolEntry entry);

  std::vector<PoolEntry> entries_;
  std::map<PoolEntry, PoolId> ids_;
};

}  // namespace usm
