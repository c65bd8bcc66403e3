#pragma once

#include "formats/llvm/translate/properties.h"

// After the LangRef of LLVM 19 to 22, and what clang and rustc emit beyond it. What has no row is refused.
// A test compares docs/llvm.md with this table.
namespace usm::llvm::table {

using enum Place;
using enum Verdict;

// A whole name goes before a pattern, and an earlier pattern before a later one.
// clang-format off
inline constexpr Property properties[] = {
  {ValueAttribute, Honoured, "signext, zeroext, sret, byval, alignstack",
   "They decide how the value is passed"},
  {ValueAttribute, Harmless,
   "align, dereferenceable, dereferenceable_or_null, nofpclass, nonnull, noundef, range, returned",
   "They are promises about the value. On a `byval`, the alignment is honoured"},
  {ValueAttribute, Harmless,
   "allocalign, allocptr, captures, dead_on_return, dead_on_unwind, initializes, noalias, nocapture, nofree, "
   "readnone, readonly, writable, writeonly",
   "They are promises about what the function does with the memory"},
  {ValueAttribute, Harmless, "immarg, noext", "Only LLVM's verifier reads them"},
  {ValueAttribute, Honoured, "elementtype", "It gives the type of an operand of inline assembly that is passed by its address"},
  {ValueAttribute, Refused, "byref, inalloca, inreg, nest, preallocated, swiftasync, swifterror, swiftself",
   "They belong to other calling conventions"},

  {Attribute, Honoured, "ssp, sspstrong, sspreq, stack-protector-buffer-size",
   "The function gets a canary above its stack slots"},
  {Attribute, Honoured, "probe-stack, stack-probe-size",
   "The stack is always probed, by inline code. A probing routine is refused, and so is a size below 4096"},
  {Attribute, Honoured, "frame-pointer",
   "The function keeps a frame record, and reserves the frame pointer for it"},
  {Attribute, Honoured, "alignstack, stackrealign",
   "The function aligns the stack itself, to at most 256 bytes"},
  {Attribute, Honoured, "branch-target-enforcement, nocf_check",
   "The first marks the targets of indirect branches with `bti`. The second leaves out a function's "
   "`endbr64`. Under `cf-protection-branch`, an indirect call with `nocf_check` is refused"},
  {Attribute, Honoured, "sign-return-address, sign-return-address-key",
   "The function signs its return address, with `paciasp` or `pacibsp`"},
  {Attribute, Honoured, "target-cpu, target-features",
   "They give the function [a CPU of its own](command-line.md#cpus). A CPU whose name is not known counts as "
   "the baseline. The next table lists the features"},
  {Attribute, Honoured, "alwaysinline, inlinehint, noinline",
   "On a function, they guide the inliner. On a call they only affect speed, and are ignored"},
  {Attribute, Honoured, "nounwind", "An `invoke` that has it becomes a call. At `-O2`, so does one whose callee has it"},
  {Attribute, Honoured, "returns_twice", "It is honoured on a function and on a call"},
  {Attribute, Honoured, "builtin, nobuiltin, no-builtins, no-builtin-*",
   "They decide whether a call of `memcpy` or `memset` may become inline code"},
  {Attribute, Honoured, "allocsize", "It tells `llvm.objectsize` the size of what the call returns"},
  {Attribute, Honoured, "dontcall-error",
   "It is an error if a call of the function is left after optimisation"},
  {Attribute, Honoured, "dontcall-warn",
   "If a call of the function is left, `usm-cc` has LLVM give the warning. `usm-ssa` gives none"},
  {Attribute, Honoured, "disable-tail-calls", "Only a `musttail` call becomes a tail call"},
  {Attribute, Honoured, "no-jump-tables", "A `switch` becomes a tree of comparisons"},
  {Attribute, Honoured, "strictfp, denormal-fp-math, denormal-fp-math-f32",
   "An operation whose result depends on the floating-point mode is neither folded nor moved"},
  {Attribute, Honoured, "bss-section, data-section, implicit-section-name, relro-section, rodata-section",
   "They choose the section, as `#pragma clang section` asks"},
  {Attribute, Honoured, "sanitize_address, sanitize_memory, sanitize_thread",
   "They are accepted once LLVM's passes have added the checks. AddressSanitizer's checks of globals are "
   "refused, because they need the metadata `associated`"},
  {Attribute, Harmless,
   "allockind, alloc-family, alloc-variant-zeroed, argmemonly, coro_elide_safe, "
   "coro_only_destroy_when_complete, inaccessiblememonly, inaccessiblemem_or_argmemonly, memory, "
   "mustprogress, nocallback, nocreateundeforpoison, nodivergencesource, "
   "nofree, norecurse, noreturn, nosync, readnone, readonly, "
   "speculatable, vscale_range, willreturn, writeonly, llvm.assume",
   "They are promises about the function"},
  {Attribute, Harmless,
   "approx-func-fp-math, less-precise-fpmad, no-infs-fp-math, no-nans-fp-math, no-signed-zeros-fp-math, "
   "no-trapping-math, reciprocal-estimates, unsafe-fp-math",
   "They permit inexact arithmetic, which is never used"},
  {Attribute, Harmless,
   "cold, fmv-features, hot, indirect-tls-seg-refs, jumptable, min-legal-vector-width, minsize, "
   "modular-format, nonlazybind, optdebug, "
   "optforfuzzing, optnone, optsize, prefer-vector-width, profile-sample-accurate, "
   "sample-profile-suffix-elision-policy, tls-load-hoist, tune-cpu, use-sample-profile, "
   "vector-function-abi-variant, _ZGV*",
   "They only affect speed or size"},
  {Attribute, Harmless,
   "convergent, guarded-control-stack, nomerge, nooutline, noredzone, "
   "no-stack-arg-probe, null_pointer_is_valid, uwtable",
   "All generated code already meets them. It has no merged calls and no red zone, it "
   "always has an unwind table, and no pass infers from an access that a pointer is not null"},
  {Attribute, Harmless,
   "disable_sanitizer_instrumentation, noprofile, nosanitize_bounds, nosanitize_coverage, skipprofile",
   "They turn off instrumentation, which is never added here"},
  {Attribute, Harmless, "function-inline-cost-multiplier", "It is a note that LLVM's inliner leaves for itself"},
  {Attribute, Harmless, "no-inline-line-tables, warn-stack-size",
   "They only affect warnings and debug information"},
  {Attribute, RefusedInBody,
   "fn_ret_thunk_extern, speculative_load_hardening, zero-call-used-regs, branch-protection-pauth-lr, "
   "ptrauth-*, aarch64-jump-table-hardening, hw-shadow-stack",
   "These kinds of hardening are not implemented"},
  {Attribute, RefusedInBody, "safestack, shadowcallstack, split-stack",
   "They need a second stack, or a segmented one"},
  {Attribute, RefusedInBody,
   "fentry-call, function-instrument, instrument-function-*, mnop-mcount, mrecord-mcount, "
   "patchable-function*, xray-*",
   "They ask for hooks for profilers and patching tools"},
  {Attribute, RefusedInBody,
   "sanitize_alloc_token, sanitize_hwaddress, sanitize_memtag, sanitize_numerical_stability, "
   "sanitize_realtime, sanitize_realtime_blocking, sanitize_type",
   "These sanitizers are not implemented"},
  {Attribute, Honoured, "naked", "The function gets no prologue, and may do nothing that needs a frame"},
  {Attribute, RefusedInBody,
   "interrupt, noimplicitfloat, no_caller_saved_registers, presplitcoroutine, thunk",
   "They need another kind of frame, or restrict the registers"},
  {Attribute, Refused,
   "allow_direct_access_in_hot_patch_function, hybrid_patchable, loader-replaceable, "
   "marked_for_windows_hot_patching",
   "They are for Windows"},
  {Attribute, Refused, "aarch64_*", "They manage the state of Arm's matrix extension"},
  {Attribute, Refused, "no_callee_saved_registers, noduplicate, trap-func-name, use-soft-float",
   "They affect the callers too, so they are also refused on a declaration"},

  {Feature, Honoured, "+reserve-*",
   "The register is left alone, as `-ffixed-REG` asks. It is refused if the code needs that register"},
  {Feature, RefusedInBody, "+harden-sls-*, +lvi-*, +retpoline*, +seses",
   "Hardening against speculative execution is not implemented"},
  {Feature, RefusedInBody,
   "-64bit, -a, -c, -cmov, -d, -f, -fp-armv8, -m, -neon, -sse, -sse2, -x87, +e, +soft-float",
   "They say that the processor lacks something that the code may use"},
  {Feature, RefusedInBody,
   "+call-saved-*, +execute-only, +fix-cortex-a53-835769, +forced-*, +strict-align, +tagged-globals, "
   "+tpidr*",
   "They make demands that the generated code does not meet"},
  {Feature, Honoured, "+*, -*",
   "Any other feature says what the processor has or lacks beyond the baseline. One that `--list` does not "
   "show is never used"},

  {Qualifier, Honoured, "private, internal", "The symbol is local. The name of a private variable gets the prefix `.L`, which keeps it out of the symbol table"},
  {Qualifier, Honoured, "external, common, extern_weak, linkonce, linkonce_odr, weak, weak_odr",
   "The symbol is global, common or weak. An `_odr` function may be inlined, since every definition means "
   "the same. An unused `linkonce` or `linkonce_odr` definition is dropped"},
  {Qualifier, Honoured, "available_externally",
   "The global is never written. At `-O2`, a function may be inlined and a constant may be read. If a "
   "function is also `alwaysinline`, its calls use a local copy of the body"},
  {Qualifier, Honoured, "appending",
   "It is accepted on `llvm.used`, `llvm.compiler.used`, `llvm.global_ctors` and `llvm.global_dtors`, and "
   "refused elsewhere"},
  {Qualifier, Honoured, "default, hidden, protected, align, section, alias, ifunc, constant, global",
   "They have their usual meanings in ELF"},
  {Qualifier, Honoured, "thread_local, localdynamic, initialexec, localexec",
   "They choose the [model of thread-local data](#thread-local-data)"},
  {Qualifier, Honoured, "dso_local, dso_preemptable",
   "In an executable, a `dso_local` global is addressed without the GOT, unless it is `extern_weak`, "
   "`protected` or an "
   "`ifunc`. They also choose the model of thread-local data"},
  {Qualifier, Honoured, "personality",
   "The unwinder calls it for the function. That of C, C++ or Rust is left out if there is no landing pad"},
  {Qualifier, Honoured, "externally_initialized",
   "No pass assumes anything about the variable's first contents"},
  {Qualifier, Honoured, "comdat",
   "The definition joins that [comdat](language.md#comdats), and so does a constructor that is keyed to it"},
  {Qualifier, Harmless, "unnamed_addr, local_unnamed_addr",
   "They permit merging equal globals, which is never done"},
  {Qualifier, Harmless, "no_sanitize_address, no_sanitize_hwaddress, sanitize_address_dyninit",
   "They are for passes of LLVM that have already run"},
  {Qualifier, Refused,
   "addrspace, code_model, dllexport, dllimport, gc, partition, prefix, prologue, "
   "sanitize_memtag",
   "They are not implemented"},

  {Comdat, Honoured, "any, nodeduplicate",
   "The linker keeps one group of each name for `any`, and every group for `nodeduplicate`"},
  {Comdat, Refused, "exactmatch, largest, samesize", "ELF has no such groups"},

  {Convention, Honoured, "ccc, x86_64_sysvcc",
   "It is the target's C convention. The second name is refused on other architectures"},
  {Convention, Honoured, "coldcc, fastcc, preserve_mostcc, preserve_nonecc",
   "Each is the portable convention of the same name, without the `cc`"},

  {Promise, Honoured, "nsw", "The optimiser uses it on `add`, `sub` and `mul` of up to 64 bits"},
  {Promise, Honoured, "fast, reassoc",
   "They let `vector.reduce.fadd` and `vector.reduce.fmul` combine the lanes in any order"},
  {Promise, Honoured, "disjoint", "Such an `or` with a constant is read as an `add`"},
  {Promise, Harmless, "exact, inbounds, nneg, nusw, nuw, samesign", "They only make some results poison"},
  {Promise, Harmless, "afn, arcp, contract, ninf, nnan, nsz",
   "They permit inexact arithmetic, which is never used"},

  {InstructionFlag, Honoured, "volatile",
   "The access is never removed or merged. A vector that a register holds is read or written in one access"},
  {InstructionFlag, Honoured, "atomic, unordered, monotonic, acquire, release, acq_rel, seq_cst, syncscope",
   "The instruction keeps its ordering; `unordered` and `monotonic` are both `relaxed`. Every scope but "
   "`singlethread` means the whole system"},
  {InstructionFlag, Honoured, "align",
   "An access may be misaligned; an atomic one then calls libatomic. The alignment of a "
   "vector decides which instructions may access it"},
  {InstructionFlag, Honoured, "musttail, notail", "The call becomes a `tailcall`, or never becomes a tail call"},
  {InstructionFlag, Harmless, "inrange, tail, weak",
   "They are promises and permissions. The optimiser finds tail calls itself, and no `cmpxchg` fails spuriously"},
  {InstructionFlag, Honoured, "alignstack, inteldialect, sideeffect",
   "Inline assembly gets an aligned stack, is in Intel's dialect, or stays although its outputs are unused"},
  {InstructionFlag, Refused, "addrspace, inalloca, swifterror, unwind", "They are not implemented"},

  {IntrinsicArgument, Honoured, "isvolatile",
   "It makes the accesses of `memcpy`, `memmove` and `memset` volatile"},
  {IntrinsicArgument, Honoured, "min, dynamic",
   "They decide what `objectsize` answers when the size is not a known constant"},
  {IntrinsicArgument, Honoured, "rw, locality, cache type", "They choose the instruction for `prefetch`"},
  {IntrinsicArgument, Honoured, "expected_val",
   "It makes the branch on the result of `expect` `likely` or `unlikely`"},
  {IntrinsicArgument, Harmless, "nullunknown",
   "For a null pointer, `objectsize` always answers that the size is unknown, which is safe"},
  {IntrinsicArgument, Harmless, "is_int_min_poison, is_zero_poison",
   "The results of `abs`, `ctlz` and `cttz` are always defined"},
  {IntrinsicArgument, Harmless, "prob", "The probability of `expect.with.probability` only affects speed"},
  {IntrinsicArgument, Harmless, "size",
   "A call of `lifetime.*` or `invariant.*` is taken to cover its whole slot"},
  {IntrinsicArgument, Harmless, "kind", "`ubsantrap` stops the program, whatever the number is"},

  {Metadata, Honoured, "llvm.module.flags", "The next table lists the flags"},
  {Metadata, Honoured, "dbg, llvm.dbg.cu", "With `-g`, they give the lines, types and variables"},
  {Metadata, Honoured, "prof", "A branch whose weights differ by more than 500 times is marked `likely` or `unlikely`"},
  {Metadata, Honoured, "llvm.gcov", "It is accepted once LLVM's passes have added the counters"},
  {Metadata, Refused, "absolute_symbol, associated, exclude, func_sanitize, implicit.ref, kcfi_type, pcsections",
   "On a global, they would change its symbol, its section or the bytes before it"},
  {Metadata, Refused,
   "llvm.dependent-libraries, llvm.embedded.objects, llvm.linker.options, llvm.pseudo_probe_desc",
   "They ask for sections of their own. An empty list is accepted"},
  {Metadata, Harmless, "*", "The LangRef allows any other metadata to be dropped"},

  {ModuleFlag, Honoured, "cf-protection-branch, cf-protection-return",
   "The first marks the targets of indirect branches with `endbr64`. Each sets its bit in the object's "
   "property note"},
  {ModuleFlag, Honoured,
   "branch-target-enforcement, guarded-control-stack, sign-return-address, sign-return-address-all, "
   "sign-return-address-with-bkey",
   "They act as the attributes of the same names do, and set their bits in the object's property note"},
  {ModuleFlag, Honoured, "override-stack-alignment, stack-probe-size",
   "The alignment may be from 8 to 256. The size must be at least 4096"},
  {ModuleFlag, Honoured, "PIC Level, PIE Level",
   "The code is always position-independent. They choose the model of thread-local data, and decide "
   "whether `relro-section` applies"},
  {ModuleFlag, Honoured, "RtLibUseGOT",
   "Calls go through the GOT instead of the PLT, [where the target can](builds.md#c-and-c)"},
  {ModuleFlag, Honoured, "Code Model",
   "The small model is accepted, and the medium one where it means `medany`. Any other is refused"},
  {ModuleFlag, Honoured, "target-abi, stack-protector-guard",
   "Only [the target's usual value](#what-differs-between-targets) is accepted"},
  {ModuleFlag, Harmless,
   "direct-access-external-data, Large Data Threshold, SkipRaxSetup, SmallDataLimit, CG "
   "Profile, ProfileSummary",
   "They only affect speed or size"},
  {ModuleFlag, Harmless, "frame-pointer, probe-stack, uwtable, riscv-isa",
   "Each function has attributes that say the same"},
  {ModuleFlag, Harmless, "debug-info-assignment-tracking, Debug Info Version, Dwarf Version, DWARF64",
   "They only affect debug information"},
  {ModuleFlag, Harmless,
   "alloc-token-*, EnableSplitLTOUnit, EnableValueProfiling, MaxTLSAlign, "
   "min_enum_size, nosanitize_*, openmp, "
   "StrictVTablePointers, "
   "StrictVTablePointersRequirement, ThinLTO, UnifiedLTO, "
   "Unique Source File Identifier, Virtual Function Elim, wchar_size",
   "They are for LLVM's optimiser and for checks at link time"},
  {ModuleFlag, Refused,
   "aarch64-elf-pauthabi-*, branch-protection-pauth-lr, cf-branch-label-scheme, Cross-DSO CFI, "
   "function_return_thunk_extern, indirect_branch_cs_prefix, kcfi*, ptrauth-*, stack-protector-guard-*",
   "These kinds of hardening are not implemented"},
  {ModuleFlag, Refused, "SemanticInterposition",
   "The compiler assumes that an exported function is not replaced at run time"},

  {Layout, Honoured, "e, m:e, p:64:64, i64:64, i128:128, f80:128, S128",
   "Types are laid out in this way on every target. `i64:64` and `i128:128` must be present"},
  {Layout, Harmless, "n*", "It only says which integer widths the processor prefers"},
};
// clang-format on

}  // namespace usm::llvm::table
