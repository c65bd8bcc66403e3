// Checked arithmetic, with each kind of reader that a flag can have.
#include "tests/differential/fixture.h"

namespace usm::test::model {
namespace {

Rows checkedRows(Scalar type) {
  const uint64_t sign = uint64_t{1} << (type.bits - 1);
  const uint64_t root = uint64_t{1} << type.bits / 2;
  Rows rows;
  const std::array values{uint64_t{0}, uint64_t{1}, root, root - 1, sign - 1, sign, type.mask()};
  for (const uint64_t left : values) {
    for (const uint64_t right : values) rows.push_back({constant(type, left), constant(type, right)});
  }
  return rows;
}

void showWithEachReader(Builder& builder, const std::string& opcode, const std::vector<Value>& operands) {
  const auto [value, flag] = builder.computeChecked(opcode, i64, operands);
  builder.show(value);
  builder.show(flag);
  builder.showJump("jnz", builder.computeChecked(opcode, i1, operands).second);
  const auto [kept, replaces] = builder.computeChecked(opcode, i8, operands);
  builder.show(builder.compute("select", kept.type, {replaces, operands[0], kept}));
  // What overwrites the condition codes comes between the flag and its jump.
  const auto [read, late] = builder.computeChecked(opcode, i32, operands);
  const Value changed = builder.compute("xor", read.type, {read, operands[0]});
  builder.showJump("jz", late);
  builder.show(changed);
}

DIFFERENTIAL_TEST(CheckedArithmetic, FlagsWhatDoesNotFit, "addo", "uaddo", "subo", "usubo", "mulo", "umulo") {
  for (const Scalar type : integers) {
    trials_.add(checkedRows(type), [&](Builder& builder, const std::vector<Value>& operands) {
      showWithEachReader(builder, opcode_, operands);
    });
  }
  const Program program = trials_.finish();
  check(program, opcode_, true);
  checkInterpreted(program);
}

DIFFERENTIAL_TEST(Carry, ComesFromAValueOrFromAnyFlag, "addc", "subb") {
  for (const Scalar type : {i1, i8, Scalar{12}, i16, i32, Scalar{63}, i64}) {
    trials_.add(checkedRows(type), [&](Builder& builder, const std::vector<Value>& operands) {
      for (const Value carry : {constant(i8, 0), constant(i8, 2), operands[1]})
        showWithEachReader(builder, opcode_, {operands[0], operands[1], carry});
      for (const char* source : {"uaddo", "usubo", "addo"}) {
        const Value carry = builder.computeChecked(source, i1, operands).second;
        const auto [middle, next] = builder.computeChecked(opcode_, i64, {operands[1], operands[0], carry});
        const auto [last, flag] = builder.computeChecked(opcode_, i1, {middle, operands[1], next});
        builder.showJump("jnz", flag);
        builder.show(last);
      }
    });
  }
  const Program program = trials_.finish();
  check(program, opcode_, false);
  checkInterpreted(program);
}

}  // namespace
}  // namespace usm::test::model
