#pragma once

#include <deque>
#include <map>
#include <set>

#include "engine/ir/function.h"

namespace usm {

// Writes a function down as HTML after each pass, and follows its values from one pass to the next.
//
// Passes renumber registers but keep their names. So each register is given a name that no other has had, and
// the name is the value from then on. Allocation keeps the instructions' ids, which leads from machine
// registers back to the values.
class StageRecorder {
 public:
  static constexpr size_t none = SIZE_MAX;

  struct Value {
    std::string name;
    size_t origin = none;                    // the value of which it is a version or a copy
    std::set<std::string> machineRegisters;  // copies, as the plugin may be unloaded first
  };
  struct Stage {
    std::string title;
    std::string html;
  };

  void record(Function& function, std::string_view pass);
  size_t find(std::string_view name) const;

  std::deque<Value> values;
  std::vector<Stage> stages;  // those that changed something

 private:
  void nameValues(Function& function);
  std::vector<size_t> valuesOf(const Function& function, InstructionId id);
  std::string markUp(const Function& function, std::string text);

  std::map<std::string_view, size_t> byName_;
  std::map<std::string, size_t> counters_;
  IdVector<InstructionId, std::vector<size_t>> beforeAllocation_;  // a value, or none, for each operand
  std::string lastText_;
  bool wasSsa_ = false;
};

// The element that stands for a value, around `html`.
std::string valueElement(size_t value, bool isDefinition, std::string_view html);

}  // namespace usm
