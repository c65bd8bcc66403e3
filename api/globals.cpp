// The calls that add types, functions and data to a module.
#include "api/module.h"

using namespace usm;
using namespace usm::library;

namespace {

Field fieldOf(const usm_module* module, usm_type type) {
  return {.type = module->draft->typeOf(type), .isPointer = type == USM_POINTER};
}

template <class Work>
usm_status extend(const char* call, usm_data* data, uint64_t size, Work work) {
  if (data == nullptr) return USM_FAILED;
  return statusOf(data->owner->build(call, nullptr, [&] {
    Data& variable = data->owner->draft->module.data[data->index];
    if (size > TypeTable::sizeLimit - variable.size)
      fail({}, "data may have at most {} bytes", TypeTable::sizeLimit);
    work(variable);
    return true;
  }));
}

}  // namespace

usm_type usm_struct_type(usm_module* module, const usm_type* fields, size_t count) {
  if (module == nullptr) return 0;
  return module->build(__func__, nullptr, [&] {
    Aggregate record;
    for (const usm_type field : spanOf(fields, count, "fields"))
      record.fields.push_back(fieldOf(module, field));
    return module->draft->addType(std::move(record));
  });
}

usm_type usm_array_type(usm_module* module, usm_type element, size_t count) {
  if (module == nullptr) return 0;
  return module->build(__func__, nullptr, [&] {
    return module->draft->addType(
        {.kind = Aggregate::Kind::Array, .fields = {fieldOf(module, element)}, .count = count});
  });
}

usm_status usm_module_assembly(usm_module* module, const char* text) {
  if (module == nullptr) return USM_FAILED;
  return statusOf(module->build(__func__, nullptr, [&] {
    Module& built = module->draft->module;
    built.assembly.push_back({built.keep(std::string(textOf(text, "the text")))});
    return true;
  }));
}

usm_function* usm_function_new(usm_module* module, const char* name, const usm_signature* signature,
                               unsigned flags) {
  if (module == nullptr) return nullptr;
  return module->build(__func__, nullptr, [&] {
    ModuleDraft& draft = *module->draft;
    const SymbolId symbol = draft.define(name, Symbol::Kind::Function, flags);
    draft.module.symbols[symbol].signature = draft.signatureOf(signature);
    draft.module.functions.push_back({symbol, static_cast<uint32_t>(draft.functions.size())});

    usm_function& function = draft.functions.emplace_back(usm_function{module, newSerial()});
    function.place.scope = function.subprogram =
        draft.debug.nodes.push({.tag = DebugNode::Tag::Subprogram,
                                .flags = (flags & USM_LOCAL) != 0 ? 0U : DebugNode::External,
                                .name = draft.module.symbols[symbol].name});
    Function& body = function.body;
    body.reset(draft.module, symbol);
    body.editLayout().push_back(function.block = body.addBlock());
    for (const Parameter& parameter : body.signature().parameters)
      body.parameters.push_back(body.addTemporary(registerTypeOf(parameter.type)));
    for (const Operand& parameter : body.parameters) function.values.push_back(parameter);
    return &function;
  });
}

usm_data* usm_data_new(usm_module* module, const char* name, size_t alignment, unsigned flags) {
  if (module == nullptr) return nullptr;
  return module->build(__func__, nullptr, [&] {
    if (!std::has_single_bit(alignment) || alignment > TypeTable::alignmentLimit)
      fail({}, "an alignment must be a power of two, at most {}", TypeTable::alignmentLimit);
    ModuleDraft& draft = *module->draft;
    draft.module.data.push_back(
        {draft.define(name, Symbol::Kind::Data, flags), static_cast<uint32_t>(alignment)});
    return &draft.data.emplace_back(usm_data{module, draft.module.data.size() - 1});
  });
}

usm_status usm_data_append(usm_data* data, const void* bytes, size_t size) {
  return extend(__func__, data, size, [&](Data& variable) {
    bytes != nullptr ? variable.appendBytes({static_cast<const char*>(bytes), size})
                     : variable.appendZeros(size);
  });
}

usm_status usm_data_append_address(usm_data* data, const char* name, int64_t offset) {
  return extend(__func__, data, sizeof(uint64_t), [&](Data& variable) {
    variable.appendAddress(data->owner->draft->intern(name, {}), offset);
  });
}
