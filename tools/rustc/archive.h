#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace usm::rustc {

// An archive in the format of GNU ar, as an rlib or a static library is. It points into the bytes it was
// given.
class Archive {
 public:
  struct Member {
    std::string_view header;
    std::string_view name;
    std::string_view bytes;
    std::vector<std::string_view> symbols;  // for which the index leads to it
  };

  static constexpr std::string_view magic = "!<arch>\n";

  explicit Archive(std::string_view bytes);

  // With a new index.
  std::string bytes() const;

  std::vector<Member> members;  // all but the index
};

}  // namespace usm::rustc
