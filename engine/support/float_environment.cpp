#include "engine/support/float_environment.h"

namespace usm {

#ifdef __x86_64__

// Here fegetenv and fesetenv move the whole state of the x87, which takes longer than adding an instruction
// to a function. So only the modes and flags are read, and nothing is written unless it has to change.
namespace {

constexpr unsigned defaultX87Modes = 0x37F;
constexpr unsigned defaultSseModes = 0x1F80;
constexpr unsigned sseFlags = 0x3F;

void readModesAndFlags(std::fenv_t& into) {
  asm volatile("fnstcw %0\n\tfnstsw %1\n\tstmxcsr %2"
               : "=m"(into.__control_word), "=m"(into.__status_word), "=m"(into.__mxcsr)
               :
               : "memory");
}

}  // namespace

DefaultFloatEnvironment::DefaultFloatEnvironment() {
  readModesAndFlags(saved_);
  if (saved_.__control_word != defaultX87Modes || (saved_.__mxcsr & ~sseFlags) != defaultSseModes)
    std::fesetenv(FE_DFL_ENV);
}

DefaultFloatEnvironment::~DefaultFloatEnvironment() {
  std::fenv_t now;
  readModesAndFlags(now);
  if (now.__control_word != saved_.__control_word || now.__status_word != saved_.__status_word ||
      now.__mxcsr != saved_.__mxcsr)
    std::fesetenv(&saved_);
}

#else

DefaultFloatEnvironment::DefaultFloatEnvironment() {
  std::fegetenv(&saved_);
  std::fesetenv(FE_DFL_ENV);
}

DefaultFloatEnvironment::~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

#endif

}  // namespace usm
