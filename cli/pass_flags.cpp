#include "pass_flags.hpp"

#include <algorithm>
#include <utility>

#include "optimize/pass_table.hpp"
#include "optimize/stage_inputs.hpp"
#include "support/failure.hpp"
#include "text/scanner.hpp"

namespace spur::cli {
namespace {

constexpr std::string_view kConfigFlag = "-Oconfig";
constexpr std::string_view kNextStageFlag = "--next-stage";

// Words separated by white space, which may stand between double quotes. One that begins with #
// comments out the rest of its line.
Arguments words_of(const std::string& line, const std::string& path) {
  Arguments words;
  bool is_in_word = false;
  bool is_in_quotes = false;
  for (const char c : line) {
    if (c == '#' && !is_in_word) break;
    const bool was_in_word = std::exchange(is_in_word, is_in_quotes || !text::is_space(c));
    if (is_in_word && !was_in_word) words.emplace_back();
    if (c == '"') {
      is_in_quotes = !is_in_quotes;
    } else if (is_in_word) {
      words.back() += c;
    }
  }
  if (is_in_quotes)
    fail(ErrorKind::InvalidArgument, "'{}' has no closing quote in {}", path, text::quoted(line));
  return words;
}

Arguments read_config(const std::string& path) {
  Arguments words;
  for (const std::string& line : read_lines(path))
    std::ranges::move(words_of(line, path), std::back_inserter(words));
  for (const std::string& word : words) {
    if (word.starts_with(kConfigFlag))
      fail(ErrorKind::InvalidArgument, "'{}' may not use {} itself", path, kConfigFlag);
  }
  if (!words.empty() && !words[0].starts_with('-'))
    fail(ErrorKind::InvalidArgument, "'{}' should list flags, but has {}", path,
         text::quoted(words[0]));
  return words;
}

std::string list_passes() {
  std::string text;
  for (const PassDescription& pass : describe_passes()) {
    std::string argument(pass.argument);
    if (!argument.empty()) argument.insert(argument.starts_with('[') ? 1 : 0, 1, '=');
    text += fmt::format("{}{}\n    {}\n", pass.flag, argument, pass.summary);
  }
  return text;
}

std::string help() {
  return fmt::format(
      "Passes run in the order given. {}=FILE reads more flags from a file.\n"
      "{}=FILE removes the stores to outputs that the stage in FILE does not read.\n\n{}",
      kConfigFlag, kNextStageFlag, list_passes());
}

void append(Pipeline& pipeline, std::string_view flag) {
  if (const std::optional<Diagnostic> error = pipeline.add(flag)) throw Failure{*error};
}

}  // namespace

PassFlags::PassFlags(Options& options) {
  options.flag("--list-passes", "List the passes", [] {
    print(list_passes());
    throw Finished();
  });
  options.epilogue(help);
  options.unlisted(kConfigFlag, true, [this, &options](const auto& path) {
    sources_.push_back(*path);
    const Arguments words = read_config(*path);
    if (words.empty()) print_warning(options.dialect(), *path, "the file lists no flag");
    options.parse(words);
  });
  options.unlisted(kNextStageFlag, true, [this](const auto& path) { add_next_stage(*path); });
  const auto declare = [this, &options](std::string_view flag, std::string_view argument) {
    const bool needs_value = !argument.empty() && !argument.starts_with('[');
    options.unlisted(flag, needs_value, [this, flag](const auto& value) {
      add({value ? fmt::format("{}={}", flag, *value) : std::string(flag)});
    });
  };
  options.on_undeclared([declare](std::optional<std::string_view> flag) {
    if (!flag) {
      for (const PassDescription& pass : describe_passes()) declare(pass.flag, pass.argument);
    } else if (const PassInfo* pass = find_pass(*flag)) {
      declare(pass->flag, pass->argument);
    }
  });
}

void PassFlags::add(Step step) {
  append(whole_, step.flag);
  steps_.push_back(std::move(step));
}

void PassFlags::add_next_stage(const std::string& path) {
  sources_.push_back(path);
  Input input(path);
  const std::span<const uint32_t> words = input.read_module();
  add({dead_output_stores_flag(input.check(live_inputs(words))),
       input.name(),
       {words.begin(), words.end()}});
}

const Pipeline& PassFlags::pipeline_without_next_stage() const {
  if (!std::ranges::all_of(steps_, &std::string::empty, &Step::next_path))
    fail(ErrorKind::InvalidArgument, "{} does not apply here; give that stage as an input",
         kNextStageFlag);
  return whole_;
}

Pipeline PassFlags::pipeline_for(const Input& input, std::span<const uint32_t> module,
                                 const std::function<void(std::string_view)>& warn) const {
  if (std::ranges::all_of(steps_, &std::string::empty, &Step::next_path)) return whole_;
  Pipeline pipeline;
  for (const Step& step : steps_) {
    const std::optional<std::string> mismatch =
        step.next_path.empty() ? std::nullopt
                               : input.check(stage_mismatch(module, step.next_module));
    if (mismatch) {
      warn(fmt::format("'{}' does not fit as the next stage, so no store is removed for it: {}",
                       step.next_path, *mismatch));
    } else {
      append(pipeline, step.flag);
    }
  }
  return pipeline;
}

}  // namespace spur::cli
