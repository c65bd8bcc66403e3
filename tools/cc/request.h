#pragma once

#include <optional>

#include "driver/driver.h"
#include "tools/cc/clang_job.h"
#include "tools/wrapping/fallback.h"

namespace usm::cc {

// What a job asks of a back end.
struct Request {
  std::optional<wrapping::Obstacle> obstacle;  // the first flag that only LLVM can carry out
  Product product = Product::Object;
  Options options;
};

// Nothing if the job makes no code, as with -E, -emit-llvm, a precompiled header or a link.
std::optional<Request> requestOf(const ClangJob& job);

}  // namespace usm::cc
