#include "object/section_plan.h"

#include <bit>

namespace usm {
namespace {

// The sizes of constants that linkers know sections for.
constexpr uint32_t smallestMerged = 4;
constexpr uint32_t largestMerged = 32;

SectionAccess accessAskedBy(const Symbol& symbol) {
  SectionAccess asked = 0;
  for (const char letter : symbol.sectionFlags) {
    switch (letter) {
      case 'w': asked |= section_access::Write; break;
      case 'x': asked |= section_access::Execute; break;
      case 'T': asked |= section_access::ThreadLocal; break;
      case 'a':
      case 'R':
      case 'b': break;  // which say nothing of access
      default:
        fail(symbol.location, "the section flags '{}' are not supported: only a, w, x, T, R and b are",
             symbol.sectionFlags);
    }
  }
  return asked;
}

// In these functions, `data` is null for a function.
SectionKind usualKindOf(const Module& module, const Symbol& symbol, const Data* data) {
  if (data == nullptr) return SectionKind::Text;
  if (symbol.isThreadLocal) return data->isAllZeros() ? SectionKind::ThreadZeros : SectionKind::ThreadData;
  if (symbol.isReadOnly) {
    return data->hasAddresses() && !module.hasFixedAddresses ? SectionKind::RelocatedReadOnly
                                                             : SectionKind::ReadOnly;
  }
  return data->isAllZeros() ? SectionKind::Zeros : SectionKind::Data;
}

void checkFit(const Symbol& symbol, const Data* data, const Section& section) {
  if (data == nullptr && !section.isExecutable()) {
    fail(symbol.location, "the function '{}' is in the section '{}', which is not executable", symbol.name,
         section.name);
  }
  if (data != nullptr && !symbol.isReadOnly && symbol.sectionFlags.empty() && !section.isWritable()) {
    fail(symbol.location, "the variable '{}' is in the section '{}', which is not writable", symbol.name,
         section.name);
  }
  if (symbol.isThreadLocal != section.isThreadLocal()) {
    fail(symbol.location, "only one of '{}' and its section '{}' is thread-local", symbol.name, section.name);
  }
  if (section.holdsOnlyZeros() && (data == nullptr || !data->isAllZeros())) {
    fail(symbol.location, "'{}' is in the section '{}', which holds only zeros", symbol.name, section.name);
  }
}

void checkAddresses(const Module& module, const Data& data) {
  const Symbol& holder = module.symbols[data.symbol];
  for (const Data::Piece& piece : data.pieces) {
    if (piece.kind != Data::Piece::Kind::Address) continue;
    if (piece.size != 4 && piece.size != 8) {
      fail(holder.location, "an address in '{}' has {} bytes, but needs 4 or 8", holder.name, piece.size);
    }
    if (module.symbols[piece.symbol].isThreadLocal) {
      fail(holder.location, "'{}' cannot hold the address of '{}', which differs from thread to thread",
           holder.name, module.symbols[piece.symbol].name);
    }
  }
}

void checkAlias(const Module& module, const Alias& alias) {
  const Symbol& symbol = module.symbols[alias.symbol];
  const Symbol& target = module.symbols[alias.target];
  if (target.linkage == Linkage::Common) {
    fail(symbol.location, "'{}' cannot be an alias of '{}', which is common", symbol.name, target.name);
  }
  if (target.kind == Symbol::Kind::Function && alias.offset != 0) {
    fail(symbol.location, "the alias '{}' cannot have an offset into a function", symbol.name);
  }
}

template <class Visit>
void forEachDefinition(const Module& module, Visit visit) {
  for (const FunctionDefinition& function : module.functions) visit(function.symbol, nullptr);
  for (const Data& data : module.data) visit(data.symbol, &data);
}

}  // namespace

std::string_view SectionPlan::nameFor(const Symbol& symbol, SectionKind kind) {
  if (!symbol.section.empty()) return symbol.section;
  if (symbol.comdat || (kind == SectionKind::Text ? module_.hasFunctionSections : module_.hasDataSections))
    return ownNames_.emplace_front(naming_.ownName(kind, symbol.name));
  return naming_.usualName(kind, symbol.isRetained);
}

SectionId SectionPlan::choose(const Symbol& symbol, const Data* data) {
  if (symbol.linkage == Linkage::Common) {
    if (symbol.comdat) fail(symbol.location, "'{}' is common, so it cannot be in a comdat", symbol.name);
    if (data == nullptr || !data->isAllZeros() || !symbol.section.empty() || symbol.isRetained) {
      fail(symbol.location,
           "'{}' is common, so it must be data that is all zeros and names no section, and cannot be "
           "retained",
           symbol.name);
    }
    return {};
  }
  const SectionKind kind = usualKindOf(module_, symbol, data);
  const std::string_view name = nameFor(symbol, kind);
  Named& named = byName_[{name, symbol.comdat}];
  if (!named.id) {
    named.id = sections.push(naming_.describe(name, symbol.location));
    sections[named.id].comdat = symbol.comdat;
    named.hasKindByName = sections[named.id].kind != SectionKind::Other;
  }

  // Until a name or flags fix the access, it follows the contents.
  Section& section = sections[named.id];
  if (!symbol.sectionFlags.empty()) {
    const SectionAccess asked = accessAskedBy(symbol);
    if (!std::exchange(section.isAccessFixed, true)) section.access |= asked;
    if ((asked & ~section.access) != 0) {
      fail(symbol.location, "the flags '{}' conflict with those that the section '{}' already has",
           symbol.sectionFlags, section.name);
    }
  } else if (!section.isAccessFixed) {
    // Thread-local data cannot join a section whose name makes it an ordinary one.
    section.access |= usualAccessOf(kind) & ~(named.hasKindByName ? section_access::ThreadLocal : 0);
  }

  const auto says = [&](char letter) { return symbol.sectionFlags.find(letter) != std::string_view::npos; };
  section.isRetained = section.isRetained || symbol.isRetained || says('R');
  if (says('b') && !section.holdsOnlyZeros()) {
    if (named.hasKindByName)
      fail(symbol.location, "the flag 'b' conflicts with the type that the section '{}' has by its name",
           section.name);
    section.kind = SectionKind::Zeros;
  }
  return named.id;
}

SectionId SectionPlan::find(std::string_view name, ComdatId comdat) const {
  const auto found = byName_.find({name, comdat});
  return found != byName_.end() ? found->second.id : SectionId();
}

bool SectionPlan::isTaken(const Section& section) const {
  return find(section.name, section.comdat) || module_.find(section.name);
}

Section SectionPlan::sectionFor(const PoolEntry& entry, SymbolId function) const {
  if (entry.isJumpTable()) return sectionBeside(SectionKind::JumpTables, function);
  Section section{.kind = SectionKind::Constants, .location = module_.symbols[function].location};
  const size_t size = entry.bytes.size();
  if (std::has_single_bit(size) && size >= smallestMerged && size <= largestMerged && entry.alignment <= size)
    section.mergeSize = static_cast<uint32_t>(size);
  for (std::string mark;; mark += '_') {
    section.name = naming_.nameForConstants(section.mergeSize, mark);
    if (!isTaken(section)) return section;
  }
}

Section SectionPlan::sectionBeside(SectionKind kind, SymbolId function) const {
  return sectionBeside(kind, sections[sectionOf[function]], module_.symbols[function].location);
}

// GNU ld takes two addresses in one section for the same personality. Gold's --gc-sections keeps the section
// only if its name has this word.
Section SectionPlan::sectionOfPersonality(SymbolId personality) const {
  const Symbol& symbol = module_.symbols[personality];
  return sectionBeside(SectionKind::Addresses, {.name = fmt::format("personality.{}", symbol.name)},
                       symbol.location);
}

Section SectionPlan::sectionBeside(SectionKind kind, const Section& code, Location location) const {
  Section section{.comdat = code.comdat, .kind = kind, .access = usualAccessOf(kind), .location = location};
  for (std::string mark;; mark += '_') {
    section.name = naming_.nameBesideCode(kind, code, mark);
    if (!isTaken(section)) return section;
  }
}

SectionPlan::SectionPlan(const Module& module, const SectionNaming& naming)
    : module_(module), naming_(naming) {
  sectionOf.assign(module.symbols.size());
  forEachDefinition(module,
                    [&](SymbolId id, const Data* data) { sectionOf[id] = choose(module.symbols[id], data); });
  forEachDefinition(module, [&](SymbolId id, const Data* data) {
    if (sectionOf[id]) checkFit(module.symbols[id], data, sections[sectionOf[id]]);
    if (data != nullptr) checkAddresses(module, *data);
  });
  for (const Alias& alias : module.aliases) {
    checkAlias(module, alias);
    sectionOf[alias.symbol] = sectionOf[alias.target];
  }
}

}  // namespace usm
