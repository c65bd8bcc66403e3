#include "driver/statistics.h"

namespace usm {

JobStatistics& JobStatistics::operator+=(const JobStatistics& other) {
  index += other.index;
  read += other.read;
  fetch += other.fetch;
  for (size_t i = 0; i < passes.size(); i++) passes[i] += other.passes[i];
  emit += other.emit;
  finish += other.finish;
  return *this;
}

std::string JobStatistics::table(const Pipeline& pipeline) const {
  std::string text =
      fmt::format("{:<18}{:>10}{:>14}{:>10}{:>10}\n", "stage", "ms", "instructions", "blocks", "phis");
  Clock::duration total{};
  auto addRow = [&](std::string_view name, Clock::duration time, std::string_view counts = "") {
    text += fmt::format("{:<18}{:>10.3f}{}\n", name, std::chrono::duration<double, std::milli>(time).count(),
                        counts);
    total += time;
  };
  auto addStage = [&](std::string_view name, const StageStatistics& stage) {
    addRow(name, stage.time, fmt::format("{:>14}{:>10}{:>10}", stage.instructions, stage.blocks, stage.phis));
  };
  addRow("index", index);
  addStage("read", read);
  for (size_t i = 0; i < passes.size(); i++) addStage(pipeline.steps()[i].pass->name, passes[i]);
  if (fetch.blocks != 0) addStage("fetch", fetch);
  addStage("emit", emit);
  addRow("finish", finish);
  addRow("total", total);
  return text;
}

}  // namespace usm
