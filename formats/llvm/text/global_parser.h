#pragma once

#include "formats/llvm/text/module_index.h"
#include "formats/llvm/translate/globals.h"

namespace usm::llvm {

// Reads the headers of functions, and variables and aliases.
class GlobalParser {
 public:
  GlobalParser(ModuleIndex& index, const Outline& outline)
      : index_(index), outline_(outline), scanner_(index.source, 0), translator_(index.context) {}

  // Enters their names into the index.
  void declareAll();
  void readAll();

 private:
  using Item = Outline::Item;

  bool isWithin(const Item& item) const { return scanner_.location().offset < item.end; }
  void expectEnd(const Item& item) const {
    if (scanner_.location().offset != item.end) scanner_.failExpecting("a top-level item such as 'define'");
  }

  // qualifier_parser.cpp
  Qualifiers readPrefix(const Item& item);
  bool acceptPrefixWord(Qualifiers& qualifiers);
  ThreadModel readThreadModel();
  void readQualifier(const Item& item, Qualifiers& qualifiers);
  void skipHarmlessQualifier();
  bool acceptAttachment();
  void readFunctionSuffix(const Item& item, FunctionHeader& header);
  void readVariableSuffix(const Item& item, Qualifiers& qualifiers);

  // global_parser.cpp
  void readFunction(const Item& item, Global& global);
  void readIntrinsic(const Item& item, const Global& global);
  bool readConstancy();
  void classifyVariable(const Item& item, Global& global);
  void readVariable(const Item& item, const Global& global);
  void skipInitialiser(const Item& item);
  void readAlias(const Item& item, const Global& global, const Qualifiers& qualifiers, bool isIndirect);
  void readSpecialVariable(const Item& item, const Global& global);
  void readStartupEntry(SpecialVariable list);

  ModuleIndex& index_;
  const Outline& outline_;
  Scanner scanner_;
  GlobalTranslator translator_;
  std::vector<uint32_t> debugNodes_;  // that the item at hand has as its !dbg
  bool saysExternal_ =
      false;  // the last prefix has that word, or another that leaves the definition to others
};

}  // namespace usm::llvm
