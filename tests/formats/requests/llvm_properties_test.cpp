// The table of what LLVM IR can say, against the manual and against what the reader does.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <sstream>

#include "driver/driver.h"
#include "formats/llvm/translate/property_table.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"

namespace usm::test {
namespace {

using llvm::Place;
using llvm::Property;
using llvm::Verdict;

const std::map<Place, std::string> headings{
    {Place::ValueAttribute, "Attributes of arguments and results"},
    {Place::Attribute, "Attributes of functions, calls and variables"},
    {Place::Feature, "Target features"},
    {Place::Qualifier, "Linkage and other qualifiers of globals"},
    {Place::Comdat, "Kinds of comdat"},
    {Place::Convention, "Calling conventions"},
    {Place::Promise, "Flags of arithmetic"},
    {Place::InstructionFlag, "Other flags of instructions"},
    {Place::IntrinsicArgument, "Arguments of intrinsics"},
    {Place::Metadata, "Metadata"},
    {Place::ModuleFlag, "Module flags"},
    {Place::Layout, "The data layout"}};

std::string rowInManual(const Property& property) {
  constexpr std::array verdicts{"Honoured", "Harmless", "Refused", "Refused on a definition"};
  std::vector<std::string> names;
  forEachName(property, [&](std::string_view name) { names.push_back(fmt::format("`{}`", name)); });
  return fmt::format("{}: | {} | {} | {} |", headings.at(property.place), fmt::join(names, ", "),
                     verdicts.at(static_cast<size_t>(property.verdict)), property.note);
}

TEST(LlvmProperties, AreAsTheManualLists) {
  std::vector<std::string> expected;
  for (const Property& property : llvm::table::properties) expected.push_back(rowInManual(property));
  std::vector<std::string> found;
  std::istringstream manual(readFile(sourcePath("docs/llvm.md")));
  std::string heading;
  for (std::string line; std::getline(manual, line);) {
    if (line.starts_with('#')) heading = line.substr(line.find(' ') + 1);
    const bool isOfTable =
        std::ranges::any_of(headings, [&](const auto& it) { return it.second == heading; });
    if (isOfTable && line.starts_with("| `")) found.push_back(fmt::format("{}: {}", heading, line));
  }
  EXPECT_EQ(fmt::format("{}", fmt::join(found, "\n")), fmt::format("{}", fmt::join(expected, "\n")));
}

TEST(LlvmProperties, HaveOneRowEachAndHarmlessOnesAReason) {
  std::set<std::pair<Place, std::string_view>> seen;
  for (const Property& property : llvm::table::properties) {
    EXPECT_TRUE(property.verdict != Verdict::Harmless || !property.note.empty()) << property.names;
    forEachName(property, [&](std::string_view name) {
      EXPECT_TRUE(seen.emplace(property.place, name).second) << name;
    });
  }
}

// Modules with NAME in each place where it can stand. A value does not matter unless it is honoured.
const std::multimap<Place, std::string> modules{
    {Place::ValueAttribute, "define void @f(ptr NAME %p) {\n ret void\n}"},
    {Place::ValueAttribute, "declare NAME ptr @f()"},
    {Place::ValueAttribute, "define void @f(ptr %p) {\n call void %p(ptr NAME null)\n ret void\n}"},
    {Place::Attribute, "define void @f() \"NAME\" {\n ret void\n}"},
    {Place::Attribute, "define void @f() #0 {\n ret void\n}\nattributes #0 = { nounwind \"NAME\"=\"1\" }"},
    {Place::Feature, "define void @f() \"target-features\"=\"+sse2,NAME\" {\n ret void\n}"},
    {Place::Qualifier, "@x = global i32 0, NAME"},
    {Place::Qualifier, "@x = external global i32, align 4, NAME"},
    {Place::Qualifier, "@x = available_externally global { i8, i8 } { i8 1, i8 2 }, NAME"},
    {Place::Qualifier, "define void @f() NAME {\n ret void\n}"},
    {Place::Comdat, "$c = comdat NAME"},
    {Place::Promise, "define ptr @f(ptr %p) {\n %q = getelementptr NAME i8, ptr %p, i8 1\n ret ptr %q\n}"},
    {Place::Metadata, "@x = global i32 0, !NAME !0\n!0 = !{}"},
    {Place::Metadata, "declare !NAME !0 void @f()\n!0 = !{}"},
    {Place::Metadata, "!NAME = !{!0}\n!0 = !{}"},
    {Place::ModuleFlag, "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"NAME\", i32 1}"},
    {Place::ModuleFlag, "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"NAME\", !\"text\"}"}};

// Empty if there is none.
std::string errorFor(std::string text, const std::string& name) {
  text.replace(text.find("NAME"), 4, name);
  const auto result = compile(Source::fromText("x.ll", text + "\n"), Product::Object, {.target = "x86_64"});
  return result ? "" : result.error().text();
}

void expectRefusal(const std::string& module, const std::string& name) {
  EXPECT_THAT(errorFor(module, name), testing::HasSubstr("'" + name + "' is not supported")) << module;
}

TEST(LlvmProperties, AreAcceptedIfHarmlessAndOtherwiseRefusedByName) {
  for (const Property& property : llvm::table::properties) {
    const auto [first, last] = modules.equal_range(property.place);
    for (auto module = first; module != last && property.verdict != Verdict::Honoured; ++module) {
      forEachName(property, [&](std::string_view pattern) {
        std::string name(pattern);
        if (name.ends_with('*')) name.back() = 'z';
        if (name == "align") name += " 8";
        if (property.verdict != Verdict::Harmless) return expectRefusal(module->second, name);
        EXPECT_EQ(errorFor(module->second, name), "") << module->second;
      });
    }
  }
}

TEST(LlvmProperties, AreRefusedIfUnknown) {
  for (const auto& [place, module] : modules) {
    if (place != Place::Metadata && place != Place::Promise) expectRefusal(module, "unheard_of");
  }
  expectRefusal("@x = NAME global i32 0", "unheard_of");
  expectRefusal("declare void @f() NAME", "unheard_of");
  expectRefusal("@x = global i32 0 #0\nattributes #0 = { \"NAME\" }", "unheard_of");
  expectRefusal("define void @f(ptr %p) {\n call void %p() #0\n ret void\n}\nattributes #0 = { NAME }",
                "unheard_of");
  expectRefusal("define void @f(ptr \"NAME\" %p) {\n ret void\n}", "unheard_of");
  EXPECT_THAT(errorFor("define i8 @f(i8 %x) {\n %y = add NAME i8 %x, 1\n ret i8 %y\n}", "unheard_of"),
              testing::HasSubstr("'unheard_of'"));
}

TEST(LlvmProperties, OfABodyDoNotConcernADeclarationOrWhenTheyAreOff) {
  EXPECT_EQ(errorFor("declare void @f() NAME", "safestack"), "");
  EXPECT_EQ(errorFor("define void @f() \"NAME\"=\"false\" {\n ret void\n}", "use-soft-float"), "");
  EXPECT_EQ(errorFor("!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"NAME\", i32 0}", "SemanticInterposition"),
            "");
  EXPECT_EQ(errorFor("!NAME = !{}", "llvm.linker.options"), "");
}

TEST(LlvmProperties, OfInstructionsAreRefusedByName) {
  const auto function = [](const std::string& line) {
    return "define void @f(ptr %p) {\n " + line + "\n ret void\n}";
  };
  for (const std::string name : {"inalloca", "swifterror"})
    expectRefusal(function("%a = alloca NAME ptr"), name);
  expectRefusal(function("%a = alloca i8, NAME(1)"), "addrspace");
  expectRefusal(function("call void asm sideeffect NAME \"\", \"\"()"), "unwind");
}

}  // namespace
}  // namespace usm::test
