#pragma once

#include <map>

#include <usm/usm.h>
#include "driver/driver.h"
#include "driver/errors.h"
#include "driver/workbench.h"
#include "engine/support/float_environment.h"

namespace usm::library {

// It lasts until its handle and all that it made have been freed.
class Context {
 public:
  struct Export {
    usm_code* owner;  // null for the host's
    Resolution resolution;
  };
  // Of the entries for a name, the one with the highest rank is used.
  using Exports = std::map<std::pair<std::string, uint64_t>, Export>;
  static constexpr uint64_t hostRank = UINT64_MAX;

  Context() { options.workbench = &workbench; }

  // The boundary: what `work` gives or, if it throws, zero and a message. Even a hash table computes with
  // floats, so all work is kept apart from the host's float environment.
  template <class Work>
  auto guard(Work work) noexcept -> decltype(work()) {
    const DefaultFloatEnvironment floatEnvironment;
    return guardInHostsEnvironment(work);
  }
  // For running compiled code.
  template <class Work>
  auto guardInHostsEnvironment(Work work) noexcept -> decltype(work()) {
    try {
      return work();
    } catch (...) {
      noteException();
      return {};
    }
  }
  const char* error() const { return isOutOfMemory_ ? "usm-ssa: error: out of memory" : error_.c_str(); }

  void setOption(std::string_view name, std::string_view value);
  const Export* findExport(std::string_view name) const;

  Workbench workbench;
  Options options;
  Exports exports;
  uint64_t lastRank = 0;

 private:
  void noteException() noexcept;

  std::string error_;
  bool isOutOfMemory_ = false;
};

inline usm_status statusOf(bool hasSucceeded) { return hasSucceeded ? USM_OK : USM_FAILED; }

template <class T>
T require(Result<T> result) {
  if (!result) throw DiagnosedError(result.error());
  return std::move(*result);
}

// Of a string that the caller has to give.
inline std::string_view textOf(const char* text, std::string_view meaning) {
  if (text == nullptr) fail({}, "{} is NULL", meaning);
  return text;
}

}  // namespace usm::library

struct usm_context {
  std::shared_ptr<usm::library::Context> shared = std::make_shared<usm::library::Context>();
};
