#include <gmock/gmock.h>

#include "driver/errors.h"

namespace usm::test {
namespace {

// The message for an error at the first '!'.
std::string messageFor(const std::string& text, const std::string& cause = "bad") {
  const Location location{static_cast<uint32_t>(std::min(text.find('!'), text.size()))};
  return diagnose(CompileError(location, cause), Source::fromText("f", text)).text();
}

TEST(Diagnostic, ShowsTheLineAndACaret) {
  EXPECT_EQ(messageFor("one\nab !c\nthree\n"), "f:2:4: error: bad\nab !c\n   ^\n");
  EXPECT_EQ(messageFor("!"), "f:1:1: error: bad\n!\n^\n");
}

TEST(Diagnostic, PointsPastTheEnd) {
  EXPECT_EQ(messageFor("ab"), "f:1:3: error: bad\nab\n  ^\n");
  EXPECT_EQ(messageFor("ab\n"), "f:2:1: error: bad\n\n^\n");
  EXPECT_EQ(messageFor(""), "f:1:1: error: bad\n\n^\n");
}

TEST(Diagnostic, AByteOrderMarkAndCarriageReturnsChangeNothing) {
  EXPECT_EQ(messageFor("\xEF\xBB\xBF"
                       "a !\r\n"),
            messageFor("a !\n"));
  EXPECT_EQ(messageFor("a\r\nb !\r\n"), messageFor("a\nb !\n"));
}

TEST(Diagnostic, TheCaretKeepsItsPlaceAfterTabsAndWideCharacters) {
  EXPECT_EQ(messageFor("\ta\t!"), "f:1:4: error: bad\n\ta\t!\n\t \t^\n");
  EXPECT_EQ(messageFor("é漢!"), "f:1:3: error: bad\né漢!\n   ^\n");
}

TEST(Diagnostic, EchoesNoControlCharacterAndNoBrokenUtf8) {
  EXPECT_EQ(messageFor("\x1B\xFF!\xC2\x9B", "a\nb"),
            "f:1:3: error: a\\x0ab\n\\x1b\\xff!\\xc2\\x9b\n        ^\n");
}

TEST(Diagnostic, ClipsALongLineAndALongCause) {
  const std::string side(100000, 'x');
  EXPECT_EQ(messageFor(side + "!" + side), "f:1:100001: error: bad\n..." + side.substr(0, 100) + "!" +
                                               side.substr(0, 99) + "...\n" + std::string(103, ' ') + "^\n");
  EXPECT_LT(messageFor("!", side).size(), 1100U);
}

}  // namespace
}  // namespace usm::test
