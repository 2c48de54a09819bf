#include "pass_flags.hpp"

#include <algorithm>

#include "input.hpp"
#include "optimize/pass_table.hpp"
#include "spur/stage_inputs.hpp"
#include "support/failure.hpp"
#include "support/platform.hpp"
#include "text/file_kind.hpp"
#include "text/scanner.hpp"

namespace spur::cli {
namespace {

constexpr std::string_view kConfigFlag = "-Oconfig";
constexpr std::string_view kNextStageFlag = "--next-stage";

// Flags separated by white space. A word that begins with # comments out the rest of its line.
Arguments read_config(const std::string& path) {
  const std::string contents = platform::read_file(path);
  if (text::is_utf16(contents))
    fail(ErrorKind::InvalidArgument, "'{}' is UTF-16 text; save it as UTF-8", path);
  constexpr std::string_view kSpace = " \t\r\n";
  const std::string_view text = text::without_byte_order_mark(contents);
  Arguments words;
  for (size_t at = 0; (at = text.find_first_not_of(kSpace, at)) != std::string_view::npos;) {
    const bool is_comment = text[at] == '#';
    const std::string_view word =
        text.substr(at, text.find_first_of(is_comment ? "\r\n" : kSpace, at) - at);
    at += word.size();
    if (is_comment) continue;
    if (word.starts_with(kConfigFlag))
      fail(ErrorKind::InvalidArgument, "'{}' may not use {} itself", path, kConfigFlag);
    if (words.empty() && !word.starts_with('-'))
      fail(ErrorKind::InvalidArgument, "'{}' should list flags, but has {}", path,
           text::quoted(word));
    words.emplace_back(word);
  }
  return words;
}

std::string flag_for_next_stage(const std::string& path) {
  Input input(path);
  return dead_output_stores_flag(input.check(live_inputs(input.read_module())));
}

bool take_pass(Pipeline& pipeline, std::string flag, Arguments& rest) {
  const std::string name = flag.substr(0, flag.find('='));
  const PassInfo* pass = find_pass(name);
  if (!pass && name != kConfigFlag && name != kNextStageFlag) return false;
  const bool needs_argument =
      !pass || (!pass->argument.empty() && !pass->argument.starts_with('['));
  if (needs_argument && flag == name) {
    if (rest.empty()) fail(ErrorKind::InvalidArgument, "{} needs a value", name);
    flag = fmt::format("{}={}", name, take_first(rest));
  }
  if (name == kNextStageFlag) flag = flag_for_next_stage(flag.substr(name.size() + 1));
  if (name == kConfigFlag) {
    const Arguments words = read_config(flag.substr(name.size() + 1));
    rest.insert(rest.begin(), words.begin(), words.end());
  } else if (const std::optional<Diagnostic> error = pipeline.add(flag)) {
    throw Failure{*error};
  }
  return true;
}

std::vector<std::string_view> flag_names() {
  std::vector<std::string_view> names = {kConfigFlag, kNextStageFlag};
  for (const PassDescription& pass : describe_passes()) names.push_back(pass.flag);
  return names;
}

std::string help() {
  return fmt::format(
      "Passes run in the order given. {}=FILE reads more flags from a file.\n"
      "{}=FILE removes the stores to outputs that the stage in FILE does not read.\n\n{}",
      kConfigFlag, kNextStageFlag, list_passes());
}

}  // namespace

FlagFamily pass_flags(Pipeline& pipeline) {
  const auto take = [&pipeline](const std::string& flag, Arguments& rest) {
    return take_pass(pipeline, flag, rest);
  };
  return {take, flag_names, help};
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

}  // namespace spur::cli
