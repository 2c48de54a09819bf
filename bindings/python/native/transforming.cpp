// The functions that make modules. Most give their warnings beside their result.
#include <algorithm>

#include "conversions.hpp"
#include "spur/link.hpp"
#include "spur/stages.hpp"
#include "spur/text.hpp"

namespace spur::python {
namespace {

using Flags = std::vector<std::string>;

class Warnings {
 public:
  std::function<void(std::string_view)> collector() {
    return [this](std::string_view message) { messages_.emplace_back(message); };
  }
  nb::tuple beside(const nb::object& result) const {
    nb::list messages;
    for (const std::string& message : messages_) messages.append(text_of(message));
    return nb::make_tuple(result, messages);
  }

 private:
  std::vector<std::string> messages_;
};

OptimizeOptions optimizing(const nb::dict& options, Warnings& warnings) {
  OptimizeOptions result;
  result.env = env_of(options).value_or(kDefaultTargetEnv);
  result.validation = rules_of(options);
  result.on_warning = result.on_idle_flag = warnings.collector();
  const auto read_if_given = [&](const char* key, auto& value) {
    if (options.contains(key)) read(options, key, value);
  };
  result.validate_output = true;
  read_if_given("preserve_bindings", result.preserve_bindings);
  read_if_given("preserve_spec_constants", result.preserve_spec_constants);
  read_if_given("preserve_interface", result.preserve_interface);
  read_if_given("strict_float", result.strict_float);
  read_if_given("validate_input", result.validate_input);
  read_if_given("validate_output", result.validate_output);
  read_if_given("validate_after_each_pass", result.validate_after_each_pass);
  read_if_given("max_id_bound", result.max_id_bound);
  read_if_given("bisect_limit", result.bisect_limit);
  return result;
}

nb::bytes assemble_text(const nb::bytes& text, const nb::dict& options) {
  AssembleOptions settings{.env = env_of(options)};
  read(options, "preserve_numeric_ids", settings.preserve_numeric_ids);
  const std::string_view view(text.c_str(), text.size());
  return bytes_of(value_of(without_gil([&] { return assemble(view, settings); })));
}

nb::tuple optimize_module(const nb::bytes& module, const Flags& passes, const nb::dict& options) {
  Warnings warnings;
  const OptimizeOptions settings = optimizing(options, warnings);
  const Pipeline pipeline = pipeline_of(passes);
  const Input input(module, env_of(options));
  auto result = without_gil([&] { return optimize(input.words(), pipeline, settings); });
  return warnings.beside(bytes_of(input.value_of(std::move(result))));
}

nb::tuple specialize_module(const nb::bytes& module, const Settings& constants, const Flags& passes,
                            const nb::dict& options) {
  Warnings warnings;
  const OptimizeOptions settings = optimizing(options, warnings);
  const Pipeline pipeline = pipeline_of(passes);
  const Input input(module, env_of(options));
  auto result = without_gil(
      [&] { return specialize(input.words(), settings_of(constants), pipeline, settings); });
  return warnings.beside(bytes_of(input.value_of(std::move(result))));
}

std::vector<Input> inputs_of(const std::vector<nb::bytes>& modules, const std::string& name,
                             const nb::dict& options) {
  std::vector<Input> inputs;
  inputs.reserve(modules.size());
  for (const nb::bytes& module : modules)
    inputs.emplace_back(module, env_of(options), name + '[' + std::to_string(inputs.size()) + ']');
  return inputs;
}

nb::object size_of(const StageSize& size) {
  return class_named("StageSize")(size.locations, size.components, size.instructions);
}

nb::tuple optimize_pipeline(const std::vector<nb::bytes>& modules, const Settings& constants,
                            const Flags& passes, const std::vector<std::string>& entry_points,
                            bool drop_others, const nb::dict& options) {
  Warnings warnings;
  const OptimizeOptions settings = optimizing(options, warnings);
  const Pipeline pipeline = pipeline_of(passes);
  std::vector<StageModule> stages;
  for (const Input& input : inputs_of(modules, "stages", options))
    stages.push_back({input.name(), input.words()});
  std::vector<OptimizedStage> optimized = value_of(without_gil([&] {
    return optimize_stages(stages, pipeline, settings, settings_of(constants),
                           {entry_points, drop_others});
  }));
  std::ranges::stable_sort(optimized, {}, &OptimizedStage::index);
  nb::list results;
  for (const OptimizedStage& stage : optimized) {
    results.append(class_named("Stage")(stage.kind, bytes_of(stage.module.words),
                                        size_of(stage.before), size_of(stage.after)));
  }
  return warnings.beside(results);
}

nb::tuple link_modules(const std::vector<nb::bytes>& modules, const nb::dict& options) {
  Warnings warnings;
  LinkOptions settings{.on_warning = warnings.collector(), .validation = rules_of(options)};
  read(options, "create_library", settings.create_library);
  read(options, "allow_partial_linkage", settings.allow_partial_linkage);
  read(options, "allow_pointer_mismatch", settings.allow_pointer_mismatch);
  read(options, "use_highest_version", settings.use_highest_version);
  read(options, "validate_output", settings.validate_output);
  const std::vector<Input> inputs = inputs_of(modules, "modules", options);
  std::vector<LinkInput> parts;
  parts.reserve(inputs.size());
  for (const Input& input : inputs) parts.push_back({input.words(), input.name()});
  return warnings.beside(bytes_of(value_of(without_gil([&] { return link(parts, settings); }))));
}

}  // namespace

void bind_transforming(nb::module_& module) {
  module.def("assemble", assemble_text);
  module.def("optimize", optimize_module);
  module.def("specialize", specialize_module);
  module.def("pipeline", optimize_pipeline);
  module.def("link", link_modules);
}

}  // namespace spur::python
