#include "tests/support/process.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <ostream>
#include <utility>

#define BOOST_PROCESS_USE_STD_FS
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <boost/process/start_dir.hpp>

#include "tests/support/files.h"
#include "tests/support/paths.h"

namespace usm::test {
namespace {

namespace process = boost::process;

std::string locate(const std::string& program) {
  return program.find('/') == std::string::npos ? process::search_path(program).string() : program;
}

// An alarm and resource limits both outlive exec.
void applyLimits(const ProcessOptions& options) {
  const rlimit fileSize{options.fileSizeLimit, options.fileSizeLimit};
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_FSIZE, &fileSize);
  setrlimit(RLIMIT_CORE, &noCoreFile);
  alarm(options.seconds);
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const ProcessResult& result) {
  constexpr size_t shown = 2000;
  return stream << "status " << result.status << "\nstandard output:\n"
                << result.output.substr(0, shown) << "\nstandard error:\n"
                << result.errors.substr(0, shown);
}

ProcessResult runProcess(const std::vector<std::string>& command, const ProcessOptions& options) {
  const std::string program = locate(command.at(0));
  if (program.empty()) throw std::runtime_error(command[0] + " is not installed");

  const TemporaryFolder streams;
  // Boost takes the first character of each argument, so an empty one is given its terminator.
  std::vector arguments(command.begin() + 1, command.end());
  for (std::string& argument : arguments) argument.resize(std::max<size_t>(argument.size(), 1));
  process::child child(
      process::exe = program, process::args = arguments, process::start_dir = options.directory,
      (process::std_in < streams.write("input", options.input)),
      (process::std_out > streams.pathOf("output")), (process::std_err > streams.pathOf("errors")),
      process::extend::on_exec_setup = [&](auto&) { applyLimits(options); });
  child.wait();
  const int end = child.native_exit_code();
  return {WIFSIGNALED(end) ? 128 + WTERMSIG(end) : WEXITSTATUS(end), readFile(streams.pathOf("output")),
          readFile(streams.pathOf("errors"))};
}

ProcessResult runTool(std::vector<std::string> arguments, const ProcessOptions& options) {
  arguments.insert(arguments.begin(), toolPath());
  return runProcess(arguments, options);
}

bool isInstalled(const std::string& program) { return !locate(program).empty(); }

}  // namespace usm::test
