#include "formats/llvm/text/special_variables.h"

#include "formats/llvm/translate/constants.h"

namespace usm::llvm {
namespace {

// llvm.compiler.used holds a global against the optimiser, and llvm.used against the linker too.
void readUsedList(Scanner& scanner, ModuleIndex& index, uint64_t count, bool retains) {
  scanner.expect('[');
  for (uint64_t i = 0; i < count; i++) {
    if (i != 0) scanner.expect(',');
    scanner.expectWord("ptr");
    const Location location = scanner.location();
    const SymbolId id = index.global(scanner.readName('@').text, location).symbol;
    if (!id) continue;
    Symbol& symbol = index.module.symbols[id];
    symbol.isKept = true;
    symbol.isRetained |= retains && symbol.isDefined && symbol.linkage != Linkage::Common;
  }
  scanner.expect(']');
}

// Each entry is a priority, a function and a key. The linker sorts sections by the priority in their names.
void readStartupList(Scanner& scanner, ModuleIndex& index, uint64_t count, std::string_view section) {
  constexpr uint64_t defaultPriority = 65535;
  ConstantReader constants(scanner, index);
  scanner.expect('[');
  for (uint64_t i = 0; i < count; i++) {
    if (i != 0) scanner.expect(',');
    const Location location = scanner.location();
    index.types.read(scanner);
    scanner.expect('{');
    scanner.expectWord("i32");
    const uint64_t priority = scanner.readCount("a priority", defaultPriority);
    std::array<Operand, 2> pointers;
    for (Operand& pointer : pointers) {
      scanner.expect(',');
      scanner.expectWord("ptr");
      pointer = constants.readScalar(&index.types.pointer).low;
    }
    scanner.expect('}');
    const auto& [function, key] = pointers;
    // Whichever module defines the key runs the function.
    if (!function.isSymbol() || (key.isSymbol() && !index.module.symbols[key.symbol()].isDefined)) continue;
    if (key.isSymbol() && index.module.symbols[key.symbol()].linkage == Linkage::Weak)
      fail(location, "a constructor or destructor whose key is weak or in a 'comdat' is not supported");
    const std::string suffix = priority == defaultPriority ? "" : fmt::format(".{:05}", priority);
    index.addLocalData(fmt::format("llvm{}.{}", section, i), std::string(section) + suffix, location)
        .appendAddress(function.symbol(), function.value);
  }
  scanner.expect(']');
}

}  // namespace

void readSpecialVariable(Scanner& scanner, ModuleIndex& index, std::string_view name, Location location) {
  const bool isStartupList = name == "llvm.global_ctors" || name == "llvm.global_dtors";
  if (name == "llvm.global.annotations") return;
  if (!isStartupList && name != "llvm.used" && name != "llvm.compiler.used")
    fail(location, "the variable '{}' is not supported", name);
  const uint64_t count = index.types.readSized(scanner)->count;
  if (scanner.acceptWord("zeroinitializer")) return;
  if (!isStartupList) return readUsedList(scanner, index, count, name == "llvm.used");
  readStartupList(scanner, index, count, name == "llvm.global_ctors" ? ".init_array" : ".fini_array");
}

}  // namespace usm::llvm
