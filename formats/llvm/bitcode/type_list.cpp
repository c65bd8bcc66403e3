#include "formats/llvm/bitcode/type_list.h"

namespace usm::llvm::bitcode {

void TypeList::read(const Stream& stream, const Block& block, ModuleContext& context) {
  if (!block) return;
  Record record;
  std::string name;
  unsigned unnamedCount = 0;
  for (Cursor cursor(stream, block); cursor.nextRecord(record);) {
    const auto code = record.code<TypeCode>();
    if (code == TypeCode::Name) name = record.takeText();
    if (code == TypeCode::Name || code == TypeCode::Count) continue;
    std::string_view kept;
    if (code == TypeCode::NamedStruct || code == TypeCode::Opaque)
      kept = context.module.keep(name.empty() ? std::to_string(unnamedCount++) : name);
    name.clear();
    others_.push_back({code});
    types_.push_back(make(stream, record, context.types, kept));
  }
}

uint32_t TypeList::takeEarlier(Record& record) const {
  const uint64_t number = record.take();
  if (number >= types_.size()) failMalformed(record.location(), "a type names one that does not precede it");
  return static_cast<uint32_t>(number);
}

// Null if the member is refused, and then the type at hand is refused for the same cause.
const IrType* TypeList::takeMember(Record& record) {
  const uint32_t number = takeEarlier(record);
  if (others_[number].code == TypeCode::Function) failMalformed(record.location(), "a type holds a function");
  const IrType* member = types_[number];
  if (member == nullptr) others_.back().index = others_[number].index;
  if (member != nullptr && !member->isSized()) return refuseLater("a type cannot hold one that has no size");
  return member;
}

const IrType* TypeList::refuseLater(std::string cause) {
  others_.back().index = static_cast<uint32_t>(refusals_.size());
  refusals_.push_back(std::move(cause));
  return nullptr;
}

const IrType* TypeList::make(const Stream& stream, Record& record, TypeStore& store, std::string_view name) {
  const Location location = record.location();
  const auto unsupported = [&](std::string_view word) {
    return refuseLater(fmt::format("the type '{}' is not supported", word));
  };
  const auto withinLimits = [&](auto build) {
    try {
      return build();
    } catch (const CompileError& error) {
      return refuseLater(error.what());
    }
  };
  switch (const auto code = record.code<TypeCode>()) {
    case TypeCode::Void: return &store.voidType;
    case TypeCode::Half: return &store.float16;
    case TypeCode::Bfloat: return &store.bfloat;
    case TypeCode::Float: return &store.float32;
    case TypeCode::Double: return &store.float64;
    case TypeCode::X86Fp80: return &store.float80;
    case TypeCode::Fp128: return &store.float128;
    case TypeCode::X86Mmx: return store.vectorOf(store.integer(8), 8, location);
    case TypeCode::Opaque: return store.opaque(name);
    case TypeCode::Pointer:
      return record.take() == 0 ? &store.pointer : refuseLater("'addrspace' is not supported");
    case TypeCode::Integer: {
      const uint32_t bits = record.takeSmall();
      if (bits == 0) failMalformed(location, "an integer has no bits");
      return withinLimits([&] { return store.integer(bits, location); });
    }
    case TypeCode::Array:
    case TypeCode::Vector: {
      const uint64_t count = record.take();
      const IrType* element = takeMember(record);
      if (element == nullptr) return nullptr;
      if (record.takeOr(0) != 0) return refuseLater("a 'vscale' vector is not supported");
      if (count > TypeTable::sizeLimit)
        return refuseLater(fmt::format("a length may be at most {}", TypeTable::sizeLimit));
      return withinLimits([&] {
        return code == TypeCode::Array ? store.arrayOf(element, count, location)
                                       : store.vectorOf(element, count, location);
      });
    }
    case TypeCode::Struct:
    case TypeCode::NamedStruct: {
      const bool isPacked = record.take() != 0;
      std::vector<IrType::Member> members(record.left());
      for (IrType::Member& member : members) {
        if ((member.type = takeMember(record)) == nullptr) return nullptr;
      }
      return withinLimits([&] { return store.structOf(std::move(members), isPacked, location, name); });
    }
    case TypeCode::Function: {
      FunctionType type{.isVariadic = record.take() != 0};
      type.result = takeEarlier(record);
      type.parameters.resize(record.left());
      for (uint32_t& parameter : type.parameters) parameter = takeEarlier(record);
      others_.back().index = static_cast<uint32_t>(functions_.size());
      functions_.push_back(std::move(type));
      return nullptr;
    }
    case TypeCode::Label: return unsupported("label");
    case TypeCode::Metadata: return unsupported("metadata");
    case TypeCode::Token: return unsupported("token");
    case TypeCode::PpcFp128: return unsupported("ppc_fp128");
    case TypeCode::X86Amx: return unsupported("x86_amx");
    case TypeCode::Target: return unsupported("target");
    default: stream.failUnknown(location, "the type", record.code<uint32_t>());
  }
}

void TypeList::refuseType(uint64_t number, Location location) const {
  if (number >= others_.size() || others_[number].code == TypeCode::Function)
    failMalformed(location, "expected the type of a value");
  fail(location, "{}", refusals_[others_[number].index]);
}

}  // namespace usm::llvm::bitcode
