#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "tools/cc/request.h"

namespace usm::cc {

// They make cc1 write bitcode, with none of LLVM's passes run.
constexpr std::string_view flagsForBitcode[] = {"-emit-llvm-bc", "-disable-llvm-passes"};

enum class Outcome : uint8_t { Done, Failed, LeftToLlvm };

// Does the rest of a job whose front end has written `bitcode`. The front end's `messages` are shown unless
// the job is left to LLVM, since clang then gives them again.
Outcome runBackEnd(const ClangJob& job, const Request& request, const std::filesystem::path& bitcode,
                   std::string_view messages, const wrapping::FallbackPolicy& policy);

// For a job that we will not even try.
Outcome giveUp(const ClangJob& job, const wrapping::Obstacle& obstacle,
               const wrapping::FallbackPolicy& policy);

// As clang does, so that a build does not go on with an old file.
void removeOutputOf(const ClangJob& failed);

}  // namespace usm::cc
