#include "driver/assembly/assembly_input.h"

#include <algorithm>
#include <filesystem>

#include "assembly/reader/words.h"
#include "driver/assembly/preprocessor.h"
#include "driver/assembly/target_guess.h"
#include "driver/job.h"
#include "driver/targets.h"
#include "engine/plugin/target.h"
#include "engine/support/characters.h"

namespace usm {
namespace {

using Severity = Diagnostic::Severity;

constexpr size_t mostMacroNotes = 8;  // the innermost, and then only the outermost

std::string codeOf(const assembly::Listing& listing) {
  std::string code;
  for (const assembly::Statement& statement : listing.statements) {
    std::ranges::remove_copy_if(statement.text, std::back_inserter(code), gas::isSpace);
    if (!statement.text.empty()) code += '\n';
  }
  return code;
}

std::vector<std::string_view> linesOf(std::string_view text) {
  text.remove_prefix(afterByteOrderMark(text));
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  }
  return lines;
}

}  // namespace

AssemblyInput::AssemblyInput(const Source& source, const Options& jobOptions, bool keepsComments)
    : options(jobOptions), registry(newRegistry(options)), source_(source) {
  checkSourceSize(source.text().size());
  files_.emplace(source.name(), UserFile{source});
  chooseTarget();
  try {
    if (source.name().ends_with(".S") || !options.definitions.empty()) {
      preprocessAndRead(keepsComments);
    } else {
      read(source.text(), false);
    }
  } catch (const CompileError& error) {
    std::string cause = error.what();
    if (isTargetGuessed_ && cause.find("unknown") != cause.npos) {
      cause += fmt::format(" (read as {}: if it is not, name the target with -t)", listing.isa->name);
    }
    throw DiagnosedError(diagnose(error.location(), cause));
  }
}

void AssemblyInput::chooseTarget() {
  std::string name(targetInName(source_.name(), *registry, options));
  if (name.empty()) name = options.target;
  isTargetGuessed_ = name.empty();
  if (name.empty()) name = guessTarget(source_.text(), options);
  const Isa& isa = requireTarget(*registry, name);
  if (isa.target->assemblySyntax == nullptr) fail({}, "the target {} does not read assembly", name);
  listing.isa = &isa;
  listing.registers = &isa.target->registerFile();
  listing.syntax = &isa.target->assemblySyntax();
}

void AssemblyInput::read(std::string_view text, bool isPreprocessed) {
  listing = {.isa = listing.isa, .registers = listing.registers, .syntax = listing.syntax};
  const auto find = [this](const std::string& name, const std::string& includer) {
    return findInclude(name, includer);
  };
  gas::read({source_.name(), text}, {.isPreprocessed = isPreprocessed, .findInclude = find}, listing);
}

// Comments that the preprocessor keeps are tokens to it: one before a `#define`, or beside a `##`, changes
// the code. So they are kept only if the code is the same with them as without.
void AssemblyInput::preprocessAndRead(bool keepsComments) {
  const TargetMachine machine(*listing.isa);
  const std::string_view plain = preprocessed_.emplace_back(preprocess(source_, machine, options, false));
  read(plain, true);
  if (!keepsComments) return;
  const std::string code = codeOf(listing);
  try {
    read(preprocessed_.emplace_back(preprocess(source_, machine, options, true)), true);
    if (codeOf(listing) != code) read(plain, true);
  } catch (const std::runtime_error&) {
    read(plain, true);
  }
}

// As the assembler does, and then beside the includer.
std::optional<gas::File> AssemblyInput::findInclude(const std::string& name, const std::string& includer) {
  std::vector<std::filesystem::path> folders{""};
  folders.insert(folders.end(), options.includeFolders.begin(), options.includeFolders.end());
  folders.push_back(std::filesystem::path(includer).parent_path());
  for (const std::filesystem::path& folder : folders) {
    const std::string path = folder / name;
    if (const UserFile* const file = open(path)) return gas::File{path, file->source.text()};
  }
  return std::nullopt;
}

AssemblyInput::UserFile* AssemblyInput::open(const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return &known->second;
  std::error_code error;
  if (path == "-" || !std::filesystem::is_regular_file(path, error)) return nullptr;
  const Result<Source> source = Source::fromFile(path);
  // Or a file of that name in another folder could take this one's place.
  if (!source && source.error().cause == outOfMemory) throw std::bad_alloc();
  return source ? &files_.emplace(path, UserFile{*source}).first->second : nullptr;
}

Diagnostic AssemblyInput::describe(assembly::PlaceId place, Severity severity, std::string_view cause) {
  if (!place) return diagnoseLine(source_.name(), 0, {}, severity, cause);
  const std::string& name = listing.files[listing.places[place].file];
  const uint32_t line = listing.places[place].line;
  std::string_view text;
  if (UserFile* const file = open(name)) {
    if (file->lines.empty()) file->lines = linesOf(file->source.text());
    if (line != 0 && line <= file->lines.size()) text = file->lines[line - 1];
  }
  return diagnoseLine(name, line, text, severity, cause);
}

Diagnostic AssemblyInput::diagnose(Location location, std::string_view cause) {
  assembly::PlaceId place;
  if (location.offset < listing.statements.size()) {
    place = listing.statements[assembly::StatementId(location.offset)].place;
  }
  Diagnostic diagnostic = describe(place, Severity::Error, cause);
  while (place && (place = listing.places[place].caller)) {
    if (diagnostic.notes.size() + 1 < mostMacroNotes || !listing.places[place].caller) {
      diagnostic.notes.push_back(describe(place, Severity::Note, "in the macro that is invoked here"));
    }
  }
  return diagnostic;
}

Diagnostic AssemblyInput::diagnose(const assembly::Finding& finding) {
  Diagnostic diagnostic = diagnose(assembly::locationOf(finding.statement), finding.text);
  diagnostic.severity = finding.isError ? Severity::Error : Severity::Warning;
  for (const assembly::Finding::Note& note : finding.notes) {
    diagnostic.notes.push_back(diagnose(assembly::locationOf(note.statement), note.text));
    diagnostic.notes.back().severity = Severity::Note;
  }
  return diagnostic;
}

}  // namespace usm
