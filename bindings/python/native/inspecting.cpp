// The functions that only read a module.
#include "conversions.hpp"
#include "spur/reflect.hpp"
#include "spur/text.hpp"

namespace spur::python {
namespace {

using namespace nb::literals;

nb::object disassemble_module(const nb::bytes& module, const nb::dict& options) {
  DisassembleOptions settings;
  read(options, "header", settings.header);
  read(options, "indent", settings.indent);
  read(options, "friendly_names", settings.friendly_names);
  read(options, "comments", settings.comments);
  read(options, "offsets", settings.offsets);
  read(options, "nested_indent", settings.nested_indent);
  read(options, "reorder_blocks", settings.reorder_blocks);
  const Input input(module, std::nullopt);
  return text_of(input.value_of(without_gil([&] { return disassemble(input.words(), settings); })));
}

void validate_module(const nb::bytes& module, const nb::dict& options) {
  const std::optional<TargetEnv> env = env_of(options);
  const ValidateOptions rules = rules_of(options);
  const Input input(module, env);
  const std::vector<ValidationError> errors =
      without_gil([&] { return validate(input.words(), env.value_or(kDefaultTargetEnv), rules); });
  if (errors.empty()) return;
  nb::list diagnostics;
  for (const ValidationError& error : errors) {
    diagnostics.append(class_named("Diagnostic")(
        text_of(error.message), "line"_a = input.line_of(error.instruction_index),
        "word"_a = error.word_offset != 0 ? std::optional(error.word_offset) : std::nullopt,
        "vuid"_a = error.vuid, "instruction"_a = text_of(error.instruction),
        "function"_a = text_of(error.function), "source"_a = source_of(error.source)));
  }
  raise(to_diagnostic(errors[0]).kind, diagnostics);
}

nb::object reflect_module(const nb::bytes& module, const std::string& entry_point) {
  const Input input(module, std::nullopt);
  const Reflection reflection = input.value_of(without_gil([&] { return reflect(input.words()); }));
  return text_of(value_of(without_gil([&] { return to_json(reflection, entry_point); })));
}

}  // namespace

void bind_inspecting(nb::module_& module) {
  module.def("disassemble", disassemble_module);
  module.def("validate", validate_module);
  module.def("reflect", reflect_module);
}

}  // namespace spur::python
