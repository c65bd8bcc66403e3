// What each level must have is from the Arm Architecture Reference Manual, chapter A2.
#include "isa/aarch64/features.h"

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

#include <iterator>

#include "engine/plugin/target_parts.h"
#include "isa/portable/opcodes.h"

namespace usm::aarch64 {
namespace feature {
namespace {

// In the order of Index.
constexpr CpuFeature all[] = {
    {"fp-armv8"},
    {"neon", featureSet(Fp)},
    {"lse"},
    {"crc"},
    {"aes", featureSet(Neon)},
    {"sha2", featureSet(Neon)},
    {"rdm", featureSet(Neon)},
    {"dotprod", featureSet(Neon)},
    {"fullfp16", featureSet(Fp)},
};
static_assert(std::size(all) == Count);

constexpr FeatureSet version81 = featureSet(Lse, Crc, Rdm);
constexpr FeatureSet version84 = version81 | featureSet(DotProd);
constexpr FeatureSet version9 = version84 | featureSet(FullFp16);
constexpr FeatureSet cryptography = featureSet(Aes, Sha2);

constexpr NamedFeatures levels[] = {
    {"armv8-a", featureSet(Neon)}, {"armv8.1-a", version81}, {"armv8.2-a", version81},
    {"armv8.3-a", version81},      {"armv8.4-a", version84}, {"armv8.5-a", version84},
    {"armv8.6-a", version84},      {"armv8.7-a", version84}, {"armv8.8-a", version84},
    {"armv8.9-a", version84},      {"armv9-a", version9},    {"armv9.1-a", version9},
    {"armv9.2-a", version9},       {"armv9.3-a", version9},  {"armv9.4-a", version9},
    {"armv9.5-a", version9},
};

constexpr NamedFeatures models[] = {
    {"apple-a7 apple-a8 apple-a9 cyclone", cryptography},
    {"cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 exynos-m3 kryo thunderx thunderxt81 "
     "thunderxt83 thunderxt88",
     cryptography | featureSet(Crc)},
    {"apple-a10 falkor", cryptography | featureSet(Crc, Rdm)},
    {"thunderx2t99 thunderx3t110", cryptography | version81},
    {"a64fx apple-a11 apple-a12 carmel", cryptography | version81 | featureSet(FullFp16)},
    {"oryon-1 saphira", cryptography | version84},
    {"cortex-a510 cortex-a520 cortex-a520ae cortex-a710 cortex-a715 cortex-a720 cortex-a720ae cortex-a725 "
     "cortex-r82 cortex-r82ae cortex-x2 cortex-x3 cortex-x4 cortex-x925 neoverse-n2 neoverse-n3 neoverse-v2 "
     "neoverse-v3 neoverse-v3ae cobalt-100 grace",
     version9},
    {"neoverse-n1 neoverse-e1 neoverse-v1 neoverse-512tvb cortex-a55 cortex-a65 cortex-a65ae cortex-a75 "
     "cortex-a76 cortex-a76ae cortex-a77 cortex-a78 cortex-a78ae cortex-a78c cortex-x1 cortex-x1c ampere1 "
     "ampere1a ampere1b apple-a13 apple-a14 apple-a15 apple-a16 apple-a17 apple-m1 apple-m2 apple-m3 "
     "apple-m4 "
     "exynos-m4 exynos-m5 tsv110",
     cryptography | version9},
};

constexpr NamedFeatures extensions[] = {
    {"v8.1a v8.2a v8.3a", version81}, {"v8.4a v8.5a v8.6a v8.7a v8.8a v8.9a v9*", version84},
    {"crypto", cryptography},         {"sha3", featureSet(Sha2)},
    {"lse128", featureSet(Lse)},      {"fp16 fp16fml sve sve2*", featureSet(FullFp16)},
};

FeatureSet ofHost() {
  FeatureSet found = 0;
#if defined(__aarch64__) && defined(__linux__)
  const unsigned long present = getauxval(AT_HWCAP);
  for (const auto& [bits, index] : {std::pair<unsigned long, Index>{HWCAP_ATOMICS, Lse},
                                    {HWCAP_CRC32, Crc},
                                    {HWCAP_AES | HWCAP_PMULL, Aes},
                                    {HWCAP_SHA1 | HWCAP_SHA2, Sha2},
                                    {HWCAP_ASIMDRDM, Rdm},
                                    {HWCAP_ASIMDDP, DotProd},
                                    {HWCAP_FPHP | HWCAP_ASIMDHP, FullFp16}}) {
    if ((present & bits) == bits) found |= featureSet(index);
  }
#endif
  return found;
}

bool isNative(const TargetMachine&, Opcode opcode, Type type) {
  using namespace portable;
  if (isFloat(type)) {
    return isRounding(opcode) ||
           isAnyOf(opcode, Fma, Min, Max, Minimum, Maximum, CopySign, FToSSat, FToUSat, ToHalf);
  }
  return opcode == FromHalf ||
         ((type == Type::I32 || type == Type::I64) &&
          isAnyOf(opcode, AddOverflow, Rotl, Rotr, BSwap, BitReverse, Clz, Ctz, Popcount, Abs));
}

}  // namespace
}  // namespace feature

constexpr Cpus cpus{.features = feature::all,
                    .levels = feature::levels,
                    .models = feature::models,
                    .extensions = feature::extensions,
                    .ofHost = feature::ofHost,
                    .isNative = feature::isNative};

}  // namespace usm::aarch64
