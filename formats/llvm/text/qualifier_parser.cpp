// The words before a global's type, and what follows its parameters or its initialiser.

#include "formats/llvm/text/attribute_parser.h"
#include "formats/llvm/text/global_parser.h"

namespace usm::llvm {
namespace {

std::optional<IrLinkage> linkageNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, IrLinkage> linkages[] = {
      {"private", IrLinkage::Internal},
      {"internal", IrLinkage::Internal},
      {"external", IrLinkage::External},
      {"available_externally", IrLinkage::AvailableExternally},
      {"linkonce", IrLinkage::LinkOnce},
      {"linkonce_odr", IrLinkage::LinkOnceOdr},
      {"weak", IrLinkage::Weak},
      {"weak_odr", IrLinkage::WeakOdr},
      {"extern_weak", IrLinkage::ExternWeak},
      {"common", IrLinkage::Common},
      {"appending", IrLinkage::Appending}};
  for (const auto& [spelling, linkage] : linkages) {
    if (spelling == name) return linkage;
  }
  return std::nullopt;
}

}  // namespace

// Local-dynamic only saves calls over general-dynamic, and works in the same places.
ThreadModel GlobalParser::readThreadModel() {
  if (!scanner_.accept('(')) return ThreadModel::GeneralDynamic;
  const ThreadModel model = scanner_.acceptWord("initialexec") ? ThreadModel::InitialExec
                            : scanner_.acceptWord("localexec") ? ThreadModel::LocalExec
                                                               : ThreadModel::GeneralDynamic;
  if (model == ThreadModel::GeneralDynamic && !scanner_.acceptWord("localdynamic"))
    refuse(Place::Qualifier, scanner_.peekWord(), scanner_.location());
  scanner_.expect(')');
  return model;
}

bool GlobalParser::acceptPrefixWord(Qualifiers& qualifiers) {
  const std::string_view name = scanner_.readWord();
  if (const std::optional<IrLinkage> linkage = linkageNamed(name)) {
    qualifiers.linkage = *linkage;
    saysExternal_ = linkage == IrLinkage::External || linkage == IrLinkage::ExternWeak;
  } else if (name == "dso_local") {
    qualifiers.isDsoLocal = true;
  } else if (name == "hidden" || name == "protected") {
    qualifiers.visibility = name == "hidden" ? Visibility::Hidden : Visibility::Protected;
  } else if (name == "thread_local") {
    qualifiers.threadModel = readThreadModel();
  } else if (name == "externally_initialized") {
    qualifiers.isExternallyInitialized = true;
  } else if (name != "unnamed_addr" && name != "local_unnamed_addr" && name != "dso_preemptable" &&
             name != "default") {
    scanner_.moveTo(name.data());
    if (findProperty(Place::Qualifier, name) != nullptr) admit(Place::Qualifier, name, scanner_.location());
    return false;
  }
  return true;
}

// From the start of the item.
Qualifiers GlobalParser::readPrefix(const Item& item) {
  scanner_.moveTo(index_.source.data() + item.start);
  debugNodes_.clear();
  while (item.isFunction && acceptAttachment()) {
  }
  Qualifiers qualifiers{.location = item.location};
  saysExternal_ = false;
  while (acceptPrefixWord(qualifiers)) {
  }
  return qualifiers;
}

// One `!kind !node`.
bool GlobalParser::acceptAttachment() {
  const Location location = scanner_.location();
  if (!scanner_.accept('!')) return false;
  const std::string_view kind = scanner_.readBareName().text;
  admit(Place::Metadata, kind, location);
  if (kind == "dbg" && scanner_.peek() == '!' && isDigit(scanner_.position()[1]))
    debugNodes_.push_back(Scanner(scanner_).readName('!').number);
  scanner_.skipMetadata();
  return true;
}

void GlobalParser::skipHarmlessQualifier() {
  const std::string_view name = scanner_.peekWord();
  if (name.empty()) scanner_.failExpecting("a qualifier such as 'align'");
  if (verdictOn(Place::Qualifier, name) != Verdict::Harmless)
    refuse(Place::Qualifier, name, scanner_.location());
  scanner_.skip(name);
}

void GlobalParser::readQualifier(const Item& item, Qualifiers& qualifiers) {
  const Location location = scanner_.location();
  if (scanner_.acceptWord("align")) {
    qualifiers.alignment = scanner_.readAlignment();
  } else if (scanner_.acceptWord("section")) {
    qualifiers.section = withoutEscapes(index_.context.module, scanner_.readString());
  } else if (scanner_.acceptWord("comdat")) {
    Name name = item.name;
    if (scanner_.accept('(')) {
      name = scanner_.readName('$');
      scanner_.expect(')');
    }
    if (name.text.empty()) fail(location, "a comdat needs a name");
    qualifiers.comdat = {name.isPlain ? name.text : withoutEscapes(index_.context.module, name.text),
                         !outline_.comdatsOfOne.contains(name.text)};
  } else if (!acceptAttachment()) {
    skipHarmlessQualifier();
  }
}

void GlobalParser::readFunctionSuffix(const Item& item, FunctionHeader& header) {
  Qualifiers& qualifiers = header.qualifiers;
  while (isWithin(item)) {
    const std::string_view name = scanner_.peekWord();
    if (scanner_.acceptWord("personality")) {
      scanner_.expectWord("ptr");
      const Location location = scanner_.location();
      header.personality = scanner_.peek() == '@' ? index_.readGlobal(scanner_).symbol : SymbolId();
      if (!header.personality) fail(location, "a personality must be the name of a function");
    } else if (scanner_.peek() == '!' || (!name.empty() && findProperty(Place::Qualifier, name) != nullptr)) {
      readQualifier(item, qualifiers);
    } else {
      readAttributeOfGlobal(scanner_, index_, qualifiers.attributes);
    }
  }
}

void GlobalParser::readVariableSuffix(const Item& item, Qualifiers& qualifiers) {
  while (scanner_.accept(',')) readQualifier(item, qualifiers);
  while (scanner_.peek() == '#' || scanner_.peek() == '"')
    readAttributeOfGlobal(scanner_, index_, qualifiers.attributes);
  expectEnd(item);
}

}  // namespace usm::llvm
