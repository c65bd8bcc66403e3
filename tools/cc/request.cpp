#include "tools/cc/request.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "tools/cc/flag_tables.h"

namespace usm::cc {
namespace {

// How many words the flag takes up, or 0 if the table does not have it.
size_t lengthIn(std::string_view table, std::string_view flag) {
  std::string name = fmt::format(" {}", flag);
  if (flag.starts_with("-fno-") || flag.starts_with("-gno-")) name.erase(3, 3);
  const auto has = [&](size_t length, char end) {
    return table.find(name.substr(0, length) + end) != table.npos;
  };
  // A value that is joined to a flag may hold anything.
  const size_t plain = std::min(name.find_first_of(" \n:*", 1), name.size());
  if (plain == name.size() && has(plain, ':')) return 2;
  if (plain == name.size() && (has(plain, ' ') || has(plain, '\n'))) return 1;
  for (size_t length = 3; length <= plain; length++) {
    if (has(length, '*')) return 1;
  }
  return 0;
}

// These have other values, or kin in the tables, that are not so simple.
size_t lengthIfUsual(std::string_view flag, std::string_view value) {
  constexpr std::pair<std::string_view, std::string_view> usual[] = {{"-mrelocation-model", "pic"},
                                                                     {"-mrelocation-model", "static"},
                                                                     {"-mfpmath", "sse"},
                                                                     {"-mfloat-abi", "hard"}};
  if (std::ranges::count(usual, std::pair(flag, value)) != 0) return 2;
  if (flag == "-mllvm" && value.ends_with("-asm-syntax=att")) return 2;
  return flag == "-dwarf-version=5" || flag.ends_with("-compress-debug-sections=none") ? 1 : 0;
}

// LLVM knows things about other environments, such as where Android keeps the canary, that no bitcode says.
bool isUsualEnvironment(std::string_view triple) {
  return triple.ends_with("-linux-gnu") || triple.ends_with("-linux-musl") || triple.ends_with("-linux");
}

class FlagReader {
 public:
  explicit FlagReader(const ClangJob& job)
      : hasDebugInfo_(std::ranges::any_of(
            job.words, [](const std::string& it) { return it.starts_with("-debug-info-kind="); })) {}

  // Gives the number of words that it has dealt with, or 0 if only LLVM can.
  size_t read(std::string_view flag, std::string_view next, Request& request) const {
    if (!flag.starts_with('-') || flag == "-" || honour(flag, request)) return 1;
    if (flag == "-debug-info-kind=line-directives-only") return 0;
    if (const size_t length = lengthIfUsual(flag, next)) return length;
    for (const std::string_view table : {flagsForParsing, flagsInBitcode, harmlessFlags}) {
      if (const size_t length = lengthIn(table, flag)) return length;
    }
    return hasDebugInfo_ ? 0 : lengthIn(flagsForDebugSections, flag);
  }

 private:
  static bool honour(std::string_view flag, Request& request) {
    if (flag.starts_with("-O")) {
      request.options.optimizes = flag != "-O0";
    } else if (flag == "-ffunction-sections") {
      request.options.hasFunctionSections = true;
    } else if (flag == "-fdata-sections") {
      request.options.hasDataSections = true;
    } else if (flag == "-fno-plt") {
      request.options.mustAvoidPlt = true;
    } else if (flag == "-S") {
      request.product = Product::Assembly;
    } else {
      // The caller deals with TLS descriptors and the assembler's warnings.
      return flag == "-emit-obj" || flag == "-enable-tlsdesc" || flag == "-massembler-no-warn" ||
             flag == "-massembler-fatal-warnings";
    }
    return true;
  }

  bool hasDebugInfo_;
};

// The driver names the action before the file. What -Xclang adds comes later.
bool hasAction(const ClangJob& job, std::string_view action) {
  const auto end = std::ranges::find(job.words, "-main-file-name");
  return std::find(job.words.begin(), end, action) != end;
}

}  // namespace

std::optional<Request> requestOf(const ClangJob& job) {
  if (!job.isCompiler()) return std::nullopt;
  const auto needsLlvm = [](std::string_view flag) {
    return Request{.obstacle = wrapping::Obstacle{fmt::format("only LLVM carries out {}", flag)}};
  };
  if (!hasAction(job, "-emit-obj") && !hasAction(job, "-S")) {
    // Its output is bitcode, which the linker has LLVM compile.
    const bool isForLto = hasAction(job, "-flto=full") || hasAction(job, "-flto=thin");
    return isForLto && !job.has("-disable-llvm-passes") ? std::optional(needsLlvm("-flto")) : std::nullopt;
  }
  if (const std::string triple = job.valueOf("-triple"); !isUsualEnvironment(triple))
    return Request{.obstacle = wrapping::Obstacle{fmt::format("the target {} is not supported", triple)}};

  Request request{.options = {.language = "llvm", .debugInfo = DebugInfo::IfInputHasIt}};
  request.options.forbidsWarnedCalls = !job.has("-w") && !job.has("-Wno-attribute-warning");
  request.options.hasFixedAddresses = job.valueOf("-mrelocation-model") == "static";
  const FlagReader reader(job);
  for (size_t index = 2; index < job.words.size();) {
    const std::string& flag = job.words[index];
    const std::string_view next = index + 1 < job.words.size() ? std::string_view(job.words[index + 1]) : "";
    const size_t length = reader.read(flag, next, request);
    if (length == 0) {
      const bool showsValue = flag == "-mllvm" || (!next.empty() && !next.starts_with('-'));
      return needsLlvm(showsValue ? fmt::format("{} {}", flag, next) : flag);
    }
    index += length;
  }
  return request;
}

}  // namespace usm::cc
