#pragma once

#include <string_view>

// The flags of `clang -cc1`, 19 to 22, that ask nothing more of us than to compile the bitcode. A flag that
// is in no table, and that request.cpp does not honour, causes the fallback. So one that nobody has judged,
// or that a newer clang brings, is never lost.
//
// A name that ends in `*` stands for all that start so. One that ends in `:` takes the next word as its
// value.
// `-fNAME` and `-gNAME` stand for `-fno-NAME` and `-gno-NAME` too.
namespace usm::cc {

// Their work is done once there is an abstract syntax tree.
constexpr std::string_view flagsForParsing = R"(
  -D: -D* -U: -U* -I: -I* -F* -W* -w -pedantic* -std=* -stdlib=* -undef -v -x: -o: -H -MG -MP -MT: -MV
  -main-file-name: -dumpdir: -resource-dir: -source-date-epoch: -dependency-file: -dependency-dot:
  -sys-header-deps -module-file-deps -header-include-file: -header-include-f* -fdepfile-entry=* --show-includes
  -include: -include-pch: -imacros: -idirafter: -iprefix: -iquote: -isysroot: -isystem: -iwithprefix:
  -iwithprefixbefore: -iwithsysroot: -ivfsoverlay: -c-isystem: -cxx-isystem: -objc-isystem: -objcxx-isystem:
  -internal-isystem: -internal-externc-isystem: -nobuiltininc -nostdinc++ -nostdsysteminc --embed-dir=*
  --system-header-prefix=* --no-system-header-prefix=* --warning-suppression-mappings=* -pthread -no-pthread
  -static-define -traditional-cpp -C -CC -P -dD -dI -dM -serialize-diagnostic-file: -diagnostic-log-file:
  -disable-free -no-disable-free -clear-ast-before-backend -no-clear-ast-before-backend -building-pch-with-obj
  -ferror-limit: -ftabstop: -fbracket-depth: -fbracket-depth=* -fdiagnostics-format: -fdiagnostics-show-category:
  -fdiagnostics-* -fcaret-diagnostics* -fcolor-diagnostics -fansi-escape-codes -fmessage-length=* -felide-type
  -fshow-* -fspell-checking* -fmacro-* -ftemplate-* -fconstexpr-* -foperator-* -fmax-tokens=* -frecovery-ast*
  -fmodule-feature: -fmodules-user-build-path: -fmodule* -fimplicit-module* -fprebuilt-* -fcxx-modules
  -fexperimental-modules-reduced-bmi -fbuiltin-headers-in-system-modules -fbuild-session-timestamp=* -fpch-*
  -fvalidate-* -fskip-odr-check-in-gmf -ftemp-file -ftime-trace* -faccess-control -fassumptions -fchar8_t
  -fcomment-block-commands=* -fparse-all-comments -fretain-comments-from-system-headers -fdeclspec
  -fdefine-target-os-macros -fdelayed-template-parsing -fdeprecated-macro -fdigraphs -ftrigraphs -fdirectives-only
  -fdollars-in-identifiers -fexperimental-library -fexperimental-new-constant-interpreter -ffile-reproducible
  -fexperimental-late-parse-attributes -fexperimental-max-bitint-width=* -fgnu-keywords -fgnu-inline-asm
  -fgnuc-version=* -fheinous-gnu-extensions -fknr-functions -flax-vector-conversions=* -fms-extensions
  -fms-compatibility* -fms-define-stdc -fpascal-strings -fraw-string-literals -frelaxed-template-template-args
  -fsafe-buffer-usage-suggestions -fconst-strings -fcomplete-member-pointers -fdefer-ts -fnamed-loops
  -finitial-counter-value=* -fcoverage-compilation-dir=* -fcoverage-prefix-map=* -fautolink
)";

// All that they ask for is in the bitcode, whose reader honours it or refuses it.
constexpr std::string_view flagsInBitcode = R"(
  -triple: -target-cpu: -target-feature: -target-abi: -tune-cpu: -pic-level: -pic-is-pie -mcmodel=*
  -mlarge-data-threshold=* -msmall-data-limit: -mframe-pointer=* -mconstructor-aliases -mno-constructor-aliases
  -stack-protector: -stack-protector-buffer-size: -mstack-protector-guard* -mstack-alignment=* -mstackrealign
  -mstack-probe-size=* -mno-stack-arg-probe -fstack-clash-protection -fcf-protection* -mbranch-target-enforce
  -msign-return-address* -mguarded-control-stack -mbranch-protection-pauth-lr -fzero-call-used-regs=*
  -disable-red-zone -no-implicit-float -function-alignment: -default-function-attr: -mthread-model: -mregparm:
  -mlong-double-* -malign-double -mms-bitfields -mskip-rax-setup -mno-skip-rax-setup -mvscale-* -inline-asm=*
  -fasm-blocks -disable-O0-optnone -disable-lifetime-markers -discard-value-names -enable-noundef-analysis
  -no-enable-noundef-analysis -relaxed-aliasing -pointer-tbaa -no-pointer-tbaa -no-struct-path-tbaa
  -new-struct-path-tbaa -fexceptions -fcxx-exceptions -fignore-exceptions -fexternc-nounwind -frtti* -fblocks
  -fassume-* -faligned-alloc* -fsized-deallocation -fnew-* -fcheck-new -fcoroutines -fcoro-aligned-allocation
  -fthreadsafe-statics -fuse-cxa-atexit -fregister-global-dtors-with-atexit -fc++-static-destructors* -fc++-abi=*
  -fclang-abi-compat=* -felide-constructors -fforce-emit-vtables -femit-all-decls -fkeep-static-consts
  -fkeep-persistent-storage-variables -fmerge-all-constants -fwritable-strings -fcommon -fvisibility*
  -ftype-visibility=* -fapply-global-visibility-to-externs -fhalf-no-semantic-interposition
  -fsemantic-interposition -fdirect-access-external-data -ftls-model=* -fbuiltin* -fmath-builtin
  -ffreestanding -fgnu89-inline -finline -finline-functions -finline-hint-functions -finline-max-stacksize=*
  -fjump-tables -foptimize-sibling-calls -fdelete-null-pointer-checks -ffinite-loops -fstrict-* -fwrapv* -ftrapv
  -ftrapv-handler: -ftrivial-auto-var-init* -fsigned-* -fwchar* -fshort-enums -fpack-struct=* -fmax-type-align=*
  -fbitfield-type-align -ffine-grained-bitfield-accesses -faapcs-bitfield-* -fpcc-struct-return
  -freg-struct-return -fextend-arguments=* -fforce-enable-int128 -frandomize-layout-seed* -fnative-half-*
  -funique-internal-linkage-names -fconvergent-functions -fopenmp -fopenmp-simd -fopenmp-version=*
  -fopenmp-extensions -fnoopenmp-use-tls -fmath-errno -ffast-math -ffinite-math-only -funsafe-math-optimizations
  -fapprox-func -freciprocal-math -frounding-math -fprotect-parens -menable-no-infs -menable-no-nans -mreassociate
  -mrecip* -ffp-* -fdenormal-fp-math* -ffloat16-excess-precision=* -fbfloat16-excess-precision=* -complex-range=*
  -fcomplex-arithmetic=* -fcx-* -fexperimental-strict-floating-point -debug-info-kind=* -fdebug-prefix-map=*
  -fdebug-compilation-dir=* -fdebug-compilation-dir: -feliminate-unused-debug-types -fuse-ctor-homing -gcolumn-info
  -ginline-line-tables -gomit-unreferenced-methods -gsimple-template-names=* -gtemplate-alias
  -gstructor-decl-linkage-names -debug-forward-template-params -dwarf-explicit-import -dwarf-debug-flags:
)";

// They reach only LLVM, but the output is right without them: they tune its speed, its size or its comments,
// or ask for what we always do.
constexpr std::string_view harmlessFlags = R"(
  -vectorize-loops -vectorize-slp -funroll-loops -floop-interchange -fexperimental-loop-fusion -fmerge-functions
  -fdevirtualize-speculatively -falign-loops=* -fveclib=* -mprefer-vector-width=* -mglobal-merge -mno-global-merge
  -faddrsig -mrelax-all -mincremental-linker-compatible -mnoexecstack -funwind-tables=*
  -fdwarf2-cfi-asm -fdwarf-directory-asm -fverbose-asm -fpreserve-as-comments -no-integrated-as -fintegrated-as
  -fbinutils-version=* -target-linker-version: -fident -Qn -Qy -save-temps=* -object-file-name=*
  -disable-llvm-verifier -disable-llvm-passes -disable-llvm-optzns -debugger-tuning=* -gkey-instructions
  -gcall-site-info -gdwarf32 -fdebug-ranges-base-address -fsplit-dwarf-inlining -fextend-variable-liveness*
  -fexperimental-assignment-tracking=*
)";

// LLVM would act on these only if there were debug information.
constexpr std::string_view flagsForDebugSections = R"(
  -dwarf-version=* -compress-debug-sections* --compress-debug-sections* -gdwarf64 -gpubnames -ggnu-pubnames
  -gstrict-dwarf
)";

}  // namespace usm::cc
