// How a command declares and parses its options. It hides CLI11, which is slow to compile.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "messages.hpp"
#include "spur/target_env.hpp"

namespace spur::cli {

using Arguments = std::deque<std::string>;

// `arguments` must not be empty.
std::string take_first(Arguments& arguments);

// Thrown once a command has said all that it has to, as for --help.
struct Finished {
  int status = 0;
};

// Flags that are too many to declare one by one, and whose order matters.
struct FlagFamily {
  // Returns false if `flag` is not one of them. It may take from, or add to, what follows.
  std::function<bool(const std::string& flag, Arguments& rest)> take;
  std::function<std::vector<std::string_view>()> names;
  std::function<std::string()> help;
};

class Options {
 public:
  Options(std::string program, std::string_view summary, Arguments arguments);
  ~Options();

  Dialect dialect() const;

  // Actions run in the order of the command line.
  void flag(std::string_view name, std::string_view help, std::function<void()> action);
  void flag(std::string_view name, std::string_view help, bool& target, bool setting = true);
  // Takes both "--name value" and "--name=value".
  void value(std::string_view name, std::string_view placeholder, std::string_view help,
             std::function<void(const std::string&)> action);
  void number(std::string_view name, std::string_view help, uint32_t& target);
  void family(FlagFamily flags);

  // What most commands have. A path keeps its value if the command line gives none.
  void input(std::string& path);
  void inputs(std::vector<std::string>& paths);
  // The words that are no flags, and all after "--", exactly as they are.
  void operands(std::vector<std::string>& words);
  // Only for the help.
  void describe_operand(std::string_view name, std::string_view help);
  void output(std::string& path);
  void target_env(std::optional<TargetEnv>& env);

  // Throws a Failure for a wrong command line.
  void parse();

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace spur::cli
