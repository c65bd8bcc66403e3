#include "formats/llvm/bitcode/reader.h"

#include "formats/llvm/bitcode/global_decoder.h"
#include "formats/llvm/translate/module_flags.h"
#include "formats/llvm/translate/versions.h"

namespace usm::llvm::bitcode {
namespace {

// Steps that any module may take, however small it is. A table whose rows are all alike takes one row's bits.
constexpr uint64_t moduleAllowance = uint64_t{1} << 22;

// A node of a behaviour, a name and a value.
void readModuleFlag(ModuleIndex& index, uint64_t node, ModuleFlags& flags, Location list) {
  const MetadataTable& metadata = index.metadata;
  Record record;
  const bool isNode = metadata.readNode(node, record, index.budget) && record.left() == 3 &&
                      (record.code<MetadataCode>() == MetadataCode::Node ||
                       record.code<MetadataCode>() == MetadataCode::DistinctNode);
  const std::optional<std::string_view> name = isNode ? metadata.string(record.take(2)[1] - 1) : std::nullopt;
  if (!name) failMalformed(list, "a module flag has no name");
  const Location location = record.location();
  index.budget.spend(name->size(), location);
  if (!ModuleFlags::needsValue(*name, location)) return;
  const uint64_t value = record.take() - 1;
  const std::optional<int64_t> number =
      metadata.readNode(value, record, index.budget) ? index.integerIn(record) : std::nullopt;
  number ? flags.add(*name, *number, location)
         : flags.add(*name, metadata.string(value).value_or(""), location);
}

void readModuleFlags(ModuleIndex& index) {
  ModuleFlags flags(index.context);
  for (const auto& [name, location, nodes] : index.metadata.lists) {
    if (nodes.empty() || verdictOn(Place::Metadata, name) == Verdict::Harmless) continue;
    flags.checkNamedMetadata(name, location);
    if (name != ModuleFlags::listName) continue;
    for (const uint64_t node : nodes) readModuleFlag(index, node, flags, location);
  }
  flags.finish();
}

void addAssembly(Module& module, const Outline::Text& assembly) {
  for (std::string_view rest = module.keep(assembly.text); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    module.assembly.push_back({line, assembly.location});
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
}

void readTopLevel(ModuleIndex& index) {
  const Outline& outline = *index.outline;
  addAssembly(index.context.module, outline.assembly);
  GlobalDecoder globals(index);
  globals.declareAll();
  index.types.read(index.stream, outline.types, index.context);
  index.attributes.read(index.stream, outline.attributeGroups, outline.attributeLists, index.types,
                        index.context);
  if (Record record; outline.constants)
    index.constants.read(index.stream, outline.constants, index.types, record);
  readModuleFlags(index);
  globals.readAll();
}

}  // namespace

ModuleIndex::ModuleIndex(std::unique_ptr<Outline> found, Module& indexed, const TargetMachine& machine)
    : outline(std::move(found)),
      stream(outline->stream),
      context(indexed, machine),
      budget(moduleAllowance, 8 * stream.bytes.size()),
      metadata(stream, outline->metadata) {
  for (size_t family = 0; family < admittedFlags_.size(); family++) {
    for (size_t bit = 0; bit < std::size(flagNames[family]) && !flagNames[family][bit].empty(); bit++) {
      if (verdictOn(Place::Promise, flagNames[family][bit]) < Verdict::Refused)
        admittedFlags_[family] |= uint64_t{1} << bit;
    }
  }
  readNames();
}

// Of the kinds of metadata, and of the scopes of atomic instructions.
void ModuleIndex::readNames() {
  Record record;
  for (Cursor cursor(stream, outline->metadataKinds); outline->metadataKinds && cursor.nextRecord(record);) {
    if (record.code<MetadataCode>() != MetadataCode::Kind)
      stream.failUnknown(record.location(), "the metadata", record.code<uint32_t>());
    const uint64_t kind = record.take();
    std::string name = record.takeText();
    if (name == "dbg") debugKind = kind;
    if (name == "prof") profileKind = kind;
    if (verdictOn(Place::Metadata, name) >= Verdict::Refused) refusedKinds_[kind] = std::move(name);
  }
  uint64_t scope = 0;
  for (Cursor cursor(stream, outline->syncScopes); outline->syncScopes && cursor.nextRecord(record);
       scope++) {
    if (record.takeText() == "singlethread") singleThreadScope = scope;
  }
}

void ModuleIndex::refuseFlags(Flags family, uint64_t bits, Location location) const {
  const auto& names = flagNames[static_cast<size_t>(family)];
  const auto bit = static_cast<size_t>(std::countr_zero(bits & ~admittedFlags_[static_cast<size_t>(family)]));
  if (bit >= std::size(names) || names[bit].empty()) stream.failUnknown(location, "the flag", bit);
  refuse(Place::Promise, names[bit], location);
}

void ModuleIndex::admitAttachment(uint64_t kind, Location location) const {
  if (const auto found = refusedKinds_.find(kind); found != refusedKinds_.end())
    refuse(Place::Metadata, found->second, location);
}

std::optional<int64_t> ModuleIndex::integerIn(Record& node, const ConstantTable* own) const {
  if (node.code<MetadataCode>() != MetadataCode::Value) return std::nullopt;
  const uint64_t number = node.take(2)[1];
  const ConstantTable& table = own != nullptr && own->has(number) ? *own : constants;
  if (!table.has(number) || !table[number].isReady()) return std::nullopt;
  const auto& [type, operand] = table[number].ready;
  if (!type->isInteger()) return std::nullopt;
  return type->bits == 1 ? operand.value & 1 : operand.value;
}

std::unique_ptr<BodyReader> indexModule(Module& module, const TargetChooser& chooseTarget) {
  auto outline = std::make_unique<Outline>(module.source);
  const std::string producer = outline->stream.producer;
  try {
    const TargetMachine machine = chooseTarget({outline->triple.text, outline->triple.location});
    checkDataLayout(machine, outline->dataLayout.text, outline->dataLayout.location);
    auto index = std::make_unique<ModuleIndex>(std::move(outline), module, machine);
    readTopLevel(*index);
    return index;
  } catch (const CompileError& error) {
    failNamingProducer(error, producer);
  }
}

}  // namespace usm::llvm::bitcode
