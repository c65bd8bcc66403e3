#include "formats/llvm/translate/properties.h"

#include <array>
#include <span>

#include "formats/llvm/translate/property_table.h"
#include "formats/llvm/translate/versions.h"

namespace usm::llvm {
namespace {

// It holds no pointer, so that loading the program relocates nothing.
struct Entry {
  uint8_t row = 0;
  uint8_t length = 0;  // 0 for a free entry
  uint16_t start = 0;  // in the row's names

  constexpr const Property& property() const { return table::properties[row]; }
  constexpr std::string_view name() const { return property().names.substr(start, length); }
};

constexpr size_t entryCount = 1024;  // over twice the names
constexpr size_t mostPatterns = 48;

constexpr size_t homeOf(Place place, std::string_view name) {
  auto hash = static_cast<uint32_t>(place);
  for (const char c : name) hash = 31 * hash + static_cast<uint8_t>(c);
  return hash % entryCount;
}

struct Index {
  std::array<Entry, entryCount> names;       // open addressing
  std::array<Entry, mostPatterns> patterns;  // in the order of the table
  size_t patternCount = 0;
};

constexpr Index propertyIndex = [] {
  static_assert(std::size(table::properties) <= UINT8_MAX);
  Index made;
  for (size_t row = 0; row < std::size(table::properties); row++) {
    const Property& property = table::properties[row];
    forEachName(property, [&](std::string_view name) {
      size_t at = homeOf(property.place, name);
      while (made.names[at].length != 0) at = (at + 1) % entryCount;
      (name.ends_with('*') ? made.patterns.at(made.patternCount++) : made.names[at]) = {
          static_cast<uint8_t>(row), static_cast<uint8_t>(name.size()),
          static_cast<uint16_t>(name.data() - property.names.data())};
    });
  }
  return made;
}();

std::string_view nounFor(Place place) {
  switch (place) {
    case Place::ValueAttribute:
    case Place::Attribute: return "the attribute ";
    case Place::Feature: return "the target feature ";
    case Place::Comdat: return "the comdat kind ";
    case Place::Convention: return "the calling convention ";
    case Place::Metadata: return "the metadata ";
    case Place::ModuleFlag: return "the module flag ";
    default: return "";
  }
}

}  // namespace

const Property* findProperty(Place place, std::string_view name) {
  for (size_t at = homeOf(place, name); propertyIndex.names[at].length != 0; at = (at + 1) % entryCount) {
    const Entry& entry = propertyIndex.names[at];
    if (entry.property().place == place && entry.name() == name) return &entry.property();
  }
  for (const Entry& entry : std::span(propertyIndex.patterns).first(propertyIndex.patternCount)) {
    if (entry.property().place == place && name.starts_with(entry.name().substr(0, entry.length - 1)))
      return &entry.property();
  }
  return nullptr;
}

Verdict verdictOn(Place place, std::string_view name) {
  const Property* property = findProperty(place, name);
  return property != nullptr ? property->verdict : Verdict::Refused;
}

void admit(Place place, std::string_view name, Location location) {
  if (verdictOn(place, name) >= Verdict::Refused) refuse(place, name, location);
}

void refuse(Place place, std::string_view name, Location location) {
  const std::string cause = fmt::format("{}'{}' is not supported", nounFor(place), name);
  // The table lists only the conventions that have been implemented.
  if (place != Place::Convention && findProperty(place, name) == nullptr) failUnknown(location, cause);
  fail(location, "{}", cause);
}

void refuseValue(Place place, std::string_view name, std::string_view value, Location location) {
  fail(location, "{}'{}' is not supported with the value '{}'", nounFor(place), name, value);
}

}  // namespace usm::llvm
