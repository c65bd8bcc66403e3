// Nodes name each other in any order. So each becomes a DebugNode as it comes, and what it names is put aside
// until all are there.
#include "formats/llvm/translate/debug_metadata.h"

#include <algorithm>

#include "engine/debug/dwarf_operations.h"
#include "formats/llvm/translate/debug_node_meanings.h"

namespace usm::llvm {

class DebugMetadata::Linker {
 public:
  struct Links {
    MetadataId scope, type, related, elements, templateParameters;
  };
  struct Global {
    MetadataId variable, expression;
  };

  explicit Linker(DebugMetadata& owner) : owner_(owner), unit_(*owner.unit) {}

  bool run(std::span<const MetadataId> unitIds, const Module& module) {
    std::vector<const DebugFields*> chosen;
    for (const MetadataId id : unitIds) {
      if (owner_.at(id).kind == Kind::Unit) chosen.push_back(&units[owner_.at(id).index]);
    }
    if (chosen.empty() || owner_.at(chosen[0]->file).kind != Kind::File) return false;
    elementsLeft_ = listSharingLimit * (listElements.size() + owner_.entries_.size());
    linkFiles(files[owner_.at(chosen[0]->file).index]);
    linkBlockFiles();
    if (chosen[0]->encoding - 1 < UINT16_MAX) unit_.language = static_cast<uint16_t>(chosen[0]->encoding);
    unit_.producer = chosen[0]->name;
    unit_.hasOnlyLines =
        std::ranges::none_of(chosen, [](const auto* each) { return each->index == DebugFields::fullDebug; });
    unknown_ = unit_.nodes.push({});
    for (DebugNodeId id(0); id != unknown_; id.index++) link(unit_.nodes[id], links[id]);
    cutCycles();
    const auto inOrderOfSymbols = attachments;
    std::ranges::stable_sort(attachments, {}, &Attachment::first);
    for (const DebugFields* each : chosen) addRoots(*each, module);
    // No unit lists the pieces into which LLVM has split a global.
    for (const auto& [id, symbol] : inOrderOfSymbols) {
      if (owner_.at(id).kind == Kind::Global) addGlobal(id, module);
    }
    return true;
  }

  IdVector<DebugNodeId, Links> links;
  FlatArray<MetadataId> listElements;
  FlatArray<std::array<uint32_t, 2>> lists;  // the first element and the count
  std::vector<SourceFile> files;
  std::vector<DebugFields> units;
  std::vector<Global> globals;
  using Attachment = std::pair<MetadataId, SymbolId>;
  std::vector<Attachment> attachments;

 private:
  // Each node gets a copy of its lists. Real ones are shared, if at all, by a few nodes.
  static constexpr size_t listSharingLimit = 16;
  static constexpr size_t blockFileNestingLimit = 64;  // it also ends a cycle

  void linkFiles(const SourceFile& main) {
    const std::vector<uint32_t> numbers = numberFiles(owner_, main, files);
    for (Entry& entry : owner_.entries_) {
      if (entry.kind != Kind::Node && entry.kind != Kind::BlockFile) continue;
      const Entry& file = owner_.at(MetadataId(entry.file));
      entry.file = file.kind == Kind::File ? numbers[file.index] : noFile;
      if (entry.kind != Kind::Node) continue;
      DebugNode& node = unit_.nodes[DebugNodeId(entry.index)];
      if (entry.file == noFile) node.line = 0;
      if (node.line != 0) node.file = entry.file;
    }
  }

  void linkBlockFiles() {
    std::vector<std::pair<Entry*, uint32_t>> found;
    for (Entry& entry : owner_.entries_) {
      if (entry.kind != Kind::BlockFile) continue;
      const Entry* outer = &entry;
      for (size_t depth = 0; outer->kind == Kind::BlockFile && depth < blockFileNestingLimit; depth++)
        outer = &owner_.at(MetadataId(outer->index));
      found.emplace_back(&entry, outer->kind == Kind::Node ? outer->index : DebugNodeId::none);
    }
    for (const auto& [entry, node] : found) entry->index = node;
  }

  DebugNodeId find(MetadataId id) const {
    const Entry& entry = owner_.at(id);
    return entry.kind == Kind::Node || entry.kind == Kind::BlockFile ? DebugNodeId(entry.index)
                                                                     : DebugNodeId();
  }
  // Where none would mean void.
  DebugNodeId findType(MetadataId id) const {
    const DebugNodeId node = find(id);
    return node || !id ? node : unknown_;
  }

  std::span<const MetadataId> elementsOf(MetadataId list) {
    if (owner_.at(list).kind != Kind::List) return {};
    const auto [first, count] = lists[owner_.at(list).index];
    if (count > elementsLeft_) return {};
    elementsLeft_ -= count;
    return {listElements.begin() + first, count};
  }
  void appendNodes(std::vector<DebugNodeId>& nodes, MetadataId list) {
    const std::span<const MetadataId> elements = elementsOf(list);
    if (nodes.empty()) nodes.reserve(elements.size());
    for (const MetadataId element : elements) {
      if (const DebugNodeId node = find(element)) nodes.push_back(node);
    }
  }

  void link(DebugNode& node, const Links& named) {
    node.scope = find(named.scope);
    node.type = findType(named.type);
    node.related = find(named.related);
    if (named.templateParameters) appendNodes(node.templateParameters, named.templateParameters);
    if (node.tag == DebugNode::Tag::SubroutineType) return linkSignature(node, named.elements);
    if (named.elements) appendNodes(node.elements, named.elements);
  }

  // C's `int f()` comes as a result and a "...".
  void linkSignature(DebugNode& node, MetadataId list) {
    constexpr uint16_t dialectsOfC[] = {0x01, 0x02, DebugUnit::c99, 0x1D, 0x2C};
    const std::span<const MetadataId> types = elementsOf(list);
    node.elements.reserve(types.size());
    for (const MetadataId type : types) node.elements.push_back(findType(type));
    if (std::ranges::count(dialectsOfC, unit_.language) != 0 && (types.size() != 2 || types[1]))
      node.flags |= DebugNode::Prototyped;
  }

  // A type may only lead back to itself through a member. A debugger would follow any other cycle for ever.
  void cutCycles() {
    IdVector<DebugNodeId, DebugNodeId> reachedFrom;
    reachedFrom.assign(unit_.nodes.size());
    for (DebugNodeId start(0); start != unknown_; start.index++) {
      for (DebugNodeId id = start; id && !reachedFrom[id]; id = unit_.nodes[id].type) {
        reachedFrom[id] = start;
        if (DebugNodeId& next = unit_.nodes[id].type; next && reachedFrom[next] == start) next = unknown_;
      }
    }
  }

  void addRoots(const DebugFields& fields, const Module& module) {
    for (const MetadataId list : {fields.enums, fields.retainedTypes, fields.imports})
      appendNodes(unit_.retained, list);
    for (const MetadataId id : elementsOf(fields.elements)) {
      if (owner_.at(id).kind == Kind::Global) addGlobal(id, module);
    }
  }

  void addGlobal(MetadataId id, const Module& module) {
    const Global global = std::exchange(globals[owner_.at(id).index], {});  // it may be listed again
    DescribedGlobal described{.variable = find(global.variable)};
    if (!described.variable || unit_.nodes[described.variable].tag != DebugNode::Tag::Variable) return;
    const DebugExpression expression =
        global.expression ? owner_.expressionOf(global.expression) : DebugExpression();
    described.piece = expression.piece;
    if (expression.isExpressible && expression.isStackValue && expression.startsWithConstant)
      described.operations = owner_.keep(std::string(expression.operations) + operation::StackValue);
    if (expression.isExpressible && !expression.isStackValue) {
      const auto attached = std::ranges::lower_bound(attachments, id, {}, &Attachment::first);
      if (attached != attachments.end() && attached->first == id &&
          isStored(module.symbols[attached->second])) {
        described.symbol = attached->second;
        described.operations = expression.operations;
      }
    }
    unit_.globals.push_back(described);
  }

  static bool isStored(const Symbol& symbol) {
    return symbol.kind == Symbol::Kind::Data && symbol.isDefined && symbol.linkage != Linkage::Available;
  }

  DebugMetadata& owner_;
  DebugUnit& unit_;
  DebugNodeId unknown_;
  size_t elementsLeft_ = 0;
};

DebugMetadata::DebugMetadata() : linker_(std::make_unique<Linker>(*this)) {}

DebugMetadata::~DebugMetadata() {
  for (const std::atomic<const BodyPlaces*>& places : bodies_) delete places.load();
}

const DebugMetadata::Entry& DebugMetadata::at(MetadataId id) const {
  static constexpr Entry missing;
  return id.index < entries_.size() ? entries_[id] : missing;
}

void DebugMetadata::enter(MetadataId id, Kind kind, size_t index, MetadataId file) {
  if (id.index >= entries_.size()) entries_.resize(size_t{id.index} + 1);
  entries_[id] = {kind, static_cast<uint32_t>(index), file.index};
}

void DebugMetadata::reserve(size_t nodeCount) { unit->nodes.reserve(nodeCount + 1); }

void DebugMetadata::add(MetadataId id, const DebugFields& fields) {
  switch (fields.kind) {
    case DebugFields::Kind::Other: return;
    case DebugFields::Kind::Location:
      enter(id, Kind::Location, locations_.size());
      return locations_.push_back(fields.location());
    case DebugFields::Kind::File:
      enter(id, Kind::File, linker_->files.size());
      return linker_->files.push_back({std::string(fields.text), std::string(fields.name)});
    case DebugFields::Kind::CompileUnit:
      enter(id, Kind::Unit, linker_->units.size());
      return linker_->units.push_back(fields);
    case DebugFields::Kind::GlobalVariableExpression:
      enter(id, Kind::Global, linker_->globals.size());
      return linker_->globals.push_back({fields.type, fields.value});
    case DebugFields::Kind::LexicalBlockFile:
      return enter(id, Kind::BlockFile, fields.scope.index, fields.file);
    default: return addNode(id, fields);
  }
}

void DebugMetadata::addNode(MetadataId id, const DebugFields& fields) {
  using enum DebugNode::Tag;
  const DebugNodeId nodeId = unit->nodes.push({});
  DebugNode& node = unit->nodes[nodeId];
  describe(node, fields);
  Linker::Links links{fields.scope, fields.type, fields.declaration, fields.elements, fields.templateParams};
  switch (node.tag) {
    case None: links = {}; break;
    case Enumerator: {
      // Text does not say how wide it is.
      const auto low = static_cast<int64_t>(fields.enumerator);
      const bool isNarrow =
          fields.enumerator == (fields.isUnsigned ? static_cast<uint64_t>(low) : static_cast<Bits128>(low));
      Value& value = values_.emplace_back();
      std::memcpy(value.bytes.data(), &fields.enumerator, sizeof fields.enumerator);
      node.value = {value.bytes.data(), isNarrow ? sizeof low : sizeof fields.enumerator};
      break;
    }
    case Subrange:
      node.lowerBound = integerOf(fields.lowerBound);
      // -1 stands for an array without a bound.
      if (const std::optional<int64_t> count = integerOf(fields.value); count >= 0) node.count = count;
      links.related = fields.value;
      break;
    case Member:
      // A bit field has the offset of its storage unit there.
      if (!node.has(DebugNode::BitField)) node.value = bytesOf(fields.value);
      break;
    case Variable:
    case TemplateValue: node.value = bytesOf(fields.value); break;
    case TemplateTemplate: node.value = fields.text; break;
    case TemplatePack: links.elements = fields.value; break;
    case TemplateAlias: links.templateParameters = fields.value; break;
    case PointerToMember: links.related = fields.value; break;
    case VariantPart: links.related = fields.discriminator; break;
    default:
      if (!links.related) links.related = fields.holder;
  }
  linker_->links.push(links);
  enter(id, Kind::Node, nodeId.index, fields.file);
}

void DebugMetadata::addList(MetadataId id, std::span<const MetadataId> elements) {
  FlatArray<MetadataId>& all = linker_->listElements;
  enter(id, Kind::List, linker_->lists.size());
  linker_->lists.push_back({static_cast<uint32_t>(all.size()), static_cast<uint32_t>(elements.size())});
  std::ranges::copy(elements, all.extend(elements.size()));
}

void DebugMetadata::addExpression(MetadataId id, std::span<const uint64_t> elements) {
  enter(id, Kind::Expression, expressions_.size());
  expressions_.push_back(translateExpression(elements, *this));
}

DebugMetadata::Value& DebugMetadata::valueFor(MetadataId id) {
  if (at(id).kind == Kind::Value) return values_[at(id).index];
  enter(id, Kind::Value, values_.size());
  return values_.emplace_back();
}

void DebugMetadata::addConstant(MetadataId id, const Constant& number) {
  if (!number.low.isImmediate()) return;
  const unsigned bits = number.type->bits;
  Bits128 whole = Bits128{number.high} << 64 | static_cast<uint64_t>(number.low.value);
  if (bits < 128) whole &= (Bits128{1} << bits) - 1;
  Value& value = valueFor(id);
  std::memcpy(value.bytes.data(), &whole, sizeof whole);
  value.size = static_cast<uint8_t>((bits + 7) / 8);
  if (number.type->isInteger() && !number.type->isWide()) value.integer = number.low.value;
}

void DebugMetadata::addValue(MetadataId id, uint32_t number) { valueFor(id).number = number; }

void DebugMetadata::attach(SymbolId variable, MetadataId globalExpression) {
  if (variable) linker_->attachments.emplace_back(globalExpression, variable);
}

bool DebugMetadata::finish(std::span<const MetadataId> units, const Module& module) {
  std::ranges::sort(regions_, {}, &Region::offset);
  return std::exchange(linker_, {})->run(units, module);
}

std::string_view DebugMetadata::bytesOf(MetadataId id) const {
  if (at(id).kind != Kind::Value) return {};
  const Value& value = values_[at(id).index];
  return {value.bytes.data(), value.size};
}

std::optional<int64_t> DebugMetadata::integerOf(MetadataId id) const {
  return at(id).kind == Kind::Value ? values_[at(id).index].integer : std::nullopt;
}

std::optional<uint32_t> DebugMetadata::valueOf(MetadataId id) const {
  return at(id).kind == Kind::Value ? values_[at(id).index].number : std::nullopt;
}

DebugExpression DebugMetadata::expressionOf(MetadataId id) const {
  return at(id).kind == Kind::Expression ? expressions_[at(id).index]
                                         : DebugExpression{.isExpressible = false};
}

IrLocation DebugMetadata::locationOf(MetadataId id) const {
  return at(id).kind == Kind::Location ? locations_[at(id).index] : IrLocation();
}

DebugNodeId DebugMetadata::variableOf(MetadataId id) const {
  const DebugNodeId node(at(id).index);
  const bool isVariable = at(id).kind == Kind::Node && unit->nodes[node].tag == DebugNode::Tag::Variable;
  return isVariable ? node : DebugNodeId();
}

}  // namespace usm::llvm
