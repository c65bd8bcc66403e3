#include "tools/cc/clang_search.h"

#include <unistd.h>

#include <algorithm>

#include "engine/support/error.h"

namespace usm::cc {
namespace {

namespace fs = std::filesystem;

constexpr int oldestClang = 19;
constexpr int newestClang = 22;

// Each looks up the name by which it was called, and so may well lead back to us.
constexpr std::string_view launchers[] = {"ccache", "sccache", "distcc", "icecc", "usm-cc", "usm-c++"};

bool isRealCompiler(const fs::path& path) {
  std::error_code error;
  if (access(path.c_str(), X_OK) != 0 || !fs::is_regular_file(path, error)) return false;
  return !fs::equivalent(path, "/proc/self/exe", error) &&
         std::ranges::count(launchers, fs::canonical(path, error).filename().string()) == 0;
}

std::vector<fs::path> compilersNamed(std::string_view name) {
  std::vector<fs::path> found;
  const char* const setting = std::getenv("PATH");
  const std::string_view folders = setting != nullptr ? setting : "/bin:/usr/bin";
  for (size_t start = 0, end = 0; start <= folders.size(); start = end + 1) {
    end = std::min(folders.find(':', start), folders.size());
    const fs::path path = fs::path(end == start ? "." : folders.substr(start, end - start)) / name;
    if (isRealCompiler(path)) found.push_back(path);
  }
  return found;
}

// Its resource folder tells, and that saves starting it.
bool hasVersion(const fs::path& clang, int version) {
  std::error_code error;
  const fs::path prefix = fs::canonical(clang, error).parent_path().parent_path();
  return std::ranges::any_of(std::array{"lib", "lib64"}, [&](const char* libraries) {
    return fs::exists(prefix / libraries / "clang" / std::to_string(version), error);
  });
}

std::string findNamedClang(std::string_view name) {
  if (name.find('/') != name.npos) {
    if (isRealCompiler(name)) return std::string(name);
  } else if (const std::vector<fs::path> found = compilersNamed(name); !found.empty()) {
    return found.front();
  }
  fail({}, "USM_CLANG is '{}', which names no program, or only a wrapper", name);
}

}  // namespace

std::string findClang() {
  if (const std::string_view name = wrapping::environmentVariable("USM_CLANG"); !name.empty())
    return findNamedClang(name);
  const std::vector<fs::path> unnumbered = compilersNamed("clang");
  for (int version = newestClang; version >= oldestClang; version--) {
    const std::vector<fs::path> numbered = compilersNamed(fmt::format("clang-{}", version));
    if (!numbered.empty()) return numbered.front();
    for (const fs::path& clang : unnumbered) {
      if (hasVersion(clang, version)) return clang;
    }
  }
  if (!unnumbered.empty()) return unnumbered.front();
  fail({}, "there is no clang on PATH: install one from version {} to {}, or set USM_CLANG", oldestClang,
       newestClang);
}

// clang takes its language from its name, and starts its messages with that name.
wrapping::Words commandOfClang(const std::string& clang, bool isForCxx) {
  std::string name = fs::path(clang).filename();
  if ((name.find("++") != name.npos) == isForCxx) return {clang};
  constexpr std::string_view stem = "clang";
  if (const size_t at = name.rfind(stem); isForCxx && at != name.npos) {
    const fs::path twin = fs::path(clang).replace_filename(name.insert(at + stem.size(), "++"));
    if (std::error_code error; fs::equivalent(twin, clang, error)) return {twin};
  }
  return {clang, isForCxx ? "--driver-mode=g++" : "--driver-mode=gcc"};
}

}  // namespace usm::cc
