#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/support/name_hash.h"
#include "formats/llvm/text/outline.h"

namespace usm::llvm {

// Reads types. Once the definitions have been read, any thread may use it.
class TypeParser {
 public:
  TypeParser(std::string_view source, TypeStore& types);

  void readDefinitions(const std::vector<Outline::Item>& definitions);

  // Any type but that of a function.
  [[gnu::always_inline]] const IrType* read(Scanner& scanner, uint32_t depth = 0) {
    // The commonest, where a blank or a comma ends them, with no branch on which it is.
    const char* const text = scanner.position();
    const Spelling& common = spellings_[placeOf(text)];
    const char after = text[common.length];
    if (((load<uint64_t>(text) ^ common.bytes) << common.unusedBits) != 0 || (after != ' ' && after != ','))
      return readOther(scanner, depth);
    const char* const next = text + common.length + (after == ' ' ? 1 : 0);
    if (mayGoOn(*next)) return readOther(scanner, depth);
    scanner.moveTo(next);
    return common.type;
  }
  [[gnu::always_inline]] const IrType* readSized(Scanner& scanner, uint32_t depth = 0) {
    const Location location = scanner.location();
    const IrType* type = read(scanner, depth);
    if (!type->isSized()) failUnsized(location, type);
    return type;
  }
  static void refuseAddressSpace(Scanner& scanner);

  TypeStore& store;

 private:
  struct Named {
    Location definition;
    uint32_t end = 0;
    const IrType* type = nullptr;
  };

  struct Spelling {
    uint64_t bytes = 0;
    uint8_t length = 0;
    uint8_t unusedBits = 0;
    const IrType* type = nullptr;
  };

  static size_t placeOf(const char* text) { return static_cast<uint8_t>(text[1] + 2 * text[2]) % 64; }
  // With more space, "addrspace" or a typed pointer's star.
  static bool mayGoOn(char c) { return opensSpace(c) || c == 'a' || c == '*'; }

  const IrType* readOther(Scanner& scanner, uint32_t depth);
  const IrType* readKeyword(Scanner& scanner);
  const IrType* readSequence(Scanner& scanner, char closer, uint32_t depth);
  std::vector<IrType::Member> readMembers(Scanner& scanner, bool isPacked, uint32_t depth);
  const IrType* resolve(std::string_view name, Location location, uint32_t depth);

  std::string_view source_;
  std::array<Spelling, 64> spellings_;  // by placeOf; an empty one matches nothing
  boost::unordered_flat_map<std::string_view, Named, NameHash> named_;
};

}  // namespace usm::llvm
