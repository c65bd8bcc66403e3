#include "formats/usm/function_options.h"

#include <algorithm>

#include "formats/usm/literals.h"

namespace usm::text {
namespace {

// Each list has the words of an enumeration's values, from the second on.
constexpr std::array<std::string_view, 3> protectionWords{"ssp", "sspstrong", "sspreq"};
constexpr std::array<std::string_view, 2> framePointerWords{"framepointer.nonleaf", "framepointer"};
constexpr std::array<std::string_view, 2> signingWords{"signreturn.nonleaf", "signreturn"};
constexpr std::array<std::string_view, 1> keyWord{"bkey"};
constexpr std::array<std::string_view, 1> targetsWord{"branchtargets"};
constexpr std::array<std::string_view, 1> nakedWord{"naked"};
constexpr std::array<std::string_view, 1> tablesWord{"nojumptables"};
constexpr std::array<std::string_view, 1> roundingWord{"dynamicrounding"};
constexpr std::array<std::string_view, 1> tailCallsWord{"notailcalls"};

template <class Choice>
bool accept(Lexer& lexer, std::span<const std::string_view> words, Choice& choice) {
  for (size_t i = 0; i < words.size() && choice == Choice{}; i++) {
    if (!lexer.acceptWord(words[i])) continue;
    choice = static_cast<Choice>(i + 1);
    return true;
  }
  return false;
}

template <class Choice>
void print(std::span<const std::string_view> words, Choice choice, std::string& output) {
  if (choice != Choice{}) (output += words[static_cast<size_t>(choice) - 1]) += ' ';
}

bool acceptStackAlignment(Lexer& lexer, FunctionOptions& options) {
  if (options.stackAlignment != 0 || !lexer.acceptWord("stackalign")) return false;
  const Location location = lexer.location();
  const uint64_t alignment = readCount(lexer, "an alignment", FunctionOptions::stackAlignmentLimit);
  if (!std::has_single_bit(alignment)) fail(location, "an alignment must be a power of two");
  options.stackAlignment = static_cast<uint16_t>(alignment);
  return true;
}

bool acceptCpu(Lexer& lexer, Module& module, FunctionOptions& options) {
  if (options.cpu != 0 || !lexer.acceptWord("cpu")) return false;
  const Location location = lexer.location();
  options.cpu = module.internCpu(lexer.expect(Token::String, "the name of a CPU, in quotes").text, location);
  return true;
}

bool acceptReservation(Lexer& lexer, std::string& names) {
  if (!lexer.acceptWord("reserve")) return false;
  do {
    (names += lexer.expect(Token::Register, "a machine register").text) += ' ';
  } while (lexer.at(Token::Register));
  return true;
}

}  // namespace

FunctionOptions readFunctionOptions(Lexer& lexer, Module& module) {
  FunctionOptions options;
  if (!lexer.at(Token::Word) || lexer.atWord("func")) return options;
  std::string reserved;
  while (accept(lexer, protectionWords, options.stackProtection) ||
         accept(lexer, framePointerWords, options.keepsFramePointer) ||
         accept(lexer, signingWords, options.signsReturnAddress) ||
         (options.signsReturnAddress != When::Never && accept(lexer, keyWord, options.signsWithKeyB)) ||
         accept(lexer, targetsWord, options.marksBranchTargets) ||
         accept(lexer, nakedWord, options.isNaked) || accept(lexer, tablesWord, options.avoidsJumpTables) ||
         accept(lexer, tailCallsWord, options.avoidsTailCalls) ||
         accept(lexer, roundingWord, options.hasDynamicRounding) || acceptStackAlignment(lexer, options) ||
         acceptCpu(lexer, module, options) || acceptReservation(lexer, reserved)) {
  }
  if (!reserved.empty()) options.reservedRegisters = module.keep(std::move(reserved));
  return options;
}

void printFunctionOptions(const Function& function, std::string& output) {
  const FunctionOptions& options = function.symbol().options;
  if (options.cpu != 0) output += fmt::format("cpu \"{}\" ", function.module().cpuOf(options).text);
  if (function.isa->target == nullptr) {
    print(protectionWords, options.stackProtection, output);
    if (options.stackAlignment != 0) output += fmt::format("stackalign #{} ", options.stackAlignment);
    print(tablesWord, options.avoidsJumpTables, output);
    print(tailCallsWord, options.avoidsTailCalls, output);
    print(roundingWord, options.hasDynamicRounding, output);
  }
  if (function.isa->target == nullptr || !function.isAllocated || function.asksForFrame()) {
    print(framePointerWords, function.keepsFramePointer(), output);
    print(signingWords, options.signsReturnAddress, output);
    print(keyWord, options.signsWithKeyB, output);
    print(targetsWord, options.marksBranchTargets, output);
    print(nakedWord, options.isNaked, output);
  }
  if (!options.reservedRegisters.empty()) output += "reserve ";
  for (const std::string_view name : namesIn(options.reservedRegisters)) output += fmt::format("%{} ", name);
}

}  // namespace usm::text
