// Random trees of nested functions, against an evaluator that copies whole environments and throws for a
// jump.
#include <fmt/format.h>

#include <deque>
#include <memory>

#include "tests/dialects/runs.h"
#include "tests/support/random.h"

namespace usm::test {
namespace {

constexpr size_t numberCount = 3;
constexpr size_t closureCount = 2;
constexpr int callLimit = 150;

struct Routine;

struct Statement {
  enum Kind {
    Mix,
    Print,
    Make,
    Copy,
    Choose,
    Publish,
    Fetch,
    Call,
    Apply,
    CallByName,
    Catch,
    Throw,
    Leave,
    If,
    Twice
  };
  Kind kind;
  size_t a, b, c;  // numbers
  size_t f, g;     // closures
  const Routine* routine;
  std::vector<Statement> body;
};

// Each takes %n0, and returns a mix of its numbers. So does its block `.caught`, and its block `.left`.
struct Routine {
  size_t id;
  const Routine* parent;
  std::vector<const Routine*> children;
  std::vector<Statement> body;
};

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {
    routines.push_back({0, nullptr});
    for (size_t count = 1 + random_.below(6); count > 0; count--) {
      Routine& parent = routines[random_.below(routines.size())];
      parent.children.push_back(&routines.emplace_back(Routine{routines.size(), &parent}));
    }
    for (Routine& routine : routines) routine.body = statements(routine, 0);
  }

  std::deque<Routine> routines;

 private:
  std::vector<Statement> statements(const Routine& routine, int depth) {
    std::vector<const Routine*> visible;
    for (const Routine* at = &routine; at != nullptr; at = at->parent)
      visible.insert(visible.end(), at->children.begin(), at->children.end());
    std::vector<Statement> list;
    for (size_t count = (depth == 0 ? 4 : 1) + random_.below(depth == 0 ? 8 : 3); count > 0; count--) {
      using enum Statement::Kind;
      auto kind = random_.pick<Statement::Kind>({Mix,    Mix,     Print, Make, Make, Make,  Copy,
                                                 Choose, Publish, Fetch, Call, Call, Apply, CallByName,
                                                 Catch,  Throw,   Leave, If,   If,   Twice});
      if ((kind >= If && depth == 2) || ((kind == Throw || kind == Leave) && depth == 0) ||
          (kind == Leave && routine.parent == nullptr))
        kind = Mix;
      list.push_back({kind, random_.below(numberCount), random_.below(numberCount),
                      random_.below(numberCount), random_.below(closureCount), random_.below(closureCount),
                      visible[random_.below(visible.size())]});
      if (kind >= If) list.back().body = statements(routine, depth + 1);
    }
    return list;
  }

  Random random_;
};

class Printer {
 public:
  std::string print(const Routine& root) {
    text_ = fmt::format(R"(use clos
local var @calls $64 #{}
local var @published $64
local func $64 @negate $64 %x {{
  %x = neg %x
  ret %x
}}
local func $64 @apply $clos %f $64 %x {{
  %x = clos.call %f %x
  ret %x
}}
func @main {{
  $64 %result = call @r0 $64 #5
  put %result
  ret
}}
local )",
                        callLimit);
    printRoutine(root);
    return text_;
  }

 private:
  void printRoutine(const Routine& routine) {
    text_ += fmt::format("func $64 @r{} $64 %n0 {{\n", routine.id);
    for (const Routine* child : routine.children) printRoutine(*child);
    if (routine.parent == nullptr) {
      text_ +=
          "$64 %n1 = $64 #1\n$64 %n2 = $64 #2\n$clos %f0 = clos.make @negate\n$clos %f1 = %f0\nstore "
          "@published %f0\n$clos %k = clos.block .caught\n";
    }
    text_ += "$64 %calls = load @calls\n%calls = sub %calls $64 #1\nstore @calls %calls\njn %calls .end\n";
    for (const Statement& statement : routine.body) printStatement(routine, statement);
    text_ += fmt::format(
        "j .end\n.caught\n$64 %n0 = clos.arguments\n%n0 = clos.call %f1 %n0\nj .end\n.left{}\nput %n1\n",
        routine.id);
    text_ += ".end\n$64 %sum = mul %n1 $64 #3\n%sum = add %sum %n0\n%sum = xor %sum %n2\nret %sum\n}\n";
  }

  void printStatement(const Routine& routine, const Statement& it) {
    constexpr std::array forms{
        "%n{a} = mul %n{b} $64 #7\n%n{a} = add %n{a} %n{c}\n%n{a} = add %n{a} $64 #1\n",
        "put %n{a}\n",
        "%f{f} = clos.make @r{r}\n",
        "%f{f} = %f{g}\n",
        "$64 %odd = and %n{a} $64 #1\n%f{f} = select %odd %f0 %f1\n",
        "store @published %f{f}\n",
        "%f{f} = load @published\n",
        "%n{a} = clos.call %f{f} %n{b}\n",
        "%n{a} = call @apply %f{f} %n{b}\n",
        "%n{a} = call @r{r} %n{b}\n",
        "%k = clos.block .caught\n",
        "clos.jump %k %n{a}\n",
        "j .left{p}\n",
        "$64 %odd = and %n{a} $64 #1\njz %odd .past{l}\n",
        "$64 %left{l} = $64 #2\n.again{l}\n"};
    const size_t label = labelCount_++;
    using fmt::arg;
    text_ += fmt::format(fmt::runtime(forms[it.kind]), arg("a", it.a), arg("b", it.b), arg("c", it.c),
                         arg("f", it.f), arg("g", it.g), arg("r", it.routine->id), arg("l", label),
                         arg("p", routine.parent != nullptr ? routine.parent->id : 0));
    for (const Statement& inner : it.body) printStatement(routine, inner);
    if (it.kind == Statement::If) text_ += fmt::format(".past{}\n", label);
    if (it.kind == Statement::Twice)
      text_ += fmt::format("%left{0} = sub %left{0} $64 #1\njnz %left{0} .again{0}\n", label);
  }

  std::string text_;
  size_t labelCount_ = 0;
};

class Evaluator {
 public:
  struct Undefined {};

  std::string run(const Routine& root) {
    print(call({&root, std::make_shared<Frame>(Frame{.numbers = {0, 1, 2}})}, 5));
    return output_;
  }

 private:
  struct Frame;
  struct Closure {
    const Routine* routine = nullptr;  // null: negation
    std::shared_ptr<const Frame> outer;
  };
  struct Frame {
    std::array<uint64_t, numberCount> numbers;
    std::array<Closure, closureCount> closures;
    size_t catcher = 0;
    size_t call = 0;
    Closure own;
  };
  struct Jump {
    size_t call;
    std::optional<uint64_t> value;  // none: to `.left`
  };

  void print(uint64_t value) { output_ += fmt::format("{}\n", static_cast<int64_t>(value)); }

  uint64_t call(const Closure& closure, uint64_t argument) {
    if (closure.routine == nullptr) return -argument;
    Frame frame = *closure.outer;
    frame.own = closure;
    frame.numbers[0] = argument;
    frame.call = isRunning_.size();
    isRunning_.push_back(true);
    if (++depth_ > 1000) throw Undefined();
    const int depth = depth_;
    for (std::optional<Jump> landed;;) {
      try {
        if (!landed && --callsLeft_ >= 0) execute(frame, closure.routine->body);
        if (landed && landed->value)
          frame.numbers[0] = call(Closure(frame.closures[1]), frame.numbers[0] = *landed->value);
        if (landed && !landed->value) print(frame.numbers[1]);
        break;
      } catch (const Jump& jump) {
        isRunning_[frame.call] = jump.call == frame.call;
        if (jump.call != frame.call) throw;
        landed = jump;
        depth_ = depth;
      }
    }
    depth_--;
    isRunning_[frame.call] = false;
    return (frame.numbers[1] * 3 + frame.numbers[0]) ^ frame.numbers[2];
  }

  static Closure make(const Frame& frame, const Routine* routine) {
    if (routine->parent == frame.own.routine) return {routine, std::make_shared<Frame>(frame)};
    std::shared_ptr<const Frame> outer = frame.own.outer;
    while (outer->own.routine != routine->parent) outer = outer->own.outer;
    return {routine, outer};
  }

  void jump(const Jump& jump) const {
    if (!isRunning_[jump.call]) throw Undefined();
    throw Jump(jump);
  }

  void execute(Frame& frame, const std::vector<Statement>& statements) {
    auto& n = frame.numbers;
    auto& f = frame.closures;
    for (const Statement& it : statements) {
      switch (it.kind) {
        case Statement::Mix:
          n[it.a] = n[it.b] * 7;
          n[it.a] += n[it.c] + 1;
          break;
        case Statement::Print: print(n[it.a]); break;
        case Statement::Make: f[it.f] = make(frame, it.routine); break;
        case Statement::Copy: f[it.f] = f[it.g]; break;
        case Statement::Choose: f[it.f] = f[n[it.a] % 2 != 0 ? 0 : 1]; break;
        case Statement::Publish: published_ = f[it.f]; break;
        case Statement::Fetch: f[it.f] = published_; break;
        case Statement::Call:
        case Statement::Apply: n[it.a] = call(f[it.f], n[it.b]); break;
        case Statement::CallByName: n[it.a] = call(make(frame, it.routine), n[it.b]); break;
        case Statement::Catch: frame.catcher = frame.call; break;
        case Statement::Throw: jump({frame.catcher, n[it.a]}); break;
        case Statement::Leave: jump({frame.own.outer->call}); break;
        case Statement::If:
        case Statement::Twice:
          for (uint64_t count = it.kind == Statement::If ? n[it.a] % 2 : 2; count > 0; count--)
            execute(frame, it.body);
      }
    }
  }

  std::string output_;
  Closure published_;
  std::vector<bool> isRunning_;
  int callsLeft_ = callLimit;
  int depth_ = 0;
};

TEST(ClosurePrograms, PrintWhatAnEvaluatorDoes) {
  const unsigned count = seedCount(300);
  unsigned tried = 0;
  for (unsigned seed = 0; seed < count && !HasFailure(); seed++) {
    const Generator generator(seed);
    std::string expected;
    try {
      expected = Evaluator().run(generator.routines[0]);
    } catch (const Evaluator::Undefined&) {
      continue;  // it jumps into a call that has returned
    }
    tried++;
    const std::string text = Printer().print(generator.routines[0]);
    for (const std::vector<std::string>& way : waysToRun(seed % 30 == 0)) {
      const ProcessResult result = runText(way, text);
      ASSERT_EQ(result.output, expected)
          << "seed " << seed << testing::PrintToString(way) << result.errors << text;
    }
  }
  EXPECT_GT(tried, count / 2);
}

}  // namespace
}  // namespace usm::test
