// The calls that describe the source program's types, scopes and variables.
#include "api/module.h"

using namespace usm;
using namespace usm::library;

namespace {

using Tag = DebugNode::Tag;

// For the calls that make a type.
template <class Work>
usm_debug_type makeType(const char* call, usm_module* module, Work work) {
  if (module == nullptr) return 0;
  return module->build(call, nullptr, [&] { return work(module->draft->debug); });
}

template <class Work>
usm_status describe(const char* call, usm_module* module, usm_function* function, Work work) {
  if (module == nullptr) return USM_FAILED;
  return statusOf(module->build(call, function, [&] { return work(*module->draft), true; }));
}

template <class Work>
usm_status describe(const char* call, usm_function* function, Work work) {
  return describe(call, function != nullptr ? function->owner : nullptr, function, work);
}

std::string_view optionalName(usm_module* module, const char* name) {
  return name != nullptr ? module->draft->module.keep(name) : std::string_view();
}

std::string_view requiredName(usm_module* module, const char* name) {
  if (textOf(name, "the name").empty()) fail({}, "the name cannot be empty");
  return optionalName(module, name);
}

uint64_t bitsIn(uint64_t count, uint64_t elementSize = 1) {
  if (elementSize != 0 && count > TypeTable::sizeLimit / elementSize)
    fail({}, "a type may have at most {} bytes", TypeTable::sizeLimit);
  return 8 * count * elementSize;
}

DebugNode::Encoding encodingFor(unsigned kind, size_t size) {
  constexpr DebugNode::Encoding encodings[] = {DebugNode::Signed,          DebugNode::UnsignedInteger,
                                               DebugNode::Boolean,         DebugNode::Float,
                                               DebugNode::SignedCharacter, DebugNode::UnsignedCharacter};
  if (kind >= std::size(encodings)) fail({}, "{} is not a usm_debug_encoding", kind);
  if (size == 0) fail({}, "a base type cannot be empty");
  return encodings[kind];
}

usm_debug_type makeRecord(const char* call, usm_module* module, Tag tag, const char* name, size_t size) {
  return makeType(call, module, [&](DebugDraft& debug) {
    return debug.addType({.tag = tag, .size = bitsIn(size), .name = optionalName(module, name)});
  });
}

// A note must not follow a terminator.
NoteAnchor endOf(const usm_function& function) {
  const InstructionId last = function.body[function.block].last;
  const bool isClosed = last && function.body.rowOf(last).has(trait::Terminator);
  return {function.block, isClosed ? function.body[last].previous : last};
}

}  // namespace

usm_debug_type usm_debug_base_type(usm_module* module, const char* name, usm_debug_encoding encoding,
                                   size_t size) {
  return makeType(__func__, module, [&](DebugDraft& debug) {
    return debug.addType({.tag = Tag::BaseType,
                          .encoding = encodingFor(encoding, size),
                          .size = bitsIn(size),
                          .name = requiredName(module, name)});
  });
}

usm_debug_type usm_debug_pointer_type(usm_module* module, usm_debug_type target) {
  return makeType(__func__, module, [&](DebugDraft& debug) {
    return debug.addType({.tag = Tag::Pointer, .size = 64, .type = debug.typeOrVoid(target)});
  });
}

usm_debug_type usm_debug_array_type(usm_module* module, usm_debug_type element, size_t count) {
  return makeType(__func__, module, [&](DebugDraft& debug) {
    const DebugNodeId type = debug.embed(element);
    const uint64_t size = bitsIn(count, debug.nodes[type].size / 8);
    const DebugNodeId range = debug.nodes.push({.tag = Tag::Subrange, .count = count});
    return debug.addType({.tag = Tag::Array, .size = size, .type = type, .elements = {range}});
  });
}

usm_debug_type usm_debug_typedef(usm_module* module, const char* name, usm_debug_type type) {
  return makeType(__func__, module, [&](DebugDraft& debug) {
    const DebugNodeId named = debug.typeOf(type);
    return debug.addType({.tag = Tag::Typedef,
                          .size = debug.nodes[named].size,
                          .name = requiredName(module, name),
                          .type = named});
  });
}

usm_debug_type usm_debug_struct_type(usm_module* module, const char* name, size_t size) {
  return makeRecord(__func__, module, Tag::Structure, name, size);
}

usm_debug_type usm_debug_union_type(usm_module* module, const char* name, size_t size) {
  return makeRecord(__func__, module, Tag::Union, name, size);
}

usm_status usm_debug_member(usm_module* module, usm_debug_type record, const char* name, usm_debug_type type,
                            size_t offset) {
  return describe(__func__, module, nullptr, [&](ModuleDraft& draft) {
    DebugDraft& debug = draft.debug;
    const DebugNodeId owner = debug.typeOf(record);
    const Tag tag = debug.nodes[owner].tag;
    if (tag != Tag::Structure && tag != Tag::Union) fail({}, "only a struct or a union has members");
    const DebugNodeId inner = debug.embed(type);
    if (debug.isEmbedded(owner))
      fail({}, "a struct or a union takes no more members once it is the type of a member or an element");
    if (tag == Tag::Union && offset != 0) fail({}, "the members of a union have the offset 0");
    if (bitsIn(offset) + debug.nodes[inner].size > debug.nodes[owner].size)
      fail({}, "the member does not fit in {} bytes", debug.nodes[owner].size / 8);
    const DebugNodeId member = debug.nodes.push(
        {.tag = Tag::Member, .offset = bitsIn(offset), .name = optionalName(module, name), .type = inner});
    debug.nodes[owner].elements.push_back(member);
  });
}

usm_debug_type usm_debug_enum_type(usm_module* module, const char* name, usm_debug_type integer) {
  return makeType(__func__, module, [&](DebugDraft& debug) {
    const DebugNodeId base = debug.typeOf(integer);
    const DebugNode& node = debug.nodes[base];
    if (node.tag != Tag::BaseType || node.encoding == DebugNode::Float || node.size > 64)
      fail({}, "an enumeration needs a base type that is an integer of at most 8 bytes");
    return debug.addType(
        {.tag = Tag::Enumeration, .size = node.size, .name = optionalName(module, name), .type = base});
  });
}

usm_status usm_debug_enumerator(usm_module* module, usm_debug_type enumeration, const char* name,
                                int64_t value) {
  return describe(__func__, module, nullptr, [&](ModuleDraft& draft) {
    auto& nodes = draft.debug.nodes;
    const DebugNodeId owner = draft.debug.typeOf(enumeration);
    if (nodes[owner].tag != Tag::Enumeration) fail({}, "only an enumeration has enumerators");
    const uint8_t encoding = nodes[nodes[owner].type].encoding;
    const bool isSigned = encoding == DebugNode::Signed || encoding == DebugNode::SignedCharacter;
    const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    const DebugNodeId enumerator =
        nodes.push({.tag = Tag::Enumerator,
                    .flags = isSigned ? 0U : DebugNode::Unsigned,
                    .name = requiredName(module, name),
                    .value = draft.module.keep({bytes.data(), nodes[owner].size / 8})});
    nodes[owner].elements.push_back(enumerator);
  });
}

usm_status usm_debug_function(usm_function* function, const char* name, usm_debug_type result) {
  return describe(__func__, function, [&](ModuleDraft& draft) {
    auto& nodes = draft.debug.nodes;
    const DebugNodeId type = draft.debug.typeOrVoid(result);
    nodes[draft.debug.signatureOf(function->subprogram)].elements[0] = type;
    // gdb would show a linkage name in place of this one, unless it could demangle it.
    nodes[function->subprogram].name = requiredName(function->owner, name);
    if (function->place.line != 0) function->firstPlace = function->place;
  });
}

usm_status usm_debug_begin_scope(usm_function* function) {
  return describe(__func__, function, [&](ModuleDraft& draft) {
    constexpr uint32_t nestingLimit = 1000;  // a little below what ScopeTree follows
    if (++function->scopeDepth > nestingLimit) fail({}, "scopes may nest at most {} deep", nestingLimit);
    DebugNodeId& scope = function->place.scope;
    scope = draft.debug.nodes.push({.tag = Tag::LexicalBlock, .scope = scope});
  });
}

usm_status usm_debug_end_scope(usm_function* function) {
  return describe(__func__, function, [&](ModuleDraft& draft) {
    if (function->scopeDepth == 0) fail({}, "no scope is open");
    function->scopeDepth--;
    function->place.scope = draft.debug.nodes[function->place.scope].scope;
  });
}

usm_status usm_debug_variable(usm_function* function, const char* name, usm_debug_type type, usm_value value,
                              unsigned flags) {
  return describe(__func__, function, [&](ModuleDraft& draft) {
    auto& nodes = draft.debug.nodes;
    if (const unsigned unknown = flags & ~unsigned{USM_DEBUG_PARAMETER | USM_DEBUG_ADDRESS}; unknown != 0)
      fail({}, "the flags {:#x} do not apply to a variable", unknown);
    const SourcePlace& place = function->place;
    DebugNode node{.tag = Tag::Variable,
                   .file = place.file,
                   .line = place.line,
                   .name = requiredName(function->owner, name),
                   .scope = place.scope,
                   .type = draft.debug.typeOf(type)};
    const Operand operand = function->operandOf(value);
    const bool isAddress = (flags & USM_DEBUG_ADDRESS) != 0;
    if (!operand.isRegister()) fail({}, "a variable needs a register");
    if (isAddress && operand.type != Type::I64) fail({}, "an address is a USM_I64");
    if (!isAddress && isMask(operand.type)) fail({}, "a debugger cannot read a mask from a register");
    if (const uint64_t size = nodes[node.type].size / 8; !isAddress && size > bytesOf(operand.type))
      fail({}, "the type has {} bytes, but the register only {}", size, bytesOf(operand.type));
    if ((flags & USM_DEBUG_PARAMETER) != 0) {
      if (function->scopeDepth != 0) fail({}, "a parameter cannot be in an inner scope");
      std::vector<DebugNodeId>& types = nodes[draft.debug.signatureOf(function->subprogram)].elements;
      node.index = static_cast<uint32_t>(types.size());
      types.push_back(node.type);
    }
    const VariableNote note{.variable = nodes.push(std::move(node)),
                            .location = draft.newLocation(place),
                            .value = operand,
                            .kind = isAddress ? VariableNote::Kind::Address : VariableNote::Kind::Value};
    nodes[function->subprogram].elements.push_back(note.variable);
    VariableNotes& notes = function->body.variables;
    isAddress ? notes.append(endOf(*function), note) : notes.homes.push_back(note);
  });
}

usm_status usm_debug_global(usm_data* data, const char* name, usm_debug_type type) {
  return describe(__func__, data != nullptr ? data->owner : nullptr, nullptr, [&](ModuleDraft& draft) {
    const SymbolId symbol = draft.module.data[data->index].symbol;
    const DebugNodeId variable = draft.debug.nodes.push(
        {.tag = Tag::Variable,
         .flags = draft.module.symbols[symbol].bindsLocally() ? 0U : DebugNode::External,
         .name = requiredName(data->owner, name),
         .type = draft.debug.typeOf(type)});
    draft.debug.globals.push_back({variable, symbol});
  });
}
