#include "formats/usm/printer.h"

#include "engine/plugin/dialect.h"
#include "formats/usm/body_printer.h"
#include "formats/usm/function_options.h"
#include "formats/usm/literals.h"
#include "formats/usm/signatures.h"
#include "formats/usm/type_printer.h"

namespace usm::text {
namespace {

constexpr size_t bytesPerLine = 64;

// Whether it is a library routine that the input does not name.
bool isImplicit(const Symbol& symbol) {
  return !symbol.isDefined && symbol.location.offset == Location::unknown;
}

void printLinkage(const Symbol& symbol, std::string& output) {
  if (symbol.linkage == Linkage::Local) output += symbol.isKept ? "local keep " : "local ";
  if (symbol.linkage == Linkage::Common) output += "common ";
  if (symbol.linkage == Linkage::Available) output += "available ";
  if (symbol.linkage == Linkage::Weak) output += "weak ";
  if (symbol.isOdr) output += "odr ";
  if (symbol.linkage == Linkage::Weak && symbol.isDroppable && !symbol.isKept) output += "droppable ";
  if (symbol.visibility == Visibility::Hidden) output += "hidden ";
  if (symbol.visibility == Visibility::Protected) output += "protected ";
  if (symbol.isDirect) output += "direct ";
}

void printThreadModel(const Symbol& symbol, std::string& output) {
  if (!symbol.isThreadLocal) return;
  output += "thread ";
  for (const auto& [model, word] : threadModelWords) {
    if (symbol.threadModel == model) (output += word) += ' ';
  }
}

void printRulesForCalls(const Symbol& symbol, std::string& output) {
  if (symbol.returnsTwice && !isSetjmpFamily(symbol.name)) output += "returnstwice ";
  if (symbol.mustNotBeCalled) output += "dontcall ";
  if (symbol.neverUnwinds) output += "nounwind ";
}

void printComdat(const Comdat& comdat, const Symbol& member, std::string& output) {
  output += comdat.isDeduplicated ? "comdat " : "comdat nodeduplicate ";
  if (comdat.name == member.name) return;
  printString(comdat.name, output);
  output += ' ';
}

void printAttributes(const Module& module, const Symbol& symbol, std::string& output) {
  printLinkage(symbol, output);
  printThreadModel(symbol, output);
  if (symbol.isRetained) output += "retain ";
  if (symbol.comdat) printComdat(module.comdats[symbol.comdat], symbol, output);
  if (symbol.section.empty()) return;
  output += "section ";
  printString(symbol.section, output);
  if (!symbol.sectionFlags.empty()) printString(symbol.sectionFlags, output += ' ');
  output += ' ';
}

void printDeclaration(const Module& module, const Symbol& symbol, std::string& output) {
  if (symbol.kind == Symbol::Kind::Function) {
    printLinkage(symbol, output);
    printRulesForCalls(symbol, output);
    printSignature(module, symbol, {}, output += "func ");
  } else {
    printLinkage(symbol, output += "extern ");
    printThreadModel(symbol, output);
    printSymbol(symbol, output);
  }
  output += '\n';
}

void printPiece(const Module& module, const Data& data, const Data::Piece& piece, std::string_view separator,
                std::string& output) {
  if (piece.kind == Data::Piece::Kind::Bytes) {
    const std::string_view bytes = std::string_view(data.bytes).substr(piece.offset, piece.size);
    for (size_t start = 0; start < bytes.size(); start += bytesPerLine) {
      printString(bytes.substr(start, bytesPerLine), output += separator);
    }
    return;
  }
  output += separator;
  if (piece.kind == Data::Piece::Kind::Zeros) {
    output += fmt::format("zero #{}", piece.size);
    return;
  }
  if (piece.size != bytesOf(Type::I64)) output += "relative ";
  printSymbol(module.symbols[piece.symbol], output);
  printOffset(piece.offset, output);
}

void printData(const Module& module, const Data& data, std::string& output) {
  const Symbol& symbol = module.symbols[data.symbol];
  printAttributes(module, symbol, output);
  output += fmt::format("align #{} {} ", data.alignment, symbol.isReadOnly ? "const" : "var");
  printSymbol(symbol, output);
  output += " {";
  const bool isOneLine = data.pieces.size() <= 4 && data.bytes.size() <= bytesPerLine;
  for (const Data::Piece& piece : data.pieces)
    printPiece(module, data, piece, isOneLine ? " " : "\n    ", output);
  output += isOneLine ? " }\n" : "\n}\n";
}

void printAlias(const Module& module, const Alias& alias, std::string& output) {
  const Symbol& symbol = module.symbols[alias.symbol];
  printLinkage(symbol, output);
  printSymbol(symbol, output += symbol.isIndirect ? "ifunc " : "alias ");
  printSymbol(module.symbols[alias.target], output += ' ');
  printOffset(alias.offset, output);
  output += '\n';
}

}  // namespace

void printModuleHead(const Module& module, const Isa& isa, std::string& output,
                     const std::set<SymbolId>& routines) {
  if (isa.firstOpcode != core::Count) output += fmt::format("isa {}\n", isa.name);
  if (!module.targetName.empty()) output += fmt::format("target {}\n", module.targetName);
  for (const Dialect* dialect : module.dialects) output += fmt::format("use {}\n", dialect->name);
  for (const ModuleAssembly& piece : module.assembly) {
    printString(piece.text, output += "assembly ");
    output += '\n';
  }
  printTypeDefinitions(module.types, output);
  for (const Symbol& symbol : module.symbols) {
    if (!symbol.isDefined && !isImplicit(symbol)) printDeclaration(module, symbol, output);
  }
  for (const SymbolId routine : routines) printRoutine(module, routine, output);
  for (const Data& data : module.data) printData(module, data, output);
  for (const Alias& alias : module.aliases) printAlias(module, alias, output);
}

std::set<SymbolId> routinesNamedBy(const Function& function) {
  std::set<SymbolId> routines;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      for (const Operand& use : function.uses(id)) {
        if (use.isSymbol() && isImplicit(function.module().symbols[use.symbol()]))
          routines.insert(use.symbol());
      }
    }
  }
  return routines;
}

void printRoutine(const Module& module, SymbolId routine, std::string& output) {
  printDeclaration(module, module.symbols[routine], output);
}

void printFunction(const Function& function, std::string& output) {
  output += '\n';
  printAttributes(function.module(), function.symbol(), output);
  if (const uint32_t alignment = function.symbol().alignment) output += fmt::format("align #{} ", alignment);
  for (const auto& [inlining, word] : inliningWords) {
    if (function.symbol().inlining == inlining) (output += word) += ' ';
  }
  if (function.symbol().neverAllocates) output += "noalloc ";
  printRulesForCalls(function.symbol(), output);
  printFunctionOptions(function, output);
  if (const SymbolId personality = function.symbol().personality) {
    printSymbol(function.module().symbols[personality], output += "personality ");
    output += ' ';
  }
  if (const SymbolId older = function.symbol().olderVersion) {
    printSymbol(function.module().symbols[older], output += "replaces ");
    output += ' ';
  }
  printSignatureAndBody(function, output += "func ");
}

}  // namespace usm::text
