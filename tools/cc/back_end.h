#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "tools/cc/request.h"

namespace usm::cc {

// They make cc1 write bitcode, with none of LLVM's passes run. Writing it parses the file's assembly, whose
// warnings would then come twice.
constexpr std::string_view flagsForBitcode[] = {"-emit-llvm-bc", "-disable-llvm-passes", "-Wno-source-mgr"};
// `settings`, and those with which to start that front end.
wrapping::Words settingsForFrontEnd(wrapping::Words settings = {});

// Does the rest of a job whose front end has written `bitcode` and `messages`. `runLlvm` has LLVM do the job
// instead, and gives all of its messages. The result is how the job ends, as waitpid would tell it.
int runBackEnd(const ClangJob& job, const Request& request, const std::filesystem::path& bitcode,
               std::string_view messages, const wrapping::FallbackPolicy& policy,
               const std::function<wrapping::Captured()>& runLlvm);

// The job's input, as messages name it.
std::string_view subjectOf(const ClangJob& job);

// As clang does, so that a build does not go on with an old file.
void removeOutputOf(const ClangJob& failed);

}  // namespace usm::cc
