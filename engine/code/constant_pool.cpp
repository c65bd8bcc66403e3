#include "engine/code/constant_pool.h"

namespace usm {

void ConstantPool::clear() {
  entries_.clear();
  ids_.clear();
}

PoolId ConstantPool::add(PoolEntry entry) {
  const auto [known, isNew] = ids_.try_emplace(std::move(entry), entries_.size());
  if (isNew) entries_.push_back(known->first);
  return known->second;
}

PoolId ConstantPool::addConstant(std::string_view bytes, uint32_t alignment) {
  return add({.alignment = alignment, .bytes = std::string(bytes)});
}

PoolId ConstantPool::addNumber(int64_t bits, uint32_t size) {
  assert(size <= sizeof bits);
  return addConstant({reinterpret_cast<const char*>(&bits), size}, size);
}

PoolId ConstantPool::addJumpTable(std::span<const Operand> blocks) {
  PoolEntry table{.alignment = PoolEntry::jumpSize};
  table.targets.reserve(blocks.size());
  for (const Operand& block : blocks) table.targets.push_back(block.id);
  return add(std::move(table));
}

}  // namespace usm
