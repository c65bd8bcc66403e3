#include "tests/differential/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "tests/differential/evaluator.h"

namespace usm::test::model {
namespace {

std::string textOf(Scalar type) {
  return (type.isFloat ? "$f" : "$") + std::to_string(type.bits) +
         (type.isVector() ? "x" + std::to_string(type.lanes) : "");
}

std::string textOf(Value value) {
  switch (value.kind) {
    case Value::Kind::Register: return "%r" + std::to_string(value.number);
    case Value::Kind::Memory: return "@memory";
    case Value::Kind::Routine: return "@f" + std::to_string(value.number);
    case Value::Kind::Constant: break;
  }
  if (value.type.isFloat) return fmt::format("{} #{:#}", textOf(value.type), floatOf(value));
  return textOf(value.type) + " #" + std::to_string(signedOf(value));
}

std::string headOf(const Routine& routine, const std::string& name) {
  std::string text = "func";
  for (const Scalar result : routine.results) text += " " + textOf(result);
  text += " " + name;
  for (const Value parameter : routine.parameters)
    text += " " + textOf(parameter.type) + " " + textOf(parameter);
  return text;
}

// C++'s library throws the exceptions, as a long, an unsigned long or a long long.
constexpr std::array<std::string_view, exceptionTypeCount + 1> exceptionTypes{"@_ZTIl", "@_ZTIm", "@_ZTIx",
                                                                              "null"};
constexpr std::string_view exceptionRuntime = R"(
extern @_ZTIl
extern @_ZTIm
extern @_ZTIx
extern @__gxx_personality_v0
nounwind func $64 @__cxa_allocate_exception $64
func @__cxa_throw $64 $64 $64
nounwind func $64 @__cxa_begin_catch $64
nounwind func @__cxa_end_catch
local const @types { @_ZTIl @_ZTIm @_ZTIx }

local func @throw $64 %type $64 %number {
    $1 %exists = ult %type $64 #3
    jz %exists .done
    $64 %object = call @__cxa_allocate_exception $64 #8
    store %object %number
    %type = mul %type $64 #8
    %type = add %type @types
    %type = load %type
    call @__cxa_throw %object %type $64 #0
.done
    ret
}

local func $64 @catch $64 %exception {
    $64 %object = call @__cxa_begin_catch %exception
    $64 %number = load %object
    call @__cxa_end_catch
    ret %number
}
)";

// Empty for any other statement than those about exceptions.
std::string exceptionTextOf(const Statement& statement) {
  const std::string& opcode = statement.opcode;
  if (opcode == "typeid") return fmt::format("typeid {}", exceptionTypes.at(statement.operands[0].number));
  std::string text;
  if (opcode == "landingpad") {
    for (const Value clause : statement.operands)
      text +=
          clause.number == cleanup ? " cleanup" : fmt::format(" catch {}", exceptionTypes.at(clause.number));
    return "landingpad @__gxx_personality_v0" + text;
  }
  if (opcode != "throw" && opcode != "catch" && (opcode != "call" || statement.labels.empty())) return "";
  text = (statement.labels.empty() ? "call" : "invoke") + (opcode == "call" ? "" : " @" + opcode);
  for (const Value operand : statement.operands) text += " " + textOf(operand);
  for (const size_t label : statement.labels) text += fmt::format(" .b{}", label);
  return text;
}

}  // namespace

std::string textOf(const Statement& statement) {
  std::string text;
  for (const Value target : statement.targets) text += textOf(target.type) + " " + textOf(target) + " ";
  if (!statement.targets.empty()) text += "= ";
  if (const std::string special = exceptionTextOf(statement); !special.empty()) return text + special;
  text += statement.opcode;
  for (size_t i = 0; i < std::max(statement.operands.size(), statement.labels.size()); i++) {
    const std::string operand = i < statement.operands.size() ? " " + textOf(statement.operands[i]) : "";
    const std::string label = i < statement.labels.size() ? " .b" + std::to_string(statement.labels[i]) : "";
    text += statement.opcode == "phi" ? label + operand : operand + label;
  }
  return text;
}

std::string textOf(const Program& program) {
  std::string text = fmt::format("var @memory $64 ^{}\n", memorySize / 8);
  for (size_t i = 0; i < program.size(); i++) {
    text += "\n" + headOf(program[i], i + 1 == program.size() ? "@main" : fmt::format("@f{}", i)) + " {\n";
    for (size_t block = 0; block < program[i].blocks.size(); block++) {
      text += fmt::format(".b{}\n", block);
      for (const Statement& statement : program[i].blocks[block]) text += "\t" + textOf(statement) + "\n";
    }
    text += "}\n";
  }
  return text.find("landingpad") != std::string::npos ? text.append(exceptionRuntime) : text;
}

Value floatConstant(Scalar type, double value) {
  return constant(type, type == f32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                    : std::bit_cast<uint64_t>(value));
}

size_t Builder::newBlock() {
  routine.blocks.emplace_back();
  return routine.blocks.size() - 1;
}

Value Builder::compute(const std::string& opcode, Scalar type, std::vector<Value> operands) {
  const Value target = newRegister(type);
  add({opcode, {target}, std::move(operands)});
  return target;
}

std::pair<Value, Value> Builder::computeChecked(const std::string& opcode, Scalar flagType,
                                                std::vector<Value> operands) {
  const Value value = newRegister(operands[0].type);
  const Value flag = newRegister(flagType);
  add({opcode, {value, flag}, std::move(operands)});
  return {value, flag};
}

Value Builder::integerOf(Scalar type, const std::vector<uint64_t>& words) {
  if (!type.isWide()) return constant(type, words[0]);
  std::vector<Value> parts(type.words());
  for (size_t i = 0; i < parts.size(); i++) parts[i] = constant(i64, i < words.size() ? words[i] : 0);
  return compute("join", type, parts);
}

Value Builder::withoutNan(Value value) {
  if (const Scalar type = value.type; type.isVector()) {
    const Value zeros = compute("splat", type, {constant(type.lane(), 0)});
    return compute("select", type, {compute("ord", i1.times(type.lanes), {value, value}), value, zeros});
  }
  return compute("select", value.type, {compute("ord", i8, {value, value}), value, constant(value.type, 0)});
}

void Builder::show(Value value) {
  if (Scalar type = value.type; type.isVector()) {
    if (type.isFloat) value = withoutNan(value);
    if (const unsigned bits = type.bits * type.lanes; bits % 64 == 0)
      value = compute("bitcast", type = i64.times(bits / 64), {value});
    for (unsigned i = 0; i < type.lanes; i++)
      show(compute("extract", type.lane(), {value, constant(i32, i)}));
    return;
  }
  if (value.type.isWide()) {
    std::vector<Value> words(value.type.words());
    for (Value& word : words) word = newRegister(i64);
    add({"split", words, {value}});
    for (const Value word : words) show(word);
    return;
  }
  if (value.type.isFloat) {
    show(compute("unord", i8, {value, value}));
    value = compute("bitcast", {value.type.bits}, {withoutNan(value)});
  }
  add({"put", {}, {value}});
}

void Builder::showJump(const std::string& opcode, Value condition) {
  const size_t taken = newBlock();
  const size_t notTaken = newBlock();
  const size_t join = newBlock();
  add({opcode, {}, {condition}, {taken, notTaken}});
  for (const size_t side : {taken, notTaken}) {
    block = side;
    show(constant(i8, side == taken));
    add({"j", {}, {}, {join}});
  }
  block = join;
}

Value Builder::finish(Program& program, std::vector<Value> results) {
  for (const Value result : results) routine.results.push_back(result.type);
  add({"ret", {}, std::move(results)});
  program.push_back(std::move(routine));
  return {Value::Kind::Routine, i64, program.size() - 1};
}

std::vector<Value> boundaryValues(Scalar type) {
  std::vector<Value> values;
  if (type.isFloat) {
    for (const double value :
         {0.0, -0.0, 1.0, -1.5, 0.1, 0x1p-140, 0x1p-1070, 255.75, -0x1p31, 0x1p31, 0x1.fffffffep31, -0x1p63,
          0x1p63, 0x1.fffffep63, 0x1.fffffep127, HUGE_VAL, -HUGE_VAL, double{NAN}}) {
      values.push_back(floatConstant(type, value));
    }
  } else {
    const uint64_t sign = uint64_t{1} << (type.bits - 1);
    // The last two round differently if a conversion to a float drops low bits or rounds twice.
    for (const uint64_t bits : std::initializer_list<uint64_t>{
             0, 1, 2, 3, 128, 0x80000000, type.bits, type.bits - 1, sign, sign - 1, type.mask(),
             type.mask() - 7, 0x8000008000000001, 0xC5A3'9E17'6B2D'F401}) {
      values.push_back(constant(type, bits));
    }
  }
  std::ranges::sort(values, {}, &Value::number);
  values.erase(std::ranges::unique(values, {}, &Value::number).begin(), values.end());
  return values;
}

std::vector<std::vector<uint64_t>> boundaryWords(Scalar type) {
  constexpr uint64_t ones = ~uint64_t{0};
  const auto filled = [&](uint64_t first, uint64_t others, uint64_t flippedAtTop = 0) {
    std::vector<uint64_t> words(type.words(), others);
    words[0] = first;
    words.back() ^= flippedAtTop;
    return words;
  };
  const uint64_t sign = uint64_t{1} << (type.bits - 1) % 64;
  Random random(type.bits);
  std::vector<uint64_t> noise(type.words());
  for (uint64_t& word : noise) word = random.bits();
  std::vector<uint64_t> halfNoise = noise;
  std::fill(halfNoise.begin() + (type.words() + 1) / 2, halfNoise.end(), 0);
  // The last is just above a tie for a float, by a bit that a careless conversion drops.
  return {filled(0, 0),
          filled(1, 0),
          filled(64, 0),
          filled(1'000'000'007, 0),
          filled(ones, 0),
          filled(ones, ones),
          filled(ones - 9, ones),
          filled(0, ones),
          filled(0, 0, sign),
          filled(ones, ones, sign),
          noise,
          halfNoise,
          filled(1, 0, sign >> 1 | sign >> 25)};
}

}  // namespace usm::test::model
