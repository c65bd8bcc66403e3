#include <fmt/core.h>

#include <utility>

#include "tests/isa/conventions/programs.h"

namespace usm::test::conventions {
namespace {

using Kind = Scalar::Kind;

class Writer {
 public:
  explicit Writer(const Batch& batch) : batch_(batch) {}

  std::string run() {
    line(
        "func $64 @opaque $64\nfunc @expect $32 $64 $64\nfunc @scribble $64 $64\nextern @innerGuard\nextern "
        "@innerState");
    for (size_t i = 0; i < batch_.aggregates.size(); i++) writeType(i, batch_.aggregates[i]);
    for (size_t i = 0; i < batch_.signatures.size(); i++) {
      writeCallee(i, batch_.signatures[i]);
      writeCaller(i, batch_.signatures[i]);
    }
    return text_ + variables_;
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  // Returns the new register.
  std::string compute(std::string_view type, const std::string& operation) {
    std::string name = fmt::format("%v{}", nameCount_++);
    line("  {} {} = {}", type, name, operation);
    return name;
  }

  bool isBareVector(const Value& value) const {
    return value.aggregate && batch_.aggregates[*value.aggregate].isBareVector;
  }
  const std::vector<Member>& membersOf(const Value& value) const {
    return batch_.aggregates[*value.aggregate].members;
  }

  std::string typeOf(const Value& value) const {
    if (isBareVector(value)) return membersOf(value)[0].scalar.usmType();
    if (value.aggregate) return fmt::format("$t{}", *value.aggregate);
    if (!value.scalar.isExtended()) return value.scalar.usmType();
    return (value.scalar.kind == Kind::SignExtended ? "signext " : "zeroext ") + value.scalar.usmType();
  }

  std::string newVariable(const Value& value) {
    std::string name = fmt::format("@g{}", nameCount_++);
    variables_ += fmt::format("local var {} $t{}\n", name, *value.aggregate);
    return name;
  }

  // Where C has it.
  std::string addressOfMember(const Value& value, const std::string& whole, size_t index) {
    return compute(
        "$64", fmt::format("add {} {}", whole,
                           compute("$64", fmt::format("load @offsets{} +{}", *value.aggregate, 8 * index))));
  }

  std::string resultTypesOf(const Signature& signature) const {
    if (!signature.hasSeveralResults) return signature.result ? typeOf(*signature.result) : "";
    std::string types;
    for (const Member& member : membersOf(*signature.result)) types += member.scalar.usmType() + " ";
    return types;
  }

  std::string makeResults(const Signature& signature) {
    if (!signature.result) return "";
    std::string whole = make(*signature.result);
    if (!signature.hasSeveralResults) return whole;
    std::string results;
    for (size_t i = 0; const Member& member : membersOf(*signature.result))
      results +=
          compute(member.scalar.usmType(), "load " + addressOfMember(*signature.result, whole, i++)) + " ";
    return results;
  }

  // Returns the address at which it has put them together.
  std::string receiveSeveral(const Value& result, const std::string& call) {
    const size_t first = nameCount_;
    std::string targets;
    for (const Member& member : membersOf(result))
      targets += fmt::format(" {} %v{}", member.scalar.usmType(), nameCount_++);
    line(" {} = {}", targets, call);
    std::string whole = newVariable(result);
    for (size_t i = 0; i < membersOf(result).size(); i++)
      line("  store {} %v{}", addressOfMember(result, whole, i), first + i);
    return whole;
  }

  void writeType(size_t index, const Aggregate& aggregate) {
    std::string members;
    for (const Member& member : aggregate.members) {
      members += member.aggregate ? fmt::format(" $t{}", *member.aggregate) : " " + member.scalar.usmType();
      if (member.length != 0) members += fmt::format(" ^{}", member.length);
    }
    line("type $t{}{}{} {{{} }}", index, aggregate.isUnion ? " union" : "",
         aggregate.alignment != 0 ? fmt::format(" align #{}", aggregate.alignment) : "", members);
    if (aggregate.isFlat()) line("extern @offsets{}", index);
    line("func @fill{0} $64 $64\nfunc @check{0} $32 $64 $64", index);
  }

  std::string make(const Value& value) {
    if (value.aggregate) {
      const std::string name = newVariable(value);
      line("  call @fill{} {} $64 #{:#x}", *value.aggregate, name, value.bits);
      return isBareVector(value) ? compute(typeOf(value), "load " + name) : compute("$64", name);
    }
    std::string made =
        compute("$64", fmt::format("{}$64 #{:#x}", value.isConstant ? "" : "call @opaque ", value.bits));
    if (value.scalar.bits < 64) made = compute(fmt::format("${}", value.scalar.bits), "trunc " + made);
    return value.scalar.kind == Kind::Float ? compute(value.scalar.usmType(), "bitcast " + made) : made;
  }

  void check(int position, const Value& value, std::string name) {
    if (isBareVector(value)) {
      const std::string vector = std::exchange(name, newVariable(value));
      line("  store {} {}", name, vector);
    }
    if (value.aggregate)
      return line("  call @check{} $32 #{} {} $64 #{:#x}", *value.aggregate, position, name, value.bits);
    const Scalar& scalar = value.scalar;
    if (scalar.kind == Kind::Float) name = compute(fmt::format("${}", scalar.bits), "bitcast " + name);
    if (scalar.bits < 64)
      name = compute("$64", (scalar.kind == Kind::SignExtended ? "sext " : "zext ") + name);
    line("  call @expect $32 #{} {} $64 #{:#x}", position, name, widened(value));
  }

  void shapeFrame(const Signature& signature) {
    if (signature.allocates) {
      line("  call @scribble {} $64 #40",
           compute("$64", "alloca " + compute("$64", "call @opaque $64 #40") + " $64 #16"));
    }
    if (signature.hasAlignedSlot)
      line("  call @scribble {} $64 #24", compute("$64", "slot $64 #24 $64 #128"));
  }

  void writeCallee(size_t index, const Signature& signature) {
    std::string parameters;
    for (size_t i = 0; i < signature.fixed.size(); i++)
      parameters += fmt::format(" {} %p{}", typeOf(signature.fixed[i]), i);
    line("func {} @ours{}{}{} {{", resultTypesOf(signature), index, parameters,
         signature.isVariadic ? " ..." : "");
    shapeFrame(signature);
    // What lives in a loop with calls is kept in callee-saved registers.
    if (signature.loops) line("  $32 %turns = $32 #2\n.again");
    int position = 0;
    for (const Value& value : signature.fixed) {
      check(position, value, fmt::format("%p{}", position));
      position++;
    }
    if (signature.loops) line("  %turns = sub %turns $32 #1\n  jnz %turns .again");
    if (signature.isVariadic) line("  $64 %list = slot $64 #32 $64 #8\n  vastart %list");
    for (const Value& value : variadicForOurCallee(batch_, signature))
      check(position++, value, compute(typeOf(value), "vaarg %list"));
    line("  ret {}\n}}", makeResults(signature));
  }

  void writeCaller(size_t index, const Signature& signature) {
    line("extern @theirs{0}\nfunc @caller{0} {{", index);
    shapeFrame(signature);
    std::vector<Value> values = signature.fixed;
    values.insert(values.end(), signature.variadic.begin(), signature.variadic.end());
    std::vector<std::string> names;
    std::string arguments;
    for (const Value& value : values) {
      arguments += fmt::format(" {} {}", typeOf(value), names.emplace_back(make(value)));
      if (signature.isVariadic && names.size() == signature.fixed.size()) arguments += " ...";
    }
    line("  store @innerState @theirs{}", index);
    if (signature.loops) line("  $32 %turns = $32 #2\n.again");
    if (signature.hasSeveralResults) {
      check(-1, *signature.result, receiveSeveral(*signature.result, "call @innerGuard" + arguments));
    } else if (signature.result) {
      check(-1, *signature.result, compute(typeOf(*signature.result), "call @innerGuard" + arguments));
    } else {
      line("  call @innerGuard{}", arguments);
    }
    if (signature.loops) line("  %turns = sub %turns $32 #1\n  jnz %turns .again");
    // The callee has overwritten its own copies, and every register that it may.
    for (size_t i = 0; i < values.size(); i++) {
      if (values[i].aggregate || i % 3 == 0) check(static_cast<int>(i), values[i], names[i]);
    }
    line("  ret\n}}");
  }

  const Batch& batch_;
  std::string text_;
  std::string variables_;
  size_t nameCount_ = 0;
};

}  // namespace

std::string usmTextOf(const Batch& batch) { return Writer(batch).run(); }

}  // namespace usm::test::conventions
