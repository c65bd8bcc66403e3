#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/ir/module.h"
#include "formats/usm/lexer.h"

// Numbers, strings and the names of globals, in both directions.
namespace usm::text {

// The Operand::value of a number of a scalar type that is not wide: wrapped in portable code, as written in
// machine code.
int64_t portableValue(const Token& number, Type type);
int64_t machineValue(const Token& number, Type type);
// The words of a wide integer, lowest first: wrapped to the type, with the last one sign-extended.
std::vector<int64_t> wideValue(const Token& number, Type type);
void printValue(int64_t value, Type type, std::string& output);

// A number that is not negative, such as a size.
uint64_t readCount(Lexer& lexer, std::string_view what, uint64_t limit);
// `align #N`, or `otherwise` if that is not what follows.
uint32_t readAlignment(Lexer& lexer, uint32_t otherwise);
// The decimal digits that are all of a token's text, as in `^4`.
uint64_t decimalOf(const Token& token, uint64_t limit);
bool isDecimal(std::string_view text);

// `+8` or `-8`, or 0 if neither follows.
int64_t readOffset(Lexer& lexer);
void printOffset(int64_t offset, std::string& output);

// What a token spells, with any escapes undone into `storage`.
std::string_view textOf(const Token& token, std::string& storage);
// The same, for as long as the module lives.
std::string_view keptTextOf(const Token& token, Module& module);
void printString(std::string_view bytes, std::string& output);

// What the module calls a nested function.
std::string nestedName(const Symbol& parent, std::string_view name);
// A declared global and its offset, as the body of the function `scope` sees it.
Operand readSymbol(Lexer& lexer, const Module& module, SymbolId scope = {});
void printSymbol(const Symbol& symbol, std::string& output);

}  // namespace usm::text
