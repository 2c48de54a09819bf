#include "options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <utility>

#include "messages.hpp"
#include "optimize/pass_table.hpp"
#include "support/failure.hpp"

namespace spur::cli {
namespace {

TargetEnv to_target_env(const std::string& name) {
  if (const std::optional<TargetEnv> env = parse_target_env(name)) return *env;
  std::vector<std::string_view> names;
  for (const TargetEnvInfo& info : target_envs()) names.emplace_back(info.name);
  fail(ErrorKind::InvalidArgument, "unknown environment '{}'{}", name, suggestion(name, names));
}

}  // namespace

std::string take_first(Arguments& arguments) {
  std::string first = std::move(arguments.front());
  arguments.pop_front();
  return first;
}

struct Options::Parser {
  // Telling CLI11 of every option takes longer than optimizing a typical shader, so it only learns
  // of those that the command line has.
  struct Declaration {
    std::string name;                 // As in "--force" or "-f,--force".
    std::function<void()> introduce;  // Empty once it has run.

    std::string_view long_name() const { return std::string_view(name).substr(name.find(',') + 1); }
  };

  const CLI::Option* find_option(const std::string& name) {
    const bool wants_all = name == "--help" || name == "-h";
    for (Declaration& declaration : declarations) {
      const bool matches =
          declaration.long_name() == name || declaration.name.starts_with(name + ',');
      if (declaration.introduce && (wants_all || matches))
        std::exchange(declaration.introduce, {})();
    }
    return app.get_option_no_throw(name);
  }
  // What is left for CLI11 once the family has taken its flags.
  std::vector<std::string> sift() {
    std::vector<std::string> kept;
    while (!arguments.empty() && arguments.front() != "--") {
      split_attached_value();
      const std::string word = take_first(arguments);
      const std::string name = word.substr(0, word.find('='));
      if (word.size() < 2 || word[0] != '-') {
        (operands ? *operands : kept).push_back(word);
      } else if (const CLI::Option* option = find_option(name)) {
        kept.push_back(name);
        const bool has_value = name != word;
        if (option->get_items_expected_max() == 0) {
          if (has_value) fail(ErrorKind::InvalidArgument, "{} takes no value", name);
        } else {
          if (!has_value && arguments.empty())
            fail(ErrorKind::InvalidArgument, "{} needs a value", name);
          kept.push_back(has_value ? word.substr(name.size() + 1) : take_first(arguments));
        }
      } else if (!family.take || !family.take(word, arguments)) {
        reject_flag(name);
      }
    }
    // CLI11 would take a word such as "[a,b]" for a list.
    if (operands && !arguments.empty()) arguments.pop_front();
    std::ranges::copy(arguments, std::back_inserter(operands ? *operands : kept));
    return kept;
  }

  // Reads "-j4" as "-j=4".
  void split_attached_value() {
    std::string& word = arguments.front();
    if (word.size() > 2 && word[0] == '-' && word[2] >= '0' && word[2] <= '9' &&
        find_option(word.substr(0, 2)) != nullptr)
      word.insert(2, "=");
  }

  [[noreturn]] void reject_flag(const std::string& name) const {
    std::vector<std::string_view> names = family.names ? family.names() : decltype(names)();
    names.emplace_back("--help");
    for (const Declaration& declaration : declarations) names.push_back(declaration.long_name());
    fail(ErrorKind::InvalidArgument, "unknown flag '{}'{}", name, suggestion(name, names));
  }

  CLI::App app;
  std::vector<Declaration> declarations;
  Arguments arguments;
  FlagFamily family;
  std::vector<std::string>* operands = nullptr;
};

Options::Options(std::string program, std::string_view summary, Arguments arguments)
    : parser_(std::make_unique<Parser>()) {
  parser_->app.name(std::move(program))->description(std::string(summary));
  parser_->app.set_help_flag("-h,--help", "Print this help");
  parser_->app.allow_windows_style_options(false);
  parser_->arguments = std::move(arguments);
  flag("--version", "Print the version", [] {
    print(version_text());
    throw Finished();
  });
}

Options::~Options() = default;

Dialect Options::dialect() const { return dialect_of(parser_->app.get_name()); }

void Options::flag(std::string_view name, std::string_view help, std::function<void()> action) {
  const auto introduce = [this, name = std::string(name), help = std::string(help),
                          action = std::move(action)] {
    parser_->app.add_flag_callback(name, action, help)->trigger_on_parse();
  };
  parser_->declarations.push_back({std::string(name), introduce});
}

void Options::flag(std::string_view name, std::string_view help, bool& target, bool setting) {
  flag(name, help, [&target, setting] { target = setting; });
}

void Options::value(std::string_view name, std::string_view placeholder, std::string_view help,
                    std::function<void(const std::string&)> action) {
  const auto run = [name = std::string(name), action = std::move(action)](const std::string& text) {
    try {
      action(text);
    } catch (const Failure& failure) {
      fail(ErrorKind::InvalidArgument, "{}: {}", name, failure.diagnostic.message);
    }
  };
  const auto introduce = [this, run, name = std::string(name),
                          placeholder = std::string(placeholder), help = std::string(help)] {
    parser_->app.add_option_function<std::string>(name, run, help)
        ->type_name(placeholder)
        ->trigger_on_parse();
  };
  parser_->declarations.push_back({std::string(name), introduce});
}

void Options::number(std::string_view name, std::string_view help, uint32_t& target) {
  value(name, "N", help, [&target](const std::string& text) { target = parse_count(text); });
}

void Options::family(FlagFamily flags) { parser_->family = std::move(flags); }

void Options::input(std::string& path) {
  parser_->app.add_option("FILE", path, "The input; - or none for standard input")->type_name("");
}

void Options::inputs(std::vector<std::string>& paths) {
  operands(paths);
  describe_operand("FILE...", "The inputs; - for standard input");
}

void Options::operands(std::vector<std::string>& words) { parser_->operands = &words; }

void Options::describe_operand(std::string_view name, std::string_view help) {
  parser_->app.add_option(std::string(name), CLI::callback_t(), std::string(help));
}

void Options::output(std::string& path) {
  const std::string fallback = path.empty() ? "" : " (default: " + path + ")";
  value("-o", "FILE", "The output; - for standard output" + fallback,
        [&path](const std::string& text) { path = text; });
}

void Options::target_env(std::optional<TargetEnv>& env) {
  value("--target-env", "ENV", "As in vulkan1.3, spv1.5, opencl2.2 or opengl4.5",
        [&env](const std::string& name) { env = to_target_env(name); });
}

void Options::parse() {
  const std::vector<std::string> words = parser_->sift();
  try {
    parser_->app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    print(parser_->app.help() + (parser_->family.help ? parser_->family.help() : ""));
    throw Finished();
  } catch (const CLI::ParseError& error) {
    fail(ErrorKind::InvalidArgument, "{}", error.what());
  }
}

}  // namespace spur::cli
