#pragma once

#include <array>
#include <atomic>
#include <deque>

#include "engine/ir/module.h"
#include "formats/llvm/translate/constants.h"
#include "formats/llvm/translate/debug_expressions.h"
#include "formats/llvm/translate/debug_fields.h"
#include "formats/llvm/translate/source_files.h"

namespace usm::llvm {

// The places of one body. Its reader collects them as it reads, and so they are not known before.
struct BodyPlaces {
  struct Attachment {
    uint32_t offset;  // of an instruction or a debug record
    IrLocation location;
  };

  MetadataId subprogram;
  FlatArray<Attachment> attachments;  // by rising offset
};

// Describes the source program by a module's debug metadata. A reader adds all the nodes, in any order, and
// then calls `finish`. What is missing or of the wrong kind only leaves something undescribed.
class DebugMetadata final : public SourceMap {
 public:
  DebugMetadata();
  ~DebugMetadata() override;

  // debug_metadata.cpp. A constant has to be added before the nodes that name it.
  void reserve(size_t nodeCount);
  void add(MetadataId id, const DebugFields& fields);
  void addList(MetadataId id, std::span<const MetadataId> elements);
  void addExpression(MetadataId id, std::span<const uint64_t> elements);
  void addConstant(MetadataId id, const Constant& number);
  // In bitcode: it stands for the value with that number.
  void addValue(MetadataId id, uint32_t number);
  void attach(SymbolId variable, MetadataId globalExpression);
  // False if none of `units` is a compile unit.
  bool finish(std::span<const MetadataId> units, const Module& module);

  std::optional<int64_t> integerOf(MetadataId id) const;
  std::optional<uint32_t> valueOf(MetadataId id) const;
  DebugExpression expressionOf(MetadataId id) const;
  IrLocation locationOf(MetadataId id) const;
  DebugNodeId variableOf(MetadataId id) const;

  // debug_places.cpp. A function is known by its symbol's location. Its body runs from `start` to the next
  // function or body. These are added before `finish`.
  void addBody(Location function, Location start);
  // Any thread may call it. It does nothing if the body has been read before.
  void keepPlaces(Location function, const BodyPlaces& places) const;

 private:
  enum class Kind : uint8_t {
    Missing,
    Node,
    BlockFile,
    Location,
    File,
    Unit,
    Global,
    List,
    Expression,
    Value,
  };
  static constexpr uint32_t noFile = UINT32_MAX;
  struct Entry {
    Kind kind = Kind::Missing;
    // Into the table of its kind. For a BlockFile: its scope, and after `finish` the node around it.
    uint32_t index = 0;
    uint32_t file = noFile;  // of a Node or a BlockFile: a MetadataId, and after `finish` a file's number
  };
  struct Value {
    std::array<char, 16> bytes{};
    uint8_t size = 0;  // 0 unless it is a number
    std::optional<int64_t> integer;
    std::optional<uint32_t> number;
  };
  struct Region {
    uint32_t offset;
    uint32_t body;
    bool isHeader;
  };
  class Linker;

  const Entry& at(MetadataId id) const;
  void enter(MetadataId id, Kind kind, size_t index, MetadataId file = {});
  Value& valueFor(MetadataId id);
  std::string_view bytesOf(MetadataId id) const;
  void addNode(MetadataId id, const DebugFields& fields);
  const Region* regionOf(Location location) const;
  SourcePlace placeIn(const IrLocation& location) const;
  SourcePlace placeOf(Location location, std::vector<InlinedCall>& calls) const override;

  IdVector<MetadataId, Entry> entries_;
  FlatArray<IrLocation> locations_;
  FlatArray<DebugExpression> expressions_;
  std::deque<Value> values_;        // nodes point into them
  std::unique_ptr<Linker> linker_;  // until `finish`
  std::vector<Region> regions_;
  mutable std::deque<std::atomic<const BodyPlaces*>> bodies_;
};

}  // namespace usm::llvm
