// Of the places that a constraint allows, a constant is best, then a register, then memory. The allocator
// knows only whole banks and single registers, so an operand of a smaller class gets a fixed register here.
// A register that is never allocated gets a stand-in, which the printer copies it from or to.
#include "isa/portable/selection/assembly_lowering.h"

#include <algorithm>

#include "engine/frame/frame_options.h"
#include "engine/plugin/assembly_rules.h"
#include "engine/plugin/target.h"

namespace usm::portable {
namespace {

class AssemblyLowering {
 public:
  AssemblyLowering(const LoweringBuilder& at, const TargetMachine& machine)
      : before_(at),
        after_{Builder::justAfter(*at.function, at.block, at.before)},
        function_(*at.function),
        machine_(machine),
        rules_(requireAssemblyRules(machine.isa(), at.location)),
        file_(machine.target().registerFile()),
        assembly_(function_.assemblyOf(at.before)),
        constraints_(assembly_.constraints, at.location),
        reserved_(reservedRegistersOf(function_, file_)),
        framePointer_(function_.keepsFramePointer() != When::Never ? maskOf(file_.framePointer) : 0) {}

  void run() {
    const InstructionId id = before_.before;
    for (const Constraint& each : constraints_) {
      Choice& choice = choices_.emplace_back(Choice{&each});
      if (each.isDef() || each.isUse())
        choice.value = (each.isDef() ? function_.defs(id) : function_.uses(id))[each.position];
      choose(choice);
    }
    if (rules_.foldsAddresses) relievePressure();
    narrowClasses();
    for (Choice& choice : choices_) convert(choice);
    if (constraints_.labelCount != 0) defs_.push_back(function_.defs(id).back());
    addClobbers();
    // A frame that has a slot is aligned as it is for a call.
    if (assembly_.alignsStack) before_.allocate(1, 1);
    if (usesMemory_) function_[id].opcode = Assembly;
    function_.setOperands(id, defs_, uses_);
    function_.setRecord(id, InlineAssembly{.text = rules_.withFeatures(assembly_.text, machine_),
                                           .constraints = lowered_,
                                           .isTemplate = true,
                                           .isIntel = assembly_.isIntel,
                                           .alignsStack = assembly_.alignsStack});
  }

 private:
  enum class Place : uint8_t { None, Register, StandIn, Condition, Constant, Memory, Address, Stack };
  struct Choice {
    const Constraint* constraint = nullptr;
    Operand value;
    Place place = Place::None;
    RegisterMask registers = 0;
    bool allowsMemory = false;
    bool isRead = false;  // an input, or an output to which one is tied
    Operand address;      // of the memory that the value goes through

    Bank bank(const RegisterFile& file) const { return file.bankOf(lowestOf(registers)); }
  };

  [[noreturn]] void refuse(const Choice& choice, std::string_view cause) const {
    fail(before_.location, "the constraint '{}' {}", choice.constraint->text, cause);
  }
  RegisterMask usable() const { return file_.allAllocatable() & ~reserved_ & ~framePointer_; }

  // The union of what the codes allow. Of two classes of registers, that in the value's own bank wins.
  ConstraintCode meaningOf(const Choice& choice) const {
    const Operand& value = choice.value;
    ConstraintCode all;
    bool isKnown = false;
    for (std::string_view rest = choice.constraint->codes; !rest.empty();) {
      const std::string_view code = takeConstraintCode(rest);
      std::optional<ConstraintCode> one = meaningOfConstraintCode(machine_.target(), code);
      if (!one) continue;
      isKnown = true;
      const RegisterMask ownBank = file_.allocatable[static_cast<size_t>(bankOf(value.type))];
      if (code == "X") one->registers = ownBank;
      if (one->registers != 0 && (!isVector(value.type) || (one->registers & ownBank) != 0)) {
        const Bank bank = file_.bankOf(lowestOf(one->registers));
        if (all.registers != 0 && file_.bankOf(lowestOf(all.registers)) == bank) {
          all.registers |= one->registers;
        } else if (all.registers == 0 || bank == bankOf(value.type)) {
          all.registers = one->registers;
        }
      }
      all.allowsMemory |= one->allowsMemory;
      all.isAddress |= one->isAddress;
      all.allowsSymbol |= one->allowsSymbol;
      if (one->allowsNumber != nullptr && value.isImmediate() && isInteger(value.type) &&
          one->allowsNumber(value.value, bitsOf(value.type)))
        all.allowsNumber = one->allowsNumber;
    }
    if (!isKnown) refuse(choice, fmt::format("is not supported on {}", machine_.isa().name));
    // Position-independent code cannot have an address as an immediate, so a register is safer if it will do.
    all.allowsSymbol &= all.registers == 0 || choice.constraint->codes == "X";
    return all;
  }

  void choose(Choice& choice) {
    const Constraint& constraint = *choice.constraint;
    const bool isInput = constraint.kind == Constraint::Kind::Input;
    choice.isRead = isInput;
    if (constraint.kind == Constraint::Kind::Label) return;
    if (constraint.kind == Constraint::Kind::Clobber) return noteClobber(choice);
    if (constraint.isTied()) {
      Choice& output = choices_[constraint.tie];
      output.isRead = true;
      if (output.place == Place::Condition) refuse(choice, "cannot be tied to a flag");
      if (output.place == Place::StandIn && !leavesStackPointer(choice, output)) requireWritable(output);
      return;
    }
    if (rules_.isStackRegister(constraint.codes)) {
      if (!constraint.isIndirect && !isFloat(choice.value.type)) refuse(choice, "needs a float");
      choice.place = Place::Stack;
      return;
    }
    if (rules_.isCondition(constraint.name())) {
      if (!constraint.isDef() || !isInteger(choice.value.type)) refuse(choice, "needs an integer output");
      choice.place = Place::Condition;
      choice.registers = file_.allocatable[0];
      return;
    }
    const ConstraintCode meaning = meaningOf(choice);
    choice.allowsMemory = meaning.allowsMemory;
    if (constraint.isIndirect) {
      if (!meaning.allowsMemory) refuse(choice, "is indirect, and so must allow memory");
      choice.place = Place::Address;
    } else if (isInput &&
               (meaning.allowsNumber != nullptr || (choice.value.isSymbol() && meaning.allowsSymbol))) {
      choice.place = Place::Constant;
    } else if (meaning.registers != 0) {
      chooseRegister(choice, meaning.registers);
    } else if (isInput && meaning.isAddress && choice.value.type == Type::I64) {
      choice.place = Place::Address;
    } else if (meaning.allowsMemory) {
      choice.place = Place::Memory;
    } else if (choice.value.isImmediate() && isInput) {
      refuse(choice, "does not allow this constant");
    } else {
      refuse(choice, isVector(choice.value.type) || !isInput
                         ? fmt::format("cannot hold {}", function_.module().types.nameOf(choice.value.type))
                         : "needs a constant");
    }
  }

  void chooseRegister(Choice& choice, RegisterMask registers) {
    choice.registers = registers;
    choice.place = (registers & usable()) != 0 ? Place::Register : Place::StandIn;
    if (choice.place == Place::Register) return;
    if (!std::has_single_bit(registers)) refuse(choice, "allows only reserved registers");
    // Text that is empty only looks at the register.
    const bool mayWrite = choice.isRead || (registers == framePointer_ && !assembly_.text.empty());
    if (mayWrite && !leavesStackPointer(choice, choice)) requireWritable(choice);
    clobbersLink_ |= registers == maskOf(rules_.link);
  }

  // Such an input only lets the text name the register. `shared` is the input, or the output that it is tied
  // to.
  bool leavesStackPointer(const Choice& input, const Choice& shared) const {
    return shared.registers == maskOf(file_.stackPointer) &&
           (input.value == word(0) || input.value.isUndefined());
  }

  void requireWritable(const Choice& choice) const {
    if ((choice.registers & (framePointer_ | maskOf(file_.stackPointer))) != 0)
      refuse(choice, "would change a register that the function's frame needs");
  }

  void noteClobber(Choice& choice) {
    const std::string_view name = choice.constraint->name();
    if (name == "memory" || name == "cc" || rules_.isUnusedState(name)) return;
    const MachineRegister reg = rules_.clobberedBy(name);
    if (reg == noMachineRegister) refuse(choice, fmt::format("names no register of {}", machine_.isa().name));
    // The text has to restore the stack pointer in any case.
    choice.registers = maskOf(reg) & ~maskOf(file_.stackPointer);
    requireWritable(choice);
    clobbered_ |= maskOf(reg) & usable();
    clobbersLink_ |= reg == rules_.link;
  }

  // Where a slot takes no register to address, memory serves for the operands that the registers may not.
  void relievePressure() {
    for (const Bank bank : {Bank::Integer, Bank::Float}) {
      const RegisterMask free = usable() & file_.allocatable[static_cast<size_t>(bank)] & ~clobbered_;
      const auto takesRegister = [&](const Choice& it) {
        if (it.constraint->kind == Constraint::Kind::Clobber) return false;
        return it.registers != 0 ? it.bank(file_) == bank
                                 : it.place == Place::Address && bank == Bank::Integer;
      };
      auto excess = std::ranges::count_if(choices_, takesRegister) + (constraints_.labelCount != 0 ? 1 : 0) -
                    std::popcount(free & ~maskOf(file_.framePointer));
      for (auto it = choices_.rbegin(); it != choices_.rend() && excess > 0; ++it) {
        if (it->place != Place::Register || !it->allowsMemory || it->bank(file_) != bank) continue;
        it->place = Place::Memory;
        it->registers = 0;
        excess--;
      }
    }
  }

  // The smallest classes choose first.
  void narrowClasses() {
    std::vector<Choice*> narrow;
    for (Choice& choice : choices_) {
      if (choice.place == Place::Register &&
          choice.registers != file_.allocatable[static_cast<size_t>(choice.bank(file_))])
        narrow.push_back(&choice);
    }
    std::ranges::stable_sort(narrow, {}, [](const Choice* it) { return std::popcount(it->registers); });
    RegisterMask read = 0;
    for (Choice* const choice : narrow) {
      const bool isWritten = choice->constraint->isDef();
      const bool excludesInputs = choice->isRead || choice->constraint->isEarly;
      RegisterMask free = choice->registers & usable();
      if (!std::has_single_bit(choice->registers)) {
        free &= ~clobbered_ & ~(excludesInputs ? read : 0) & ~(isWritten ? written_ : 0);
        if (free == 0) refuse(*choice, "needs more registers than there are");
        for (const RegisterMask avoided :
             {maskOf(file_.framePointer), read | written_, file_.cConvention().preserved})
          free &= (free & ~avoided) != 0 ? ~avoided : free;
      }
      choice->registers = maskOf(lowestOf(free));
      read |= excludesInputs ? choice->registers : 0;
      written_ |= isWritten ? choice->registers : 0;
    }
  }

  static Type floatTypeFor(Type integer) { return isIntegerUpTo(integer, 32) ? Type::F32 : Type::F64; }

  void requireScalar(const Choice& choice) const {
    if (isVector(choice.value.type)) refuse(choice, "cannot hold a vector");
  }

  Operand intoBank(const Choice& choice, Bank bank) const {
    const Operand& value = choice.value;
    const unsigned bits = bitsOf(value.type);
    if (bank == Bank::Integer) {
      requireScalar(choice);
      if (isFloat(value.type)) return before_.compute(Bitcast, integerType(bits), {value});
      // The bits of an odd width must not be arbitrary.
      const bool isOdd = bits < 8 || !std::has_single_bit(bits);
      if (!isOdd && !rules_.extendsOperands) return value;
      return before_.extend(value, Type::I64, bits == 32 && rules_.signExtendsWords);
    }
    if (!isInteger(value.type)) return value;
    // Ones above a half make it a valid number where narrow floats are NaN-boxed.
    const Operand whole = bits == 16 ? before_.binary(Or, before_.widen(value, false), -(int64_t{1} << bits))
                                     : before_.widen(value, false);
    return before_.compute(Bitcast, floatTypeFor(value.type), {whole});
  }

  // Gives the statement's own result. An integer is a whole word, so that no selector counts on its upper
  // bits.
  Operand outOfBank(const Choice& choice, Bank bank) const {
    const Operand& value = choice.value;
    if (bank == Bank::Float && !isInteger(value.type)) return value;
    requireScalar(choice);
    const Operand result = function_.addTemporary(bank == Bank::Float ? floatTypeFor(value.type) : Type::I64);
    const Operand word =
        bank == Bank::Float ? after_.compute(Bitcast, containerOf(value.type), {result}) : result;
    const Operand narrow = after_.resize(word, integerType(bitsOf(value.type)));
    after_.add(isFloat(value.type) ? Opcode{Bitcast} : Opcode{core::Copy}, {value}, {narrow});
    return result;
  }

  void addConstraint(const Constraint& original, std::string_view codes, unsigned bits = 0,
                     bool isEarly = false) {
    if (!lowered_.empty()) lowered_ += ',';
    if (original.kind == Constraint::Kind::Output) lowered_ += original.isEarly || isEarly ? "=&" : "=";
    lowered_ += codes;
    if (bits != 0) lowered_ += fmt::format(":{}", bits);
  }

  // `shared` is the choice itself, or that of the output to which it is tied.
  void convertRegister(const Choice& choice, const Choice& shared) {
    const Constraint& constraint = *choice.constraint;
    const bool isFixed = shared.place == Place::Register && std::has_single_bit(shared.registers);
    const MachineRegister fixed = isFixed ? lowestOf(shared.registers) : noMachineRegister;
    if (constraint.isDef()) {
      defs_.push_back(outOfBank(choice, shared.bank(file_)).withDetail(fixed));
    } else {
      uses_.push_back(intoBank(choice, shared.bank(file_)).withDetail(fixed));
    }
    std::string codes = "r";
    if (constraint.isTied()) {
      codes = std::to_string(constraint.tie);
    } else if (choice.place == Place::Condition) {
      codes = constraint.codes;
    } else if (choice.place == Place::StandIn) {
      codes = fmt::format("{{{}}}", file_.registers[lowestOf(choice.registers)].name);
    }
    // The address of a stack register's memory is still needed when the text has run.
    const bool hasStack = std::ranges::count(choices_, Place::Stack, &Choice::place) != 0;
    addConstraint(constraint, codes, 8 * bytesOf(choice.value.type),
                  hasStack && choice.place == Place::Register);
  }

  void convertMemory(Choice& choice, const Choice& shared) {
    constexpr unsigned largestAlignment = 16;  // a larger one would make the frame realign itself
    const Constraint& constraint = *choice.constraint;
    const Type type = choice.value.type;
    const bool isStack = shared.place == Place::Stack;
    usesMemory_ = true;
    if (constraint.isIndirect || choice.place == Place::Address) {
      choice.address = choice.value;
    } else {
      const bool sharesMemory = constraint.isTied() && !isStack;
      if (sharesMemory && bytesOf(type) > std::max(8U, bytesOf(shared.value.type)))
        refuse(choice, "is wider than the output to which it is tied");
      if (isStack && !isFloat(type)) refuse(choice, "needs a float");
      const unsigned size = std::max(8U, bytesOf(type));
      choice.address =
          sharesMemory ? shared.address : before_.allocate(size, std::min(size, largestAlignment));
      if (constraint.isDef()) {
        after_.add(Load, {choice.value}, {choice.address});
      } else {
        const Type whole = isInteger(type) ? integerType(8 * bytesOf(type)) : type;
        before_.store(choice.address, 0,
                      whole != type ? before_.extend(choice.value, whole, false) : choice.value);
      }
    }
    uses_.push_back(choice.address);
    if (!isStack) return addConstraint(constraint, "*m");
    addConstraint(constraint, fmt::format("*{}", shared.constraint->codes),
                  constraint.isIndirect ? 0 : bitsOf(type));
  }

  void convert(Choice& choice) {
    const Constraint& constraint = *choice.constraint;
    const Choice& shared = constraint.isTied() ? choices_[constraint.tie] : choice;
    switch (shared.place) {
      case Place::None:
        if (constraint.kind == Constraint::Kind::Label) addConstraint(constraint, "!i");
        return;
      case Place::Constant:
        uses_.push_back(choice.value.type == Type::I1 ? word(choice.value.value & 1) : choice.value);
        return addConstraint(constraint, "i");
      case Place::Register:
      case Place::StandIn:
      case Place::Condition: return convertRegister(choice, shared);
      case Place::Memory:
      case Place::Address:
      case Place::Stack: return convertMemory(choice, shared);
    }
  }

  void addClobbers() {
    for (const MachineRegister reg : RegistersIn{clobbered_ & ~written_}) {
      const Type type = file_.bankOf(reg) == Bank::Integer ? Type::I64 : Type::F64;
      defs_.push_back(function_.addTemporary(type).withDetail(reg));
    }
    if (clobbersLink_) addConstraint({}, fmt::format("~{{{}}}", file_.registers[rules_.link].name));
  }

  const LoweringBuilder before_;
  const LoweringBuilder after_;
  Function& function_;
  const TargetMachine& machine_;
  const AssemblyRules& rules_;
  const RegisterFile& file_;
  const InlineAssembly assembly_;
  const Constraints constraints_;
  const RegisterMask reserved_;
  const RegisterMask framePointer_;  // if the function keeps one

  std::vector<Choice> choices_;  // one for each constraint
  RegisterMask clobbered_ = 0;
  RegisterMask written_ = 0;  // the fixed registers of outputs
  bool clobbersLink_ = false;
  bool usesMemory_ = false;
  std::vector<Operand> defs_;
  std::vector<Operand> uses_;
  std::string lowered_;
};

}  // namespace

void lowerInlineAssembly(const LoweringBuilder& at, const TargetMachine& machine) {
  AssemblyLowering(at, machine).run();
}

}  // namespace usm::portable
