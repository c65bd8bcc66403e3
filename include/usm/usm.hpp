// C++ conveniences for <usm/usm.h>: smart pointers for its objects, operands in braces, and a typed lookup.
// This header needs C++11, and nothing in it throws.
#ifndef USM_USM_HPP
#define USM_USM_HPP

#include <usm/usm.h>

#include <initializer_list>
#include <memory>

namespace usm {

struct Free {
  void operator()(usm_context* context) const noexcept { usm_context_free(context); }
  void operator()(usm_module* module) const noexcept { usm_module_free(module); }
  void operator()(usm_code* code) const noexcept { usm_code_free(code); }
};

using UniqueContext = std::unique_ptr<usm_context, Free>;
using UniqueModule = std::unique_ptr<usm_module, Free>;
using UniqueCode = std::unique_ptr<usm_code, Free>;

// As in op(function, "atomic.add relaxed", USM_I64, {address, step}).
inline usm_value op(usm_function* function, const char* opcode, usm_type result,
                    std::initializer_list<usm_value> operands = {}) noexcept {
  return usm_op(function, opcode, result, operands.begin(), operands.size());
}

// The results of checked arithmetic. Both are 0 if the call has failed.
struct Checked {
  usm_value value;
  usm_value flag;  // a USM_I1
};

inline Checked checked(usm_function* function, const char* opcode, usm_type type,
                       std::initializer_list<usm_value> operands) noexcept {
  const usm_type types[] = {type, USM_I1};
  usm_value results[2] = {};
  usm_op_results(function, opcode, types, 2, operands.begin(), operands.size(), results);
  return {results[0], results[1]};
}

inline usm_value integer(usm_function* function, usm_type type,
                         std::initializer_list<uint64_t> words) noexcept {
  return usm_int_words(function, type, words.begin(), words.size());
}

// Looks up a function and casts it to its type, as in lookup<int(int)>(code.get(), "square").
template <class FunctionType>
FunctionType* lookup(usm_code* code, const char* name) noexcept {
  return reinterpret_cast<FunctionType*>(usm_lookup_function(code, name));
}

}  // namespace usm

#endif
