#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/ir/module.h"

// Sections, in terms that belong to no object format.
namespace usm {

using SectionId = Id<struct SectionTag>;

enum class SectionKind : uint8_t {
  Text,
  ReadOnly,
  RelocatedReadOnly,  // read-only once the loader has written the addresses in it
  Data,
  Zeros,
  ThreadData,
  ThreadZeros,
  // Arrays of the addresses of functions.
  EarlyConstructors,
  Constructors,
  Destructors,
  Note,
  // The constant pool, which has no symbols.
  Constants,
  JumpTables,
  ExceptionTables,
  Addresses,  // through which those tables, which hold only distances, reach other objects' symbols
  Other,      // the input has named it, and only its access says what it is for
};

// What may be done with a section besides reading it.
using SectionAccess = uint8_t;
namespace section_access {
enum : SectionAccess { Write = 1, Execute = 2, ThreadLocal = 4 };
}

constexpr SectionAccess usualAccessOf(SectionKind kind) {
  using namespace section_access;
  switch (kind) {
    case SectionKind::Text: return Execute;
    case SectionKind::ThreadData:
    case SectionKind::ThreadZeros: return Write | ThreadLocal;
    case SectionKind::RelocatedReadOnly:
    case SectionKind::Addresses:
    case SectionKind::Data:
    case SectionKind::Zeros:
    case SectionKind::EarlyConstructors:
    case SectionKind::Constructors:
    case SectionKind::Destructors: return Write;
    default: return 0;
  }
}

struct Section {
  std::string name;
  ComdatId comdat;  // sections of one name are distinct if this differs
  SectionKind kind = SectionKind::Other;
  SectionAccess access = 0;  // the input may ask for more than is usual for the kind
  bool isAccessFixed = false;
  bool isRetained = false;
  bool needsLinker = false;  // its name has a meaning that the in-memory loader does not carry out
  // If not 0, it holds constants of this size, and the linker may merge equal ones.
  uint32_t mergeSize = 0;
  uint64_t priority = UINT64_MAX;  // of constructors and destructors: the lowest comes first
  Location location;               // of its first symbol

  bool isWritable() const { return (access & section_access::Write) != 0; }
  bool isExecutable() const { return (access & section_access::Execute) != 0; }
  bool isThreadLocal() const { return (access & section_access::ThreadLocal) != 0; }
  bool holdsOnlyZeros() const { return kind == SectionKind::Zeros || kind == SectionKind::ThreadZeros; }
  bool isOfPool() const { return kind == SectionKind::Constants || kind == SectionKind::JumpTables; }
  bool isReadOnlyOnceLoaded() const {
    return kind == SectionKind::RelocatedReadOnly || kind == SectionKind::Addresses;
  }
};

// How one object format names sections.
struct SectionNaming {
  // For a definition that names no section. The kind is one of Text to ThreadZeros.
  std::string_view (*usualName)(SectionKind kind, bool isRetained);
  // For such a definition that is to have a section of its own.
  std::string (*ownName)(SectionKind kind, std::string_view symbol);
  // `mark` is some underscores, to avoid a name that is taken. No two calls with different arguments give the
  // same name.
  std::string (*nameForConstants)(uint32_t mergeSize, std::string_view mark);
  std::string (*nameBesideCode)(SectionKind kind, const Section& code, std::string_view mark);
  // What the name alone says of a section. Fails for a name that the format keeps for itself.
  Section (*describe)(std::string_view name, Location location);
};

}  // namespace usm
