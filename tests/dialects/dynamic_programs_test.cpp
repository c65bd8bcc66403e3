// Random untyped programs, against an evaluator of tagged values. On the host they bring an allocator that
// counts, stops at a second free, and spoils what is freed.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <memory>
#include <variant>

#include "tests/dialects/runs.h"
#include "tests/support/random.h"

namespace usm::test {
namespace {

constexpr size_t variableCount = 4;

constexpr std::string_view countingAllocator = R"(
func $64 @calloc $64 $64
func $64 @malloc $64 %size {
  %size = add %size $64 #8
  %block = call @calloc %size $64 #1
  store %block $64 #1
  $64 %count = load @live
  %count = add %count $64 #1
  store @live %count
  %block = add %block $64 #8
  ret %block
}
func @free $64 %object {
  %block = sub %object $64 #8
  $64 %used = load %block
  jz %used .twice
  store %block $64 #0
  store %object $64 #1
  %at = add %object $64 #16
  store %at $64 #-77
  $64 %count = load @live
  %count = sub %count $64 #1
  store @live %count
  ret
.twice
  trap
}
)";

using Array = std::shared_ptr<std::vector<double>>;
using Value = std::variant<bool, int64_t, double, std::string, Array>;

struct Statement {
  std::string op;  // an opcode of the dialect, or one of the words in `print` below
  size_t target = 0;
  std::vector<size_t> operands;
  Value constant;
  std::vector<Statement> body;
};
using Routines = std::vector<std::vector<Statement>>;  // each takes two values, and calls only later ones

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {
    routines.resize(1 + random_.below(3));
    for (current_ = 0; current_ < routines.size(); current_++) routines[current_] = statements(0);
  }

  Routines routines;

 private:
  size_t variable() { return random_.below(variableCount); }
  // Now and then there is no guard, so that some programs stop with an error.
  Statement guarded(const std::string& test, size_t operand, Statement inner) {
    return random_.oneIn(60) ? inner : Statement{"if", 0, {operand}, test, {std::move(inner)}};
  }
  std::string numberTest() { return random_.oneIn(3) ? "is_float" : "is_int"; }

  Statement statement(int depth) {
    const size_t x = variable();
    const size_t y = variable();
    const size_t z = variable();
    const auto small = static_cast<int64_t>(random_.below(6)) - 1;
    switch (random_.below(depth < 2 ? 16 : 13)) {
      case 0:
        return {"constant",
                x,
                {},
                random_.pick<Value>({small, small, 0.25 * static_cast<double>(small), small > 0})};
      case 1: return {"constant", x, {}, random_.pick<std::string>({"", "a", "ab"})};
      case 2: return {"copy", x, {y}};
      case 3: return {"print", 0, {y}};
      case 4: return {random_.pick<std::string>({"text", "text", "not", "is_bool"}), x, {y}};
      case 5: return {random_.pick<std::string>({"eq", "ne", "select"}), x, {y, z}};
      case 6:
      case 7:
        return guarded(
            numberTest(), y,
            guarded(numberTest(), z,
                    {random_.pick<std::string>({"add", "sub", "mul", "div", "lt", "ge"}), x, {y, z}}));
      case 8:
        return guarded("is_string", y,
                       guarded("is_string", z, {random_.pick<std::string>({"add", "add", "lt"}), x, {y, z}}));
      case 9:
        return random_.oneIn(2) ? Statement{"array", x}
                                : guarded(random_.oneIn(2) ? "is_string" : "is_array", y, {"length", x, {y}});
      case 10:
        return guarded(
            "is_array", y,
            random_.oneIn(2) ? Statement{"get", x, {y}} : guarded(numberTest(), z, {"set", 0, {y, z}}));
      case 11:
        return depth != 0 && random_.oneIn(3) ? Statement{"return", 0, {y}} : Statement{"print", 0, {y}};
      case 12:
        if (current_ + 1 == routines.size()) return {"copy", x, {y}};
        return {"call",
                x,
                {y, z},
                static_cast<int64_t>(current_ + 1 + random_.below(routines.size() - current_ - 1))};
      case 13: return {"twice", 0, {}, {}, statements(depth + 1)};
      default:
        return {
            "if", 0, {y}, random_.pick<std::string>({"truth", "not", "is_string"}), statements(depth + 1)};
    }
  }

  std::vector<Statement> statements(int depth) {
    std::vector<Statement> list;
    for (size_t count = depth == 0 ? 8 + random_.below(12) : 1 + random_.below(4); count > 0; count--)
      list.push_back(statement(depth));
    return list;
  }

  Random random_;
  size_t current_ = 0;
};

std::string spellFloat(double value) {
  if (std::isnan(value)) return "nan";
  int digits = 15;
  while (digits < 17 && std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr) != value)
    digits++;
  return fmt::format("{:.{}g}", value, digits);
}

std::string spell(const Value& value) {
  if (const auto* array = std::get_if<Array>(&value))
    return fmt::format("[{} {}]", spellFloat((**array)[0]), spellFloat((**array)[1]));
  if (const auto* real = std::get_if<double>(&value)) return spellFloat(*real);
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  return value.index() == 1 ? std::to_string(std::get<int64_t>(value)) : std::get<std::string>(value);
}

std::string printConstant(const Value& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "$1 #1" : "$1 #0";
  return fmt::format(fmt::runtime(value.index() == 1   ? "$64 #{}"
                                  : value.index() == 2 ? "$f64 #{}"
                                                       : "dyn.string \"{}\""),
                     spell(value));
}

void print(const Statement& it, std::string& text) {
  const std::string target = fmt::format("%v{} = ", it.target);
  std::vector<std::string> names;
  for (const size_t operand : it.operands) names.push_back(fmt::format("%v{}", operand));
  const std::string operands = fmt::format("{}", fmt::join(names, " "));
  const size_t label = text.size();
  const std::map<std::string, std::string> forms{
      {"constant", target + printConstant(it.constant)},
      {"copy", target + operands},
      {"select", fmt::format("%t = dyn.truth %v0\n{}select %t {}", target, operands)},
      {"print", "dyn.print " + operands},
      {"return", "ret " + operands},
      {"array", target + "dyn.array $64 #2"},
      {"get", target + "dyn.get " + operands + " $64 #1"},
      {"set", fmt::format("dyn.set {}", fmt::join(names, " $64 #1 "))},
      {"call", fmt::format("{}call @r{} {}", target, spell(it.constant), operands)},
      {"if", fmt::format("%t = dyn.{} {}\ndyn.jfalse %t .past{}", spell(it.constant), operands, label)},
      {"twice", fmt::format("%left{0} = $64 #2\n.again{0}", label)}};
  text +=
      (forms.contains(it.op) ? forms.at(it.op) : fmt::format("{}dyn.{} {}", target, it.op, operands)) + '\n';
  for (const Statement& inner : it.body) print(inner, text);
  if (it.op == "if") text += fmt::format(".past{}\n", label);
  if (it.op == "twice")
    text += fmt::format("%left{0} = dyn.sub %left{0} $64 #1\ndyn.jtrue %left{0} .again{0}\n", label);
}

std::string print(const Routines& routines) {
  std::string text =
      "use dyn\nlocal var @live $64\nfunc @main {\n%r = call @r0 $64 #3 $f64 #1.5\ndyn.print %r\n$64 %live = "
      "load @live\nput %live\nret\n}\n";
  for (size_t i = 0; i < routines.size(); i++) {
    text += fmt::format("local func @r{} %v0 %v1 {{\n%v2 = $64 #2\n%v3 = dyn.text %v0\n", i);
    for (const Statement& statement : routines[i]) print(statement, text);
    text += "dyn.print %v1\ndyn.print %v2\nret %v3\n}\n";
  }
  return text;
}

class Evaluator {
 public:
  struct TypeError {};
  using Variables = std::array<Value, variableCount>;

  explicit Evaluator(const Routines& routines) : routines_(routines) {}

  Value call(size_t routine, const Value& a, const Value& b) {
    Variables variables{a, b, int64_t{2}, spell(a)};
    if (const std::optional<Value> result = execute(variables, routines_[routine])) return *result;
    output += fmt::format("{}\n{}\n", spell(variables[1]), spell(variables[2]));
    return variables[3];
  }

  std::string output;

 private:
  static bool isNumber(const Value& value) { return value.index() == 1 || value.index() == 2; }
  template <class T>
  static const T& as(const Value& value) {
    if (!std::holds_alternative<T>(value)) throw TypeError();
    return std::get<T>(value);
  }
  static double real(const Value& value) {
    return value.index() == 1 ? static_cast<double>(as<int64_t>(value)) : as<double>(value);
  }
  static bool truth(const Value& value) {
    return isNumber(value) ? real(value) != 0 : value.index() == 0 ? as<bool>(value) : !spell(value).empty();
  }

  static Value unary(const std::string& op, const Value& a) {
    if (op == "copy") return a;
    if (op == "text") return spell(a);
    if (op == "truth" || op == "not") return truth(a) == (op == "truth");
    if (op == "get") return (*as<Array>(a))[1];
    if (op == "length") return static_cast<int64_t>(a.index() == 4 ? 2 : as<std::string>(a).size());
    return op == std::array{"is_bool", "is_int", "is_float", "is_string", "is_array"}[a.index()];
  }

  static Value binary(const std::string& op, const Value& a, const Value& b) {
    const bool isAlike = a.index() == b.index();
    if (op == "eq" || op == "ne")
      return (!isAlike && isNumber(a) && isNumber(b) ? real(a) == real(b) : a == b) == (op == "eq");
    const bool isOrdered = isAlike && (a.index() == 1 || a.index() == 3);
    if (op == "lt") return isOrdered ? a < b : real(a) < real(b);
    if (op == "ge") return isOrdered ? a >= b : real(a) >= real(b);
    if (op == "add" && a.index() == 3) return as<std::string>(a) + as<std::string>(b);
    if (op == "div") return real(a) / real(b);
    const auto compute = [&](auto x, auto y) { return op == "add" ? x + y : op == "sub" ? x - y : x * y; };
    if (!isAlike || a.index() != 1) return compute(real(a), real(b));
    return static_cast<int64_t>(
        compute(static_cast<uint64_t>(as<int64_t>(a)), static_cast<uint64_t>(as<int64_t>(b))));
  }

  std::optional<Value> execute(Variables& v, const std::vector<Statement>& statements) {
    for (const Statement& it : statements) {
      const Value a = it.operands.empty() ? Value() : v[it.operands.front()];
      const Value b = it.operands.empty() ? Value() : v[it.operands.back()];
      if (it.op == "return") return a;
      if (it.op == "if" || it.op == "twice") {
        for (int count = it.op == "twice"                         ? 2
                         : as<bool>(unary(spell(it.constant), a)) ? 1
                                                                  : 0;
             count > 0; count--) {
          if (std::optional<Value> result = execute(v, it.body)) return result;
        }
      } else if (it.op == "print") {
        output += spell(a) + '\n';
      } else if (it.op == "set") {
        (*as<Array>(a))[1] = real(b);
      } else if (it.op == "call") {
        v[it.target] = call(as<int64_t>(it.constant), a, b);
      } else if (it.operands.empty()) {
        v[it.target] = it.op == "array" ? std::make_shared<std::vector<double>>(2) : it.constant;
      } else {
        v[it.target] = it.op == "select"         ? (truth(v[0]) ? a : b)
                       : it.operands.size() == 1 ? unary(it.op, a)
                                                 : binary(it.op, a, b);
      }
    }
    return std::nullopt;
  }

  const Routines& routines_;
};

TEST(DynamicPrograms, PrintWhatAnEvaluatorDoesAndFreeEachValueOnce) {
  const unsigned count = seedCount(300);
  unsigned stopped = 0;
  for (unsigned seed = 0; seed < count && !HasFailure(); seed++) {
    const Routines routines = Generator(seed).routines;
    Evaluator evaluator(routines);
    int status = 0;
    try {
      const Value result = evaluator.call(0, int64_t{3}, 1.5);
      evaluator.output += spell(result) + "\n0\n";
    } catch (const Evaluator::TypeError&) {
      status = 1;
      stopped++;
    }
    const bool isOnAllTargets = seed % 30 == 0;
    const std::string text = print(routines) + std::string(isOnAllTargets ? "" : countingAllocator);
    for (const std::vector<std::string>& way : waysToRun(isOnAllTargets)) {
      const ProcessResult result = runText(way, text);
      ASSERT_EQ(result.output, evaluator.output)
          << "seed " << seed << testing::PrintToString(way) << result.errors << text;
      ASSERT_EQ(result.status, status) << result << text;
      EXPECT_THAT(
          result.errors,
          testing::Conditional(status != 0,
                               testing::ContainsRegex(":[0-9]+:1: error: 'dyn.[a-z]+' cannot take a"), ""));
    }
  }
  EXPECT_GT(stopped, 0U);
  EXPECT_LT(stopped, count / 2);
}

}  // namespace
}  // namespace usm::test
