#pragma once

#include "formats/llvm/translate/debug_metadata.h"
#include "formats/llvm/translate/function_translator.h"

namespace usm::llvm {

// A debug record, or a call of the intrinsic that it has replaced.
struct DebugRecord {
  enum class Kind : uint8_t { Declare, Value, Assign };

  // For the name of a record or an intrinsic, after "dbg_" or "llvm.dbg.". Nothing if it has no variable.
  static std::optional<Kind> kindNamed(std::string_view name);

  Kind kind = Kind::Value;
  Location location;
  MetadataId variable;
  DebugExpression expression;
  // The operand, if it is a local or a number.
  LocalId local;
  bool isDefinedLater = false;
  Operand number;
  bool hasAddress = false;  // of an assignment: the variable's memory is still there
};

// Collects what the debug metadata says of one body: its places, and notes on its variables. It adds nothing
// to the code.
class BodyDescriber {
 public:
  BodyDescriber(const DebugMetadata& metadata, const FunctionTranslator& translator, Function& function,
                Workspace& workspace);

  // By rising location.
  void attach(Location location, const IrLocation& place) {
    tables_.places.attachments.push_back({location.offset, place});
  }
  void setSubprogram(MetadataId id) { tables_.places.subprogram = id; }
  // The anchor lies in the LLVM block at hand.
  void add(const DebugRecord& record, NoteAnchor anchor);
  // After the translator has finished.
  void finish();

 private:
  // A note that stays without a value until its local is known to be defined there.
  struct Doubt {
    DebugRecord record;
    VariableNotes::NoteId note;
    NoteAnchor anchor;
  };
  struct Tables {
    BodyPlaces places;
    std::vector<Doubt> doubts;
    IdVector<RegisterId, NoteAnchor> definitions;
  };

  VariableNote noteFor(const DebugRecord& record, const Value& value) const;
  void findDefinitions();
  void followUnpacking(NoteAnchor definition);
  void settle(const Doubt& doubt);

  const DebugMetadata& metadata_;
  const FunctionTranslator& translator_;
  const Locals& locals_;
  Function& function_;
  Workspace& workspace_;
  Tables& tables_;
};

}  // namespace usm::llvm
