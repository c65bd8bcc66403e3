#include "api/module.h"

#include <bit>

#include "driver/job.h"
#include "driver/system/output_file.h"

using namespace usm;
using namespace usm::library;

namespace {

ByteChain make(const usm_module& module, int format) {
  constexpr std::array products{Product::Input, Product::Ssa, Product::Assembly, Product::Object};
  if (format < 0 || format >= std::ssize(products)) fail({}, "there is no format {}", format);
  module.requireSound();
  Options options = module.options();
  if (format == USM_TEXT) {
    options.optimizes = false;
    options.passes.clear();
  }
  const bool isAssembly = languageOf(module.source, options) == "asm";
  return require(compile(module.source,
                         isAssembly && format == USM_TEXT ? Product::Assembly : products[format], options));
}

// C lets an enumeration hold any int, and C++ does not.
int numberOf(const usm_format& format) { return std::bit_cast<int>(format); }

}  // namespace

Options usm_module::options() const {
  Options options = context->options;
  options.language = language;
  return options;
}

usm_module* usm_module_new(usm_context* context, const char* name) {
  if (context == nullptr) return nullptr;
  return context->shared->guard([&] {
    auto draft = std::make_unique<ModuleDraft>(textOf(name, "the module's name"));
    Source source = Source::fromDraft(name, *draft);
    return new usm_module{context->shared, std::move(draft), std::move(source)};
  });
}

usm_module* usm_module_from_text(usm_context* context, const char* name, const char* language,
                                 const char* text, size_t size) {
  if (context == nullptr) return nullptr;
  return context->shared->guard([&] {
    if (text == nullptr && size != 0) fail({}, "the text is NULL");
    checkSourceSize(size);
    Source source = Source::fromText(std::string(textOf(name, "the module's name")), {text, size});
    std::string known(languageOf(source, {.language = language != nullptr ? language : ""}));
    return new usm_module{context->shared, nullptr, std::move(source), std::move(known)};
  });
}

void usm_module_free(usm_module* module) { delete module; }

usm_status usm_check(usm_module* module) {
  if (module == nullptr) return USM_FAILED;
  return statusOf(module->context->guard([&] {
    make(*module, USM_TEXT);
    return true;
  }));
}

const char* usm_emit(usm_module* module, usm_format format, size_t* size) {
  if (size != nullptr) *size = 0;
  if (module == nullptr) return nullptr;
  return module->context->guard([&] {
    module->emitted = make(*module, numberOf(format)).str();
    if (size != nullptr) *size = module->emitted.size();
    return module->emitted.c_str();
  });
}

usm_status usm_emit_file(usm_module* module, usm_format format, const char* path) {
  if (module == nullptr) return USM_FAILED;
  return statusOf(module->context->guard([&] {
    const std::string file(textOf(path, "the path"));
    if (const auto error = writeOutput(file, make(*module, numberOf(format)))) throw DiagnosedError(*error);
    return true;
  }));
}
