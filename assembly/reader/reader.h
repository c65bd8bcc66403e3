#pragma once

#include <functional>

#include "assembly/reader/listing.h"

namespace usm::gas {

struct File {
  std::string name;
  std::string_view text;  // must outlive the listing
};

struct ReadOptions {
  // The text is the C preprocessor's output, whose line markers say where the user wrote each line.
  bool isPreprocessed = false;
  // Finds the file of an `.include`, given its operand and the name of the file that has it.
  std::function<std::optional<File>(const std::string& name, const std::string& includer)> findInclude;
};

// Fills a listing whose `isa`, `registers` and `syntax` are set. The Location of an error is one of the
// statements that the listing has by then.
void read(const File& file, const ReadOptions& options, assembly::Listing& listing);

}  // namespace usm::gas
