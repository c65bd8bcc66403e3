#pragma once

#include <deque>
#include <map>

#include <usm/usm.h>
#include "api/debug_draft.h"
#include "driver/source.h"
#include "engine/ir/body_reader.h"

// A handle that is a number holds its owner's serial in its upper half, so that another's is noticed.
struct usm_function {
  usm::Operand operandOf(usm_value handle) const;

  usm_module* owner;
  uint32_t serial;
  usm::Function body;
  usm::FlatArray<usm::Operand> values;  // by the lower half of a handle; the parameters come first
  usm::BlockId block;                   // the last that was placed
  usm::SourcePlace place;               // of what is added next
  usm::SourcePlace firstPlace;
  usm::DebugNodeId subprogram;
  uint32_t scopeDepth = 0;
};

struct usm_data {
  usm_module* owner;
  size_t index;  // into Module::data
};

namespace usm::library {

uint32_t newSerial();
constexpr usm_value noResult = 1;  // no function has the serial 0

// A module as calls have built it so far. A job gets a copy, so building may go on afterwards.
class ModuleDraft final : public Draft {
 public:
  explicit ModuleDraft(std::string_view name);

  std::unique_ptr<BodyReader> index(Module& copy) const override;
  Diagnostic diagnose(const CompileError& error) const override;
  // `function` may be null.
  Diagnostic diagnoseCall(std::string_view call, const usm_function* function,
                          const CompileError& error) const;

  SymbolId intern(const char* name, Location location);
  SymbolId define(const char* name, Symbol::Kind kind, unsigned flags);
  usm_type addType(Aggregate aggregate);
  Type typeOf(usm_type type) const;
  Type valueTypeOf(usm_type type) const;
  Signature signatureOf(const usm_signature* signature) const;

  // There is no text, so locations just count up.
  Location newLocation(SourcePlace place);
  uint32_t numberOfFile(std::string_view file);

  Module module;
  DebugDraft debug{newSerial()};
  std::deque<usm_function> functions;
  std::deque<usm_data> data;
  std::vector<Operand> operands;  // of the instruction that is being added

 private:
  class Reader;

  Diagnostic diagnoseAt(SourcePlace place, std::string cause) const;

  const uint32_t serial_ = newSerial();
  // By valueTypeOf. Other modules are spared the search for such values, and their library routines.
  mutable bool namesWideInteger_ = false;
  mutable bool namesVector_ = false;
  std::vector<Aggregate> aggregates_;  // in the order of their codes
  std::vector<std::string_view> files_;
  std::map<std::string_view, uint32_t> fileNumbers_;
  FlatArray<SourcePlace> places_;  // by location
};

constexpr size_t countLimit = size_t{1} << 24;

// Of an array that the caller has to give.
template <class T>
std::span<const T> spanOf(const T* items, size_t count, std::string_view meaning) {
  if (items == nullptr && count != 0) fail({}, "the array of {} is NULL", meaning);
  if (count > countLimit) fail({}, "there may be at most {} {}", countLimit, meaning);
  return {items, count};
}

}  // namespace usm::library
