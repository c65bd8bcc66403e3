#include "tools/rustc/codegen_units.h"

#include <fstream>
#include <set>

#include "engine/support/error.h"
#include "tools/rustc/files.h"
#include "tools/wrapping/elf_object.h"
#include "tools/wrapping/identity.h"
#include "tools/wrapping/isolated_compilation.h"

namespace usm::rustc {

namespace fs = std::filesystem;

CodegenUnits::CodegenUnits(fs::path scratch, bool optimizes, bool hasFixedAddresses, fs::path cache)
    : scratch_(std::move(scratch)),
      optimizes_(optimizes),
      hasFixedAddresses_(hasFixedAddresses),
      cache_(std::move(cache)) {
  fs::create_directory(scratch_ / "objects");
}

wrapping::Words CodegenUnits::settings() const {
  return {"USM_RUSTC_SCRATCH=" + scratch_.string(), optimizes_ ? "USM_RUSTC_LEVEL=2" : "USM_RUSTC_LEVEL=0",
          hasFixedAddresses_ ? "USM_RUSTC_MODEL=static" : "USM_RUSTC_MODEL=pic",
          "USM_RUSTC_CACHE=" + cache_.string()};
}

CodegenUnits CodegenUnits::fromSettings() {
  using wrapping::environmentVariable;
  return {environmentVariable("USM_RUSTC_SCRATCH"), environmentVariable("USM_RUSTC_LEVEL") == "2",
          environmentVariable("USM_RUSTC_MODEL") == "static", environmentVariable("USM_RUSTC_CACHE")};
}

bool CodegenUnits::isBitcode(std::string_view bytes) { return bytes.starts_with("BC\xC0\xDE"); }

// LLVM has then made the code without its optimiser, which nobody asked for.
void CodegenUnits::refuseLackOfBitcode() {
  throw Refusal{{"rustc hands over no bitcode, as happens with #![no_builtins]"}};
}

fs::path CodegenUnits::objectOf(std::string_view bitcode) const {
  const fs::path object = scratch_ / "objects" /
                          fmt::format("{:016x}-{}.o", std::hash<std::string_view>()(bitcode), bitcode.size());
  std::error_code isNotCached;
  if (!fs::exists(object) && (cache_.empty() || !fs::copy_file(cachedPathOf(object), object, isNotCached)))
    writeFile(object, compile(bitcode, Product::Object));
  return object;
}

// rustc has LLVM put every function and variable in a section of its own, which the IR does not say.
std::string CodegenUnits::compile(std::string_view bitcode, Product product) const {
  wrapping::Attempt attempt = wrapping::compileInIsolation(Source::fromText("unit.bc", bitcode), product,
                                                           {.optimizes = optimizes_,
                                                            .debugInfo = DebugInfo::IfInputHasIt,
                                                            .hasFunctionSections = true,
                                                            .hasDataSections = true,
                                                            .hasFixedAddresses = hasFixedAddresses_});
  if (attempt.obstacle) throw Refusal{*attempt.obstacle, std::string(bitcode)};
  if (product == Product::Object) {
    for (const std::string_view name : wrapping::undefinedSymbols(attempt.product)) {
      if (name.starts_with("__atomic_") && bitcode.find(name) == bitcode.npos)
        throw Refusal{{fmt::format("our code would call {}, and Rust does not link libatomic", name)},
                      std::string(bitcode)};
    }
  }
  if (!attempt.warnings.empty()) std::ofstream(scratch_ / "warnings", std::ios::app) << attempt.warnings;
  return std::move(attempt.product);
}

void CodegenUnits::leave(const Refusal& refusal) const {
  writeFile(scratch_ / "refused.bc", refusal.bitcode);
  if (refusal.mayBeInputsFault) writeFile(scratch_ / "doubt", "");
  writeFile(scratch_ / (refusal.obstacle.isInternal ? "fault" : "refusal"), refusal.obstacle.cause);
}

void CodegenUnits::throwIfRefused() const {
  for (const bool isInternal : {false, true}) {
    const fs::path cause = scratch_ / (isInternal ? "fault" : "refusal");
    if (!fs::exists(cause)) continue;
    throw Refusal{{std::string(readFile(cause).text()), isInternal},
                  std::string(readFile(scratch_ / "refused.bc").text()),
                  fs::exists(scratch_ / "doubt")};
  }
}

std::string CodegenUnits::warnings() const {
  return fs::exists(scratch_ / "warnings") ? std::string(readFile(scratch_ / "warnings").text()) : "";
}

// An object of another level or model, or from another build of the compiler, is not found.
fs::path CodegenUnits::cachedPathOf(const fs::path& object) const {
  static const size_t compiler = std::hash<std::string>()(wrapping::identityOfCompiler());
  return cache_ / fmt::format("{:x}-O{}-{}-{}", compiler, optimizes_ ? 2 : 0,
                              hasFixedAddresses_ ? "static" : "pic", object.filename().string());
}

void CodegenUnits::updateCache() const {
  if (cache_.empty()) return;
  fs::create_directories(cache_);
  std::set<fs::path> used;
  for (const fs::path& object : fs::directory_iterator(scratch_ / "objects")) {
    const fs::path& cached = *used.insert(cachedPathOf(object)).first;
    if (!fs::exists(cached)) writeFile(cached, std::string(readFile(object).text()));
  }
  for (const fs::path& cached : fs::directory_iterator(cache_)) {
    if (!used.contains(cached)) fs::remove(cached);
  }
}

}  // namespace usm::rustc
