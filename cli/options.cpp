#include "options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <list>
#include <utility>

#include "optimize/pass_table.hpp"
#include "support/failure.hpp"
#include "text/characters.hpp"

namespace spur::cli {
namespace {

TargetEnv to_target_env(const std::string& name) {
  if (const std::optional<TargetEnv> env = parse_target_env(name)) return *env;
  std::vector<std::string_view> names;
  for (const TargetEnvInfo& info : target_envs()) names.emplace_back(info.name);
  fail(ErrorKind::InvalidArgument, "unknown environment '{}'{}", name, suggestion(name, names));
}

// CLI11 would read SPIRV-Tools' -Os as -O -s, a misspelt -out as -o ut, and --flag= as --flag. So
// it is given such words in a disguise, which is taken off whatever it hands back.
constexpr std::string_view kOneDash = "--one-dash";
constexpr char kEndOfValue = '\0';

bool is_flag(std::string_view word) { return word.size() > 1 && word[0] == '-'; }

std::string disguised(std::string word) {
  if (!is_flag(word)) return word;
  if (word.find('=') != std::string::npos) word += kEndOfValue;
  return word.size() > 2 && word[1] != '-' ? word.insert(0, kOneDash) : word;
}

std::string undisguised(std::string word) {
  if (word.ends_with(kEndOfValue)) word.pop_back();
  return word.starts_with(kOneDash) ? word.erase(0, kOneDash.size()) : word;
}

enum class Takes : uint8_t { Nothing, Value, ValueAfterEquals };

struct Declaration {
  std::string name;  // As in "--force" or "-f,--force".
  Takes takes;
  std::string placeholder;
  std::string help;  // If empty, the help leaves it out.
  std::function<void(const std::optional<std::string>&)> action;

  std::string_view long_name() const { return std::string_view(name).substr(name.find(',') + 1); }
  bool is_called(std::string_view flag) const {
    const std::string_view all = name;
    return all.size() > 2 && all[2] == ',' ? flag == all.substr(0, 2) || flag == all.substr(3)
                                           : flag == all;
  }
  // All names that CLI11 may meet it under.
  std::string disguised_names() const {
    if (name[1] == '-') return name;
    const std::string one_dash = std::string(kOneDash) + name.substr(0, name.find(','));
    return name.size() == 2 || name[2] == ',' ? name + ',' + one_dash : one_dash;
  }
};

}  // namespace

struct Options::Parser {
  const Declaration* find_declared(std::string_view flag) const {
    const auto found =
        std::ranges::find_if(declarations, [&](const Declaration& d) { return d.is_called(flag); });
    return found == declarations.end() ? nullptr : &*found;
  }

  const Declaration* find(std::string_view flag) const {
    if (declare_late && !find_declared(flag)) declare_late(flag);
    return find_declared(flag);
  }

  // As in "-j4".
  bool has_attached_number(std::string_view word) const {
    const bool has_digit = is_flag(word) && word.size() > 2 && text::is_digit(word[2]);
    const Declaration* declaration = has_digit ? find(word.substr(0, 2)) : nullptr;
    return declaration && declaration->takes == Takes::Value;
  }

  void parse(const Arguments& words) const {
    CLI::App app;
    app.set_help_flag();
    app.allow_extras()->allow_windows_style_options(false);
    // Telling CLI11 of every option takes longer than optimizing a typical shader, so it only
    // learns of those that may be among the words.
    std::vector<const Declaration*> known;
    Arguments last_first;
    for (const std::string& word : words) {
      const bool is_joined = has_attached_number(word);
      last_first.push_back(is_joined ? word : disguised(word));
      const Declaration* declaration =
          is_flag(word) ? find(word.substr(0, is_joined ? 2 : word.find('='))) : nullptr;
      if (declaration && std::ranges::count(known, declaration) == 0)
        introduce(app, *known.emplace_back(declaration));
    }
    std::ranges::reverse(last_first);
    try {
      app.parse(std::move(last_first));
    } catch (const CLI::ArgumentMismatch&) {
      fail(ErrorKind::InvalidArgument, "{} needs a value", words.back());
    }
    take_operands(app.remaining());
  }

  void introduce(CLI::App& app, const Declaration& declaration) const {
    const auto act = [this, &declaration](const CLI::results_t& results) {
      const bool has_equals = results.back().ends_with(kEndOfValue);
      if (declaration.takes == Takes::Nothing && has_equals)
        fail(ErrorKind::InvalidArgument, "{} takes no value", declaration.long_name());
      if (declaration.takes == Takes::Value && !has_equals && find(undisguised(results.back()))) {
        fail(ErrorKind::InvalidArgument, "{} needs a value, but the flag {} follows it",
             declaration.name, undisguised(results.back()));
      }
      const bool has_value = has_equals || declaration.takes == Takes::Value;
      declaration.action(has_value ? std::optional(undisguised(results.back())) : std::nullopt);
      return true;
    };
    app.add_option(declaration.disguised_names(), CLI::callback_t(act))
        ->expected(declaration.takes == Takes::Value ? 1 : 0)
        ->trigger_on_parse();
  }

  // They are what CLI11 leaves over. As its positionals, a name such as "[a,b]" would be a list.
  void take_operands(const Arguments& left_over) const {
    bool are_flags_over = false;
    for (const std::string& disguise : left_over) {
      const std::string word = undisguised(disguise);
      if (are_flags_over || !is_flag(word)) {
        take_operand(word);
      } else if (word == "--") {
        are_flags_over = true;
      } else {
        reject_flag(word.substr(0, word.find('=')));
      }
    }
  }

  [[noreturn]] void reject_flag(const std::string& flag) const {
    if (declare_late) declare_late(std::nullopt);
    std::vector<std::string_view> names;
    for (const Declaration& declaration : declarations) names.push_back(declaration.long_name());
    fail(ErrorKind::InvalidArgument, "unknown flag '{}'{}", flag, suggestion(flag, names));
  }

  std::string help() const {
    CLI::App app(summary, program);
    app.set_help_flag();
    for (const auto& [name, text] : operands) app.add_option(name, CLI::callback_t(), text);
    for (const Declaration& declaration : declarations) {
      if (declaration.help.empty()) continue;
      app.add_option(declaration.name, CLI::callback_t(), declaration.help)
          ->expected(declaration.takes == Takes::Value ? 1 : 0)
          ->type_name(declaration.placeholder);
    }
    return app.help() + (epilogue ? epilogue() : "");
  }

  std::string program;
  std::string summary;
  Arguments arguments;
  std::list<Declaration> declarations;  // It may grow while one of them acts.
  std::function<void(std::optional<std::string_view>)> declare_late;
  std::vector<std::pair<std::string, std::string>> operands;  // Their names and help.
  std::function<void(const std::string&)> take_operand;
  std::function<std::string()> epilogue;
};

Options::Options(std::string program, std::string_view summary, Arguments arguments)
    : parser_(new Parser{std::move(program), std::string(summary), std::move(arguments)}) {
  flag("-h,--help", "Print this help", [this] {
    print(parser_->help());
    throw Finished();
  });
  flag("--version", "Print the version", [] {
    print(version_text());
    throw Finished();
  });
}

Options::~Options() = default;

Dialect Options::dialect() const { return dialect_of(parser_->program); }

void Options::flag(std::string_view name, std::string_view help, std::function<void()> action) {
  parser_->declarations.push_back({std::string(name), Takes::Nothing, "", std::string(help),
                                   [action = std::move(action)](const auto&) { action(); }});
}

void Options::flag(std::string_view name, std::string_view help, bool& target, bool setting) {
  flag(name, help, [&target, setting] { target = setting; });
}

void Options::value(std::string_view name, std::string_view placeholder, std::string_view help,
                    std::function<void(const std::string&)> action) {
  const auto run = [name = std::string(name),
                    action = std::move(action)](const std::optional<std::string>& text) {
    try {
      action(*text);
    } catch (const Failure& failure) {
      fail(ErrorKind::InvalidArgument, "{}: {}", name, failure.diagnostic.message);
    }
  };
  parser_->declarations.push_back(
      {std::string(name), Takes::Value, std::string(placeholder), std::string(help), run});
}

void Options::number(std::string_view name, std::string_view help, uint32_t& target) {
  value(name, "N", help, [&target](const std::string& text) { target = parse_count(text); });
}

void Options::unlisted(std::string_view name, bool needs_value,
                       std::function<void(const std::optional<std::string>&)> action) {
  parser_->declarations.push_back({std::string(name),
                                   needs_value ? Takes::Value : Takes::ValueAfterEquals, "", "",
                                   std::move(action)});
}

void Options::on_undeclared(std::function<void(std::optional<std::string_view>)> declare) {
  parser_->declare_late = std::move(declare);
}

void Options::epilogue(std::function<std::string()> text) { parser_->epilogue = std::move(text); }

void Options::input(std::string& path) {
  describe_operand("FILE", "The input; - or none for standard input");
  parser_->take_operand = [&path, is_given = false](const std::string& word) mutable {
    if (std::exchange(is_given, true))
      fail(ErrorKind::InvalidArgument, "'{}' is a second input, after '{}'", word, path);
    path = word;
  };
}

void Options::inputs(std::vector<std::string>& paths) {
  operands(paths);
  describe_operand("FILE...", "The inputs; - for standard input");
}

void Options::operands(std::vector<std::string>& words) {
  parser_->take_operand = [&words](const std::string& word) { words.push_back(word); };
}

void Options::describe_operand(std::string_view name, std::string_view help) {
  parser_->operands.emplace_back(name, help);
}

void Options::output(std::string& path) {
  const std::string fallback = path.empty() ? "" : " (default: " + path + ")";
  value("-o", "FILE", "The output; - for standard output" + fallback,
        [&path](const std::string& text) { path = text; });
}

void Options::output(std::optional<std::string>& path, std::string_view fallback) {
  value("-o", "FILE", fmt::format("The output; - for standard output (default: {})", fallback),
        [&path](const std::string& text) { path = text; });
}

void Options::target_env(std::optional<TargetEnv>& env) {
  value("--target-env", "ENV", "As in vulkan1.3, spv1.5, opencl2.2 or opengl4.5",
        [&env](const std::string& name) { env = to_target_env(name); });
}

void Options::parse() { parse(parser_->arguments); }

void Options::parse(const Arguments& words) { parser_->parse(words); }

}  // namespace spur::cli
