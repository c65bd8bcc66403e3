#pragma once

#include <ffi.h>

#include <string>
#include <vector>

#include "engine/ir/module.h"

namespace usm::interpreter {

// Interpreted code calls the C library of this process, so this file is about the host and not about a
// target.
#if defined(__x86_64__) && !defined(_WIN32)
constexpr bool knowsHostConvention = true;
#else
constexpr bool knowsHostConvention = false;
#endif

// The System V x86-64 va_list.
struct VariadicList {
  static constexpr uint32_t integerCount = 6;
  static constexpr uint32_t floatCount = 8;
  static constexpr uint32_t integersEnd = 8 * integerCount;
  static constexpr uint32_t floatsEnd = integersEnd + 16 * floatCount;

  uint32_t integerOffset = integersEnd;
  uint32_t floatOffset = floatsEnd;
  uint8_t* overflow = nullptr;
  uint8_t* registers = nullptr;

  // The place of the next scalar argument.
  uint8_t* take(Type type);
  // The place of a wide integer.
  uint8_t* takeWords(size_t count);
};

// The signature of a function or of a call, and the same as libffi has to see it. libffi knows neither
// unions nor arrays, so whatever may travel in registers is given to it as 8-byte words.
class CallShape {
 public:
  struct Item : Parameter {
    uint64_t size = 0;
    uint32_t alignment = 1;
    uint64_t offset = 0;     // of a result, in the struct of all of them
    uint32_t wordCount = 0;  // of a parameter
    bool isInMemory = false;
  };

  CallShape(const Signature& signature, const TypeTable& types);
  CallShape(const CallShape&) = delete;
  CallShape& operator=(const CallShape&) = delete;

  // Whether a call of this shape reaches the callee's parameters and results one for one.
  bool suits(const CallShape& callee) const;
  // Such a function has no result, but returns that address.
  bool hasResultAddress() const {
    return !parameters.empty() && parameters[0].passing == Passing::ResultAddress;
  }

  std::vector<Item> parameters;  // without the environment
  std::vector<Item> results;
  bool hasEnvironment = false;
  bool isVariadic = false;  // only a function's shape is: to a caller, all arguments are alike

  uint64_t resultSize = 0;
  uint32_t resultAlignment = 1;
  bool isResultInMemory = false;  // then its address is libffi's first argument, and its result
  // After a variadic function's parameters, libffi is told of words that fill these registers, and of
  // one more, which lies where the arguments on the stack start.
  uint32_t freeIntegers = VariadicList::integerCount;
  uint32_t freeFloats = VariadicList::floatCount;
  mutable ffi_cif interface{};
  std::string obstacle;  // why such a call cannot cross between C and the interpreter, if it cannot
  bool hasOverAlignedParameter = false;

 private:
  void describeResults(const TypeTable& types);
  void describeParameter(Item& parameter, const TypeTable& types);
  void addWord(ffi_type* word);

  std::vector<ffi_type*> argumentTypes_;
  std::vector<ffi_type*> resultWords_;
  ffi_type resultType_ = ffi_type_void;
  std::deque<ffi_type> blocks_;
  // libffi passes any struct that has such a member in memory, whatever size the struct claims.
  ffi_type* noMembers_[1] = {nullptr};
  ffi_type largeMember_{64, 1, FFI_TYPE_STRUCT, noMembers_};
  ffi_type* blockMembers_[2] = {&largeMember_, nullptr};
};

}  // namespace usm::interpreter
