#include "tests/matrix/reference.h"

#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "tests/support/targets.h"

namespace usm::test::matrix {
namespace {

std::string familyOf(Opcode opcode) {
  using namespace portable;
  if (isComparison(opcode)) return "comparisons";
  if (isConversion(opcode)) return "conversions";
  if (isMathFunction(opcode)) return "functions";
  if (isArithmetic(opcode)) return "operators";
  return isReduction(opcode) ? "reductions" : "moves";
}

const Reference& remembered(const std::string& name, const std::vector<Opcode>& opcodes, bool isWhole) {
  static std::map<std::string, Reference> references;
  return references.try_emplace(name, name, opcodes, isWhole).first->second;
}

}  // namespace

const Reference& Reference::ofFamily(const std::string& family) {
  std::vector<Opcode> opcodes = opcodesOfMatrix();
  std::erase_if(opcodes, [&](Opcode opcode) { return familyOf(opcode) != family; });
  return remembered(family, opcodes, false);
}

const Reference& Reference::ofOpcode(Opcode opcode) {
  return remembered(testName(nameOf(opcode)), {opcode}, true);
}

Reference::Reference(std::string name, const std::vector<Opcode>& opcodes, bool isWhole)
    : name_(std::move(name)),
      program_(opcodes, isWhole),
      text_(program_.text()),
      interpreted_(target_tests::executeInterpreted(source(), {}, {}, secondsToRun)) {}

void Reference::expectSame(const target_tests::Execution& execution, std::string_view circumstance) const {
  std::string fault = interpreted_.failure + execution.failure;
  if (fault.empty())
    fault = interpreted_.output.empty() ? "nothing was written"
                                        : program_.differences(interpreted_.output, execution.output);
  if (fault.empty()) return;
  const std::string path = testing::TempDir() + "usm-matrix-" + name_ + ".usm";
  std::ofstream(path) << text_;
  ADD_FAILURE() << path << ", " << circumstance << ":\n" << fault;
}

}  // namespace usm::test::matrix
