#include "formats/llvm/bitcode/attribute_lists.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include "formats/llvm/bitcode/names.h"
#include "formats/llvm/translate/abi.h"

namespace usm::llvm::bitcode {
namespace {

constexpr uint64_t functionPosition = UINT32_MAX;

struct StoredAttribute {
  std::string_view name;
  std::string_view text;  // as LLVM prints the value
  uint64_t number = 0;    // or the type's
  uint64_t code = 0;      // 0 for a string

  bool isString() const { return code == 0; }
};

class AttributeDecoder {
 public:
  AttributeDecoder(const Stream& stream, const TypeList& types, ModuleContext& context, Record& record)
      : stream_(stream), types_(types), context_(context), record_(record) {}

  FunctionGroup readFunctionGroup() {
    FunctionGroup group;
    while (!record_.atEnd()) {
      const StoredAttribute stored = readAttribute();
      if (harmlessOnFunctions_[stored.code]) continue;
      Attribute attribute = Attribute::of(stored.name, stored.text);
      harmlessOnFunctions_[stored.code] = !stored.isString() && attribute.verdict == Verdict::Harmless;
      if (attribute.verdict == Verdict::Honoured && !stored.isString() && stored.number != 0)
        attribute.value = context_.module.keep(spellNumber(stored));
      addToGroup(context_, attribute, group.attributes);
    }
    try {
      for (const Attribute& attribute : group.attributes) group.ofCall->add(context_, attribute, false);
    } catch (const CompileError&) {
      group.ofCall.reset();
    }
    return group;
  }

  // Nothing if they are all harmless.
  std::optional<ValueGroup> readValueGroup(uint32_t position) {
    ValueGroup group{.position = position};
    bool matters = false;
    while (!record_.atEnd()) {
      const StoredAttribute stored = readAttribute();
      if (harmlessOnValues_[stored.code]) continue;
      const bool isHonoured = !stored.isString() && honour(stored, group.passed);
      const bool isRefused =
          !isHonoured &&
          (stored.isString() || verdictOn(Place::ValueAttribute, stored.name) != Verdict::Harmless);
      if (isRefused && group.refused.empty()) group.refused = stored.name;
      matters |= isHonoured || isRefused;
      harmlessOnValues_[stored.code] = !isHonoured && !isRefused;
    }
    return matters ? std::optional(group) : std::nullopt;
  }

 private:
  enum class Form : uint64_t { Name, Number, Key = 3, KeyAndValue, NoType, Type, Range, Ranges };

  StoredAttribute readAttribute() {
    const auto form = static_cast<Form>(record_.take());
    if (form == Form::Key || form == Form::KeyAndValue) {
      StoredAttribute stored{readString()};
      if (stored.name.empty()) failMalformed(record_.location(), "an attribute has no name");
      if (form == Form::KeyAndValue) stored.text = readString();
      return stored;
    }
    const uint64_t code = record_.take();
    if (code == 0 || code >= std::size(attributeNames))
      stream_.failUnknown(record_.location(), "the attribute", code);
    StoredAttribute stored{.name = attributeNames[code], .code = code};
    if (form == Form::Number || form == Form::Type) {
      stored.number = record_.take();
    } else if (form == Form::Range || form == Form::Ranges) {
      const uint64_t count = form == Form::Range ? 1 : record_.take();
      const uint64_t bits = record_.take();
      for (uint64_t i = 0; i < count; i++) record_.skipRange(bits);
    } else if (form != Form::Name) {
      stream_.failUnknown(record_.location(), "the form of attribute", static_cast<uint64_t>(form));
    }
    return stored;
  }

  std::string_view readString() {
    size_t length = 0;
    for (Operands ahead = record_; ahead.take() != 0;) length++;
    const std::string_view text = context_.module.keep(record_.takeText(length));
    record_.take();
    return text;
  }

  // allocsize has two numbers in one, and the second is all ones if it is absent.
  static std::string spellNumber(const StoredAttribute& stored) {
    if (stored.name != "allocsize") return std::to_string(stored.number);
    const uint64_t count = stored.number & UINT32_MAX;
    return std::to_string(stored.number >> 32) + (count == UINT32_MAX ? "" : fmt::format(",{}", count));
  }

  uint32_t alignment(uint64_t bytes, uint64_t limit) const {
    if (!std::has_single_bit(bytes) || bytes > limit)
      fail(record_.location(), "an alignment must be a power of two, and at most {}", limit);
    return static_cast<uint32_t>(std::min(bytes, uint64_t{1} << 31));
  }

  bool honour(const StoredAttribute& stored, Passed& passed) const {
    const std::string_view name = stored.name;
    if (name == "signext" || name == "zeroext" || name == "sret") {
      passed.passing = name == "sret"      ? Passing::ResultAddress
                       : name == "signext" ? Passing::SignExtend
                                           : Passing::ZeroExtend;
    } else if (name == "align") {
      passed.alignment = alignment(stored.number, uint64_t{1} << 32);
    } else if (name == "alignstack") {
      passed.stackAlignment = alignment(stored.number, TypeTable::alignmentLimit);
    } else if (name == "elementtype") {
      passed.elementType = types_.find(stored.number);
    } else if (name == "byval") {
      passed.byValue = types_.sized(stored.number, record_.location());
    } else {
      return false;
    }
    return true;
  }

  const Stream& stream_;
  const TypeList& types_;
  ModuleContext& context_;
  Record& record_;
  // The codes that have been found so, and need not be looked up again.
  std::array<bool, std::size(attributeNames)> harmlessOnFunctions_{}, harmlessOnValues_{};
};

}  // namespace

// It finds the error again, this time with its place.
void FunctionGroup::refuseOnCall(const ModuleContext& context, Location location) const {
  Attributes sum;
  for (Attribute attribute : attributes) {
    attribute.location = location;
    sum.add(context, attribute, false);
  }
  fail(location, "the attributes of this call are not supported");
}

void AttributeLists::read(const Stream& stream, const Block& groups, const Block& lists,
                          const TypeList& types, ModuleContext& context) {
  constexpr uint32_t listCode = 2;   // the numbers of groups
  constexpr uint32_t groupCode = 3;  // its number, a position, attributes
  const FunctionGroup* const none = &functionGroups_.emplace_back();
  lists_.push_back({none});
  if (!groups || !lists) return;

  struct Group {
    const FunctionGroup* function = nullptr;
    std::optional<ValueGroup> value;
  };
  boost::unordered_flat_map<uint64_t, Group> byNumber;
  Record record;
  AttributeDecoder decoder(stream, types, context, record);
  const auto next = [&](Cursor& cursor, uint32_t code) {
    if (!cursor.nextRecord(record)) return false;
    if (record.code<uint32_t>() != code)
      stream.failUnknown(record.location(), "the record of attributes", record.code<uint32_t>());
    return true;
  };
  for (Cursor cursor(stream, groups); next(cursor, groupCode);) {
    Group& group = byNumber[record.take()];
    if (const uint64_t position = record.take(); position == functionPosition) {
      group.function = &functionGroups_.emplace_back(decoder.readFunctionGroup());
    } else {
      group.value = decoder.readValueGroup(static_cast<uint32_t>(position));
    }
  }
  for (Cursor cursor(stream, lists); next(cursor, listCode);) {
    AttributeList& list = lists_.emplace_back(AttributeList{none});
    for (const uint64_t number : record.takeRest()) {
      const auto found = byNumber.find(number);
      if (found == byNumber.end()) failMalformed(record.location(), "a group of attributes is not defined");
      const auto& [function, value] = found->second;
      if ((function != nullptr && std::exchange(list.function, function) != none) ||
          (value && !list.values.empty() && list.values.back().position >= value->position))
        failMalformed(record.location(), "a list of attributes is out of order");
      if (value) list.values.push_back(*value);
    }
  }
}

IrConvention conventionOf(uint64_t number, Location location) {
  for (const auto& [known, name] : numberedConventions) {
    if (known == number) return conventionNamed(name, location);
  }
  refuse(Place::Convention, fmt::format("cc{}", number), location);
}

}  // namespace usm::llvm::bitcode
