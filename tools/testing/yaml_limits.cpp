#include "tools/testing/yaml_limits.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>
#include <vector>

namespace usm::target_tests {
namespace {

constexpr size_t depthLimit = 64;
constexpr size_t repetitionLimit = size_t{64} << 20;
constexpr size_t bytesPerNode = 64;

class Meter final : public YAML::EventHandler {
  using Mark = YAML::Mark;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

 public:
  // YAML::Load would ignore what follows the first document, and LoadAll never ends on a stray comma.
  void OnDocumentStart(const Mark& mark) override {
    if (size_ > bytesPerNode) fail(locationOf(mark), "nothing may follow the list of cases");
    if (size_ != 0) fail(locationOf(mark), "expected a list of cases");
  }
  void OnDocumentEnd() override {}
  void OnNull(const Mark& mark, Anchor anchor) override { OnScalar(mark, {}, anchor, {}); }
  void OnScalar(const Mark&, const std::string&, Anchor anchor, const std::string& value) override {
    size_ += sizes_[anchor] = bytesPerNode + value.size();
  }
  void OnAlias(const Mark& mark, Anchor anchor) override {
    if (!sizes_.contains(anchor)) fail(locationOf(mark), "an alias cannot stand inside what it names");
    size_ += sizes_[anchor];
    repeated_ += sizes_[anchor];
    if (repeated_ > repetitionLimit)
      fail(locationOf(mark), "aliases may repeat at most {} MiB", repetitionLimit >> 20);
  }
  void OnSequenceStart(const Mark& mark, const std::string&, Anchor anchor, Style) override {
    open(mark, anchor);
  }
  void OnMapStart(const Mark& mark, const std::string&, Anchor anchor, Style) override { open(mark, anchor); }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  void open(const Mark& mark, Anchor anchor) {
    if (open_.size() == depthLimit)
      fail(locationOf(mark), "lists and maps may nest at most {} deep", depthLimit);
    open_.emplace_back(anchor, size_);
    size_ += bytesPerNode;
  }
  void close() {
    sizes_[open_.back().first] = size_ - open_.back().second;
    open_.pop_back();
  }

  size_t size_ = 0;  // so far, with aliases written out
  size_t repeated_ = 0;
  std::map<Anchor, size_t> sizes_;
  std::vector<std::pair<Anchor, size_t>> open_;
};

}  // namespace

Location locationOf(const YAML::Mark& mark) { return {static_cast<uint32_t>(std::max(mark.pos, 0))}; }

void checkYamlLimits(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (Meter meter; parser.HandleNextDocument(meter);) continue;
}

}  // namespace usm::target_tests
