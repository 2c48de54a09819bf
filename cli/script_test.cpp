#include "script_test.hpp"

#include <fmt/core.h>

#include "messages.hpp"
#include "platform/files.hpp"
#include "platform/programs.hpp"
#include "support/path.hpp"

namespace spur::cli {
namespace {

namespace fs = std::filesystem;
using Cause = platform::ProgramEnd::Cause;

std::string describe(platform::ProgramEnd end) {
  if (end.cause == Cause::TimedOut) return "took longer than --timeout";
  if (end.cause == Cause::Crashed) return "died of " + platform::describe_crash(end.code);
  return fmt::format("exited with status {}", end.code);
}

std::string tail_of(const std::string& log_path) {
  constexpr size_t kMostBytes = 2000;
  std::string log = platform::read_file(log_path);
  if (log.size() > kMostBytes) log.replace(0, log.size() - kMostBytes, "...");
  return log.empty() || log.ends_with('\n') ? log : log + '\n';
}

}  // namespace

ScriptTest::ScriptTest(Settings settings)
    : settings_(std::move(settings)),
      folder_(to_path(settings_.file_prefix).parent_path().string()) {}

bool ScriptTest::is_interesting(std::span<const uint32_t> module) {
  const uint64_t number = runs_++;
  const fs::path stem = to_path(folder_.path()) / to_path(settings_.file_prefix).filename();
  const std::string path = fmt::format("{}{:04}.spv", stem.string(), number);
  platform::OutputFile(path).write(std::as_bytes(module));

  std::vector<std::string> command = settings_.command;
  command.push_back(path);
  const std::string log_path = number == 0 ? path + ".log" : "";
  const platform::ProgramEnd end = platform::run_program(command, {settings_.timeout, log_path});
  fs::remove(to_path(path));

  if (end.cause == Cause::TimedOut) ++timeouts_;
  if (end.cause == Cause::Exited && end.code == 0) return true;
  if (number != 0 || end.cause == Cause::Interrupted) return false;
  throw InputError{
      .message = fmt::format("the input is not interesting: '{}' {}", command[0], describe(end)),
      .excerpt = tail_of(log_path)};
}

}  // namespace spur::cli
