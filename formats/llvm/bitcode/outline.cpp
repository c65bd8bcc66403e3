#include "formats/llvm/bitcode/outline.h"

#include <algorithm>
#include <charconv>

#include "formats/llvm/bitcode/reader.h"
#include "formats/llvm/translate/versions.h"

namespace usm::llvm::bitcode {
namespace {

constexpr std::string_view magic = "BC\xC0\xDE";
constexpr std::string_view wrapperMagic = "\xDE\xC0\x17\x0B";

// A wrapper's words are its magic, a version, and the offset and size of the bitcode.
std::string_view unwrapped(std::string_view file) {
  if (!file.starts_with(wrapperMagic)) return file;
  const uint64_t offset = load<uint32_t>(file.data() + 8);
  const uint64_t size = load<uint32_t>(file.data() + 12);
  if (offset + size > file.size() || offset % 4 != 0) failMalformed({0}, "the wrapper does not fit the file");
  return file.substr(offset, size);
}

[[noreturn]] void refuseProducer(std::string_view producer) {
  fail({}, "the bitcode is from {}, but only LLVM {} to {} can be read", producer, oldestVersion,
       newestVersion);
}

}  // namespace

bool hasMagic(std::string_view file) { return file.starts_with(magic) || file.starts_with(wrapperMagic); }

Outline::Outline(std::string_view file) : stream{.bytes = file} {
  if (file.size() >= fileSizeLimit) fail({}, "the input is too large: the limit for bitcode is 1 GiB");
  readModule(readContainer());
}

// Gives the module's block.
Block Outline::readContainer() {
  constexpr uint64_t headerBits = 64;  // tools may pad the file with less than a block
  const std::string_view bitcode = unwrapped(stream.bytes);
  if (!bitcode.starts_with(magic))
    fail({}, "the file is not LLVM bitcode: it does not start with 'BC' 0xC0 0xDE");
  const auto start = 8 * static_cast<uint64_t>(bitcode.data() - stream.bytes.data());
  const uint64_t end = start + 8 * (bitcode.size() & ~size_t{3});
  Block module;
  Block block{.end = start + 8 * magic.size()};
  while (block.end + headerBits < end) {
    block = Cursor::topLevelBlock(stream, block.end, end);
    const Location location = locationAt(block.start);
    if (block.code == BlockCode::Identification) {
      checkProducer(block);
    } else if (stream.producer.empty()) {
      refuseProducer("a producer that does not name itself");
    } else if (block.code == BlockCode::Module) {
      if (std::exchange(module, block))
        fail(location, "bitcode with several modules is not supported: compile without -fsplit-lto-unit");
    } else if (block.code == BlockCode::StringTable) {
      Record record;
      if (Cursor(stream, block).nextRecord(record)) names_ = record.takeBlob();
    } else if (block.code != BlockCode::SymbolTable) {
      stream.failUnknown(location, "the block", static_cast<uint32_t>(block.code));
    }
  }
  if (!module || names_.data() == nullptr)
    failMalformed(locationAt(end), module ? "the string table is missing" : "the module is missing");
  return module;
}

// Such as "LLVM22.1.2-rust-1.95.0-stable".
void Outline::checkProducer(const Block& identification) {
  enum class Code : uint32_t { Producer = 1, Epoch };
  constexpr std::string_view opening = "LLVM";
  constexpr size_t longestShown = 80;
  Record record;
  std::string name;
  uint64_t epoch = 0;
  for (Cursor cursor(stream, identification); cursor.nextRecord(record);) {
    if (record.code<Code>() == Code::Producer) name = record.takeText().substr(0, longestShown);
    if (record.code<Code>() == Code::Epoch) epoch = record.take();
  }
  if (!name.starts_with(opening)) refuseProducer(fmt::format("'{}'", name));
  unsigned version = 0;
  std::from_chars(name.data() + opening.size(), name.data() + name.size(), version);
  stream.producer = name.insert(opening.size(), " ");
  if (version < oldestVersion || version > newestVersion) refuseProducer(stream.producer);
  if (epoch != 0) stream.failUnknown(record.location(), "the epoch", epoch);
}

void Outline::readModule(const Block& block) {
  Record record;
  Cursor cursor(stream, block);
  for (Cursor::Entry entry; (entry = cursor.next(record)) != Cursor::Entry::End;)
    entry == Cursor::Entry::Block ? noteBlock(cursor.inner()) : noteRecord(record);
  if (bodyCount_ != defined_.size())
    failMalformed(globals[defined_[bodyCount_]].location, "a function's body is missing");
}

void Outline::noteRecord(Record& record) {
  constexpr uint64_t formatVersion = 2;  // with relative values and a string table
  const Location location = record.location();
  switch (record.code<ModuleCode>()) {
    case ModuleCode::Version:
      if (const uint64_t version = record.take(); version != formatVersion)
        stream.failUnknown(location, "the module's format", version);
      return;
    case ModuleCode::Triple: triple = {record.takeText(), location}; return;
    case ModuleCode::DataLayout: dataLayout = {record.takeText(), location}; return;
    case ModuleCode::Assembly: assembly = {record.takeText(), location}; return;
    case ModuleCode::SectionName: return sections.push_back(record.takeText());
    case ModuleCode::Variable:
    case ModuleCode::Function:
    case ModuleCode::Alias:
    case ModuleCode::IndirectFunction:
    case ModuleCode::Comdat: return noteItem(record);
    case ModuleCode::CollectorName:  // a function that names one is refused
    case ModuleCode::ValueNamesOffset:
    case ModuleCode::SourceFileName:
    case ModuleCode::Hash: return;
  }
  stream.failUnknown(location, "the module's record", record.code<uint32_t>());
}

void Outline::noteItem(Record& record) {
  constexpr size_t isDeclaredOperand = 2;  // of a function
  const auto code = record.code<ModuleCode>();
  const uint64_t offset = record.take();
  const uint64_t size = record.take();
  if (offset > names_.size() || size > names_.size() - offset)
    failMalformed(record.location(), "a name lies outside the string table");
  const std::span<const uint64_t> operands = record.takeRest();
  if (operands_.size() + operands.size() > UINT32_MAX)
    failMalformed(record.location(), "there are too many globals");
  if (code == ModuleCode::Function && operands.size() > isDeclaredOperand && operands[isDeclaredOperand] == 0)
    defined_.push_back(globals.size());
  (code == ModuleCode::Comdat ? comdats : globals)
      .push_back({code, record.location(), static_cast<uint32_t>(operands_.size()),
                  static_cast<uint32_t>(operands.size()), names_.substr(offset, size)});
  std::ranges::copy(operands, operands_.extend(operands.size()));
}

void Outline::noteBlock(const Block& block) {
  const Location location = locationAt(block.start);
  const auto keep = [&](Block& place) {
    if (std::exchange(place, block)) failMalformed(location, "the module has two blocks of one kind");
  };
  switch (block.code) {
    case BlockCode::BlockInfo: return Cursor::readBlockInfo(stream, block);
    case BlockCode::Types: return keep(types);
    case BlockCode::AttributeGroups: return keep(attributeGroups);
    case BlockCode::AttributeLists: return keep(attributeLists);
    case BlockCode::Constants: return keep(constants);
    case BlockCode::MetadataKinds: return keep(metadataKinds);
    case BlockCode::Metadata: return keep(metadata);
    case BlockCode::SyncScopes: return keep(syncScopes);
    case BlockCode::Function:
      if (bodyCount_ == defined_.size()) failMalformed(location, "a body belongs to no function");
      return keep(globals[defined_[bodyCount_++]].body);
    // These are for LLVM's lazy loader, its optimiser and its linker.
    case BlockCode::ValueNames:
    case BlockCode::UseLists:
    case BlockCode::BundleTags:
    case BlockCode::ThinSummary:
    case BlockCode::FullSummary: return;
    default: stream.failUnknown(location, "the block", static_cast<uint32_t>(block.code));
  }
}

}  // namespace usm::llvm::bitcode
