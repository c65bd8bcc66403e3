#pragma once

#include <atomic>

#include "engine/code/assembly_text.h"
#include "engine/plugin/target.h"
#include "object/byte_chain.h"
#include "object/section_plan.h"

namespace usm {

// Writes a module as GNU assembly: the head, every function in order, and the tail. The directives mean
// the same on every ELF target. The module may lose definitions before the tail is written.
class AssemblyWriter {
 public:
  AssemblyWriter(const Module& module, const Target& target);

  void writeHead(std::string& output) const;
  // Any thread may call this.
  DescribedFunction writeFunction(const Function& function, Workspace& workspace, std::string& output) const;
  // The data, the aliases, and what closes the file. `functions` is all of them or, for no debug information,
  // none.
  void writeTail(std::span<const DescribedFunction> functions, std::string& output) const;

 private:
  void openDefinition(AssemblyText& text, SymbolId id, std::string_view type) const;
  void writePool(AssemblyText& text, SymbolId function) const;
  void nameExceptionTable(AssemblyText& text, SymbolId function) const;
  void writeExceptionTable(AssemblyText& text, SymbolId function) const;
  void noteReferences(const Function& function) const;
  void writeDeclarations(AssemblyText& text) const;
  void writeAliases(AssemblyText& text) const;
  void writeVariable(AssemblyText& text, const Data& data) const;

  const Module& module_;
  const Target& target_;
  SectionPlan plan_;
  std::string labelPrefix_;
  IdVector<SymbolId, uint32_t> functionNumbers_;  // which keep their labels apart
  // By symbol, if the module declares any whose visibility is not the default: whether code refers to it.
  mutable std::vector<std::atomic<bool>> isNamed_;
};

}  // namespace usm
