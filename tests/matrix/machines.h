#pragma once

#include <string>
#include <vector>

#include "tests/support/targets.h"

namespace usm::test::matrix {

struct Machine {
  std::string target;
  std::string cpu;  // empty: the baseline

  std::string name() const { return testName(cpu.empty() ? target : cpu); }
  friend std::ostream& operator<<(std::ostream& stream, const Machine& machine) {
    return stream << machine.name();
  }
};

// Each target's baseline, and the CPUs on which vectors are legalised in another way.
inline std::vector<Machine> machines() {
  std::vector<Machine> all;
  for (const std::string& target : builtTargets()) {
    all.push_back({target, ""});
    if (target != "x86_64") continue;
    for (const char* cpu : {"x86-64-v2", "x86-64-v2,+avx", "x86-64-v3"}) all.push_back({target, cpu});
  }
  return all;
}

}  // namespace usm::test::matrix
