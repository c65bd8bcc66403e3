// The levels are those of the psABI, and the bits of CPUID are from volume 2 of Intel's manual.
#include "isa/x86_64/features.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include <iterator>

#include "engine/plugin/target_parts.h"
#include "isa/portable/opcodes.h"

namespace usm::x86_64 {
namespace feature {
namespace {

// In the order of Index.
constexpr CpuFeature all[] = {
    {"64bit"},
    {"cmov"},
    {"x87"},
    {"sse"},
    {"sse2", featureSet(Sse)},
    {"sse3", featureSet(Sse2)},
    {"ssse3", featureSet(Sse3)},
    {"sse4.1", featureSet(Ssse3)},
    {"sse4.2", featureSet(Sse41)},
    {"crc32"},
    {"popcnt"},
    {"cx16"},
    {.name = "avx", .implies = featureSet(Sse42), .changesConvention = true},  // of vectors of 256 bits
    {"avx2", featureSet(Avx)},
    {"fma", featureSet(Avx)},
    {"f16c", featureSet(Avx)},
    {"bmi"},
    {"bmi2"},
    {"lzcnt"},
    {"movbe"},
    {"adx"},
    {"aes", featureSet(Sse2)},
    {"pclmul", featureSet(Sse2)},
    {"sha", featureSet(Sse2)},
    {"vaes", featureSet(Aes, Avx2)},
    {"vpclmulqdq", featureSet(Pclmul, Avx)},
    {"rdrnd"},
    {"rdseed"},
};
static_assert(std::size(all) == Count);

constexpr FeatureSet level2 = featureSet(Sse42, Crc32, Popcnt, Cx16);
constexpr FeatureSet level3 = level2 | featureSet(Avx2, Fma, F16c, Bmi, Bmi2, Lzcnt, Movbe);

constexpr NamedFeatures levels[] = {
    {"x86-64", featureSet(LongMode, Cmov, X87, Sse2)},
    {"x86-64-v2", level2},
    {"x86-64-v3", level3},
};

constexpr FeatureSet silvermont = level2 | featureSet(Movbe, Pclmul, Rdrnd);
constexpr FeatureSet haswell = level3 | featureSet(Pclmul, Rdrnd);
constexpr FeatureSet skylake = haswell | featureSet(Adx, Rdseed, Aes);
constexpr FeatureSet bulldozer = level2 | featureSet(Avx, Lzcnt, Aes, Pclmul);

constexpr NamedFeatures models[] = {
    {"x86-64-v4", level3},
    {"k8 athlon64 athlon-fx opteron", 0},
    {"k8-sse3 athlon64-sse3 opteron-sse3", featureSet(Sse3)},
    {"amdfam10 barcelona", featureSet(Sse3, Popcnt, Cx16, Lzcnt)},
    {"btver1", featureSet(Ssse3, Popcnt, Cx16, Lzcnt)},
    {"btver2", bulldozer | featureSet(F16c, Bmi, Movbe)},
    {"bdver1", bulldozer},
    {"bdver2 bdver3", bulldozer | featureSet(Fma, F16c, Bmi)},
    {"bdver4", haswell | featureSet(Aes)},
    {"nocona", featureSet(Sse3, Cx16)},
    {"core2", featureSet(Ssse3, Cx16)},
    {"atom bonnell", featureSet(Ssse3, Cx16, Movbe)},
    {"penryn", featureSet(Sse41, Cx16)},
    {"nehalem corei7", level2},
    {"westmere", level2 | featureSet(Pclmul)},
    {"silvermont slm", silvermont},
    {"goldmont goldmont-plus tremont", silvermont | featureSet(Aes, Sha, Rdseed)},
    {"sandybridge corei7-avx", level2 | featureSet(Avx, Pclmul)},
    {"ivybridge core-avx-i", level2 | featureSet(F16c, Pclmul, Rdrnd)},
    {"haswell core-avx2", haswell},
    {"broadwell", haswell | featureSet(Adx, Rdseed)},
    {"skylake skylake-avx512 skx cascadelake cooperlake knl knm", skylake},
    {"znver1 znver2 cannonlake", skylake | featureSet(Sha)},
    {"znver3 znver4 znver5 icelake-client icelake-server tigerlake rocketlake alderlake raptorlake "
     "meteorlake "
     "arrowlake arrowlake-s lunarlake pantherlake gracemont sierraforest grandridge clearwaterforest "
     "sapphirerapids emeraldrapids graniterapids graniterapids-d",
     skylake | featureSet(Sha, Vaes, Vpclmulqdq)},
};

constexpr NamedFeatures extensions[] = {
    {"sse4a", featureSet(Sse3)},
    {"fma4 xop sm3", featureSet(Avx)},
    {"avxvnni* avxifma avxneconvert sha512 sm4", featureSet(Avx2)},
    {"avx512* avx10*", featureSet(Avx2, Fma, F16c)},
};

#if defined(__x86_64__)
FeatureSet detectOnHost() {
  struct Leaf {
    explicit Leaf(unsigned number) { __get_cpuid_count(number, 0, &a, &b, &c, &d); }
    unsigned a = 0, b = 0, c = 0, d = 0;
  };
  const Leaf basic(1), structured(7), extended(0x80000001);
  FeatureSet found = 0;
  const auto note = [&](unsigned word, std::initializer_list<std::pair<unsigned, Index>> bits) {
    for (const auto& [bit, index] : bits) found |= (word >> bit & 1) != 0 ? featureSet(index) : 0;
  };
  // clang-format off
  note(basic.c, {{0, Sse3}, {1, Pclmul}, {9, Ssse3}, {12, Fma}, {13, Cx16}, {19, Sse41}, {20, Sse42}, {20, Crc32},
                 {22, Movbe}, {23, Popcnt}, {25, Aes}, {28, Avx}, {29, F16c}, {30, Rdrnd}});
  // clang-format on
  note(structured.b, {{3, Bmi}, {5, Avx2}, {8, Bmi2}, {18, Rdseed}, {19, Adx}, {29, Sha}});
  note(structured.c, {{9, Vaes}, {10, Vpclmulqdq}});
  note(extended.c, {{5, Lzcnt}});

  // AVX is only of use if the system saves its registers.
  constexpr unsigned hasXgetbv = 1U << 27, xmmAndYmm = 6;
  unsigned saved = 0;
  if ((basic.c & hasXgetbv) != 0) asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  return (saved & xmmAndYmm) == xmmAndYmm ? found : found & ~featureSet(Avx);
}
#endif

// Under a hypervisor each CPUID is a trap, and a process may compile many small modules.
FeatureSet ofHost() {
#if defined(__x86_64__)
  static const FeatureSet found = detectOnHost();
  return found;
#else
  return 0;
#endif
}

bool isNative(const TargetMachine& machine, Opcode opcode, Type type) {
  using namespace portable;
  const bool isWord = type == Type::I32 || type == Type::I64;
  switch (opcode) {
    case AddOverflow: return true;
    case MulOverflow:
    case Rotl:
    case Rotr:
    case BSwap:
    case Clz:
    case Ctz: return isWord;
    case CompareAndSwap: return machine.has(Cx16);
    case Popcount: return isWord && machine.has(Popcnt);
    case MulHigh:
    case UMulHigh: return type == Type::I64;
    case Min:
    case Max:
    case Minimum:
    case Maximum:
    case CopySign: return isFloat(type);
    case portable::Fma: return machine.has(feature::Fma);
    case FromHalf: return machine.has(F16c);
    case ToHalf: return type == Type::F32 && machine.has(F16c);
    default: return isRounding(opcode) && opcode != RoundAway && machine.has(Sse41);
  }
}

}  // namespace
}  // namespace feature

constexpr Cpus cpus{.features = feature::all,
                    .levels = feature::levels,
                    .models = feature::models,
                    .extensions = feature::extensions,
                    .ofHost = feature::ofHost,
                    .isNative = feature::isNative};

}  // namespace usm::x86_64
