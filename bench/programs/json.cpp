// nlohmann's JSON (Debian: nlohmann-json3-dev): a tree of variants, which is built, printed, parsed and
// patched.
#include <cstdio>
#include <nlohmann/json.hpp>

using Json = nlohmann::json;

static unsigned long long state = 1;
static unsigned draw(unsigned limit) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<unsigned>(state >> 33) % limit;
}

static Json makeTree(int depth) {
  Json tree;
  switch (depth > 0 ? 4 + draw(2) : draw(4)) {
    case 0: return static_cast<int>(draw(1000000)) - 500000;
    case 1: return draw(100000) / 64.0;
    case 2: return "text \"\u00e9\" " + std::to_string(draw(1000));
    case 3: return draw(2) == 0;
    case 4:
      for (unsigned count = 2 + draw(5); count > 0; count--) tree.push_back(makeTree(depth - 1));
      return tree;
    default:
      for (unsigned count = 2 + draw(5); count > 0; count--) {
        const std::string key = "key" + std::to_string(draw(40));
        tree[key] = makeTree(depth - 1);
      }
      return tree;
  }
}

int main(int argc, char**) {
  unsigned long long hash = 0, equal = 0, errors = 0;
  for (int round = 0; round < (argc > 1 ? 2 : 300); round++) {
    const Json tree = makeTree(5);
    const std::string text = tree.dump(round % 3 - 1);
    for (const char c : text) hash = hash * 131 + static_cast<unsigned char>(c);
    equal += Json::parse(text) == tree;
    equal += Json::from_cbor(Json::to_cbor(tree)) == tree;
    const Json other = makeTree(3);
    equal += other.patch(Json::diff(other, tree)) == tree;
    try {
      equal += Json::parse(text.substr(0, text.size() / 2)).size();
    } catch (const Json::parse_error& error) {
      errors += error.byte;
    }
  }
  std::printf("%llx %llu %llu\n", hash, equal, errors);
}
