#include "formats/llvm/bitcode/body_walk.h"

#include "formats/llvm/bitcode/reader.h"

namespace usm::llvm::bitcode {
namespace {

uint32_t countConstants(const Stream& stream, const Block& block, Record& record) {
  uint32_t count = 0;
  for (Cursor cursor(stream, block); cursor.nextRecord(record);)
    count += record.code<ConstantCode>() != ConstantCode::SetType ? 1 : 0;
  return count;
}

// Leaves the record of a call at the callee's type.
void skipToCalleeType(Record& record) {
  const uint64_t markers = record.take(2)[1];
  switch (record.code<FunctionCode>()) {
    case FunctionCode::Invoke: record.take(2); break;
    case FunctionCode::CallBranch: record.take(record.take(2)[1]); break;
    default: record.take((markers & CallMarkers::hasFlags) != 0 ? 1 : 0);
  }
}

// Both count from 1. Empty if the location is not an instruction's.
std::string instructionAt(const Stream& stream, const Block& body, Location location) {
  Record record;
  Cursor cursor(stream, body);
  for (uint64_t block = 1, instruction = 1; locationAt(cursor.position()).offset <= location.offset;) {
    const Cursor::Entry entry = cursor.next(record);
    if (entry == Cursor::Entry::End) break;
    const RecordRole role =
        entry == Cursor::Entry::Record ? roleOf(record.code<FunctionCode>()) : RecordRole::Note;
    if (role == RecordRole::Note) continue;
    if (record.location().offset == location.offset)
      return fmt::format("block {}, instruction {}, ", block, instruction);
    const bool endsBlock = role == RecordRole::Terminator || role == RecordRole::BranchingCall;
    block += endsBlock ? 1 : 0;
    instruction = endsBlock ? 1 : instruction + 1;
  }
  return {};
}

void describeGlobal(const Outline& outline, Location location, std::string& place) {
  constexpr size_t longestName = 500;
  for (const Outline::Item& item : outline.globals) {
    const bool isInBody = locationAt(item.body.start).offset <= location.offset &&
                          location.offset < locationAt(item.body.end).offset;
    if (!isInBody && item.location.offset != location.offset) continue;
    place = item.name.empty() ? "in a global without a name, "
                              : fmt::format("in @{}{}, ", item.name.substr(0, longestName),
                                            item.name.size() > longestName ? "..." : "");
    if (isInBody) place += instructionAt(outline.stream, item.body, location);
    return;
  }
}

}  // namespace

RecordRole roleOf(FunctionCode code) {
  using enum FunctionCode;
  switch (code) {
    case BlockCount:
    case SameDebugLocation:
    case DebugLocation:
    case OperandBundle:
    case BlockAddressUsers:
    case DebugValue:
    case DebugDeclare:
    case DebugAssign:
    case DebugSimpleValue:
    case DebugLabel:
    case DebugDeclareValue: return RecordRole::Note;
    case Store:
    case AtomicStore:
    case Fence: return RecordRole::Effect;
    case Call: return RecordRole::Call;
    case Invoke:
    case CallBranch: return RecordRole::BranchingCall;
    case Return:
    case Branch:
    case Switch:
    case IndirectBranch:
    case Unreachable:
    case Resume:
    case CleanupReturn:
    case CatchReturn: return RecordRole::Terminator;
    default: return RecordRole::Result;
  }
}

// A call names its callee by the distance from its own number, so the values have to be counted.
bool callsByName(const ModuleIndex& index, uint32_t function, std::string_view opening) {
  const Outline::Item& item = index.outline->globals[function];
  const TypeList& types = index.types;
  auto next = static_cast<uint32_t>(
      index.constants.end() + types.function(index.functionTypes[function], item.location).parameters.size());
  Record record;
  Cursor cursor(index.stream, item.body);
  for (Cursor::Entry entry; (entry = cursor.next(record)) != Cursor::Entry::End;) {
    if (entry == Cursor::Entry::Block) {
      if (cursor.inner().code == BlockCode::Constants)
        next += countConstants(index.stream, cursor.inner(), record);
      continue;
    }
    const RecordRole role = roleOf(record.code<FunctionCode>());
    if (role == RecordRole::Result) next++;
    if (role != RecordRole::Call && role != RecordRole::BranchingCall) continue;
    skipToCalleeType(record);
    const FunctionType& type = types.function(record.take(), record.location());
    const Global* callee = index.findGlobal(next - static_cast<uint32_t>(record.take()));
    if (callee != nullptr && callee->name.starts_with(opening)) return true;
    if (types.find(type.result) != &index.context.types.voidType) next++;
  }
  return false;
}

// Assembly is among the constants of a body, which come before its instructions.
bool hasAssembly(const ModuleIndex& index, uint32_t function) {
  Record record;
  Cursor cursor(index.stream, index.outline->globals[function].body);
  for (Cursor::Entry entry; (entry = cursor.next(record)) != Cursor::Entry::End;) {
    if (entry != Cursor::Entry::Block) {
      if (roleOf(record.code<FunctionCode>()) != RecordRole::Note) break;
    } else if (cursor.inner().code == BlockCode::Constants) {
      for (Cursor constants(index.stream, cursor.inner()); constants.nextRecord(record);) {
        if (record.code<ConstantCode>() == ConstantCode::InlineAssembly) return true;
      }
    }
  }
  return false;
}

std::string describePlace(std::string_view file, Location location) {
  std::string place;
  try {
    describeGlobal(Outline(file), location, place);
  } catch (const CompileError&) {
    // The fault that is being reported hides the rest.
  }
  return fmt::format("{}at byte {:#x}", place, uint64_t{location.offset} * bitsPerLocation / 8);
}

}  // namespace usm::llvm::bitcode
