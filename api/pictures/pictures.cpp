#include "api/pictures/pictures.h"

#include <algorithm>

#include "api/compilation.h"
#include "api/errors.h"
#include "api/pictures/graph.h"
#include "api/pictures/page_parts.h"
#include "api/pictures/stages.h"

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

// Links each `%name` that is the name of a value. Only in USM does a name run on to the next blank.
std::string markUpLine(std::string_view line, bool isUsm, const StageRecorder& recorder) {
  std::string html;
  for (size_t start = 0; (start = line.find('%')) != line.npos;) {
    const size_t end = std::min(line.find_first_of(isUsm ? " \t" : " \t,=()[]{}", start), line.size());
    const size_t value = recorder.find(line.substr(start + 1, end - start - 1));
    const size_t next = line.find_first_not_of(" \t", end);
    const std::string token = escapeMarkup(line.substr(start, end - start));
    html += escapeMarkup(line.substr(0, start));
    html += value != StageRecorder::none ? valueElement(value, next != line.npos && line[next] == '=', token)
                                         : token;
    line.remove_prefix(end);
  }
  return html + escapeMarkup(line);
}

// From the line of the function's name to the brace below its last instruction.
std::string markUpSource(const Function& function, bool isUsm, const StageRecorder& recorder) {
  const std::string_view text = function.module().source;
  const size_t name = std::min<size_t>(function.symbol().location.offset, text.size());
  size_t last = name;
  for (InstructionId id(0); id.index < function.instructionCount(); id.index++) {
    if (function[id].location.offset < text.size())
      last = std::max<size_t>(last, function[id].location.offset);
  }
  size_t start = text.substr(0, name).rfind('\n') + 1;
  auto number = 1 + std::ranges::count(text.substr(0, start), '\n');
  std::string html;
  for (bool isOver = false; !isOver && start < text.size(); number++) {
    std::string_view line = text.substr(start, text.find('\n', start) - start);
    start += line.size() + 1;
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    isOver = start > last && (line.ends_with('}') || line.starts_with('}'));
    html += fmt::format("{:4}  {}\n", number, markUpLine(line, isUsm, recorder));
  }
  return html;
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
      sourceHtml = markUpSource(function, language == "usm", recorder);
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
