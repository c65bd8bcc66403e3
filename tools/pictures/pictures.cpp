#include "tools/pictures/pictures.h"

#include <algorithm>

#include "driver/compilation.h"
#include "driver/errors.h"
#include "tools/pictures/graph.h"
#include "tools/pictures/page_parts.h"
#include "tools/pictures/source_column.h"
#include "tools/pictures/stages.h"

namespace usm {
namespace {

ByteChain chainOf(std::string text) {
  ByteChain bytes;
  bytes.adopt(std::move(text));
  return bytes;
}

std::string column(std::string_view title, std::string_view html) {
  return fmt::format("<details open><summary>{}</summary>{}</details>\n", escapeMarkup(title), html);
}

std::string listValues(const StageRecorder& recorder) {
  std::string html = "<ol id=\"values\" hidden>\n";
  for (const StageRecorder::Value& value : recorder.values) {
    html += "<li data-registers=\"";
    for (const std::string_view reg : value.machineRegisters) html += escapeMarkup(reg) + ' ';
    if (value.origin != StageRecorder::none) html += fmt::format("\" data-origin=\"{}", value.origin);
    html += fmt::format("\">{}</li>\n", escapeMarkup(value.name));
  }
  return html + "</ol>\n";
}

}  // namespace

Result<ByteChain> drawGraphs(const Source& source, GraphKind kind, const Options& options) {
  return catchErrors(source, [&] {
    if (languageOf(source, options) == "asm") {
      Result<ByteChain> bytes = compile(source, Product::Ssa, options);
      if (bytes)
        bytes =
            drawGraphs(Source::fromText("assembly.usm", bytes->str()), kind, {.plugins = options.plugins});
      if (!bytes) throw DiagnosedError(bytes.error());
      return std::move(*bytes);
    }
    std::string text = "digraph {\n  node [shape=box, fontname=monospace];\n";
    Compilation compilation(source, Product::Ssa, options);
    compilation.stream({[&](size_t index, const Function& function, Workspace&, FunctionOutput& output) {
                          output.text = BlockGraph(function, kind).dot(function.symbol().name, index);
                        },
                        [&](size_t, const FunctionOutput& output) { text += output.text; }});
    compilation.reportStatistics();
    return chainOf(text + "}\n");
  });
}

Result<ByteChain> drawStages(const Source& source, std::string_view name, const Options& options) {
  return catchErrors(source, [&] {
    const std::string_view language = languageOf(source, options);
    if (language == "asm") refuseCall("--html does not apply to assembly");
    if (!options.printAfter.empty()) refuseCall("--html and --print-after do not go together");
    StageRecorder recorder;
    std::string sourceHtml;
    std::string graphs;
    bool isFinished = false;
    Options watching = options;
    watching.observer = [&](Function& function, std::string_view pass) {
      if (function.symbol().name != name) return;
      recorder.record(function, pass);
      isFinished = function.isAllocated;
      if (!pass.empty()) return;
      sourceHtml = markUpSource(function, language, recorder);
      graphs =
          column("control flow", BlockGraph(function, GraphKind::ControlFlow).svg()) +
          column("dominators, and join edges dashed", BlockGraph(function, GraphKind::DominatorJoin).svg());
    };
    if (Result<ByteChain> code = compile(source, Product::Object, watching); !code)
      throw DiagnosedError(code.error());
    if (recorder.stages.empty()) refuseCall("the input defines no function named '{}'", name);

    std::string html = fmt::format(
        "{0}<title>{1}</title>\n<header><h1>{1}</h1><span id=\"status\">Click a value to follow it, or a "
        "heading to fold its column.</span></header>\n<main>\n",
        page::head, escapeMarkup(name));
    html += column(source.name(), "<pre>" + sourceHtml + "</pre>") + graphs;
    for (const StageRecorder::Stage& stage : recorder.stages)
      html += column(stage.title, "<pre>" + stage.html + "</pre>");
    if (!isFinished) html += column("removed", "Its callers have inlined it, or nothing uses it.");
    return chainOf(fmt::format("{}</main>\n{}{}{}", html, listValues(recorder), page::arrow, page::script));
  });
}

}  // namespace usm
