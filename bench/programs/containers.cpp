// The standard containers, algorithms, streams and <regex>: layers of small templates, and some exceptions.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <queue>
#include <regex>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

static unsigned long long state = 1;
static unsigned draw(unsigned limit) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<unsigned>(state >> 33) % limit;
}

static std::string makeText(int wordCount) {
  std::ostringstream text;
  for (int i = 0; i < wordCount; i++) {
    for (unsigned length = 1 + draw(4); length > 0; length--) text << static_cast<char>('a' + draw(9));
    if (draw(9) == 0) text << '=' << draw(100000);
    text << ' ';
  }
  return text.str();
}

static unsigned long long countWords(const std::string& text) {
  std::unordered_map<std::string, int> counts;
  std::istringstream words(text);
  for (std::string word; words >> word;) counts[word]++;
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  return std::accumulate(ranked.begin(), ranked.end(), 0ULL, [](unsigned long long sum, const auto& entry) {
    return sum * 31 + entry.first.size() * entry.second;
  });
}

static unsigned long long sumAssignments(const std::string& text) {
  static const std::regex assignment("([a-d]+)=([0-9]{2,})");
  unsigned long long sum = 0;
  for (std::sregex_iterator match(text.begin(), text.end(), assignment), end; match != end; ++match)
    sum += std::stoul((*match)[2]) * (*match)[1].length();
  return sum;
}

struct Node {
  std::map<unsigned, unsigned> edges;
  unsigned distance = ~0U;
};

static unsigned long long sumShortestPaths(unsigned nodeCount) {
  std::deque<std::unique_ptr<Node>> nodes;
  for (unsigned i = 0; i < nodeCount; i++) {
    nodes.push_back(std::make_unique<Node>());
    // A few edges lead nowhere.
    for (int edge = 0; edge < 6; edge++) {
      const unsigned to = draw(nodeCount + 8);
      nodes.back()->edges[to] = 1 + draw(50);
    }
  }
  using Entry = std::pair<unsigned, unsigned>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  unsigned long long sum = 0;
  for (open.emplace(0, 0); !open.empty();) {
    const auto [distance, index] = open.top();
    open.pop();
    try {
      Node& node = *nodes.at(index);
      if (node.distance <= distance) continue;
      sum += node.distance = distance;
      for (const auto& [to, length] : node.edges) open.emplace(distance + length, to);
    } catch (const std::out_of_range&) {
      sum += 1000000;
    }
  }
  return sum;
}

int main(int argc, char**) {
  unsigned long long words = 0, assignments = 0, paths = 0;
  for (int round = 0; round < (argc > 1 ? 1 : 40); round++) {
    const std::string text = makeText(20000);
    words += countWords(text);
    assignments += sumAssignments(text);
    paths += sumShortestPaths(10000);
  }
  std::printf("%llx %llu %llu\n", words, assignments, paths);
}
