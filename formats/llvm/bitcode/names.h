#pragma once

#include <cstdint>
#include <string_view>

// The names that the text has for what bitcode numbers, by which property_table.h gives its verdicts.
namespace usm::llvm::bitcode {

// clang-format off
inline constexpr std::string_view attributeNames[] = {
    "", "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias",
    "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone",
    "noreturn", "nounwind", "optsize", "readnone", "readonly", "returned", "returns_twice", "signext",
    "alignstack", "ssp", "sspreq", "sspstrong", "sret", "sanitize_address", "sanitize_thread",
    "sanitize_memory", "uwtable", "zeroext", "builtin", "cold", "optnone", "inalloca", "nonnull",
    "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent", "safestack", "argmemonly",
    "swiftself", "swifterror", "norecurse", "inaccessiblememonly", "inaccessiblemem_or_argmemonly",
    "allocsize", "writeonly", "speculatable", "strictfp", "sanitize_hwaddress", "nocf_check",
    "optforfuzzing", "shadowcallstack", "speculative_load_hardening", "immarg", "willreturn", "nofree",
    "nosync", "sanitize_memtag", "preallocated", "nomerge", "null_pointer_is_valid", "noundef", "byref",
    "mustprogress", "nocallback", "hot", "noprofile", "vscale_range", "swiftasync", "nosanitize_coverage",
    "elementtype", "disable_sanitizer_instrumentation", "nosanitize_bounds", "allocalign", "allocptr",
    "allockind", "presplitcoroutine", "fn_ret_thunk_extern", "skipprofile", "memory", "nofpclass",
    "optdebug", "writable", "coro_only_destroy_when_complete", "dead_on_unwind", "range",
    "sanitize_numerical_stability", "initializes", "hybrid_patchable", "sanitize_realtime",
    "sanitize_realtime_blocking", "coro_elide_safe", "noext", "nodivergencesource", "sanitize_type",
    "captures", "dead_on_return", "sanitize_alloc_token", "nocreateundeforpoison",
};

inline constexpr std::pair<uint32_t, std::string_view> numberedConventions[] = {
    {0, "ccc"}, {8, "fastcc"}, {9, "coldcc"}, {10, "ghccc"}, {13, "anyregcc"}, {14, "preserve_mostcc"},
    {15, "preserve_allcc"}, {16, "swiftcc"}, {17, "cxx_fast_tlscc"}, {18, "tailcc"}, {19, "cfguard_checkcc"},
    {20, "swifttailcc"}, {21, "preserve_nonecc"}, {64, "x86_stdcallcc"}, {65, "x86_fastcallcc"},
    {70, "x86_thiscallcc"}, {77, "intel_ocl_bicc"}, {78, "x86_64_sysvcc"}, {79, "win64cc"},
    {80, "x86_vectorcallcc"}, {83, "x86_intrcc"}, {92, "x86_regcallcc"}, {97, "aarch64_vector_pcs"},
    {98, "aarch64_sve_vector_pcs"}, {110, "riscv_vector_cc"},
};

inline constexpr std::string_view comdatKindNames[] = {"", "any", "exactmatch", "largest", "nodeduplicate", "samesize"};

inline constexpr std::string_view atomicOperationNames[] = {
    "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
    "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
};

// The families of instructions that have flags, and for each the names of the bits, from the lowest.
enum class Flags : uint8_t { None, Wrap, Exact, Disjoint, NonNegative, SameSign, Address, FastMath };
inline constexpr std::string_view flagNames[][8] = {
    {}, {"nuw", "nsw"}, {"exact"}, {"disjoint"}, {"nneg"}, {"samesign"}, {"inbounds", "nusw", "nuw"},
    {"fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"},
};
// clang-format on

}  // namespace usm::llvm::bitcode
