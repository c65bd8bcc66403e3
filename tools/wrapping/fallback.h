#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace usm::wrapping {

// Why we do not compile something.
struct Obstacle {
  std::string cause;
  bool isInternal = false;  // a fault of ours, rather than a refusal
};

constexpr std::string_view causeOfRelinking = "it links only once LLVM has optimised a reference away";

// What USM_FALLBACK and USM_KEEP say is to happen when we do not compile something.
class FallbackPolicy {
 public:
  // It throws if USM_FALLBACK has an unknown value. Messages start with the program's name.
  explicit FallbackPolicy(std::string program);

  // Whether LLVM is to compile `subject`, a file or a crate. If not, the caller has to fail. Either way, this
  // tells the user what they asked to be told, and keeps the bitcode, if there is any, where they asked.
  [[nodiscard]] bool allows(std::string_view subject, const Obstacle& obstacle,
                            std::string_view bitcode = {}) const;

  bool forbidsLlvm() const { return mode_ == Mode::Never; }

  // Gives what to write for a line of text, if the build does not expect plain lines.
  std::string (*encodeLine)(std::string_view text, bool isError) = nullptr;

 private:
  enum class Mode : uint8_t { Announced, Quiet, Never };

  void showLine(std::string line) const;

  std::string program_;
  Mode mode_ = Mode::Announced;
};

}  // namespace usm::wrapping
