#pragma once

#include <new>

#include "driver/source.h"
#include "engine/support/error.h"

// Inside the library an error is an exception. This is where it becomes a value.
namespace usm {

constexpr const char* outOfMemory = "out of memory";

// The options or arguments are at fault, not the input.
struct WrongCall : std::runtime_error {
  using runtime_error::runtime_error;
};

// An error whose place has been worked out already.
struct DiagnosedError : std::runtime_error {
  explicit DiagnosedError(Diagnostic error) : runtime_error(error.cause), diagnostic(std::move(error)) {}
  Diagnostic diagnostic;
};

template <class... Arguments>
[[noreturn]] void refuseCall(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw WrongCall(fmt::format(format, std::forward<Arguments>(arguments)...));
}

// Fails for an input that is too large for its locations.
void checkSourceSize(size_t size);

Diagnostic diagnose(const CompileError& error, const Source& source);
// For a whole line, whose `text` is shown unless it is empty.
Diagnostic diagnoseLine(const std::string& file, uint32_t line, std::string_view text,
                        Diagnostic::Severity severity, std::string_view cause);

template <class Work>
auto catchErrors(const Source& source, Work work) -> Result<decltype(work())> {
  try {
    return work();
  } catch (const CompileError& error) {
    return diagnose(error, source);
  } catch (const DiagnosedError& error) {
    return error.diagnostic;
  } catch (const WrongCall& error) {
    return Diagnostic{.cause = error.what(), .isWrongCall = true};
  } catch (const std::bad_alloc&) {
    return Diagnostic{.file = source.name(), .cause = outOfMemory};
  } catch (const std::length_error&) {
    return Diagnostic{.file = source.name(), .cause = outOfMemory};
  } catch (const std::exception& error) {
    return Diagnostic{.file = source.name(), .cause = fmt::format("internal error: {}", error.what())};
  }
}

}  // namespace usm
