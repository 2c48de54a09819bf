// How a command declares and parses its options. It hides CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "messages.hpp"
#include "spur/target_env.hpp"

namespace spur::cli {

using Arguments = std::vector<std::string>;

// Thrown once a command has said all that it has to, as for --help.
struct Finished {
  int status = 0;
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
  // For flags that the epilogue of the help describes. A value that is not needed may follow "=".
  void unlisted(std::string_view name, bool needs_value,
                std::function<void(const std::optional<std::string>&)> action);
  // For flags that are too many to declare on each start. `declare` is asked for one that has come
  // up, or for all of them.
  void on_undeclared(std::function<void(std::optional<std::string_view>)> declare);
  void epilogue(std::function<std::string()> text);

  // What most commands have. A path keeps its value if the command line gives none.
  void input(std::string& path);
  void inputs(std::vector<std::string>& paths);
  // The words that are no flags, and all after "--", exactly as they are.
  void operands(std::vector<std::string>& words);
  // Only for the help.
  void describe_operand(std::string_view name, std::string_view help);
  void output(std::string& path);
  void output(std::optional<std::string>& path, std::string_view fallback);
  void target_env(std::optional<TargetEnv>& env);

  // Throws a Failure for a wrong command line.
  void parse();
  // For an action that stands for more words.
  void parse(const Arguments& words);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace spur::cli
