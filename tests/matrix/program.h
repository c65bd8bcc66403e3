#pragma once

#include <string>
#include <vector>

#include "tests/matrix/cases.h"

namespace usm::test::matrix {

// A program with a function for each case and for each form of its operands. It writes the bytes of all
// results.
class MatrixProgram {
 public:
  MatrixProgram(const std::vector<Opcode>& opcodes, bool isWhole);

  std::string text() const;
  // Empty if the outputs differ only where the language leaves it open.
  std::string differences(const std::string& expected, const std::string& actual) const;

 private:
  enum class Form { Registers, Constant, Splat };  // of the last operand, or now and then of the first

  struct Routine {
    Case test;
    std::string name;
    size_t rows;
    size_t stride;  // of its results, between which a byte has to stay as it is
  };

  void add(const Case& test, Form form);
  std::string loadOperand(const std::string& name, Type type, const std::string& table, size_t rows);

  bool isWhole_;
  Random random_{0};
  std::string text_;
  std::vector<Routine> routines_;
  size_t tableCount_ = 0;
};

}  // namespace usm::test::matrix
