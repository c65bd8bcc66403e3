#pragma once

#include "formats/llvm/bitcode/constant_decoder.h"
#include "formats/llvm/translate/globals.h"

namespace usm::llvm::bitcode {

// Reads the records of functions, variables and aliases. It takes them in the order that the text reader
// does, because that decides the order of symbols and data in the object.
class GlobalDecoder {
 public:
  explicit GlobalDecoder(ModuleIndex& index)
      : index_(index), outline_(*index.outline), translator_(index.context), constants_(index) {}

  void declareAll();
  void readAll();

 private:
  struct Variable {
    VariableHeader header;
    uint64_t type = 0;
    std::optional<uint64_t> initialiser;
  };

  // qualifier_decoder.cpp
  Qualifiers open(uint32_t number);
  bool isPrivateData(uint32_t number) const;
  void takeLinkage(Qualifiers& qualifiers);
  void takeAlignmentAndSection(Qualifiers& qualifiers);
  void takeVisibility(Qualifiers& qualifiers);
  void takeThreadModel(Qualifiers& qualifiers);
  void takeComdat(Qualifiers& qualifiers);
  void judge(bool isPresent, std::string_view name) {
    if (isPresent && name != lastHarmless_) admitHarmless(name);
  }
  void admitHarmless(std::string_view name);
  void takeQualifier(std::string_view name) { judge(record_.takeOr(0) != 0, name); }
  void takeUnnamedAddress();
  void takeStorageClass();
  void takePartition();
  void takeSanitizers();
  void addAttributes(const AttributeList& list, Qualifiers& qualifiers) const;
  void finishRecord() const;
  void readComdats();

  // global_decoder.cpp
  void addFunction(uint32_t number);
  void addIntrinsic(uint32_t number);
  Variable readVariable(uint32_t number);
  void classifyVariable(uint32_t number);
  void addVariable(uint32_t number);
  std::pair<Qualifiers, uint64_t> openAlias(uint32_t number);
  std::pair<Qualifiers, uint64_t> readAlias(uint32_t number);
  void classifyAlias(uint32_t number);
  void addAlias(uint32_t number);
  void addIndirectFunction(uint32_t number);
  Operand placeOf(uint64_t target);
  void addSpecialVariable(uint32_t number);
  void addStartupEntry(SpecialVariable list, uint64_t entry, Location location);
  void prepareAddresses();

  ModuleIndex& index_;
  const Outline& outline_;
  GlobalTranslator translator_;
  ConstantDecoder constants_;
  Operands record_;
  ModuleCode code_{};  // of that record
  std::vector<uint32_t> variables_, aliases_, indirectFunctions_, functions_;
  std::vector<std::string_view> sections_;
  std::vector<Comdat> comdats_;
  std::string_view lastHarmless_;  // of the qualifiers that were judged
};

}  // namespace usm::llvm::bitcode
