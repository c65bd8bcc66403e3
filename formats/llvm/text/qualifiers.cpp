#include "formats/llvm/text/qualifiers.h"

#include <algorithm>

namespace usm::llvm {
namespace {

// Local-dynamic only saves calls over general-dynamic, and works in the same places.
ThreadModel readThreadModel(Scanner& scanner) {
  if (!scanner.accept('(')) return ThreadModel::GeneralDynamic;
  const ThreadModel model = scanner.acceptWord("initialexec") ? ThreadModel::InitialExec
                            : scanner.acceptWord("localexec") ? ThreadModel::LocalExec
                                                              : ThreadModel::GeneralDynamic;
  if (model == ThreadModel::GeneralDynamic && !scanner.acceptWord("localdynamic"))
    refuse(Place::Qualifier, scanner.peekWord(), scanner.location());
  scanner.expect(')');
  return model;
}

// False if the word is none of the prefix's.
bool notePrefixWord(std::string_view word, Prefix& prefix) {
  if (word == "private" || word == "internal") {
    prefix.linkage = Linkage::Local;
  } else if (word == "weak" || word == "weak_odr" || word == "linkonce" || word == "linkonce_odr") {
    prefix.linkage = Linkage::Weak;
    prefix.isOdr = word.ends_with("_odr");
    prefix.isDroppable = word.starts_with("linkonce");
  } else if (word == "common") {
    prefix.linkage = Linkage::Common;
  } else if (word == "external" || word == "extern_weak" || word == "available_externally") {
    prefix.isExternal = true;
    if (word == "extern_weak") prefix.linkage = Linkage::Weak;
  } else if (word == "hidden" || word == "protected") {
    prefix.visibility = word == "hidden" ? Visibility::Hidden : Visibility::Protected;
  } else if (word == "thread_local") {
    prefix.isThreadLocal = true;
  } else if (word == "appending") {
    prefix.isAppending = true;
  } else if (word == "externally_initialized") {
    prefix.isExternallyInitialized = true;
  } else {
    return word == "dso_local" || word == "unnamed_addr" || word == "local_unnamed_addr" ||
           word == "dso_preemptable" || word == "default";
  }
  return true;
}

}  // namespace

Prefix readPrefix(Scanner& scanner, const ModuleIndex& index) {
  Prefix prefix;
  bool isInSameFile = false;  // executable or library
  std::string_view word = scanner.peekWord();
  for (; notePrefixWord(word, prefix); word = scanner.peekWord()) {
    scanner.skip(word);
    isInSameFile |= word == "dso_local";
    if (word == "thread_local") prefix.threadModel = readThreadModel(scanner);
  }
  if (findProperty(Place::Qualifier, word) != nullptr) admit(Place::Qualifier, word, scanner.location());
  if (prefix.isThreadLocal && index.isForExecutable) {
    const bool mayBeAbsent = prefix.isExternal && prefix.linkage == Linkage::Weak;
    isInSameFile |=
        prefix.linkage == Linkage::Local || (prefix.visibility != Visibility::Default && !mayBeAbsent);
    prefix.threadModel =
        std::max(prefix.threadModel, isInSameFile ? ThreadModel::LocalExec : ThreadModel::InitialExec);
  }
  return prefix;
}

bool acceptAttachment(Scanner& scanner) {
  const Location location = scanner.location();
  if (!scanner.accept('!')) return false;
  admit(Place::Metadata, scanner.readBareName().text, location);
  scanner.readName('!');
  return true;
}

}  // namespace usm::llvm
