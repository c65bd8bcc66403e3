// The format is in the System V ABI, under "Archive File". The index is the member "/": a count, the offset
// of a member for each symbol, and then their names. The member "//" holds the names that do not fit a
// header.
#include "tools/rustc/archive.h"

#include <ar.h>

#include <boost/endian/conversion.hpp>
#include <charconv>
#include <map>

#include "engine/support/error.h"

namespace usm::rustc {
namespace {

constexpr size_t wordSize = 4;
constexpr size_t sizeField = offsetof(ar_hdr, ar_size);
constexpr size_t sizeDigits = sizeof(ar_hdr::ar_size);

std::string_view take(std::string_view& bytes, size_t count) {
  if (count > bytes.size()) fail({}, "an archive ends too early");
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

size_t decimal(std::string_view field) {
  size_t number = 0;
  if (std::from_chars(field.begin(), field.end(), number).ec != std::errc())
    fail({}, "an archive is not in the format of GNU ar, or has more than 4 GiB");
  return number;
}

size_t takeWord(std::string_view& bytes) {
  return boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(take(bytes, wordSize).data()));
}

void appendWord(std::string& bytes, size_t number) {
  if (number > UINT32_MAX) fail({}, "an archive has more than 4 GiB");
  bytes.resize(bytes.size() + wordSize);
  boost::endian::store_big_u32(reinterpret_cast<unsigned char*>(&bytes[bytes.size() - wordSize]),
                               static_cast<uint32_t>(number));
}

std::map<size_t, std::vector<std::string_view>> symbolsByOffset(std::string_view index) {
  std::map<size_t, std::vector<std::string_view>> symbols;
  for (std::string_view offsets = take(index, takeWord(index) * wordSize); !offsets.empty(); take(index, 1))
    symbols[takeWord(offsets)].push_back(take(index, index.find('\0')));
  return symbols;
}

size_t sizeOfMember(size_t byteCount) { return sizeof(ar_hdr) + byteCount + byteCount % 2; }

void appendMember(std::string& archive, std::string_view header, std::string_view bytes) {
  archive += fmt::format("{}{:<{}}" ARFMAG, header.substr(0, sizeField), bytes.size(), sizeDigits);
  archive.append(bytes).append(bytes.size() % 2, '\n');
}

}  // namespace

Archive::Archive(std::string_view bytes) {
  std::map<size_t, std::vector<std::string_view>> symbols;
  std::string_view longNames;
  for (std::string_view rest = bytes.substr(magic.size()); !rest.empty();) {
    const size_t offset = bytes.size() - rest.size();
    const std::string_view header = take(rest, sizeof(ar_hdr));
    const std::string_view contents = take(rest, decimal(header.substr(sizeField, sizeDigits)));
    take(rest, std::min(contents.size() % 2, rest.size()));
    std::string_view name = header;
    if (header.starts_with("/ ")) {
      symbols = symbolsByOffset(contents);
      continue;
    }
    if (header.starts_with("//")) {
      longNames = contents;
    } else if (header.starts_with('/')) {
      name = longNames.substr(decimal(header.substr(1)));
    }
    members.push_back({header, name.substr(0, name.find('/')), contents, std::move(symbols[offset])});
  }
}

std::string Archive::bytes() const {
  size_t count = 0;
  std::string names;
  for (const Member& member : members) {
    count += member.symbols.size();
    for (const std::string_view symbol : member.symbols) (names += symbol) += '\0';
  }
  std::string index;
  appendWord(index, count);
  size_t offset = magic.size() + sizeOfMember((1 + count) * wordSize + names.size());
  for (const Member& member : members) {
    for (size_t i = 0; i < member.symbols.size(); i++) appendWord(index, offset);
    offset += sizeOfMember(member.bytes.size());
  }

  std::string archive(magic);
  archive.reserve(offset);
  appendMember(archive, fmt::format("{:<16}{:<12}{:<6}{:<6}{:<8}", "/", 0, 0, 0, 0), index + names);
  for (const Member& member : members) appendMember(archive, member.header, member.bytes);
  return archive;
}

}  // namespace usm::rustc
