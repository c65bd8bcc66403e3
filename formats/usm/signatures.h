#pragma once

#include <span>
#include <string>

#include "engine/ir/function.h"
#include "formats/usm/type_reader.h"

namespace usm::text {

constexpr std::array<std::pair<Inlining, std::string_view>, 3> inliningWords{
    {{Inlining::Never, "noinline"}, {Inlining::Hinted, "inlinehint"}, {Inlining::Always, "alwaysinline"}}};
constexpr std::array<std::pair<ThreadModel, std::string_view>, 2> threadModelWords{
    {{ThreadModel::InitialExec, "initialexec"}, {ThreadModel::LocalExec, "localexec"}}};

// One of portable::passingWords, or Passing::Plain if none follows.
Passing readPassing(Lexer& lexer);
std::string_view wordFor(Passing passing);
// C's convention has no word.
uint8_t readConvention(Lexer& lexer);
std::string_view wordForConvention(uint8_t convention);

// Reads from after `func` up to the end of the line or the opening brace. Parameter names are checked
// and left for the body's reader. A portable definition `needsNames`.
Signature readSignature(Lexer& lexer, const TypeReader& types, bool needsNames);
// The same text. `names` has one entry per parameter, or none.
void printSignature(const Module& module, const Symbol& symbol, std::span<const std::string> names,
                    std::string& output);

}  // namespace usm::text
