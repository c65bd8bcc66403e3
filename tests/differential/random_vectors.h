#pragma once

#include <functional>

#include "tests/differential/model.h"

namespace usm::test::model {

// Writes the vector code of one random routine. Its vectors have one of two counts of lanes, so that most can
// be converted into each other.
class VectorWriter {
 public:
  // `scalar` writes an expression of a type and a depth.
  VectorWriter(Builder& builder, Random& random, std::function<Value(Scalar, unsigned)> scalar);

  Scalar anyType() { return laneType().times(random_.oneIn(4) ? otherCount_ : count_); }
  // Makes the variables, and a slot that is accessed at many types.
  void declare();
  Value expression(Scalar type, unsigned depth);
  // From any value of at most 64 bits a lane.
  Value convert(Value value, Scalar to);
  // Some scalar that depends on the vector.
  Value summaryOf(Value vector);
  void store();

  std::vector<Value> variables;

 private:
  Scalar laneType();
  Value compute(const std::string& opcode, Scalar type, std::vector<Value> operands) {
    return builder_.compute(opcode, type, std::move(operands));
  }
  Value splat(Value lane, unsigned count) { return compute("splat", lane.type.times(count), {lane}); }
  Value index(unsigned count, unsigned depth);
  Value plainOf(Value floats);
  Value addressFor(Scalar type, std::string& modifiers);
  Value addressesFor(Scalar type, unsigned depth);
  Value leaf(Scalar type);
  Value comparison(Scalar type, unsigned depth);
  Value convertLanes(Value value, Scalar to);
  Value shuffle(Value first, Value second, unsigned count);
  Value onLanes(Scalar type, unsigned depth);
  Value load(Scalar type, unsigned depth);
  Value narrowing(Scalar type, unsigned depth);
  Value onIntegers(Scalar type, unsigned depth);
  Value onFloats(Scalar type, unsigned depth);

  Builder& builder_;
  Random& random_;
  const std::function<Value(Scalar, unsigned)> scalar_;
  const unsigned count_;
  const unsigned otherCount_;
  Value slot_;
};

}  // namespace usm::test::model
