#pragma once

#include "formats/llvm/translate/properties.h"

// After LLVM 19's LangRef, and what clang 19 emits beyond it. What has no row is refused. A test compares
// docs/llvm-properties.md with this table.
namespace usm::llvm::table {

using enum Place;
using enum Verdict;

// A whole name goes before a pattern, and an earlier pattern before a later one.
// clang-format off
inline constexpr Property properties[] = {
  {ValueAttribute, Honoured, "signext, zeroext, sret, byval, alignstack", "Decide how the value travels"},
  {ValueAttribute, Harmless,
   "align, dereferenceable, dereferenceable_or_null, nofpclass, nonnull, noundef, range, returned",
   "Promises about the value. The alignment of a `byval` is honoured"},
  {ValueAttribute, Harmless,
   "allocalign, allocptr, dead_on_unwind, initializes, noalias, nocapture, nofree, readnone, readonly, "
   "writable, writeonly",
   "Promises about what is done with the memory"},
  {ValueAttribute, Harmless, "elementtype, immarg", "Only for the verifier"},
  {ValueAttribute, Refused, "byref, inalloca, inreg, nest, preallocated, swiftasync, swifterror, swiftself",
   "Other conventions"},

  {Attribute, Honoured, "ssp, sspstrong, sspreq, stack-protector-buffer-size", "A canary above the slots"},
  {Attribute, Honoured, "probe-stack, stack-probe-size",
   "The stack is always probed, inline. A routine, or a size below 4096, is refused"},
  {Attribute, Honoured, "frame-pointer", "A frame record and a reserved register"},
  {Attribute, Honoured, "alignstack, stackrealign",
   "The function aligns the stack itself, to at most 256 bytes"},
  {Attribute, Honoured, "branch-target-enforcement, nocf_check",
   "`bti`; no `endbr64`. Under `cf-protection-branch`, a call with `nocf_check` is refused"},
  {Attribute, Honoured, "sign-return-address, sign-return-address-key", "`paciasp` or `pacibsp`"},
  {Attribute, Honoured, "target-features", "See the features below"},
  {Attribute, Honoured, "alwaysinline, inlinehint, noinline",
   "For the inliner. On a call they only concern speed, and are ignored"},
  {Attribute, Honoured, "returns_twice", "On a function or on a call"},
  {Attribute, Honoured, "builtin, nobuiltin, no-builtins, no-builtin-*",
   "Whether a call of `memcpy` and its kin may be expanded"},
  {Attribute, Honoured, "allocsize", "For `llvm.objectsize`"},
  {Attribute, Honoured, "dontcall-error", "A call that remains is an error"},
  {Attribute, Honoured, "no-jump-tables", "A `switch` becomes comparisons"},
  {Attribute, Honoured, "strictfp, denormal-fp-math, denormal-fp-math-f32",
   "Nothing is folded or moved that depends on the float mode"},
  {Attribute, Honoured, "bss-section, data-section, implicit-section-name, relro-section, rodata-section",
   "As from `#pragma clang section`"},
  {Attribute, Honoured, "sanitize_address, sanitize_memory, sanitize_thread",
   "Refused until LLVM has added the checks. Instrumented globals need a `comdat` with a `section`"},
  {Attribute, Harmless,
   "allockind, alloc-family, argmemonly, inaccessiblememonly, inaccessiblemem_or_argmemonly, memory, "
   "mustprogress, nocallback, nofree, norecurse, noreturn, nosync, nounwind, readnone, readonly, "
   "speculatable, vscale_range, willreturn, writeonly, llvm.assume",
   "Promises"},
  {Attribute, Harmless,
   "approx-func-fp-math, less-precise-fpmad, no-infs-fp-math, no-nans-fp-math, "
   "no-signed-zeros-fp-math, no-trapping-math, reciprocal-estimates, unsafe-fp-math",
   "Permissions, which are not used"},
  {Attribute, Harmless,
   "cold, hot, indirect-tls-seg-refs, jumptable, min-legal-vector-width, minsize, nonlazybind, "
   "optdebug, optforfuzzing, optnone, optsize, prefer-vector-width, profile-sample-accurate, "
   "sample-profile-suffix-elision-policy, target-cpu, tls-load-hoist, tune-cpu, use-sample-profile, "
   "vector-function-abi-variant, _ZGV*",
   "Only concern speed or size"},
  {Attribute, Harmless,
   "convergent, disable-tail-calls, guarded-control-stack, nomerge, nooutline, noredzone, "
   "no-stack-arg-probe, null_pointer_is_valid, uwtable",
   "All code is like this anyway: no tail calls, merged calls or red zone, nothing deduced from an "
   "access, and always an unwind table"},
  {Attribute, Harmless,
   "disable_sanitizer_instrumentation, noprofile, nosanitize_bounds, nosanitize_coverage, skipprofile",
   "No instrumentation is ever added"},
  {Attribute, Harmless, "dontcall-warn, no-inline-line-tables, warn-stack-size",
   "Only concern warnings and debuggers"},
  {Attribute, RefusedInBody,
   "fn_ret_thunk_extern, speculative_load_hardening, zero-call-used-regs, branch-protection-pauth-lr, "
   "ptrauth-*",
   "Other hardening"},
  {Attribute, RefusedInBody, "safestack, shadowcallstack, split-stack", "Other stacks"},
  {Attribute, RefusedInBody,
   "fentry-call, function-instrument, instrument-function-*, mnop-mcount, mrecord-mcount, "
   "patchable-function*, xray-*",
   "Hooks for profilers and patchers"},
  {Attribute, RefusedInBody, "sanitize_hwaddress, sanitize_memtag, sanitize_numerical_stability",
   "Other sanitizers"},
  {Attribute, RefusedInBody,
   "interrupt, naked, noimplicitfloat, no_caller_saved_registers, presplitcoroutine, thunk",
   "Other frames or registers"},
  {Attribute, Refused, "no_callee_saved_registers, noduplicate, trap-func-name, use-soft-float",
   "They concern callers too"},

  {Feature, Honoured, "+reserve-*", "From `-ffixed-REG`. Refused if the code needs that register"},
  {Feature, RefusedInBody, "+harden-sls-*, +lvi-*, +retpoline*, +seses", "Hardening against speculation"},
  {Feature, RefusedInBody,
   "-64bit, -a, -c, -cmov, -d, -f, -fp-armv8, -m, -neon, -sse, -sse2, -x87, +e, +soft-float",
   "The processor lacks something that the code may use"},
  {Feature, RefusedInBody,
   "+call-saved-*, +execute-only, +fix-cortex-a53-835769, +forced-*, +strict-align, +tagged-globals, "
   "+tpidr*",
   "Other demands on the code"},
  {Feature, Harmless, "+*, -*", "Any other says what the processor has or lacks beyond the baseline"},

  {Qualifier, Honoured, "private, internal", "A local symbol"},
  {Qualifier, Honoured, "external, common, extern_weak, linkonce, linkonce_odr, weak, weak_odr",
   "A global, common or weak symbol"},
  {Qualifier, Honoured, "available_externally",
   "A declaration. Calls of an `alwaysinline` one use a local copy of its body"},
  {Qualifier, Honoured, "appending",
   "For `llvm.used`, `llvm.compiler.used`, `llvm.global_ctors` and `llvm.global_dtors`. Refused "
   "elsewhere"},
  {Qualifier, Honoured, "default, hidden, protected, align, section, alias, constant, global", "As in ELF"},
  {Qualifier, Honoured, "thread_local, localdynamic, initialexec, localexec, dso_local, dso_preemptable",
   "Choose the model of thread-local data"},
  {Qualifier, Honoured, "externally_initialized", "Nothing is assumed of the contents"},
  {Qualifier, Honoured, "comdat",
   "The symbol is weak, so the linker picks one copy. Refused on a variable with a `section`, where "
   "all copies would be seen, and on the key of a constructor"},
  {Qualifier, Harmless, "unnamed_addr, local_unnamed_addr", "Permissions to merge"},
  {Qualifier, Harmless, "no_sanitize_address, no_sanitize_hwaddress, sanitize_address_dyninit",
   "For passes that have already run"},
  {Qualifier, Refused,
   "addrspace, code_model, dllexport, dllimport, gc, ifunc, partition, personality, prefix, prologue, "
   "sanitize_memtag",
   ""},

  {Comdat, Honoured, "any, nodeduplicate", "See `comdat` above. `nodeduplicate` changes nothing"},
  {Comdat, Refused, "exactmatch, largest, samesize", "ELF has no such groups"},

  {Convention, Honoured, "ccc", "C's"},
  {Convention, Honoured, "coldcc, fastcc",
   "On internal functions that are called by name, where C's will do. Refused elsewhere"},

  {Promise, Honoured, "nsw", "On `add`, `sub` and `mul`, the optimiser uses it"},
  {Promise, Harmless, "disjoint, exact, inbounds, nneg, nusw, nuw", "They only make results poison"},
  {Promise, Harmless, "afn, arcp, contract, fast, ninf, nnan, nsz, reassoc",
   "Permissions, which are not used"},

  {InstructionFlag, Honoured, "volatile", "Also on vectors, which are one access"},
  {InstructionFlag, Honoured, "atomic, unordered, monotonic, acquire, release, acq_rel, seq_cst, syncscope",
   "Any scope but `singlethread` is the whole system"},
  {InstructionFlag, Honoured, "align", "Any access may be misaligned, but an atomic one"},
  {InstructionFlag, Harmless, "inrange, notail, tail, weak",
   "Promises and permissions. No call becomes a tail call"},
  {InstructionFlag, Harmless, "alignstack, inteldialect, sideeffect",
   "Assembly has to be empty, and is always kept"},
  {InstructionFlag, Refused, "addrspace, inalloca, musttail, swifterror, unwind", ""},

  {IntrinsicArgument, Honoured, "isvolatile", "Of `memcpy`, `memmove` and `memset`"},
  {IntrinsicArgument, Honoured, "min, dynamic", "Of `objectsize`"},
  {IntrinsicArgument, Honoured, "rw, locality, cache type", "Of `prefetch`"},
  {IntrinsicArgument, Honoured, "expected_val", "Of `expect`: it becomes `likely` or `unlikely`"},
  {IntrinsicArgument, Harmless, "nullunknown",
   "Of `objectsize`: the size at a null pointer is always unknown, which is a safe answer"},
  {IntrinsicArgument, Harmless, "is_int_min_poison, is_zero_poison",
   "Of `abs`, `ctlz` and `cttz`: the result is always defined"},
  {IntrinsicArgument, Harmless, "prob", "Of `expect.with.probability`: it only concerns speed"},
  {IntrinsicArgument, Harmless, "size", "Of `lifetime.*` and `invariant.*`: a marker is for its whole slot"},
  {IntrinsicArgument, Harmless, "kind", "Of `ubsantrap`: the program stops, whatever the number"},

  {Metadata, Honoured, "llvm.module.flags", "See the module flags below"},
  {Metadata, Honoured, "dbg, llvm.dbg.cu", "With `-g`, the line table"},
  {Metadata, Honoured, "llvm.gcov", "Accepted once LLVM has added the counters, and refused before"},
  {Metadata, Refused, "absolute_symbol, associated, exclude, func_sanitize, kcfi_type, pcsections",
   "On a global, they change its symbol, its section or the bytes before it"},
  {Metadata, Refused,
   "llvm.dependent-libraries, llvm.embedded.objects, llvm.linker.options, llvm.pseudo_probe_desc",
   "Unless empty, they ask for sections of their own"},
  {Metadata, Harmless, "*", "The LangRef lets any other be dropped"},

  {ModuleFlag, Honoured, "cf-protection-branch, cf-protection-return", "`endbr64`, and the ELF note"},
  {ModuleFlag, Honoured,
   "branch-target-enforcement, guarded-control-stack, sign-return-address, sign-return-address-all, "
   "sign-return-address-with-bkey",
   "The ELF note, and the same as the attributes"},
  {ModuleFlag, Honoured, "override-stack-alignment, stack-probe-size", "From 8 to 256; at least 4096"},
  {ModuleFlag, Honoured, "PIC Level, PIE Level",
   "Code is always position-independent. They choose the model of thread-local data, and "
   "`relro-section`"},
  {ModuleFlag, Honoured, "Code Model",
   "Small; on riscv64 also medium, which is `medany`. Any other is refused"},
  {ModuleFlag, Honoured, "target-abi, stack-protector-guard", "`lp64d` or `aapcs`; `tls` on x86_64 and `global` elsewhere. Any other is refused"},
  {ModuleFlag, Harmless,
   "direct-access-external-data, Large Data Threshold, RtLibUseGOT, SkipRaxSetup, SmallDataLimit, CG "
   "Profile, ProfileSummary",
   "Only concern speed or size"},
  {ModuleFlag, Harmless, "frame-pointer, probe-stack, uwtable, riscv-isa",
   "Each function has attributes that say the same"},
  {ModuleFlag, Harmless, "debug-info-assignment-tracking, Debug Info Version, Dwarf Version, DWARF64",
   "Only concern debuggers"},
  {ModuleFlag, Harmless,
   "EnableSplitLTOUnit, MaxTLSAlign, min_enum_size, nosanitize_address, openmp, StrictVTablePointers, "
   "StrictVTablePointersRequirement, ThinLTO, UnifiedLTO, Virtual Function Elim, wchar_size",
   "For optimisers and link-time checks"},
  {ModuleFlag, Refused,
   "aarch64-elf-pauthabi-*, branch-protection-pauth-lr, Cross-DSO CFI, function_return_thunk_extern, "
   "indirect_branch_cs_prefix, kcfi*, ptrauth-*, stack-protector-guard-*",
   "Other hardening"},
  {ModuleFlag, Refused, "SemanticInterposition", "An exported function is taken to be the one that runs"},

  {Layout, Honoured, "e, m:e, p:64:64, i64:64, i128:128, f80:128, S128",
   "Those of LLVM 19 for the three targets. `i64:64` and `i128:128` have to be there"},
  {Layout, Harmless, "i8:8:32, i16:16:32, Fn32, n*, p270:*, p271:*, p272:*",
   "Preferences, and other address spaces"},
};
// clang-format on

}  // namespace usm::llvm::table
