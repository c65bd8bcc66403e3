// The operands that the records of globals share. A record may end early, and the rest is then zeros.

#include "formats/llvm/bitcode/global_decoder.h"

namespace usm::llvm::bitcode {

constexpr uint64_t privateLinkage = 9;

Qualifiers GlobalDecoder::open(uint32_t number) {
  record_ = outline_.operandsOf(outline_.globals[number]);
  code_ = outline_.globals[number].code;
  constants_.setUser(record_.location());
  return {.location = record_.location()};
}

// A variable, an alias or an ifunc. In each, the linkage is the fourth operand.
bool GlobalDecoder::isPrivateData(uint32_t number) const {
  Operands operands = outline_.operandsOf(outline_.globals[number]);
  return outline_.globals[number].code != ModuleCode::Function && operands.left() >= 4 &&
         operands.take(4).back() == privateLinkage;
}

void GlobalDecoder::takeLinkage(Qualifiers& qualifiers) {
  using enum IrLinkage;
  static constexpr std::pair<uint64_t, IrLinkage> linkages[] = {{0, External},
                                                                {2, Appending},
                                                                {3, Internal},
                                                                {7, ExternWeak},
                                                                {8, Common},
                                                                {privateLinkage, Internal},
                                                                {12, AvailableExternally},
                                                                {16, Weak},
                                                                {17, WeakOdr},
                                                                {18, LinkOnce},
                                                                {19, LinkOnceOdr}};
  const uint64_t code = record_.take();
  const auto* found = std::ranges::find(linkages, code, &std::pair<uint64_t, IrLinkage>::first);
  if (found == std::end(linkages)) index_.stream.failUnknown(qualifiers.location, "the linkage", code);
  qualifiers.linkage = found->second;
}

void GlobalDecoder::takeAlignmentAndSection(Qualifiers& qualifiers) {
  qualifiers.alignment = alignmentOfStorage(record_.take(), qualifiers.location);
  const uint64_t section = record_.take();
  if (section > sections_.size()) failMalformed(qualifiers.location, "a section is not defined");
  if (section != 0) qualifiers.section = sections_[section - 1];
  index_.budget.spend(qualifiers.section.size(), qualifiers.location);
}

void GlobalDecoder::takeVisibility(Qualifiers& qualifiers) {
  static constexpr Visibility visibilities[] = {Visibility::Default, Visibility::Hidden,
                                                Visibility::Protected};
  const uint64_t code = record_.takeOr(0);
  if (code >= std::size(visibilities)) index_.stream.failUnknown(qualifiers.location, "the visibility", code);
  qualifiers.visibility = visibilities[code];
}

// Local-dynamic only saves calls over general-dynamic, and works in the same places.
void GlobalDecoder::takeThreadModel(Qualifiers& qualifiers) {
  using enum ThreadModel;
  static constexpr std::optional<ThreadModel> models[] = {std::nullopt, GeneralDynamic, GeneralDynamic,
                                                          InitialExec, LocalExec};
  const uint64_t code = record_.takeOr(0);
  if (code >= std::size(models))
    index_.stream.failUnknown(qualifiers.location, "the thread-local model", code);
  qualifiers.threadModel = models[code];
}

void GlobalDecoder::takeComdat(Qualifiers& qualifiers) {
  const uint64_t number = record_.takeOr(0);
  if (number > comdats_.size()) failMalformed(qualifiers.location, "a comdat is not defined");
  if (number != 0) qualifiers.comdat = comdats_[number - 1];
  index_.budget.spend(qualifiers.comdat.name.size(), qualifiers.location);
}

// One that nothing here honours.
void GlobalDecoder::admitHarmless(std::string_view name) {
  if (verdictOn(Place::Qualifier, name) != Verdict::Harmless)
    refuse(Place::Qualifier, name, record_.location());
  lastHarmless_ = name;
}

void GlobalDecoder::takeUnnamedAddress() {
  const uint64_t code = record_.takeOr(0);
  judge(code != 0, code == 1 ? "unnamed_addr" : "local_unnamed_addr");
}

void GlobalDecoder::takeStorageClass() {
  const uint64_t code = record_.takeOr(0);
  judge(code != 0, code == 1 ? "dllimport" : "dllexport");
}

// The offset and size of its name.
void GlobalDecoder::takePartition() {
  record_.takeOr(0);
  takeQualifier("partition");
}

void GlobalDecoder::takeSanitizers() {
  uint64_t bits = record_.takeOr(0);
  for (const char* name :
       {"no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit"})
    judge((std::exchange(bits, bits >> 1) & 1) != 0, name);
  if (bits != 0) index_.stream.failUnknown(record_.location(), "the sanitizer", bits);
}

void GlobalDecoder::addAttributes(const AttributeList& list, Qualifiers& qualifiers) const {
  qualifiers.attributes = list.function->attributes;
  for (Attribute& attribute : qualifiers.attributes) attribute.location = qualifiers.location;
}

void GlobalDecoder::finishRecord() const { record_.expectEnd(index_.stream, static_cast<uint32_t>(code_)); }

void GlobalDecoder::readComdats() {
  uint64_t lastKind = 0;
  for (const Outline::Item& item : outline_.comdats) {
    const uint64_t kind = outline_.operandsOf(item).take();
    if (kind == 0 || kind >= std::size(comdatKindNames))
      index_.stream.failUnknown(item.location, "the comdat kind", kind);
    if (std::exchange(lastKind, kind) != kind) admit(Place::Comdat, comdatKindNames[kind], item.location);
    if (item.name.empty()) fail(item.location, "a comdat needs a name");
    comdats_.push_back({item.name, comdatKindNames[kind] != "nodeduplicate"});
  }
}

}  // namespace usm::llvm::bitcode
