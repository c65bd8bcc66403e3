#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string_view>

namespace usm::text {

template <class Value>
using NameMap = boost::unordered_flat_map<std::string_view, Value, std::hash<std::string_view>>;

// Takes time in proportion to the map's last use, not to the largest that it has ever had.
template <class Value>
void clearForReuse(NameMap<Value>& map) {
  if (map.bucket_count() > 4096 + 8 * map.size()) {
    NameMap<Value>().swap(map);
  } else {
    map.clear();
  }
}

}  // namespace usm::text
