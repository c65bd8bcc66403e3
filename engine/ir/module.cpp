#include "engine/ir/module.h"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>

#include "engine/support/name_hash.h"

namespace usm {

bool isSetjmpFamily(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
  return name == "setjmp" || name == "sigsetjmp" || name == "savectx" || name == "vfork" ||
         name == "getcontext" || name == "sigsetjmp_cancel";
}

void Data::appendBytes(std::string_view more) {
  if (more.empty()) return;
  if (pieces.empty() || pieces.back().kind != Piece::Kind::Bytes) {
    pieces.push_back({Piece::Kind::Bytes, 0, {}, static_cast<int64_t>(bytes.size())});
  }
  bytes += more;
  pieces.back().size += more.size();
  size += more.size();
}

void Data::appendInteger(int64_t value, unsigned byteCount) {
  static_assert(std::endian::native == std::endian::little);
  appendBytes({std::bit_cast<std::array<char, 8>>(value).data(), byteCount});
}

void Data::appendZeros(uint64_t count) {
  if (count == 0) return;
  if (pieces.empty() || pieces.back().kind != Piece::Kind::Zeros) {
    pieces.push_back({Piece::Kind::Zeros, 0, {}, 0});
  }
  pieces.back().size += count;
  size += count;
}

void Data::appendAddress(SymbolId target, int64_t offset, unsigned byteCount) {
  pieces.push_back({Piece::Kind::Address, byteCount, target, offset});
  size += byteCount;
}

bool Data::isAllZeros() const {
  return !hasAddresses() && bytes.find_first_not_of('\0') == std::string::npos;
}

bool Data::hasAddresses() const {
  return std::any_of(pieces.begin(), pieces.end(),
                     [](const Piece& piece) { return piece.kind == Piece::Kind::Address; });
}

struct Module::SymbolIndex {
  boost::unordered_flat_map<std::string_view, SymbolId, NameHash> ids;
  boost::unordered_flat_map<std::string_view, ComdatId, NameHash> comdats;
};

Module::Module(std::string_view text, const Isa& initialIsa, const std::vector<const OpcodeRow*>& opcodeRows)
    : source(text),
      isa(&initialIsa),
      portableIsa(&initialIsa),
      rows(opcodeRows),
      symbolIndex_(std::make_unique<SymbolIndex>()) {}

Module::~Module() = default;

SymbolId Module::intern(std::string_view name, Location location) {
  const auto [entry, isNew] = symbolIndex_->ids.try_emplace(name, symbols.size());
  if (isNew) symbols.push({.name = name, .location = location});
  if (isNew && isSetjmpFamily(name)) markAsReturningTwice(symbols[entry->second]);
  return entry->second;
}

uint16_t Module::internCpu(std::string_view text, Location location) {
  // Real programs name a handful, so they are searched in turn. The limit keeps that time linear.
  constexpr size_t cpuLimit = 1024;
  const size_t index = static_cast<size_t>(std::ranges::find(cpus, text, &NamedCpu::text) - cpus.begin());
  if (index == cpuLimit) fail(location, "the functions of a module may name at most {} CPUs", cpuLimit);
  if (index == cpus.size()) cpus.push_back({text, location});
  return static_cast<uint16_t>(index + 1);
}

ComdatId Module::internComdat(const Comdat& comdat, Location location) {
  if (comdat.name.empty() || comdat.name.find('\0') != std::string_view::npos)
    fail(location, "a comdat's name cannot be empty or have a zero byte");
  const auto [entry, isNew] = symbolIndex_->comdats.try_emplace(comdat.name, comdats.size());
  if (isNew) comdats.push(comdat);
  if (comdats[entry->second].isDeduplicated != comdat.isDeduplicated)
    fail(location, "only some members of the comdat '{}' say 'nodeduplicate'", comdat.name);
  return entry->second;
}

SymbolId Module::find(std::string_view name) const {
  const auto entry = symbolIndex_->ids.find(name);
  return entry == symbolIndex_->ids.end() ? SymbolId() : entry->second;
}

}  // namespace usm
