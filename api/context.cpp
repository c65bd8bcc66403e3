#include "api/context.h"

#include <charconv>

#include "driver/job.h"
#include "driver/targets.h"
#include "engine/plugin/cpu_names.h"
#include "engine/plugin/target.h"

namespace usm::library {
namespace {

bool choose(std::string_view name, std::string_view value, std::string_view other) {
  if (value != "0" && value != other) fail({}, "the option '{}' takes 0 or {}, not '{}'", name, other, value);
  return value == other;
}

usm_status define(usm_context* handle, const char* name, void* address) {
  if (handle == nullptr) return USM_FAILED;
  Context& context = *handle->shared;
  return statusOf(context.guard([&] {
    const std::string key(textOf(name, "the symbol's name"));
    if (address == nullptr) fail({}, "the address for '{}' is NULL", key);
    context.exports[{key, Context::hostRank}] = {nullptr, {address}};
    return true;
  }));
}

}  // namespace

void Context::noteException() noexcept {
  try {
    error_ = catchErrors(Source::fromText("", ""), []() -> bool { throw; }).error().text();
    error_.pop_back();
    isOutOfMemory_ = false;
  } catch (...) {
    isOutOfMemory_ = true;
  }
}

void Context::setOption(std::string_view name, std::string_view value) {
  if (name == "target") {
    if (!value.empty()) requireTarget(*newRegistry(options), value);
    options.target = value;
  } else if (name == "cpu") {
    const std::unique_ptr<Registry> registry = newRegistry(options);
    const Isa& isa = requireTarget(*registry, options.target.empty() ? hostTarget() : options.target);
    if (!value.empty()) parseCpu(isa, value, isa.target->architecture == hostTarget());
    options.cpu = value;
  } else if (name == "optimize") {
    options.optimizes = choose(name, value, "2");
  } else if (name == "debug") {
    options.debugInfo = choose(name, value, "1") ? DebugInfo::Always : DebugInfo::None;
  } else if (name == "perf-map") {
    options.writesPerfMap = choose(name, value, "1");
  } else if (name == "verify") {
    options.verify = choose(name, value, "1");
  } else if (name == "threads") {
    unsigned count = 0;
    const char* const end = value.data() + value.size();
    if (std::from_chars(value.data(), end, count).ptr != end || count == 0)
      fail({}, "the option 'threads' takes a number from 1 up, not '{}'", value);
    options.threads = count;
  } else if (name == "passes") {
    options.passes = value;
  } else if (name == "plugin") {
    Options wanted = options;
    wanted.plugins.emplace_back(value);
    std::shared_ptr<Registry> registry = newRegistry(wanted);
    workbench.workerState.reset();
    workbench.registry = std::move(registry);
    options = std::move(wanted);
  } else {
    fail({}, "there is no option '{}'", name);
  }
}

const Context::Export* Context::findExport(std::string_view name) const {
  auto found = exports.upper_bound({std::string(name), hostRank});
  return found != exports.begin() && (--found)->first.first == name ? &found->second : nullptr;
}

}  // namespace usm::library

using namespace usm::library;

const char* usm_version() { return USM_VERSION; }

usm_context* usm_context_new() {
  try {
    return new usm_context;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void usm_context_free(usm_context* context) { delete context; }

const char* usm_error(const usm_context* context) {
  return context != nullptr ? context->shared->error() : "usm-ssa: error: the context is NULL";
}

usm_status usm_set_option(usm_context* context, const char* name, const char* value) {
  if (context == nullptr) return USM_FAILED;
  return statusOf(context->shared->guard([&] {
    context->shared->setOption(textOf(name, "the option's name"), textOf(value, "the option's value"));
    return true;
  }));
}

usm_status usm_define_function(usm_context* context, const char* name, usm_function_pointer function) {
  return define(context, name, reinterpret_cast<void*>(function));
}

usm_status usm_define_data(usm_context* context, const char* name, void* address) {
  return define(context, name, address);
}
