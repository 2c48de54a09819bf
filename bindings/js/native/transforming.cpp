// The functions that make modules.
#include <algorithm>
#include <deque>

#include "exports.hpp"
#include "settings.hpp"
#include "specialize/steps.hpp"
#include "spur/link.hpp"
#include "spur/stages.hpp"
#include "spur/text.hpp"

namespace spur::js {
namespace {

using specializing::value_of;

val assemble(val text, val options) {
  AssembleOptions settings;
  Fields fields(options, "options");
  fields.read("env", settings.env);
  fields.read("preserveNumericIds", settings.preserve_numeric_ids);
  fields.finish();
  return to_js(value_of(spur::assemble(contents_of(text, "text"), settings)));
}

val optimize(val module, val passes, val options) {
  const Optimizing job(options);
  const auto pipeline = converted<Pipeline>(passes, "passes");
  const Input input(module, "module", job.env);
  return to_js(input.check(spur::optimize(input.words(), pipeline, job.settings)));
}

val specialize(val module, val constants, val passes, val options) {
  const Optimizing job(options);
  const auto values = converted<std::vector<SpecSetting>>(constants, "constants");
  const auto pipeline = converted<Pipeline>(passes, "passes");
  const Input input(module, "module", job.env);
  return to_js(input.check(spur::specialize(input.words(), values, pipeline, job.settings)));
}

val size_of(const StageSize& size) {
  return Object()
      .set("locations", size.locations)
      .set("components", size.components)
      .set("instructions", size.instructions);
}

val pipeline(val stages, val passes, val constants, val choices, val options) {
  const Optimizing job(options);
  StageChoice choice;
  Fields fields(choices, "options");
  if (const std::optional<val> names = fields.take("entryPoints")) {
    for (const auto& [element, name] : elements_of(*names, fields.name_of("entryPoints")))
      choice.entry_points.push_back(converted<std::string>(element, name));
  }
  fields.read("dropOtherStages", choice.drop_others);
  std::vector<StageModule> modules;
  for (const auto& [stage, name] : elements_of(stages, "stages")) {
    const Input input(stage, name, job.env);
    modules.push_back({name, {input.words().begin(), input.words().end()}});
  }
  std::vector<OptimizedStage> results = value_of(
      optimize_stages(modules, converted<Pipeline>(passes, "passes"), job.settings,
                      converted<std::vector<SpecSetting>>(constants, "options.constants"), choice));
  std::ranges::stable_sort(results, {}, &OptimizedStage::index);
  return array_of(results, [](const OptimizedStage& stage) {
    return Object()
        .set("kind", stage.kind)
        .set("module", stage.module.words)
        .set("before", size_of(stage.before))
        .set("after", size_of(stage.after));
  });
}

val link(val modules, val options) {
  std::optional<TargetEnv> env;
  LinkOptions settings{.validate_output = true};
  Fields fields(options, "options");
  fields.read("env", env);
  fields.read("createLibrary", settings.create_library);
  fields.read("allowPartialLinkage", settings.allow_partial_linkage);
  fields.read("allowPointerMismatch", settings.allow_pointer_mismatch);
  fields.read("useHighestVersion", settings.use_highest_version);
  fields.read("verifyIds", settings.verify_ids);
  fields.read("validateOutput", settings.validate_output);
  fields.read("validation", settings.validation);
  settings.on_warning = read_warner(fields);
  fields.finish();

  std::deque<Input> files;
  std::vector<LinkInput> inputs;
  for (const auto& [module, name] : elements_of(modules, "modules"))
    inputs.push_back({files.emplace_back(module, name, env).words(), name});
  return to_js(value_of(spur::link(inputs, settings)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(transforming) {
  Export<assemble>::as("assemble");
  Export<optimize>::as("optimize");
  Export<specialize>::as("specialize");
  Export<pipeline>::as("pipeline");
  Export<link>::as("link");
}

}  // namespace spur::js
