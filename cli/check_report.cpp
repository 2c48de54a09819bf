#include "check_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace spur::cli {
namespace {

using Json = nlohmann::ordered_json;

const char* name_of(CheckReport::Verdict verdict) {
  return verdict == CheckReport::Verdict::Same      ? "same"
         : verdict == CheckReport::Verdict::Differs ? "differs"
                                                    : "undecided";
}

std::string describe(const Difference& difference) {
  constexpr size_t kMostInputs = 24;
  std::string text = fmt::format("in '{}', {}\n", difference.entry_point, difference.what);
  if (!difference.before.empty())
    text += fmt::format("  before: {}\n  after:  {}\n", difference.before, difference.after);
  if (difference.place_before)
    text += cli::describe(*difference.place_before, "before, written by ");
  if (difference.place_after)
    text += cli::describe(*difference.place_after,
                          difference.before.empty() ? "at " : "after, written by ");
  const std::span<const NamedValue> inputs = difference.inputs;
  if (!inputs.empty()) text += "inputs:\n";
  for (const NamedValue& input : inputs.first(std::min(inputs.size(), kMostInputs)))
    text += fmt::format("  {} = {}\n", input.place, input.value);
  if (inputs.size() > kMostInputs)
    text += fmt::format("  and {} more; --format json lists all\n", inputs.size() - kMostInputs);
  return text;
}

Json json_of(const CodePlace& place) {
  Json json = {{"instruction", place.instruction}};
  if (place.source) json["source"] = {{"file", place.source->file}, {"line", place.source->line}};
  return json;
}

Json json_of(const Difference& difference) {
  Json json = {{"entry_point", difference.entry_point}, {"what", difference.what}};
  if (!difference.before.empty())
    json.update({{"before", difference.before}, {"after", difference.after}});
  if (difference.place_before) json["place_before"] = json_of(*difference.place_before);
  if (difference.place_after) json["place_after"] = json_of(*difference.place_after);
  Json& inputs = json["inputs"] = Json::array();
  for (const NamedValue& input : difference.inputs)
    inputs.push_back({{"place", input.place}, {"value", input.value}});
  return json;
}

}  // namespace

std::string describe(const CodePlace& place, std::string_view label) {
  std::string text = fmt::format("  {}{}\n", label, place.instruction);
  if (const std::optional<SourceLocation>& source = place.source)
    text += fmt::format("    from {}:{}{}{}\n", source->file, source->line,
                        source->text.empty() ? "" : ": ", source->text);
  return text;
}

std::string describe(const RunFault& fault) {
  if (!fault.place) return fault.message;
  std::string text = fmt::format("in invocation {}, {}\n{}", fault.invocation, fault.message,
                                 describe(*fault.place));
  text.pop_back();
  return text;
}

std::string to_text(const CheckReport& report) {
  const std::string detail = report.difference ? describe(*report.difference)
                             : report.verdict == CheckReport::Verdict::Undecided
                                 ? report.reason + '\n'
                                 : fmt::format("{} runs reached {} of {} blocks\n", report.runs,
                                               report.blocks_reached, report.blocks);
  return fmt::format("{}: {}", name_of(report.verdict), detail);
}

std::string to_json(const CheckReport& report) {
  Json json = {{"verdict", name_of(report.verdict)},
               {"runs", report.runs},
               {"blocks_reached", report.blocks_reached},
               {"blocks", report.blocks}};
  if (!report.reason.empty()) json["reason"] = report.reason;
  if (report.difference) json["difference"] = json_of(*report.difference);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace spur::cli
