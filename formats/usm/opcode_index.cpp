#include "formats/usm/opcode_index.h"

#include <algorithm>

#include "engine/plugin/dialect.h"

namespace usm::text {

OpcodeIndex::OpcodeIndex(const Module& module) : next_(module.rows.size(), none) {
  auto prepend = [&](Opcode opcode) {
    Opcode& first = first_.try_emplace(module.rows[opcode]->name(), none).first->second;
    next_[opcode] = std::exchange(first, opcode);
  };
  for (Opcode opcode = 0; opcode < core::Count; opcode++) prepend(opcode);
  for (size_t row = module.isa->rows.size(); row-- > 0;) prepend(module.isa->opcodeOf(row));
  for (const Dialect* dialect : module.dialects) {
    for (size_t row = 0; row < dialect->rows.size(); row++) prepend(dialect->opcodeOf(row));
  }
}

Opcode OpcodeIndex::find(std::string_view name) const {
  decltype(OpcodeRow::spelling) lowered;
  if (name.size() > lowered.size()) return none;
  std::ranges::transform(name, lowered.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
  const auto entry = first_.find({lowered.data(), name.size()});
  return entry == first_.end() ? none : entry->second;
}

}  // namespace usm::text
