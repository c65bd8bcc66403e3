#pragma once

#include "api/context.h"
#include "api/module_draft.h"

struct usm_module {
  // As Context::guard, for a call that adds to the module. After one has failed, all do, with its message.
  template <class Work>
  auto build(const char* call, const usm_function* function, Work work) noexcept {
    return context->guard([&] {
      if (!draft) usm::fail({}, "{}: a module that is made from text cannot be built upon", call);
      requireSound();
      isBroken = true;
      try {
        const auto result = work();
        isBroken = false;
        return result;
      } catch (const usm::CompileError& error) {
        failure = draft->diagnoseCall(call, function, error);
        throw usm::DiagnosedError(*failure);
      }
    });
  }

  void requireSound() const {
    if (failure) throw usm::DiagnosedError(*failure);
    if (isBroken) throw std::bad_alloc();
  }
  // The context's, for this module.
  usm::Options options() const;

  std::shared_ptr<usm::library::Context> context;
  std::unique_ptr<usm::library::ModuleDraft> draft;  // null for a text
  usm::Source source;
  std::string language;
  std::string emitted;
  bool isBroken = false;
  std::optional<usm::Diagnostic> failure;
};
