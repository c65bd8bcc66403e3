// What clang's headers write for one instruction becomes that instruction again.
#include <fmt/format.h>

#include <sstream>

#include "tests/isa/x86_vectors/levels.h"

namespace usm::test {
namespace {

// A body that defines %r from the vectors %a and %b, the address %p and the number %n. T is the type of the
// three.
struct Idiom {
  const std::string& cpu;
  std::string_view type;
  std::string_view body;
  std::string_view mnemonics;
};

std::string mnemonicsOf(const Idiom& idiom) {
  std::string body(idiom.body.starts_with('#') ? "T %r = shuffle %a %b " : "");
  body += idiom.body;
  for (size_t at = 0; (at = body.find('T')) != std::string::npos;) body.replace(at, 1, idiom.type);
  const std::string text =
      fmt::format("func {0} @f {0} %a {0} %b $64 %p $64 %n {{\n{1}\nret %r\n}}\n", idiom.type, body);
  const auto assembly =
      compile(Source::fromText("idiom.usm", text), Product::Assembly, optionsForLevel(idiom.cpu, true));
  if (!assembly) return assembly.error().text();
  std::vector<std::string> mnemonics;
  std::istringstream lines(assembly->str());
  for (std::string line; std::getline(lines, line);) {
    std::string first;
    std::istringstream(line) >> first;
    const bool isCopy = first.ends_with("movaps") && line.find('(') == std::string::npos;
    if (!first.empty() && first[0] != '.' && !first.ends_with(':') && !isCopy && first != "ret")
      mnemonics.push_back(first);
  }
  return fmt::format("{}", fmt::join(mnemonics, " "));
}

TEST(X86Idioms, BecomeTheInstructionsThatTheyStandFor) {
  const Idiom idioms[]{
      {sse2, "$8x16", "#0 #16 #1 #17 #2 #18 #3 #19 #4 #20 #5 #21 #6 #22 #7 #23", "punpcklbw"},
      {sse2, "$16x8", "#12 #4 #13 #5 #14 #6 #15 #7", "punpckhwd"},
      {sse2, "$32x4", "#3 #1 #0 #0", "pshufd"},
      {sse2, "$16x8", "#3 #1 #0 #0 #4 #5 #6 #7", "pshuflw"},
      {sse2, "$16x8", "#0 #1 #2 #3 #7 #7 #4 #5", "pshufhw"},
      {sse2, "$f32x4", "#3 #1 #6 #4", "shufps"},
      {sse2, "$f32x4", "#4 #1 #2 #3", "movss"},
      {sse2, "$f64x2", "#2 #1", "movsd"},
      {sse2, "$f64x2", "#1 #3", "unpckhpd"},
      {sse2, "$16x8", "T %r = shuffle %a T #0 #3 #4 #5 #6 #7 #8 #9 #10", "psrldq"},
      {sse2, "$16x8", "T %r = shuffle T #0 %a #7 #8 #9 #10 #11 #12 #13 #14", "pslldq"},
      {sse2, "$64x2", "T %r = shuffle %a T #0 #0 #2", "movq"},
      {sse2, "$16x8", "#1 #3 #5 #7 #9 #11 #13 #15", "psrad psrad packssdw"},
      {ssse3, "$16x8", "#3 #4 #5 #6 #7 #8 #9 #10", "palignr"},
      {ssse3, "$16x8", "#7 #0 #5 #2 #3 #4 #1 #6", "pshufb"},
      {sse4, "$16x8", "#0 #9 #2 #3 #12 #13 #6 #15", "pblendw"},
      {sse4, "$f32x4", "#0 #5 #6 #3", "blendps"},
      {sse4, "$f32x4", "#0 #1 #7 #3", "insertps"},
      {sse4, "$16x8", "T %r = shuffle %a T #0 #0 #8 #1 #9 #2 #10 #3 #11", "pmovzxwd"},
      {avx, "$f32x8", "#2 #3 #9 #8 #6 #7 #13 #12", "vshufps"},
      {avx, "$f64x4", "#1 #4 #2 #7", "vshufpd"},
      {avx, "$f64x4", "#2 #3 #4 #5", "vperm2f128"},
      {avx2, "$64x4", "#0 #1 #4 #5", "vinserti128"},
      {avx2, "$64x4", "#2 #3 #-1 #-1", "vextracti128"},
      {avx2, "$64x4", "#2 #3 #6 #7", "vperm2i128"},
      {avx2, "$64x4", "#3 #0 #2 #1", "vpermq"},
      {avx2, "$32x8", "#7 #0 #5 #2 #3 #4 #1 #6", "vmovaps vpermd"},
      {avx2, "$32x8", "#0 #9 #2 #3 #12 #13 #6 #15", "vpblendd"},
      {avx2, "$32x8", "#0 #0 #0 #0 #0 #0 #0 #0", "vpbroadcastd"},
      {avx2, "$32x8", "#0 #2 #4 #6 #8 #10 #12 #14", "vshufps vpermq"},

      {sse2, "$32x4", "T %r = splat $32 #0", "xorps"},
      {sse2, "$32x4", "T %r = splat $32 #-1", "pcmpeqd"},
      {sse2, "$32x4", "T %r = add %a T #5", "paddd"},
      {sse2, "$32x4", "T %x = load align #16 %p\nT %r = add %x %a", "paddd"},
      {sse2, "$32x4", "T %x = load %p\nT %r = add %x %a", "movups paddd"},
      {avx, "$32x4", "T %x = load %p\nT %r = add %x %a", "vpaddd"},
      {avx, "$32x2", "T %x = load %p\nT %r = add %x %a", "vmovq vpaddd"},
      {avx, "$f32x8", "$f32 %x = load %p\nT %r = splat %x", "vbroadcastss"},
      {sse4, "$32x4", "$8x4 %x = load %p\nT %r = sext %x", "pmovsxbd"},
      {sse2, "$64x2", "$64 %x = load %p\nT %r = insert T #0 %x $32 #0", "movq"},
      {sse2, "$64x2", "$64 %x = extract %a $32 #0\nstore %p %x\nT %r = %a", "movq"},
      {sse2, "$64x2", "T %x = and %a T #0xFFFFFFFF\nT %y = and %b T #0xFFFFFFFF\nT %r = mul %x %y",
       "pmuludq"},
      {sse4, "$64x2", "T %x = shl %a $32 #32\n%x = sar %x $32 #32\nT %r = mul %x T #-77", "pmuldq"},
      {sse2, "$32x4", "T %x = sar %a $32 #16\nT %r = mul %x T #77", "psrad pmaddwd"},
      {sse2, "$32x4", "T %x = xor %a T #-1\nT %r = and %b %x", "pandn"},
      {sse2, "$f32x4", "$1x4 %m = lt %a %b\nT %r = select %m %a %b", "minps"},
      {sse4, "$32x4", "$1x4 %m = lt %a T #0\nT %r = select %m %b %a", "blendvps"},
      {sse2, "$32x4", "$1x4 %m = eq %a %b\nT %x = zext %m\nT %r = add %a %x", "pcmpeqd psubd"},
      {sse2, "$32x4",
       "$32x8 %x = shuffle %a %b #0 #1 #2 #3 #4 #5 #6 #7\n$16x8 %y = trunc.sat %x\nT %r = bitcast %y",
       "packssdw"},
      {sse2, "$8x16", "$1x16 %m = lt %a T #0\n$16 %x = bitcast %m\nstore %p %x\nT %r = %a", "pmovmskb movw"},
      {sse4, "$32x4",
       "$1x4 %m = ne %a T #0\n$1 %x = reduce.or %m\n$64 %y = select %x %p %n\nstore %p %y\nT %r = %a",
       "ptest cmovneq movq"},
      {sse2, "$32x4",
       "$8x4 %x = load %p\n$8x4 %y = load %n\nT %u = zext %x\nT %v = zext %y\n%u = sub %u %v\n%u = abs "
       "%u\n$32 %s = reduce.add %u\nstore %p %s\nT %r = %a",
       "movd movd psadbw pshufd paddd pshufd paddd movd movl"},
      {sse2, "$32x4", "$1x4 %m = lt %a %b\nT %x = add %a T #9\nT %r = select %m %x %a", "pcmpgtd pand paddd"},
      {sse2, "$f32x4", "T %x = neg %a\n%x = mul %x %b\nT %r = add %x %b", "mulps subps"},
      {avx2, "$32x8",
       "$8x16 %x = load %p\n$32x16 %y = zext %x\nT %r = shuffle %y %y #8 #9 #10 #11 #12 #13 #14 #15",
       "vpmovzxbd"},
      {sse4, "$f32x4",
       "$f32 %x = load %p\n$f32 %y = load %n\n$f32x2 %v = vector %x %y\nstore %p %v\nT %r = %a",
       "movss insertps movq"},
      {ssse3, "$f64x2", "T %x = sub %a %b\nT %y = add %a %b\nT %r = shuffle %x %y #0 #3", "addsubpd"},
      {avx2, "$f32x8", "T %x = load %p\nT %y = neg %b\nT %r = fma %x %y %a", "vfnmadd231ps"},
  };
  for (const Idiom& idiom : idioms)
    EXPECT_EQ(mnemonicsOf(idiom), idiom.mnemonics) << idiom.cpu << ", " << idiom.type << ": " << idiom.body;
}

}  // namespace
}  // namespace usm::test
