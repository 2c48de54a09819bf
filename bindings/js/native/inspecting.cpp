// The functions that describe a module, or Spur itself.
#include "exports.hpp"
#include "settings.hpp"
#include "specialize/steps.hpp"
#include "spur/inspect.hpp"
#include "spur/reflect.hpp"
#include "spur/text.hpp"
#include "spur/version.hpp"

namespace spur::js {
namespace {

val disassemble(val module, val options) {
  DisassembleOptions style;
  Fields fields(options, "options");
  fields.read("header", style.header);
  fields.read("indent", style.indent);
  fields.read("friendlyNames", style.friendly_names);
  fields.read("comments", style.comments);
  fields.read("offsets", style.offsets);
  fields.read("nestedIndent", style.nested_indent);
  fields.read("reorderBlocks", style.reorder_blocks);
  fields.read("color", style.color);
  fields.read("allowUnknown", style.allow_unknown);
  fields.finish();
  const Input input(module, "module");
  return to_js(input.check(spur::disassemble(input.words(), style)));
}

val validate(val module, val options) {
  std::optional<TargetEnv> env;
  ValidateOptions settings;
  Fields fields(options, "options");
  fields.read("env", env);
  fields.read("validation", settings);
  fields.read("maxErrors", settings.max_errors);
  fields.finish();
  try {
    const Input input(module, "module", env);
    return array_of(spur::validate(input.words(), env.value_or(kDefaultTargetEnv), settings),
                    [&](const ValidationError& error) { return input.locate(error); });
  } catch (const Rejection& unreadable) {
    return array_of(std::array{unreadable.diagnostic}, std::identity());
  }
}

val reflect(val module, val options) {
  std::string entry_point;
  Fields fields(options, "options");
  fields.read("entryPoint", entry_point);
  fields.finish();
  const Input input(module, "module");
  const Reflection reflection = input.check(spur::reflect(input.words()));
  return val::global("JSON").call<val>("parse",
                                       to_js(input.check(to_json(reflection, entry_point))));
}

val spec_constants(val module) {
  const Input input(module, "module");
  return array_of(input.check(spur::spec_constants(input.words())), [](const SpecConstant& it) {
    return Object()
        .set("specId", it.spec_id)
        .set("name", it.name)
        .set("type", it.type)
        .set("defaultValue", it.default_value);
  });
}

val diff(val before, val after, val options) {
  DiffOptions settings;
  Fields fields(options, "options");
  fields.read("header", settings.header);
  fields.read("indent", settings.indent);
  fields.read("ignoreOrder", settings.ignore_order);
  fields.read("ignoreSetBinding", settings.ignore_set_binding);
  fields.read("ignoreLocation", settings.ignore_location);
  fields.finish();
  const Input old_module(before, "before");
  const Input new_module(after, "after");
  const Diff changes =
      specializing::value_of(spur::diff(old_module.words(), new_module.words(), settings));
  std::string text;
  for (const DiffLine& line : changes.lines)
    text += static_cast<char>(line.change) + line.text + '\n';
  return to_js(text);
}

val control_flow_graph(val module, val options) {
  GraphOptions settings;
  Fields fields(options, "options");
  fields.read("function", settings.function);
  fields.read("instructions", settings.instructions);
  fields.finish();
  const Input input(module, "module");
  return to_js(input.check(spur::control_flow_graph(input.words(), settings)));
}

val shares_of(std::span<const Statistics::Share> shares) {
  return array_of(shares, [](const Statistics::Share& it) {
    return Object()
        .set("name", it.name)
        .set("instructions", it.instructions)
        .set("bytes", it.bytes);
  });
}

val statistics(val module) {
  const Input input(module, "module");
  const Statistics result = input.check(spur::statistics(input.words()));
  return Object()
      .set("version", result.version)
      .set("generator", result.generator)
      .set("idBound", result.id_bound)
      .set("sections", shares_of(result.sections))
      .set("functions", shares_of(result.functions))
      .set("opcodes", shares_of(result.opcodes));
}

val passes() {
  return array_of(describe_passes(), [](const PassDescription& it) {
    return Object().set("flag", it.flag).set("argument", it.argument).set("summary", it.summary);
  });
}

val environments() {
  return array_of(target_envs(), [](const TargetEnvInfo& it) { return to_js(it.name); });
}

val version() { return to_js(spur::version()); }

}  // namespace

EMSCRIPTEN_BINDINGS(inspecting) {
  Export<disassemble>::as("disassemble");
  Export<validate>::as("validate");
  Export<reflect>::as("reflect");
  Export<spec_constants>::as("specConstants");
  Export<diff>::as("diff");
  Export<control_flow_graph>::as("controlFlowGraph");
  Export<statistics>::as("statistics");
  Export<passes>::as("passes");
  Export<environments>::as("environments");
  Export<version>::as("version");
}

}  // namespace spur::js
