#pragma once

#include <gmock/gmock.h>

#include <string>
#include <usm/usm.hpp>
#include <vector>

namespace usm::test {

class LibraryFixture : public testing::Test {
 protected:
  using Types = std::vector<usm_type>;

  static usm_signature signatureOf(const Types& results, const Types& parameters, bool isVariadic = false) {
    return {results.data(), results.size(), parameters.data(), parameters.size(), isVariadic ? 1 : 0};
  }
  usm_function* define(const char* name, const Types& results, const Types& parameters,
                       unsigned flags = 0) const {
    const usm_signature signature = signatureOf(results, parameters);
    return usm_function_new(module.get(), name, &signature, flags);
  }
  // A call with one result.
  static usm_value call(usm_function* function, const char* name, usm_type result, const Types& parameters,
                        const std::vector<usm_value>& arguments, bool isVariadic = false) {
    const Types results{result};
    const usm_signature signature = signatureOf(results, parameters, isVariadic);
    usm_value value = 0;
    usm_call(function, usm_global(function, name), &signature, arguments.data(), arguments.size(), &value);
    return value;
  }

  UniqueModule parse(const char* name, const std::string& text) const {
    return UniqueModule(usm_module_from_text(context.get(), name, nullptr, text.data(), text.size()));
  }
  UniqueCode compile() const { return UniqueCode(usm_compile(module.get())); }
  UniqueCode compile(const std::string& text) const {
    return UniqueCode(usm_compile(parse("text.usm", text).get()));
  }
  std::string error() const { return usm_error(context.get()); }

  UniqueContext context{usm_context_new()};
  UniqueModule module{usm_module_new(context.get(), "built")};
};

}  // namespace usm::test
