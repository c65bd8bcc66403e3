#pragma once

#include "formats/llvm/text/module_index.h"

namespace usm::llvm {

// What the words before a global's type say.
struct Prefix {
  Linkage linkage = Linkage::Exported;
  Visibility visibility = Visibility::Default;
  ThreadModel threadModel = ThreadModel::GeneralDynamic;  // the fastest that the global's linkage allows
  bool isExternal = false;                                // defined elsewhere, even if its contents are shown
  bool isOdr = false;
  bool isDroppable = false;
  bool isThreadLocal = false;
  bool isAppending = false;
  bool isExternallyInitialized = false;
};

Prefix readPrefix(Scanner& scanner, const ModuleIndex& index);

// Reads one `!kind !node` of a global, if one stands here.
bool acceptAttachment(Scanner& scanner);

}  // namespace usm::llvm
