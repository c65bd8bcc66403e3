#pragma once

#include <unordered_map>

#include "engine/support/name_table.h"
#include "formats/llvm/text/scanner.h"
#include "formats/llvm/translate/locals.h"

namespace usm::llvm {

// From the names that start with % in one body to the translator's locals.
class LocalNames final : public LocalSpelling {
 public:
  void reset(std::string_view source, size_t bodySize, Locals& locals);
  std::string spell(LocalId id, Location location) const override;

  [[gnu::always_inline]] LocalId find(const Name& name) {
    if (name.number < numbered_.size() && numbered_[name.number]) return numbered_[name.number];
    return findOrAdd(name);
  }

  // In both of these, a name without text stands for the next number.
  [[gnu::always_inline]] void define(const Name& name, const Value& value, Location location) {
    if (name.number >= numbered_.size() || numbered_[name.number])
      return defineOtherwise(name, value, location);
    numbered_[name.number] = locals_->define(value);
    nextNumber_ = name.number + 1;
  }
  // The local that the caller is about to define.
  LocalId claim(const Name& name, Location location);
  // Passes the name on to the local's register, if USM text can spell it.
  void nameRegister(LocalId id, const Name& name) const {
    if (name.number == Name::noNumber && name.isPlain && !name.text.empty())
      locals_->nameRegister(id, name.text);
  }

 private:
  LocalId findOrAdd(const Name& name);
  void defineOtherwise(const Name& name, const Value& value, Location location);

  std::string_view source_;
  Locals* locals_ = nullptr;
  uint32_t nextNumber_ = 0;
  size_t numberLimit_ = 0;  // for numbered_, so that its size is bounded by the body's
  FlatArray<LocalId> numbered_;
  NameTable plain_;
  std::unordered_map<std::string_view, LocalId> quoted_;
  std::unordered_map<uint32_t, LocalId> farNumbers_;
};

}  // namespace usm::llvm
