// Picks the command from the program's name or its first argument, and reports what goes wrong.
#include <algorithm>

#include "command_list.hpp"
#include "messages.hpp"
#include "platform/process.hpp"
#include "support/failure.hpp"
#include "support/path.hpp"

namespace spur::cli {
namespace {

std::string usage() {
  std::string text = "A fast SPIR-V toolchain\nUsage: spur COMMAND [OPTIONS] [FILE]\n\nCommands:\n";
  for (const Command* command : kCommands)
    text += fmt::format("  {:<10}{}\n", command->name, command->summary);
  return text + "\n'spur COMMAND --help' lists a command's options.\n";
}

void start(std::string_view name, std::string program, Arguments arguments) {
  std::vector<std::string_view> names;
  for (const Command* command : kCommands) {
    names.push_back(command->name);
    if (command->name != name) continue;
    Options options(std::move(program), command->summary, std::move(arguments));
    return command->run(options);
  }
  fail(ErrorKind::InvalidArgument, "unknown command '{}'{}", name, suggestion(name, names));
}

void run_spur(Arguments arguments) {
  if (arguments.empty()) fail(ErrorKind::InvalidArgument, "no command; 'spur --help' lists them");
  const std::string name = arguments.front();
  arguments.erase(arguments.begin());
  if (name == "help" && !arguments.empty())
    return start(arguments[0], "spur " + arguments[0], {"--help"});
  if (name == "--help" || name == "-h" || name == "help") return print(usage());
  if (name == "--version") return print(version_text());
  start(name, "spur " + name, std::move(arguments));
}

int run(const std::string& program, Arguments arguments) {
  const Dialect dialect = dialect_of(program);
  try {
    if (dialect == Dialect::Spur) {
      run_spur(std::move(arguments));
    } else {
      start(program.substr(kToolPrefix.size()), program, std::move(arguments));
    }
    return 0;
  } catch (const Finished& finished) {
    return finished.status;
  } catch (...) {
    print_error(dialect, current_error());
  }
  return 1;
}

}  // namespace
}  // namespace spur::cli

int main(int argc, char** argv) {
  if (argc == 0) return 1;
  spur::platform::prepare_process();
  return spur::cli::run(spur::to_path(argv[0]).stem().string(), {argv + 1, argv + argc});
}
