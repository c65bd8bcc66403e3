#pragma once

#include <deque>

#include "formats/llvm/bitcode/type_list.h"
#include "formats/llvm/translate/attributes.h"

namespace usm::llvm::bitcode {

// The attributes of one argument, parameter or result. They are judged once, and refused where they are used.
struct ValueGroup {
  Passed with(const IrType* type, Location location) const {
    if (!refused.empty()) refuse(Place::ValueAttribute, refused, location);
    Passed result = passed;
    result.type = type;
    result.location = location;
    return result;
  }

  uint32_t position = 0;  // 0 for the result, and from 1 for the parameters
  Passed passed;
  std::string_view refused;
};

// Those of a function, a call or a variable.
struct FunctionGroup {
  const Attributes& forCall(const ModuleContext& context, Location location) const {
    if (!ofCall) refuseOnCall(context, location);
    return *ofCall;
  }
  [[noreturn, gnu::cold]] void refuseOnCall(const ModuleContext& context, Location location) const;

  AttributeGroup attributes;
  std::optional<Attributes> ofCall = Attributes();  // none if a call may not have them
};

struct AttributeList {
  const FunctionGroup* function = nullptr;
  std::vector<ValueGroup> values;  // by position, without those that change nothing
};

// Gives the result and then each argument its attributes.
class PassedValues {
 public:
  PassedValues(const AttributeList& list, Location location) : rest_(list.values), location_(location) {}

  [[gnu::always_inline]] Passed next(const IrType* type) {
    if (const uint32_t position = position_++; rest_.empty() || rest_[0].position != position)
      return {.type = type, .location = location_};
    return std::exchange(rest_, rest_.subspan(1))[0].with(type, location_);
  }

 private:
  std::span<const ValueGroup> rest_;
  Location location_;
  uint32_t position_ = 0;
};

class AttributeLists {
 public:
  void read(const Stream& stream, const Block& groups, const Block& lists, const TypeList& types,
            ModuleContext& context);

  // The number 0 is the empty list.
  const AttributeList& at(uint64_t number, Location location) const {
    if (number >= lists_.size()) failMalformed(location, "a list of attributes is not defined");
    return lists_[number];
  }

 private:
  std::deque<FunctionGroup> functionGroups_;
  std::vector<AttributeList> lists_;
};

// By its number.
IrConvention conventionOf(uint64_t number, Location location);

}  // namespace usm::llvm::bitcode
