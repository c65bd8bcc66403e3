#pragma once

#include <deque>

#include "assembly/reader/listing.h"
#include "assembly/reader/reader.h"
#include "driver/driver.h"
#include "driver/errors.h"
#include "engine/plugin/registry.h"

namespace usm {

// A file of GNU assembly, read for its target, and the way back from its statements to the user's lines.
class AssemblyInput {
 public:
  // Only a `.S` file loses anything, and saves time, if it does not keep its comments.
  AssemblyInput(const Source& source, const Options& jobOptions, bool keepsComments);

  // With the user's line, and a note for each enclosing invocation of a macro.
  Diagnostic diagnose(Location location, std::string_view cause);
  Diagnostic diagnose(const assembly::Finding& finding);

  // Runs `work`, in whose errors a Location is a statement of the listing.
  template <class Work>
  auto locatingErrors(Work work) {
    try {
      return work();
    } catch (const CompileError& error) {
      throw DiagnosedError(diagnose(error.location(), error.what()));
    }
  }

  const Options& options;
  const std::unique_ptr<Registry> registry;
  assembly::Listing listing;

 private:
  struct UserFile {
    Source source;
    std::vector<std::string_view> lines;  // once a message has needed one
  };

  void chooseTarget();
  void read(std::string_view text, bool isPreprocessed);
  void preprocessAndRead(bool keepsComments);
  std::optional<gas::File> findInclude(const std::string& name, const std::string& includer);
  UserFile* open(const std::string& path);
  Diagnostic describe(assembly::PlaceId place, Diagnostic::Severity severity, std::string_view cause);

  const Source source_;
  std::map<std::string, UserFile> files_;
  std::deque<std::string> preprocessed_;
  bool isTargetGuessed_ = false;
};

}  // namespace usm
