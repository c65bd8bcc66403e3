#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "driver/driver.h"
#include "tools/wrapping/fallback.h"
#include "tools/wrapping/processes.h"

namespace usm::rustc {

// Thrown when the crate turns out to need LLVM.
struct Refusal {
  wrapping::Obstacle obstacle;
  std::string bitcode;
  bool mayBeInputsFault = false;  // so it is worth a word only if LLVM succeeds
};

// Compiles the codegen units of one crate, each once. rustc's linker, which is another process of ours,
// shares the work, so all state is in a scratch folder.
class CodegenUnits {
 public:
  // `cache` is a folder that keeps the objects for the next build, or empty.
  CodegenUnits(std::filesystem::path scratch, bool optimizes, bool hasFixedAddresses,
               std::filesystem::path cache);
  // For the linker's process: NAME=VALUE, and the object that it makes of them.
  wrapping::Words settings() const;
  static CodegenUnits fromSettings();

  // Whether this file or member of an archive is one of rustc's units, still as bitcode.
  static bool isNamedLikeUnit(std::string_view name) { return name.ends_with(".rcgu.o"); }
  static bool isBitcode(std::string_view bytes);
  // For an output that has no bitcode in it.
  [[noreturn]] static void refuseLackOfBitcode();

  // These throw a Refusal.
  std::filesystem::path objectOf(std::string_view bitcode) const;
  std::string compile(std::string_view bitcode, Product product) const;

  // The linker's process leaves its refusal here, for ours to throw again.
  void leave(const Refusal& refusal) const;
  void throwIfRefused() const;

  std::string warnings() const;
  // Leaves just this build's objects in the cache.
  void updateCache() const;

 private:
  std::filesystem::path cachedPathOf(const std::filesystem::path& object) const;

  std::filesystem::path scratch_;
  bool optimizes_;
  bool hasFixedAddresses_;
  std::filesystem::path cache_;
};

}  // namespace usm::rustc
