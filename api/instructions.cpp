// The calls that add values, blocks and instructions to a function.
#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <charconv>

#include "api/module.h"
#include "engine/ir/exceptions.h"
#include "engine/support/name_hash.h"
#include "isa/portable/atomics.h"

using namespace usm;
using namespace usm::library;

namespace {

struct Spelling {
  Opcode opcode;
  uint16_t flags;
  MemoryAccess access;
};

// Never freed, like the rows that it is made from.
const auto& spellings(const Function& body) {
  using Table = boost::unordered_flat_map<std::string_view, Spelling, NameHash>;
  static const auto* const made = [&] {
    auto both = std::make_unique<std::pair<Table, std::deque<std::string>>>();
    for (Opcode opcode = core::Copy; opcode < portable::End; opcode++) {
      if ((opcode != core::Copy && core::owns(opcode)) || portable::isCall(opcode) ||
          portable::isIntrinsic(opcode) || portable::isInlineAssembly(opcode))
        continue;
      const auto add = [&](std::string_view modifier, uint16_t flags, MemoryAccess access = {}) {
        both->first[both->second.emplace_back(body.rowOf(opcode).name()).append(modifier)] = {opcode, flags,
                                                                                              access};
      };
      add("", 0);
      if (opcode == portable::Load || opcode == portable::Store) add(" volatile", 0, volatileAccess);
      if (portable::mayWrap(opcode)) add(" nsw", Instruction::NoSignedWrap);
      if (opcode != core::Copy && !portable::isConditionalJump(opcode)) continue;
      add(" likely", Instruction::Likely);
      add(" unlikely", Instruction::Unlikely);
    }
    return both.release();
  }();
  return made->first;
}

uint32_t alignmentOf(std::string_view digits) {
  uint32_t alignment = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), alignment);
  if (end != digits.end() || !std::has_single_bit(alignment) || alignment > TypeTable::alignmentLimit)
    fail({}, "an alignment must be a power of two in decimal, at most {}", TypeTable::alignmentLimit);
  return alignment;
}

// Alignments, and the words after the name of an atomic instruction, combine in too many ways for the table.
Spelling spellingOf(const Function& body, const std::string_view text) {
  const auto& known = spellings(body);
  if (const auto found = known.find(text); found != known.end()) return found->second;
  constexpr std::string_view align = " align #";
  if (const size_t place = text.find(align); place != std::string_view::npos) {
    const auto found = known.find(text.substr(0, place));
    if (found != known.end() &&
        (found->second.opcode == portable::Load || found->second.opcode == portable::Store)) {
      Spelling aligned = found->second;
      aligned.access.alignment = alignmentOf(text.substr(place + align.size()));
      return aligned;
    }
  }
  std::string_view rest = text;
  const auto nextWord = [&] { return rest.substr(0, rest.find(' ')); };
  const auto acceptWord = [&](std::string_view word) {
    if (nextWord() != word) return false;
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    return true;
  };
  if (const auto found = known.find(nextWord());
      found != known.end() && portable::isAtomic(found->second.opcode)) {
    const Opcode opcode = found->second.opcode;
    acceptWord(found->first);
    const MemoryAccess access = portable::readAtomicModifiers(opcode, {}, acceptWord);
    if (rest.empty()) return {opcode, 0, access};
  }
  fail({}, "unknown opcode '{}'{}", text,
       text == "call"                  ? ": use usm_call"
       : text == "invoke"              ? ": use usm_invoke"
       : text == "landingpad"          ? ": use usm_landing_pad"
       : text.starts_with("assembly")  ? ": use usm_assembly"
       : text.starts_with("intrinsic") ? ": only text can name an intrinsic"
       : text == "phi"                 ? ": assign a register instead"
                                       : "");
}

class Builder {
 public:
  explicit Builder(usm_function& function)
      : draft(*function.owner->draft), body(function.body), function_(function) {}

  usm_value handleFor(const Operand& value) {
    function_.values.push_back(value);
    return handleAt(function_.values.size() - 1);
  }
  usm_value handleAt(size_t index) const { return usm_value{function_.serial} << 32 | index; }

  Operand operandOf(usm_value handle) const { return function_.operandOf(handle); }
  Operand valueOf(usm_value handle) const {
    const Operand operand = operandOf(handle);
    if (operand.isBlock()) fail({}, "only a jump can name a block");
    return operand;
  }

  NameId nameOf(const char* name) {
    return name != nullptr ? body.addName(draft.module.keep(name)) : NameId();
  }
  Location newLocation() { return draft.newLocation(function_.place); }

  bool isOpen() const {
    const InstructionId last = body[function_.block].last;
    return !last || !body.rowOf(last).has(trait::Terminator);
  }

  void place(BlockId block) {
    if (body[block].first || block == function_.block) fail({}, "the block has been placed already");
    if (isOpen()) body.appendJump(function_.block, block, newLocation());
    body.editLayout().push_back(function_.block = block);
  }

  // What follows a jump or a return, with no block placed between them, is unreachable.
  template <class Record = MemoryAccess>
  InstructionId add(Opcode opcode, OperandList defs, OperandList uses, const Record& record = {}) {
    if (!isOpen()) place(body.addBlock());
    const InstructionId id = body.append(function_.block, opcode, defs, uses, newLocation());
    body.setRecord(id, record);
    body.isa->verify(body, id);
    return id;
  }

  // At the start of the function, so that it may be used in any block, as an immediate may.
  usm_value constantOf(Opcode opcode, Type type, OperandList parts) {
    const Operand constant = body.addTemporary(type);
    Inserter{&body, body.entry(), body[body.entry()].first, newLocation()}.add(opcode, {constant}, parts);
    return handleFor(constant);
  }
  usm_value constantOf(Type type, int64_t bits) {
    const Operand lane = Operand::constant(laneTypeOf(type), bits);
    return isVector(type) ? constantOf(portable::Splat, type, {lane}) : handleFor(lane);
  }

  ModuleDraft& draft;
  Function& body;

 private:
  usm_function& function_;
};

template <class Work>
usm_value build(const char* call, usm_function* function, Work work) {
  if (function == nullptr) return 0;
  return function->owner->build(call, function, [&]() -> usm_value { return work(Builder(*function)); });
}

template <class Work>
usm_status carryOut(const char* call, usm_function* function, Work work) {
  return statusOf(build(call, function, [&](Builder builder) { return work(builder), noResult; }) != 0);
}

Operand passedAs(const Operand& value, const Parameter& parameter) {
  return value.withType(parameter.type).withDetail(static_cast<uint8_t>(parameter.passing));
}

InstructionId addOperation(Builder& it, const char* opcode, std::span<const usm_type> types,
                           std::span<const usm_value> operands) {
  const auto [code, flags, access] = spellingOf(it.body, textOf(opcode, "the opcode"));
  const bool takesBlocks = it.body.rowOf(code).has(trait::Terminator);
  std::vector<Operand>& all = it.draft.operands;
  all.clear();
  for (const usm_value handle : operands)
    all.push_back(takesBlocks ? it.operandOf(handle) : it.valueOf(handle));
  if (code == core::Copy && (types.size() != 1 || operands.size() != 1))
    fail({}, "'mov' has a result and one operand");
  if (portable::isConditionalJump(code) && operands.size() != 3)
    fail({}, "'{}' takes a value and two blocks", opcode);
  for (const usm_type type : types) all.push_back(it.body.addTemporary(it.draft.valueTypeOf(type)));
  if (flags == Instruction::NoSignedWrap && !types.empty() && !isInteger(all.back().type))
    fail({}, "'nsw' is only for integers");
  const std::span<const Operand> both = all;
  const InstructionId id = it.add(code, both.last(types.size()), both.first(operands.size()), access);
  it.body[id].flags |= flags;
  return id;
}

// `results` may be among the arguments, so it is written last.
void addCall(Builder& it, usm_value callee, const usm_signature* signature, const usm_value* arguments,
             size_t count, usm_value* results, Opcode opcode = portable::Call) {
  const Signature wanted = it.draft.signatureOf(signature);
  if (opcode == portable::TailCall && wanted.results != it.body.signature().results)
    fail({}, "this cannot be a tail call: the signature has other results than the caller");
  const size_t fixedCount = wanted.parameters.size();
  if (wanted.isVariadic ? count < fixedCount : count != fixedCount)
    fail({}, "the signature has {} parameter{}, but the count is {}", fixedCount, fixedCount == 1 ? "" : "s",
         count);
  std::vector<Operand>& uses = it.draft.operands;
  uses.assign(1, it.valueOf(callee));
  for (const usm_value handle : spanOf(arguments, count, "arguments")) {
    const Operand argument = it.valueOf(handle);
    const Parameter parameter =
        uses.size() <= fixedCount ? wanted.parameters[uses.size() - 1] : Parameter{argument.type};
    if (argument.type != registerTypeOf(parameter.type)) {
      const TypeTable& types = it.draft.module.types;
      fail({}, "type mismatch: argument {} has to be {}, not {}", uses.size(),
           types.nameOf(registerTypeOf(parameter.type)), types.nameOf(argument.type));
    }
    uses.push_back(passedAs(argument, parameter));
  }
  std::vector<Operand> defs;
  for (const Parameter& result :
       std::span(wanted.results).first(opcode == portable::Call ? wanted.results.size() : 0))
    defs.push_back(passedAs(it.body.addTemporary(registerTypeOf(result.type)), result));
  const InstructionId call = it.add(opcode, defs, uses);
  if (wanted.isVariadic) it.body.setRecord(call, CallSite{.fixedCount = static_cast<uint32_t>(fixedCount)});
  for (size_t i = 0; i < defs.size() && results != nullptr; i++)
    results[i] = it.handleFor(it.body.operandFor(defs[i].reg()));
}

usm_status clearOnFailure(usm_status status, usm_value* results, size_t count) {
  if (status != USM_OK && results != nullptr && count <= countLimit) std::fill_n(results, count, 0);
  return status;
}

}  // namespace

Operand usm_function::operandOf(usm_value handle) const {
  const uint64_t index = handle & UINT32_MAX;
  if (handle >> 32 == serial && index < values.size()) return values[index];
  if (handle == noResult) fail({}, "an instruction of the type USM_VOID has no result to use");
  fail({}, "{:#x} is not a value of this function", handle);
}

usm_value usm_register(usm_function* function, usm_type type, const char* name) {
  return build(__func__, function, [&](Builder it) {
    return it.handleFor(it.body.operandFor(it.body.addRegister(it.draft.valueTypeOf(type), it.nameOf(name))));
  });
}

usm_value usm_parameter(usm_function* function, size_t index) {
  return build(__func__, function, [&](Builder it) {
    if (index >= it.body.parameters.size())
      fail({}, "there is no parameter {}: the signature has {}", index, it.body.parameters.size());
    return it.handleAt(index);
  });
}

usm_value usm_int(usm_function* function, usm_type type, int64_t value) {
  return build(__func__, function, [&](Builder it) {
    const Type wanted = it.draft.valueTypeOf(type);
    if (!hasIntegerLanes(wanted)) fail({}, "the type is a float's: use usm_float");
    return it.constantOf(wanted, value);
  });
}

usm_value usm_int_words(usm_function* function, usm_type type, const uint64_t* words, size_t count) {
  return build(__func__, function, [&](Builder it) {
    const Type scalar = it.draft.valueTypeOf(type);
    if (isVector(scalar)) fail({}, "the type is a vector's: use usm_vector");
    if (!isInteger(scalar)) fail({}, "the type is a float's: use usm_float");
    std::vector<Operand>& parts = it.draft.operands;
    parts.clear();
    for (const uint64_t each : spanOf(words, count, "words"))
      parts.push_back(Operand::immediate(Type::I64, static_cast<int64_t>(each)));
    parts.resize(wordCountOf(bitsOf(scalar)), Operand::immediate(Type::I64, 0));
    return isWide(scalar) ? it.constantOf(portable::Join, scalar, parts)
                          : it.constantOf(scalar, parts[0].value);
  });
}

usm_value usm_vector(usm_function* function, usm_type type, const void* lanes) {
  return build(__func__, function, [&](Builder it) {
    const Type vector = it.draft.valueTypeOf(type);
    if (!isVector(vector)) fail({}, "the type is not a vector's");
    const size_t size = bytesOf(laneTypeOf(vector));
    const auto bytes = spanOf(static_cast<const char*>(lanes), size * laneCountOf(vector), "lanes");
    std::vector<Operand>& parts = it.draft.operands;
    parts.clear();
    for (size_t start = 0; start < bytes.size(); start += size) {
      int64_t bits = 0;
      std::memcpy(&bits, &bytes[start], size);
      if (isMask(vector) && bits > 1) fail({}, "a lane of a mask is 0 or 1, not {}", bits);
      parts.push_back(Operand::constant(laneTypeOf(vector), bits));
    }
    return it.constantOf(portable::Build, vector, parts);
  });
}

usm_value usm_float(usm_function* function, usm_type type, double value) {
  return build(__func__, function, [&](Builder it) {
    const Type wanted = it.draft.valueTypeOf(type);
    if (!hasFloatLanes(wanted)) fail({}, "the type is an integer's: use usm_int");
    if (laneTypeOf(wanted) == Type::F64) return it.constantOf(wanted, std::bit_cast<int64_t>(value));
    // Volatile, or the compiler could round before the float mode is set.
    const volatile double wide = value;
    return it.constantOf(wanted, std::bit_cast<int32_t>(static_cast<float>(wide)));
  });
}

usm_value usm_global(usm_function* function, const char* name) {
  return build(__func__, function, [&](Builder it) {
    return it.handleFor(Operand::of(it.draft.intern(name, it.newLocation())));
  });
}

usm_value usm_block(usm_function* function, const char* name) {
  return build(__func__, function,
               [&](Builder it) { return it.handleFor(Operand::of(it.body.addBlock(it.nameOf(name)))); });
}

usm_status usm_place(usm_function* function, usm_value block) {
  return carryOut(__func__, function, [&](Builder it) {
    const Operand operand = it.operandOf(block);
    if (!operand.isBlock()) fail({}, "the value is not a block");
    it.place(operand.block());
  });
}

usm_value usm_op(usm_function* function, const char* opcode, usm_type result, const usm_value* operands,
                 size_t count) {
  return build(__func__, function, [&](Builder it) {
    const InstructionId id = addOperation(it, opcode, {&result, result == USM_VOID ? 0U : 1U},
                                          spanOf(operands, count, "operands"));
    return result == USM_VOID ? noResult : it.handleFor(it.body.defs(id)[0]);
  });
}

usm_status usm_op_results(usm_function* function, const char* opcode, const usm_type* types,
                          size_t resultCount, const usm_value* operands, size_t count, usm_value* results) {
  // `results` may be among the operands, so it is written last.
  const usm_status status = carryOut(__func__, function, [&](Builder it) {
    spanOf(results, resultCount, "results");
    const InstructionId id =
        addOperation(it, opcode, spanOf(types, resultCount, "types"), spanOf(operands, count, "operands"));
    for (size_t i = 0; i < resultCount; i++) results[i] = it.handleFor(it.body.defs(id)[i]);
  });
  return clearOnFailure(status, results, resultCount);
}

usm_status usm_assembly(usm_function* function, const char* text, const char* constraints, unsigned flags,
                        const usm_type* types, size_t resultCount, const usm_value* operands, size_t count,
                        usm_value* results) {
  const usm_status status = carryOut(__func__, function, [&](Builder it) {
    if ((flags & ~unsigned{USM_PURE | USM_INTEL | USM_ALIGNSTACK}) != 0)
      fail({}, "{:#x} has an unknown flag", flags);
    const InlineAssembly assembly{.text = std::string(textOf(text, "the text")),
                                  .constraints = std::string(textOf(constraints, "the list of constraints")),
                                  .isTemplate = true,
                                  .isIntel = (flags & USM_INTEL) != 0,
                                  .alignsStack = (flags & USM_ALIGNSTACK) != 0};
    spanOf(results, resultCount, "results");
    std::vector<Operand> defs;
    std::vector<Operand> uses;
    for (const usm_type type : spanOf(types, resultCount, "types"))
      defs.push_back(it.body.addTemporary(it.draft.valueTypeOf(type)));
    for (const usm_value handle : spanOf(operands, count, "operands")) uses.push_back(it.valueOf(handle));
    it.add((flags & USM_PURE) != 0 ? portable::PureAssembly : portable::Assembly, defs, uses, assembly);
    for (size_t i = 0; i < resultCount; i++) results[i] = it.handleFor(defs[i]);
  });
  return clearOnFailure(status, results, resultCount);
}

usm_value usm_shuffle(usm_function* function, usm_value first, usm_value second, const int* lanes,
                      size_t count) {
  return build(__func__, function, [&](Builder it) {
    std::vector<Operand>& uses = it.draft.operands;
    uses = {it.valueOf(first), it.valueOf(second)};
    if (!isVector(uses[0].type)) fail({}, "only vectors can be shuffled");
    if (count == 0 || count > laneCountLimit) fail({}, "a vector has 1 to {} lanes", laneCountLimit);
    for (const int lane : spanOf(lanes, count, "lanes")) uses.push_back(Operand::immediate(Type::I32, lane));
    const Operand result = it.body.addTemporary(withLaneCount(uses[0].type, static_cast<unsigned>(count)));
    it.add(portable::Shuffle, {result}, uses);
    return it.handleFor(result);
  });
}

usm_status usm_assign(usm_function* function, usm_value target, usm_value value) {
  return carryOut(__func__, function, [&](Builder it) {
    const Operand assigned = it.operandOf(target);
    if (!assigned.isRegister()) fail({}, "only a register can be assigned");
    it.add(core::Copy, {assigned}, {it.valueOf(value)});
  });
}

usm_status usm_call(usm_function* function, usm_value callee, const usm_signature* signature,
                    const usm_value* arguments, size_t count, usm_value* results) {
  const usm_status status = carryOut(
      __func__, function, [&](Builder it) { addCall(it, callee, signature, arguments, count, results); });
  return clearOnFailure(status, results, signature != nullptr ? signature->result_count : 0);
}

usm_status usm_tail_call(usm_function* function, usm_value callee, const usm_signature* signature,
                         const usm_value* arguments, size_t count) {
  return carryOut(__func__, function, [&](Builder it) {
    addCall(it, callee, signature, arguments, count, nullptr, portable::TailCall);
  });
}

usm_status usm_invoke(usm_function* function, usm_value callee, const usm_signature* signature,
                      const usm_value* arguments, size_t count, usm_value* results, usm_value pad) {
  const usm_status status = carryOut(__func__, function, [&](Builder it) {
    const Operand handler = it.operandOf(pad);
    if (!handler.isBlock()) fail({}, "the pad is not a block");
    addCall(it, callee, signature, arguments, count, results);
    const BlockId normal = it.body.addBlock();
    makeInvoke(it.body, function->block, normal, handler.block());
    it.place(normal);
  });
  return clearOnFailure(status, results, signature != nullptr ? signature->result_count : 0);
}

usm_status usm_landing_pad(usm_function* function, usm_value personality, const usm_clause* clauses,
                           size_t count, usm_value* results) {
  const usm_status status = carryOut(__func__, function, [&](Builder it) {
    spanOf(results, 2, "results");
    if (it.body[function->block].first) fail({}, "a landing pad must be the first thing in its block");
    std::vector<Operand>& uses = it.draft.operands;
    uses.assign(1, it.valueOf(personality));
    for (const usm_clause& clause : spanOf(clauses, count, "clauses")) {
      constexpr std::array kinds{Clause::Kind::Catch, Clause::Kind::Filter, Clause::Kind::Cleanup};
      const auto kind = static_cast<size_t>(clause.kind);
      if (kind >= kinds.size()) fail({}, "{} is not a kind of clause", kind);
      uses.push_back(Clause{kinds[kind]}.marker());
      for (const usm_value type : spanOf(clause.types, clause.type_count, "types")) {
        if (!uses.emplace_back(it.valueOf(type)).isSymbol() && uses.back() != Clause::anyType)
          fail({}, "the type of an exception is a global, or a 64-bit 0");
      }
    }
    const std::array defs{it.body.addTemporary(Type::I64), it.body.addTemporary(Type::I32)};
    it.body.append(function->block, core::Landing, {defs[0], defs[1]}, uses, it.newLocation());
    for (size_t i = 0; i < defs.size(); i++) results[i] = it.handleFor(defs[i]);
  });
  return clearOnFailure(status, results, 2);
}

usm_status usm_locate(usm_function* function, const char* file, unsigned line, unsigned column) {
  return carryOut(__func__, function, [&](Builder it) {
    if (line == 0 || line > INT32_MAX || column > INT32_MAX)
      fail({}, "lines count from 1, and lines and columns up to {}", INT32_MAX);
    function->place = {it.draft.numberOfFile(textOf(file, "the file's name")), line, column,
                       function->place.scope};
    if (function->firstPlace.line == 0) function->firstPlace = function->place;
  });
}
