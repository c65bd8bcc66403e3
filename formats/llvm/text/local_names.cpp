#include "formats/llvm/text/local_names.h"

#include <algorithm>

namespace usm::llvm {

void LocalNames::reset(std::string_view source, size_t bodySize, Locals& locals) {
  source_ = source;
  locals_ = &locals;
  nextNumber_ = 0;
  numberLimit_ = bodySize;
  numbered_.clear();
  plain_.reset(source.data(), 0);  // most values only have numbers
  if (!quoted_.empty()) quoted_ = decltype(quoted_)();
  if (!farNumbers_.empty()) farNumbers_ = decltype(farNumbers_)();
}

std::string LocalNames::spell(LocalId /*id*/, Location location) const {
  return std::string(Scanner(source_, location.offset).readName('%').text);
}

LocalId LocalNames::findOrAdd(const Name& name) {
  if (name.number == Name::noNumber && name.isPlain) {
    const auto [entry, isNew] = plain_.findOrAdd(name.text);
    if (isNew) entry.id = locals_->add().index;
    return LocalId(entry.id);
  }
  if (name.number < numberLimit_ && name.number >= numbered_.size())
    numbered_.resize(std::min(2 * size_t{name.number} + 32, numberLimit_), LocalId());
  LocalId& id = name.number < numberLimit_      ? numbered_[name.number]
                : name.number != Name::noNumber ? farNumbers_[name.number]
                                                : quoted_[name.text];
  if (!id) id = locals_->add();
  return id;
}

LocalId LocalNames::claim(const Name& name, Location location) {
  const Name actual = name.text.data() == nullptr ? Name{.number = nextNumber_} : name;
  if (actual.number != Name::noNumber) nextNumber_ = actual.number + 1;
  const LocalId id = find(actual);
  if (locals_->isDefined(id))
    fail(location, "%{} is defined twice",
         actual.number != Name::noNumber ? std::to_string(actual.number) : std::string(name.text));
  return id;
}

void LocalNames::defineOtherwise(const Name& name, const Value& value, Location location) {
  const LocalId id = claim(name, location);
  locals_->define(id, value);
  nameRegister(id, name);
}

}  // namespace usm::llvm
