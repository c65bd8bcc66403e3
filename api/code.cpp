#include <algorithm>
#include <new>

#include "api/module.h"
#include "driver/loaded_code.h"

using namespace usm;
using namespace usm::library;

struct usm_code {
  std::shared_ptr<Context> context;
  std::unique_ptr<LoadedCode> loaded;
  std::vector<Context::Exports::iterator> exports;
  std::vector<usm_code*> needs;  // all older, so there is no cycle
  size_t holderCount = 1;        // the user, and each code that needs it
  usm_code* nextToFree = nullptr;
};

namespace {

void withdrawExports(usm_code& code) {
  for (const auto entry : code.exports) code.context->exports.erase(entry);
  code.exports.clear();
}

void publishExports(usm_code& code) {
  const uint64_t rank = ++code.context->lastRank;
  code.exports.reserve(code.loaded->definitions.size());
  try {
    for (const auto& [name, definition] : code.loaded->definitions) {
      if (!definition.isExported) continue;
      const Context::Export entry{&code, code.loaded->image.resolve(definition.id)};
      code.exports.push_back(code.context->exports.emplace(std::pair(name, rank), entry).first);
    }
  } catch (...) {
    withdrawExports(code);
    throw;
  }
}

void* lookUp(usm_code* code, const char* name, Symbol::Kind kind) {
  if (code == nullptr) return nullptr;
  return code->context->guard([&] {
    const LoadedCode::Definition* const found = code->loaded->find(textOf(name, "the symbol's name"));
    if (found == nullptr || !found->isExported) fail({}, "the code exports nothing named '{}'", name);
    if (found->kind != kind)
      fail({}, "'{}' is {}", name,
           kind == Symbol::Kind::Data ? "a function, not data" : "data, not a function");
    void* const address = code->loaded->image.addressOf(found->id);
    if (address == nullptr) throw std::bad_alloc();  // for this thread's copy of thread-local data
    return address;
  });
}

}  // namespace

usm_code* usm_compile(usm_module* module) {
  if (module == nullptr) return nullptr;
  usm_code* const compiled = module->context->guard([&] {
    module->requireSound();
    auto code = std::make_unique<usm_code>();
    code->context = module->context;
    Options options = module->options();
    options.resolver = [&](std::string_view name) {
      const Context::Export* const found = code->context->findExport(name);
      if (found == nullptr) return Resolution();
      if (found->owner != nullptr) code->needs.push_back(found->owner);
      return found->resolution;
    };
    code->loaded = require(loadCode(module->source, options));
    publishExports(*code);
    for (usm_code* const need : code->needs) need->holderCount++;
    return code.release();
  });
  // Constructors may call back into the library, so they find everything in place.
  const bool hasStarted = compiled != nullptr && compiled->context->guardInHostsEnvironment([&] {
    static char* noArguments[] = {nullptr};
    compiled->loaded->image.start(0, noArguments);
    return true;
  });
  if (hasStarted) return compiled;
  usm_code_free(compiled);
  return nullptr;
}

usm_function_pointer usm_lookup_function(usm_code* code, const char* name) {
  return reinterpret_cast<usm_function_pointer>(lookUp(code, name, Symbol::Kind::Function));
}

void* usm_lookup_data(usm_code* code, const char* name) { return lookUp(code, name, Symbol::Kind::Data); }

// Without recursion: each of a long run of modules may need the one before.
void usm_code_free(usm_code* code) {
  if (code == nullptr) return;
  withdrawExports(*code);
  usm_code* unheld = --code->holderCount == 0 ? code : nullptr;
  while (unheld != nullptr) {
    const std::unique_ptr<usm_code> freed(std::exchange(unheld, unheld->nextToFree));
    freed->loaded.reset();
    for (usm_code* const need : freed->needs) {
      if (--need->holderCount == 0) need->nextToFree = std::exchange(unheld, need);
    }
  }
}
