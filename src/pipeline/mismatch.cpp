#include "edit/declarations.hpp"
#include "pipeline/link.hpp"
#include "support/failure.hpp"

namespace spur::pipeline {
namespace {

// What the input may have been meant for: an output in its location, or one with its name.
const Varying* nearest_output(const Interface& outputs, const Varying& input) {
  const std::string name = ir::name_of(input.variable);
  const Varying* namesake = nullptr;
  for (const Varying& output : outputs.varyings) {
    for (const Cell& cell : output.cells) {
      if (cell.place.location == input.cells[0].place.location) return &output;
    }
    if (!name.empty() && ir::name_of(output.variable) == name) namesake = &output;
  }
  return namesake;
}

std::string list_outputs(const Interface& outputs) {
  std::string text;
  for (const Varying& output : outputs.varyings) text += "\n  " + output.describe();
  return text.empty() ? "it has none" : "it has:" + text;
}

}  // namespace

std::optional<std::string> find_mismatch(const Interface& outputs, std::string_view earlier,
                                         const Interface& inputs, std::string_view later) {
  std::map<Place, std::pair<const Varying*, const Cell*>> written;
  for (const Varying& output : outputs.varyings) {
    for (const Cell& cell : output.cells) written[cell.place] = {&output, &cell};
  }
  for (const Varying& input : inputs.varyings) {
    if (!input.is_read) continue;
    for (const Cell& cell : input.cells) {
      const auto found = written.find(cell.place);
      const Varying* output = nullptr;
      if (found == written.end()) {
        if (!outputs.is_complete) continue;
        output = nearest_output(outputs, input);
      } else {
        const Cell& offered = *found->second.second;
        if (offered.kind == cell.kind &&
            ((offered.qualities ^ cell.qualities) & kPerPrimitive) == 0)
          continue;
        output = found->second.first;
      }
      if (output)
        return fmt::format("'{}' reads {}, but '{}' writes {}", later, input.describe(), earlier,
                           output->describe());
      return fmt::format("'{}' reads {}, but '{}' has no output there; {}", later, input.describe(),
                         earlier, list_outputs(outputs));
    }
  }
  return std::nullopt;
}

}  // namespace spur::pipeline
