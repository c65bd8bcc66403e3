#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "engine/support/file_descriptor.h"

namespace usm::wrapping {

// The threads that one compilation may use without oversubscribing the build that it is part of. A build
// counts a compiler as one job, so that is one thread, and one more for each token that the jobserver of
// make, ninja or cargo has to spare. The tokens are held for the life of this object. USM_THREADS overrides
// it all.
class JobSlots {
 public:
  explicit JobSlots(size_t bitcodeSize);
  JobSlots(const JobSlots&) = delete;
  JobSlots& operator=(const JobSlots&) = delete;
  ~JobSlots();

  unsigned count() const { return count_; }

 private:
  std::optional<FileDescriptor> jobserver_;
  std::string tokens_;
  unsigned count_ = 1;
};

}  // namespace usm::wrapping
