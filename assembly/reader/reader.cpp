// Reading has two passes. The first, here, expands macros, repetitions, conditions and includes in the
// assembler's order, since each may depend on the symbols set so far. The second reads the operands, when
// the symbols that are defined later are known too.
#include "assembly/reader/reader.h"

#include <memory>

#include "assembly/reader/inputs.h"
#include "assembly/reader/limits.h"
#include "assembly/reader/operands.h"

namespace usm::gas {
namespace {

using assembly::PlaceId;
using How = Directive::Kind;

class Expander {
 public:
  Expander(Listing& listing, ListingBuilder& builder, const ReadOptions& options)
      : builder_(builder),
        options_(options),
        context_{listing, builder},
        assembler_(listing.syntax->assembler) {}

  void expand(const File& file) {
    FileInput input(context_, {}, context_.indexOfFile(file.name), file.text,
                    options_.isPreprocessed ? FileInput::Origin::Preprocessed : FileInput::Origin::Written);
    run(input);
    if (!hasEnded_) requireConditionsClosed(0);
  }

 private:
  struct Condition {
    assembly::Place place;
    bool isActive;
    bool isSettled;  // no later branch is to be taken
    bool hasElse = false;
  };

  // False if `.exitm` or `.end` stopped it.
  bool run(Input& input) {
    for (Piece piece; input.next(piece);) {
      if (!take(piece, input) || hasEnded_) return false;
    }
    return true;
  }

  bool runNested(Input& input) {
    if (++depth_ > deepestNesting) {
      fail({}, "macros, repetitions and includes are nested more than {} deep", deepestNesting);
    }
    const bool isComplete = run(input);
    depth_--;
    return isComplete;
  }

  bool runBody(std::span<const Piece> body, const Bindings* bindings, PlaceId caller) {
    context_.budget.spend(body.empty() ? 1 : 0, 0);
    const size_t conditionCount = conditions_.size();
    BodyInput input(context_, caller, body, bindings);
    openBodies_++;
    const bool isComplete = runNested(input);
    openBodies_--;
    if (isComplete) requireConditionsClosed(conditionCount);
    if (conditions_.size() > conditionCount) conditions_.resize(conditionCount);
    return isComplete;
  }

  void requireConditionsClosed(size_t count) {
    if (conditions_.size() <= count) return;
    builder_.moveTo(conditions_.back().place);
    fail({}, "the condition has no '.endif'");
  }

  bool isSkipping() const { return !conditions_.empty() && !conditions_.back().isActive; }

  bool take(const Piece& piece, Input& input) {
    if (piece.isLabel || piece.text.empty()) {
      if (isSkipping()) return true;
      piece.isLabel ? builder_.addLabel(piece) : builder_.addComment(piece.comment, true);
      return true;
    }
    const std::string_view name =
        piece.text[0] == '"' ? piece.text.substr(0, lengthOfString(piece.text)) : leadingName(piece.text);
    const std::string_view rest = trim(piece.text.substr(name.size()));
    const Directive* const directive = findDirective(name, assembler_);
    if (directive != nullptr && directive->isCondition()) {
      takeCondition(*directive, name, rest, {piece.file, piece.line, input.caller});
    } else if (isSkipping() || (!name.empty() && builder_.addDefinition(piece, unquoted(name), rest))) {
      return true;
    } else if (directive != nullptr) {
      return takeDirective(piece, *directive, rest, input);
    } else if (const std::shared_ptr<const Macro> macro = findMacro(name)) {
      builder_.addComment(piece.comment);
      invoke(*macro, rest);
    } else if (name.starts_with('.')) {
      fail({}, "unknown directive '{}'", name);
    } else {
      builder_.addInstruction(piece);
    }
    return true;
  }

  void takeCondition(const Directive& directive, std::string_view name, std::string_view operands,
                     const assembly::Place& place) {
    if (directive.kind == How::If) {
      const bool isActive = !isSkipping() && holds(directive.test, operands) != directive.isNegated;
      conditions_.push_back({.place = place, .isActive = isActive, .isSettled = isActive || isSkipping()});
      return;
    }
    if (conditions_.empty()) fail({}, "'{}' has no '.if'", name);
    if (directive.kind == How::EndIf) return conditions_.pop_back();
    Condition& condition = conditions_.back();
    if (condition.hasElse) fail({}, "'{}' comes after '.else'", name);
    condition.hasElse = directive.kind == How::Else;
    condition.isActive = !condition.isSettled && (condition.hasElse || builder_.constantOf(operands) != 0);
    condition.isSettled |= condition.isActive;
  }

  bool holds(Directive::Test test, std::string_view operands) {
    switch (test) {
      case Directive::Test::Nonzero: return builder_.constantOf(operands) != 0;
      case Directive::Test::Negative: return builder_.constantOf(operands) < 0;
      case Directive::Test::Positive: return builder_.constantOf(operands) > 0;
      case Directive::Test::Defined: return builder_.isDefined(takeSymbol(operands));
      case Directive::Test::Blank: return operands.empty();
      case Directive::Test::SameString: {
        const std::string first = unescaped(unquoted(takeOperand(operands)));
        return first == unescaped(unquoted(operands));
      }
      case Directive::Test::SameText: break;
    }
    const std::string both = squeezed(operands, assembler_.wordCharacters);
    const size_t comma = both.find(',');
    if (comma == both.npos) fail({}, "the comparison needs two texts with a comma between them");
    return both.substr(0, comma) == both.substr(comma + 1);
  }

  bool takeDirective(const Piece& piece, const Directive& directive, std::string_view operands,
                     Input& input) {
    switch (directive.kind) {
      case How::Macro: define(operands, collect(piece, input, How::EndMacro)); break;
      case How::PurgeMacro: macros_.erase(lowerCase(takeSymbol(operands))); break;
      case How::Repeat:
      case How::RepeatForEach:
      case How::RepeatForCharacters:
        builder_.addComment(piece.comment);
        repeat(directive.kind, operands, collect(piece, input, How::EndRepeat), input.caller);
        break;
      case How::EndMacro: fail({}, "'.endm' has no '.macro'");
      case How::EndRepeat: fail({}, "'.endr' has no '.rept', '.irp' or '.irpc'");
      case How::ExitMacro:
        if (openBodies_ == 0) fail({}, "'.exitm' is outside any macro");
        return false;
      case How::Include: return include(operands, piece.file, input.caller);
      case How::Error:
        if (operands.empty()) fail({}, "'{}' is reached", piece.text);
        fail({}, "{}", unescaped(unquoted(operands)));
      case How::End: hasEnded_ = true; break;
      default: builder_.addDirective(piece, directive, operands);
    }
    return true;
  }

  // The pieces up to the `closer` that matches `opener`.
  std::vector<Piece> collect(const Piece& opener, Input& input, How closer) {
    std::vector<Piece> body;
    size_t open = 1;
    for (Piece piece; input.next(piece); body.push_back(piece)) {
      const Directive* const directive =
          piece.isLabel ? nullptr : findDirective(leadingName(piece.text), assembler_);
      if (directive == nullptr) continue;
      const How kind = directive->kind;
      const bool repeats =
          kind == How::Repeat || kind == How::RepeatForEach || kind == How::RepeatForCharacters;
      if (closer == How::EndMacro ? kind == How::Macro : repeats) open++;
      if (kind == closer && --open == 0) break;
    }
    builder_.moveTo({opener.file, opener.line, input.caller});
    if (open != 0) {
      fail({}, "'{}' has no '{}'", leadingName(opener.text), closer == How::EndMacro ? ".endm" : ".endr");
    }
    return body;
  }

  void define(std::string_view header, std::vector<Piece> body) {
    const std::string_view name = takeSymbol(header);
    auto macro =
        std::make_shared<const Macro>(name, squeezed(header, assembler_.wordCharacters), std::move(body));
    if (!macros_.emplace(context_.listing.keep(lowerCase(name)), std::move(macro)).second) {
      fail({}, "the macro '{}' is already defined", name);
    }
  }

  // Shared, since a macro may purge itself.
  std::shared_ptr<const Macro> findMacro(std::string_view name) const {
    if (macros_.empty()) return nullptr;
    const auto found = macros_.find(lowerCase(name));
    return found == macros_.end() ? nullptr : found->second;
  }

  void invoke(const Macro& macro, std::string_view arguments) {
    Bindings bindings = macro.bind(squeezed(arguments, assembler_.wordCharacters));
    for (const std::string& value : bindings.values) context_.budget.spend(0, 1 + value.size());
    bindings.invocation = invocationCount_++;
    runBody(macro.body(), &bindings, builder_.currentPlace());
  }

  void repeat(How how, std::string_view operands, const std::vector<Piece>& body, PlaceId caller) {
    if (how == How::Repeat) {
      const int64_t count = builder_.constantOf(operands);
      if (count < 0) fail({}, "the count of '.rept' is negative: {}", count);
      context_.budget.requireRoomFor(static_cast<uint64_t>(count), body.size());
      for (int64_t i = 0; i < count && runBody(body, nullptr, caller);) i++;
      return;
    }
    const NameMap<size_t> positions{{takeSymbol(operands), 0}};
    const std::string list = squeezed(operands, assembler_.wordCharacters);
    std::vector<std::string> values;
    if (how == How::RepeatForEach) {
      values = splitArguments(list);
    } else {
      context_.budget.requireRoomFor(list.size(), body.size());
      for (const char c : unquoted(list)) {
        if (c != ' ' || list.starts_with('"')) values.emplace_back(1, c);
      }
    }
    if (values.empty()) values.emplace_back();
    Bindings bindings{.positions = &positions, .invocation = invocationCount_};
    for (const std::string& value : values) {
      bindings.values = {value};
      if (!runBody(body, &bindings, caller)) break;
    }
  }

  bool include(std::string_view operand, uint32_t includer, PlaceId caller) {
    if (unquoted(operand) == operand) fail({}, "'.include' needs a file's name in quotes");
    const std::string name = unescaped(unquoted(operand));
    const std::optional<File> file =
        options_.findInclude ? options_.findInclude(name, context_.listing.files[includer]) : std::nullopt;
    if (!file) fail({}, "cannot find the included file '{}': name its folder with -I", name);
    const bool isAgain = context_.fileIndices.contains(file->name);
    FileInput input(context_, caller, context_.indexOfFile(file->name), file->text,
                    isAgain ? FileInput::Origin::IncludedAgain : FileInput::Origin::Written);
    return runNested(input);
  }

  ListingBuilder& builder_;
  const ReadOptions& options_;
  InputContext context_;
  const assembly::AssemblerInfo& assembler_;
  NameMap<std::shared_ptr<const Macro>> macros_;
  std::vector<Condition> conditions_;
  unsigned depth_ = 0;
  unsigned openBodies_ = 0;
  size_t invocationCount_ = 0;
  bool hasEnded_ = false;
};

}  // namespace

void read(const File& file, const ReadOptions& options, Listing& listing) {
  ListingBuilder builder(listing);
  try {
    Expander(listing, builder, options).expand(file);
  } catch (const CompileError& error) {
    throw CompileError(builder.locate(), error.what());
  }
  readOperands(listing, builder.symbols());
}

}  // namespace usm::gas
