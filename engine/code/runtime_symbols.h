#pragma once

#include <string_view>

#include "engine/ir/module.h"

// The functions that generated code may call although the input does not name them.
namespace usm::runtime {

constexpr std::string_view copyMemory = "memcpy";
constexpr std::string_view print = "printf";
constexpr std::string_view exit = "exit";
constexpr std::string_view multiplyAddDoubles = "fma";
constexpr std::string_view multiplyAddFloats = "fmaf";
// Supplied by the in-memory loader: given what a thread-local symbol resolves to there, it returns the
// address of the calling thread's copy.
constexpr std::string_view threadLocalAddress = "__usm_thread_local_address";
constexpr std::string_view threadLocalLookup = "__tls_get_addr";
constexpr std::string_view stackCheckFailure = "__stack_chk_fail";
constexpr std::string_view stackGuard = "__stack_chk_guard";

constexpr std::array names{copyMemory,        print, exit, multiplyAddDoubles, multiplyAddFloats,
                           threadLocalAddress};

// Symbols cannot be added once bodies are being compiled. Those that nothing refers to are never written.
inline void declare(Module& module) {
  for (const std::string_view name : names) module.intern(name, {});
  bool hasThreadLocals = false;
  bool protectsStack = false;
  for (const Symbol& symbol : module.symbols) {
    hasThreadLocals |= symbol.isThreadLocal;
    protectsStack |= symbol.options.stackProtection != StackProtection::None;
  }
  // A C library defines these itself.
  const auto keep = [&](std::string_view name) { module.symbols[module.intern(name, {})].isKept = true; };
  if (hasThreadLocals) keep(threadLocalLookup);
  if (protectsStack) keep(stackCheckFailure);
  if (protectsStack) keep(stackGuard);
}

}  // namespace usm::runtime
