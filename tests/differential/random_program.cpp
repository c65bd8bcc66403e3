// Programs that always end and do nothing unspecified. Each routine keeps more variables alive than a
// machine has registers, and reassigns them along an arbitrary graph. Expressions are trees of
// temporaries, which selection may fuse, with other statements in between, which may forbid that.
#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "tests/differential/model.h"
#include "tests/differential/random_vectors.h"

namespace usm::test::model {
namespace {

constexpr unsigned bufferSize = 192;  // covers every address that randomAddress gives

class RoutineWriter : Builder {
 public:
  RoutineWriter(Random& random, Program& program, bool usesVectors, bool usesExceptions)
      : random_(random), program_(program), usesVectors_(usesVectors), usesExceptions_(usesExceptions) {}

  Value write(unsigned backwardJumps) {
    chooseTailCallee();
    declareVariables();
    fuel_ = compute("mov", i32, {constant(i32, backwardJumps)});
    std::vector<size_t> nodes(random_.between(2, 10));
    for (size_t& node : nodes) node = newBlock();
    add({"j", {}, {}, {nodes[0]}});
    for (unsigned count = usesExceptions_ ? random_.below(4) : 0; count > 0; count--)
      pads_.push_back(newBlock());
    for (size_t i = 0; i + 1 < nodes.size(); i++) {
      block = nodes[i];
      for (unsigned count = random_.below(7); count > 0; count--) statement();
      terminate(nodes, i);
    }
    while (!pads_.empty()) writePad(nodes);
    for (const size_t node : nodes) addPhis(node);

    block = nodes.back();
    for (const Value variable : variables_) {
      if (!random_.oneIn(6)) show(variable);
    }
    for (const Value variable : wideVariables_) show(variable);
    for (const Value variable : vectors_.variables) show(variable);
    std::vector<Scalar> types(random_.pick({0, 1, 1, 1, 2, 2, 3, 4}));
    for (Scalar& type : types) type = passedType();
    if (tailCallee_) types = program_[*tailCallee_].results;
    if (recursions_) recurSometimes(types);
    if (tailCallee_)
      leaveSometimes(expression(i1, 2), *tailCallee_, program_[*tailCallee_].parameters, types);
    std::vector<Value> results;
    for (const Scalar type : types) results.push_back(expression(type, 1));
    return finish(program_, results);
  }

  void writeMain(Value callee) {
    if (usesVectors_) vectors_.declare();
    for (int round = 0; round < 3; round++) {
      for (unsigned offset = 0; offset < memorySize; offset += 8) {
        add({"store", {}, {offsetFrom(memoryAddress, offset), constant(i64, random_.bits())}});
      }
      if (usesExceptions_) pads_ = {newBlock()};
      for (const Value result : call(callee, 0, true)) show(result);
      if (usesExceptions_) showWhatIsCaught();
      for (unsigned offset = 0; offset < memorySize; offset += 8) {
        show(compute("load", i64, {offsetFrom(memoryAddress, offset)}));
      }
    }
    finish(program_);
  }

 private:
  Scalar floatType() { return random_.pick({f32, f64}); }
  Scalar integerType() {
    return random_.oneIn(4) ? oddType_ : random_.pick({i1, i8, i16, i32, i32, i64, i64});
  }
  Scalar anyType() { return random_.below(8) < floatEighths_ ? floatType() : integerType(); }
  Scalar comparedType() { return usesWide_ && random_.oneIn(4) ? wideType() : anyType(); }
  Scalar passedType() { return usesVectors_ && random_.oneIn(2) ? vectors_.anyType() : comparedType(); }
  Scalar passedIntegerType() { return usesWide_ && random_.oneIn(4) ? wideType() : integerType(); }
  Scalar wideType() { return random_.oneIn(2) ? Scalar{128} : oddWideType_; }
  Scalar memoryType() { return random_.oneIn(4) ? floatType() : integerType(); }

  std::vector<Value>& variablesLike(Scalar type) {
    return type.isVector() ? vectors_.variables : type.isWide() ? wideVariables_ : variables_;
  }

  // With the callee's parameters first among its own, the routine has room for a tail call's arguments.
  void chooseTailCallee() {
    if (program_.empty() || random_.oneIn(2)) return;
    tailCallee_ = random_.below(program_.size());
    for (const Value theirs : program_[*tailCallee_].parameters)
      variablesLike(theirs.type).push_back(newParameter(theirs.type));
  }

  // By a tail call, or by a call that the optimiser may make into one.
  void leaveSometimes(Value leaves, size_t callee, const std::vector<Value>& parameters,
                      const std::vector<Scalar>& results, std::optional<Value> lastArgument = {}) {
    const size_t leaving = newBlock();
    const size_t staying = newBlock();
    add({"jnz", {}, {leaves}, {leaving, staying}});
    block = leaving;
    const Value address{Value::Kind::Routine, i64, callee};
    Statement call{"tailcall", {}, {random_.oneIn(4) ? compute("mov", i64, {address}) : address}};
    for (const Value parameter : parameters) call.operands.push_back(expression(parameter.type, 1));
    if (lastArgument) call.operands.back() = *lastArgument;
    // Some targets pass such a value as the address of a copy.
    const auto isLarge = [](Value it) { return it.type.bytes() > 16 || it.type.lanes > 16; };
    if (random_.oneIn(3) || std::ranges::any_of(parameters, isLarge)) {
      call.opcode = "call";
      for (const Scalar result : results) call.targets.push_back(newRegister(result));
    }
    add(call);
    if (call.opcode == "call") add({"ret", {}, call.targets});
    block = staying;
  }

  void recurSometimes(const std::vector<Scalar>& results) {
    const Value left = compute("and", i32, {*recursions_, constant(i32, 1)});
    leaveSometimes(left, program_.size(), routine.parameters, results,
                   compute("sub", i32, {left, constant(i32, 1)}));
  }

  void declareVariables() {
    for (unsigned count = random_.pick({0, 1, 2, 3, 7, 20}); count > 0; count--) {
      const Value parameter = newParameter(passedType());
      variablesLike(parameter.type).push_back(parameter);
    }
    if (random_.oneIn(4)) recursions_ = newParameter(i32);
    for (unsigned count = usesWide_ ? 3 : 0; count > 0; count--)
      wideVariables_.push_back(
          compute("load", wideType(), {offsetFrom(memoryAddress, random_.below(bufferSize))}));
    for (unsigned count = random_.pick({4, 10, 24, 48}); count > 0; count--) {
      variables_.push_back(
          compute("load", anyType(), {offsetFrom(memoryAddress, random_.below(bufferSize))}));
    }
    if (usesVectors_) vectors_.declare();
    for (unsigned count = random_.below(4); count > 0; count--) {
      const Scalar type = anyType();
      const Value size = constant(i64, type.bytes());
      cells_.emplace_back(compute("slot", i64, {size, size}), type);
      add({"store", {}, {cells_.back().first, leaf(type)}});
    }
    for (unsigned count = random_.below(3); count > 0; count--) {
      buffers_.push_back(compute(random_.pick({"slot", "slot", "alloca"}), i64,
                                 {constant(i64, bufferSize), constant(i64, random_.pick({1, 8, 16, 64}))}));
      add({"blit", {}, {buffers_.back(), memoryAddress, constant(i64, bufferSize)}});
    }
  }

  Value offsetFrom(Value base, int offset) { return compute("add", i64, {base, constant(i64, offset)}); }

  Value randomAddress(unsigned depth) {
    Value address = random_.pick(buffers_);
    if (random_.oneIn(2)) address = offsetFrom(address, static_cast<int>(random_.between(8, 40)));
    if (random_.oneIn(2)) {
      const Scalar type = random_.pick({i8, i32, i64});
      Value index = convert(compute("and", type, {expression(type, depth), constant(type, 7)}), i64);
      const unsigned shift = random_.below(5);
      index = random_.oneIn(2)
                  ? compute("shl", i64, {index, constant(i8, shift)})
                  : compute("mul", i64, {index, constant(i64, random_.pick({1, 2, 3, 4, 8, 9}))});
      address =
          random_.oneIn(2) ? compute("add", i64, {address, index}) : compute("add", i64, {index, address});
    }
    if (random_.oneIn(2))
      address = compute("sub", i64, {offsetFrom(address, 24), constant(i64, random_.below(25))});
    return address;
  }

  Value leaf(Scalar type) {
    std::vector<Value> candidates;
    std::ranges::copy_if(variablesLike(type), std::back_inserter(candidates),
                         [&](Value v) { return v.type == type; });
    if (!candidates.empty() && !random_.oneIn(4)) return random_.pick(candidates);
    if (type.isWide()) return integerOf(type, random_.pick(boundaryWords(type)));
    if (random_.oneIn(2)) return random_.pick(boundaryValues(type));
    const int64_t number = static_cast<int64_t>(random_.bits()) >> random_.below(64);
    return type.isFloat ? floatConstant(type, static_cast<double>(number % 4096) / 8)
                        : constant(type, number);
  }

  Value convert(Value value, Scalar to) {
    const Scalar from = value.type;
    if (from == to) return value;
    if (to.isVector()) return vectors_.convert(from.isVector() ? value : convert(value, to.lane()), to);
    if (from.isVector()) return convert(vectors_.summaryOf(value), to);
    if (!from.isWide() && !to.isWide() && !to.isFloat && random_.oneIn(6)) {
      if (from.isFloat) return compute(random_.pick({"ftos.sat", "ftou.sat"}), to, {value});
      if (to.bits < from.bits)
        return compute(random_.pick({"trunc.sat", "utrunc.sat", "trunc.usat"}), to, {value});
    }
    if (from.isFloat == to.isFloat) {
      if (to.isFloat) return compute(to == f64 ? "fext" : "ftrunc", to, {value});
      return compute(to.bits < from.bits ? "trunc" : random_.pick({"sext", "zext"}), to, {value});
    }
    if (from.bits == to.bits && random_.oneIn(3)) {
      return compute("bitcast", to, {from.isFloat ? withoutNan(value) : value});
    }
    if (to.isFloat) return compute(random_.pick({"stof", "utof"}), to, {value});
    const bool isSigned = random_.oneIn(2);
    const double limit = std::exp2(std::min(to.bits - isSigned, from == f32 ? 127U : 1023U));
    value = replaceUnless("lt", value, floatConstant(from, limit), constant(from, 0));
    value = replaceUnless("ge", value, floatConstant(from, isSigned ? -limit : 0), constant(from, 0));
    return compute(isSigned ? "ftos" : "ftou", to, {value});
  }

  Value replaceUnless(const std::string& comparison, Value value, Value other, Value replacement) {
    return compute("select", value.type,
                   {compute(comparison, integerType(), {value, other}), value, replacement});
  }

  Value comparison(Scalar type, unsigned depth) {
    const Scalar compared = comparedType();
    const char* opcode = random_.pick({"eq", "ne", "lt", "le", "gt", "ge"});
    if (random_.oneIn(3)) {
      opcode = compared.isFloat ? random_.pick({"ord", "unord"}) : random_.pick({"ult", "ule", "ugt", "uge"});
    }
    return compute(opcode, type, {expression(compared, depth), expression(compared, depth)});
  }

  Value condition(unsigned depth) {
    const Value value = random_.oneIn(5)   ? checked(passedIntegerType(), depth, false)
                        : random_.oneIn(3) ? expression(passedIntegerType(), depth)
                                           : comparison(integerType(), depth);
    if (random_.oneIn(5)) statement();
    return value;
  }

  // Gives the value or the flag. The other is often read too, which comes between this one and its reader.
  Value checked(Scalar type, unsigned depth, bool givesValue) {
    const std::string opcode =
        random_.pick({"addo", "uaddo", "subo", "usubo", "mulo", "umulo", "addc", "subb"});
    std::vector<Value> operands{expression(type, depth), expression(type, depth)};
    if (!opcode.ends_with('o'))
      operands.push_back(depth > 0 && !random_.oneIn(3) ? checked(type, depth - 1, false)
                                                        : leaf(integerType()));
    const auto [value, flag] = computeChecked(opcode, integerType(), operands);
    if (random_.oneIn(3)) assignSomewhere(givesValue ? flag : value);
    return givesValue ? value : flag;
  }

  Value division(Scalar type, unsigned depth) {
    const Value dividend = expression(type, depth);
    Value divisor = expression(type, depth);
    const Value safe = integerOf(type, {3});
    if (divisor.kind != Value::Kind::Constant) {
      const Value minusOne = integerOf(type, std::vector<uint64_t>(type.words(), ~uint64_t{0}));
      divisor = replaceUnless("ne", replaceUnless("ne", divisor, integerOf(type, {0}), safe), minusOne, safe);
    } else if (divisor.number == 0 || divisor.number == type.mask()) {
      divisor = safe;
    }
    return compute(random_.pick({"div", "rem", "udiv", "urem"}), type, {dividend, divisor});
  }

  Value function(Scalar type, unsigned depth) {
    const std::string opcode = type.isFloat
                                   ? random_.pick({"fabs", "sqrt", "fma"})
                                   : random_.pick({"mulh", "umulh", "bswap", "clz", "ctz", "popcount"});
    if (opcode == "bswap" && type.bits % 8 != 0) return leaf(type);
    std::vector<Value> operands(opcode == "fma" ? 3 : opcode.ends_with("mulh") ? 2 : 1);
    for (Value& operand : operands) operand = expression(type, depth);
    return compute(opcode, type, operands);
  }

  // The operations that scalars have in common with vector units.
  Value numericFunction(Scalar type, unsigned depth) {
    const auto operand = [&] { return expression(type, depth); };
    // Adding zero leaves no signalling NaN and no negative zero, which `min` and `max` may treat in either
    // way.
    const auto plain = [&] { return compute("add", type, {operand(), constant(type, 0)}); };
    if (random_.oneIn(3))
      return compute(type.isFloat
                         ? random_.pick({"floor", "ceil", "roundzero", "roundeven", "roundaway", "rint"})
                         : random_.pick({"abs", "bitreverse"}),
                     type, {operand()});
    if (!type.isFloat)
      return compute(random_.pick({"min", "max", "umin", "umax", "add.sat", "uadd.sat", "sub.sat", "usub.sat",
                                   "uavg", "rotr"}),
                     type, {operand(), operand()});
    if (random_.oneIn(2)) return compute(random_.pick({"min", "max"}), type, {plain(), plain()});
    return compute(random_.pick({"minimum", "maximum", "copysign"}), type,
                   {operand(), withoutNan(operand())});
  }

  Value operation(Scalar type, unsigned depth) {
    if (!type.isWide() && random_.oneIn(12)) return numericFunction(type, depth);
    if (random_.oneIn(12)) return function(type, depth);
    if (!type.isFloat && random_.oneIn(12)) return checked(type, depth, true);
    switch (random_.below(type.isFloat ? 7 : 12)) {
      case 0: return convert(expression(passedType(), depth), type);
      case 1:
        return compute("select", type, {condition(depth), expression(type, depth), expression(type, depth)});
      case 2: return convert(compute("load", memoryType(), {randomAddress(depth)}), type);
      case 3: return random_.oneIn(2) ? compute("neg", type, {expression(type, depth)}) : readCell(type);
      case 7: return comparison(type, depth);
      case 8: return type.bits > 2 ? division(type, depth) : leaf(type);
      case 9:
        return compute(random_.pick({"shl", "shr", "sar", "rotl"}), type,
                       {expression(type, depth), expression(passedIntegerType(), depth)});
      default:
        return compute(type.isFloat ? random_.pick({"add", "sub", "mul", "div"})
                                    : random_.pick({"add", "add", "sub", "mul", "and", "or", "xor"}),
                       type, {expression(type, depth), expression(type, depth)});
    }
  }

  Value expression(Scalar type, unsigned depth) {
    if (type.isVector()) return vectors_.expression(type, depth);
    if (depth == 0 || random_.oneIn(4)) return leaf(type);
    const Value value = operation(type, depth - 1);
    if (random_.oneIn(25)) statement();
    return value;
  }

  Value readCell(Scalar type) {
    if (cells_.empty()) return leaf(type);
    const auto [address, stored] = random_.pick(cells_);
    const bool readsPart = !stored.isFloat && stored.bits > 8 && random_.oneIn(4);
    return convert(compute("load", readsPart ? i8 : stored, {address}), type);
  }

  void addCall(Statement call, bool mustInvoke = false) {
    if (pads_.empty() || (!mustInvoke && random_.oneIn(4))) return add(std::move(call));
    const size_t normal = newBlock();
    // An exception must leave such a target as it was.
    for (Value& target : call.targets) {
      if (const Value variable = mustInvoke ? target : random_.pick(variables_);
          variable.type == target.type && call.targets.size() == 1)
        target = variable;
    }
    call.labels = {normal, random_.pick(pads_)};
    add(std::move(call));
    block = normal;
  }

  // A pad unwinds only to those that are written after it, and a handler uses up fuel, so the routine ends.
  void writePad(const std::vector<size_t>& nodes) {
    block = pads_.back();
    pads_.pop_back();
    std::vector<Value> clauses;
    for (unsigned count = random_.below(3); count > 0; count--)
      clauses.push_back(constant(i64, random_.below(exceptionTypeCount)));
    if (random_.oneIn(6)) clauses.push_back(constant(i64, catchAll));
    const std::vector<Value> catches = clauses;
    const bool cleansUp = clauses.empty() || random_.oneIn(2);
    if (cleansUp) clauses.insert(clauses.begin(), constant(i64, cleanup));
    const std::vector caught{newRegister(i64), newRegister(i32)};
    add({"landingpad", caught, clauses});
    for (unsigned count = cleansUp ? random_.below(4) : 0; count > 0; count--) statement();
    for (const Value type : catches) {
      const size_t handler = newBlock();
      const size_t goesOn = newBlock();
      const size_t otherwise = newBlock();
      add({"jnz",
           {},
           {compute("eq", i1, {caught[1], compute("typeid", i32, {type})})},
           {handler, otherwise}});
      block = handler;
      assignSomewhere(compute("catch", i64, {caught[0]}));
      add({"sub", {fuel_}, {fuel_, constant(i32, 1)}});
      add({"jn", {}, {fuel_}, {nodes.back(), goesOn}});
      block = goesOn;
      add({"j", {}, {}, {random_.pick(nodes)}});
      block = otherwise;
    }
    add({"resume", {}, caught});
  }

  void showWhatIsCaught() {
    const size_t join = newBlock();
    add({"j", {}, {}, {join}});
    block = std::exchange(pads_, {})[0];
    const std::vector caught{newRegister(i64), newRegister(i32)};
    add({"landingpad", caught, {constant(i64, catchAll)}});
    show(compute("catch", i64, {caught[0]}));
    add({"j", {}, {}, {join}});
    block = join;
  }

  std::vector<Value> call(Value callee, unsigned depth, bool mustInvoke = false) {
    const Routine& called = program_[callee.number];
    Statement call{"call", {}, {random_.oneIn(4) ? compute("mov", i64, {callee}) : callee}};
    for (const Value parameter : called.parameters)
      call.operands.push_back(expression(parameter.type, depth));
    for (const Scalar result : called.results) call.targets.push_back(newRegister(result));
    const size_t calling = block;
    addCall(call, mustInvoke);
    return routine.blocks[calling].back().targets;
  }

  // Mixing in the old value keeps variables from all becoming zero.
  void assignSomewhere(Value value) {
    const Value variable =
        random_.pick(variablesLike(value.type).empty() ? variables_ : variablesLike(value.type));
    value = convert(value, variable.type);
    add(random_.oneIn(3) ? Statement{"mov", {variable}, {value}}
                         : Statement{random_.pick({"add", "sub"}), {variable}, {variable, value}});
  }

  void store() {
    if (usesVectors_ && !random_.oneIn(3)) return vectors_.store();
    if (!cells_.empty() && random_.oneIn(2)) {
      const auto [address, type] = random_.pick(cells_);
      return add({"store", {}, {address, expression(type, 2)}});
    }
    const Scalar type = memoryType();
    const Value address = randomAddress(1);
    Value value = expression(type, 1);
    if (random_.oneIn(3)) value = compute("add", type, {compute("load", type, {address}), value});
    add({"store", {}, {address, type.isFloat ? withoutNan(value) : value}});
  }

  void statement() {
    if (usesExceptions_ && random_.oneIn(pads_.empty() ? 24 : 6)) {
      const Value type = compute("and", i64, {expression(i64, 1), constant(i64, random_.pick({3, 7, 15}))});
      return addCall(
          {"throw", {}, {compute("xor", i64, {type, constant(i64, random_.below(8))}), expression(i64, 1)}});
    }
    const unsigned choice = random_.below(16);
    if (choice == 0 && !program_.empty()) {
      for (const Value result : call({Value::Kind::Routine, i64, random_.below(program_.size())}, 1)) {
        if (!random_.oneIn(4)) assignSomewhere(result);
      }
    } else if (choice == 1) {
      show(expression(anyType(), 2));
    } else if (choice == 2 && buffers_.size() > 1) {
      add({"blit", {}, {buffers_.back(), offsetFrom(memoryAddress, 3), constant(i64, random_.below(80))}});
    } else if (choice < 6) {
      store();
    } else {
      assignSomewhere(expression(passedType(), 3));
    }
  }

  Statement randomSwitch(const std::vector<size_t>& nodes, size_t next) {
    const Scalar type = integerType();
    const Value first = random_.pick(boundaryValues(type));
    const uint64_t stride = random_.pick({1, 1, 2, 1000003});
    Value value = compute("and", type, {expression(type, 1), constant(type, 15)});
    value = compute("add", type, {compute("mul", type, {value, constant(type, stride)}), first});
    Statement choice{"switch", {}, {value}, {next}};
    std::set<uint64_t> cases;
    for (unsigned count = random_.below(16); count > 0; count--) {
      const Value option = constant(type, first.number + random_.below(14) * stride);
      if (!cases.insert(option.number).second) continue;
      choice.operands.push_back(option);
      choice.labels.push_back(random_.pick(nodes));
    }
    return choice;
  }

  void terminate(const std::vector<size_t>& nodes, size_t position) {
    const size_t next = nodes[position + 1];
    if (random_.oneIn(5)) return add({"j", {}, {}, {next}});
    const size_t other = random_.pick(nodes);
    const bool isSwitch = random_.oneIn(4);
    if (isSwitch || other <= nodes[position]) {
      const size_t rest = newBlock();
      add({"sub", {fuel_}, {fuel_, constant(i32, 1)}});
      add({"jn", {}, {fuel_}, {next, rest}});
      block = rest;
    }
    if (isSwitch) return add(randomSwitch(nodes, next));
    Statement jump{random_.pick({"jz", "jnz", "jz", "jnz", "jp", "jnp", "jn", "jnn"}),
                   {},
                   {condition(2)},
                   {other, next}};
    if (random_.oneIn(2)) std::swap(jump.labels[0], jump.labels[1]);
    add(jump);
  }

  // Rotates variables of one type, by another distance on each edge.
  void addPhis(size_t node) {
    if (random_.oneIn(2)) return;
    std::vector<Value> ring = usesVectors_ && random_.oneIn(2) ? vectors_.variables
                              : usesWide_ && random_.oneIn(3)  ? wideVariables_
                                                               : variables_;
    const Scalar type = random_.pick(ring).type;
    std::erase_if(ring, [&](Value variable) { return variable.type != type; });
    std::vector<Statement> phis;
    for (const Value variable : ring) phis.push_back({"phi", {variable}});
    for (size_t from = 0; from < routine.blocks.size(); from++) {
      if (routine.blocks[from].empty() || std::ranges::count(routine.blocks[from].back().labels, node) == 0)
        continue;
      const size_t distance = random_.below(ring.size());
      for (size_t i = 0; i < ring.size(); i++) {
        phis[i].labels.push_back(from);
        phis[i].operands.push_back(!type.isWide() && !type.isVector() && random_.oneIn(8)
                                       ? leaf(type)
                                       : ring[(i + distance) % ring.size()]);
      }
    }
    routine.blocks[node].insert(routine.blocks[node].begin(), phis.begin(), phis.end());
  }

  Random& random_;
  Program& program_;
  const bool usesVectors_;
  const bool usesExceptions_;
  std::vector<size_t> pads_;  // to which a call may unwind
  VectorWriter vectors_{*this, random_,
                        [this](Scalar type, unsigned depth) { return expression(type, depth); }};
  const Scalar oddType_{random_.between(2, 63)};
  const unsigned floatEighths_ = random_.pick({0, 0, 2, 6});
  const bool usesWide_ = random_.oneIn(4);
  const Scalar oddWideType_{random_.between(65, 256)};
  std::vector<Value> variables_;
  std::vector<Value> wideVariables_;
  std::vector<std::pair<Value, Scalar>> cells_;  // slots whose addresses do not escape
  std::vector<Value> buffers_{memoryAddress};
  Value fuel_;
  std::optional<size_t> tailCallee_;
  std::optional<Value> recursions_;  // the last parameter: if it is odd, the routine calls itself once
};

}  // namespace

Program randomProgram(Random& random) {
  Program program;
  const bool usesVectors = !random.oneIn(3);
  const bool usesExceptions = random.oneIn(3);
  const auto writer = [&] { return RoutineWriter(random, program, usesVectors, usesExceptions); };
  for (unsigned count = random.below(3); count > 0; count--) writer().write(3);
  const Value top = writer().write(12);
  writer().writeMain(top);
  return program;
}

}  // namespace usm::test::model
