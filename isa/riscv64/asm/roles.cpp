#include "isa/riscv64/asm/roles.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "isa/riscv64/asm/roles_table.h"

namespace usm::riscv64 {
namespace {

using Kind = OperandRole::Kind;
using Use = assembly::Mention::Use;

template <class T>
struct Word {
  std::string_view text;
  T meaning;
};

constexpr OperandRole immediate(int64_t least, int64_t most) {
  return {.kind = Kind::Immediate, .least = least, .most = most};
}

constexpr Word<OperandRole> operandWords[] = {
    {"xd", {.isWritten = true}},
    {"x", {.bytesRead = 8}},
    {"x32", {.bytesRead = 4}},
    {"x16", {.bytesRead = 2}},
    {"x8", {.bytesRead = 1}},
    {"xd+x", {.bytesRead = 8, .isWritten = true}},
    {"xd+x32", {.bytesRead = 4, .isWritten = true}},
    {"sp", {.bytesRead = 8, .isStackPointer = true}},
    {"xd+sp", {.bytesRead = 8, .isWritten = true, .isStackPointer = true}},
    {"fd", {.bank = Bank::Float, .isWritten = true}},
    {"f", {.bank = Bank::Float, .bytesRead = 8}},
    {"f32", {.bank = Bank::Float, .bytesRead = 4}},
    {"count", {.kind = Kind::ShiftCount, .bytesRead = 1}},
    {"temp", {.kind = Kind::Temporary, .isWritten = true}},
    {"link", {.kind = Kind::Link, .isWritten = true}},
    {"to", {.kind = Kind::Destination, .bytesRead = 8}},
    {"off(to)", {.kind = Kind::DestinationWithOffset, .bytesRead = 8, .least = -2048, .most = 2047}},
    {"off(x)", {.kind = Kind::Memory, .bytesRead = 8, .least = -2048, .most = 2047}},
    {"off(sp)", {.kind = Kind::Memory, .bytesRead = 8, .isStackPointer = true, .most = 504}},
    {"(x)", {.kind = Kind::Memory, .bytesRead = 8}},
    {"constant", immediate(INT64_MIN, INT64_MAX)},
    {"imm12", immediate(-2048, 2047)},
    {"imm6", immediate(-32, 31)},
    {"uimm20", immediate(0, 0xFFFFF)},
    {"uimm6", immediate(0, 63)},
    {"uimm5", immediate(0, 31)},
    {"uimm4", immediate(0, 15)},
    {"uimm2", immediate(0, 3)},
    {"symbol", {.kind = Kind::Symbol}},
    {"target", {.kind = Kind::Target}},
    {"csr", {.kind = Kind::ControlRegister}},
    {"rounding", {.kind = Kind::RoundingMode}},
    {"ordering", {.kind = Kind::Ordering}},
    {"tprel", {.kind = Kind::ThreadOffset}},
};

constexpr Word<Operation> operationWords[] = {
    {"add", Operation::Add},
    {"subtract", Operation::Subtract},
    {"negate", Operation::Negate},
    {"or", Operation::Or},
    {"and", Operation::And},
    {"shiftLeft", Operation::ShiftLeft},
    {"upper", Operation::Upper},
    {"injectSign", Operation::InjectSign},
    {"load", Operation::Load},
    {"store", Operation::Store},
    {"maybeStore", Operation::MaybeStore},
    {"swap", Operation::Swap},
    {"update", Operation::Update},
    {"branch", Operation::Branch},
    {"branchIfEqual", Operation::BranchIfEqual},
    {"branchIfUnequal", Operation::BranchIfUnequal},
    {"jump", Operation::Jump},
    {"tailCall", Operation::TailCall},
    {"call", Operation::Call},
    {"return", Operation::Return},
    {"stop", Operation::Stop},
    {"systemCall", Operation::SystemCall},
};

template <class T, size_t Count>
T meaningOf(std::string_view word, const Word<T> (&words)[Count]) {
  const auto* found = std::ranges::find(words, word, &Word<T>::text);
  if (found == std::end(words)) throw std::logic_error("unknown word in a pattern: " + std::string(word));
  return found->meaning;
}

void addTrait(std::string_view word, Form& form) {
  if (word == "byte" || word == "half" || word == "word") {
    form.size = word == "byte" ? 1 : word == "half" ? 2 : 4;
  } else if (word == "moved" || word == "lowToHigh") {
    form.use = word == "moved" ? Use::Moved : Use::LowToHigh;
  } else if (word == "compact") {
    form.isCompact = true;
  } else if (word == "cancels") {
    form.cancels = true;
  } else {
    form.operation = meaningOf(word, operationWords);
  }
}

Form decode(std::string_view pattern) {
  Form form;
  bool isPastOperands = false;
  while (!pattern.empty()) {
    const std::string_view word = pattern.substr(0, pattern.find(' '));
    pattern.remove_prefix(std::min(word.size() + 1, pattern.size()));
    if (word == "=") {
      isPastOperands = true;
    } else if (isPastOperands) {
      addTrait(word, form);
    } else {
      form.operands.push_back(meaningOf(word, operandWords));
    }
  }
  return form;
}

}  // namespace

const Roles& roles() {
  static const Roles all = [] {
    Roles made{assembly::RoleTable(roleText)};
    for (const std::string_view pattern : made.table.patterns()) made.forms.push_back(decode(pattern));
    return made;
  }();
  return all;
}

}  // namespace usm::riscv64
