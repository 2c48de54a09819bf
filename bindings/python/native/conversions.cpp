#include "conversions.hpp"

#include "spur/text.hpp"

namespace spur::python {
namespace {

using namespace nb::literals;

void read_layout(const nb::dict& rules, const char* key, DescriptorLayout& layout) {
  std::pair<uint32_t, uint32_t> given;
  read(rules, key, given);
  layout = {given.first, given.second};
}

void read_limits(const nb::dict& given, ValidationLimits& limits) {
  const auto read_if_given = [&](const char* key, uint32_t& limit) {
    if (!given[key].is_none()) read(given, key, limit);
  };
  read_if_given("struct_members", limits.struct_members);
  read_if_given("struct_depth", limits.struct_depth);
  read_if_given("local_variables", limits.local_variables);
  read_if_given("global_variables", limits.global_variables);
  read_if_given("switch_branches", limits.switch_branches);
  read_if_given("function_arguments", limits.function_arguments);
  read_if_given("control_flow_nesting", limits.control_flow_nesting);
  read_if_given("access_chain_indexes", limits.access_chain_indexes);
  read_if_given("id_bound", limits.id_bound);
}

}  // namespace

void raise(ErrorKind kind, const nb::list& diagnostics) {
  const nb::object type = class_named("SpurError");
  PyErr_SetObject(type.ptr(), type(name_of(kind), diagnostics).ptr());
  throw nb::python_error();
}

void raise(const Diagnostic& diagnostic, std::string_view input, std::optional<uint32_t> line) {
  const Position& at = diagnostic.position;
  const bool is_text = diagnostic.kind == ErrorKind::InvalidText;
  const auto if_so = [](bool is_so, size_t number) {
    return is_so ? std::optional(number) : std::nullopt;
  };
  nb::list diagnostics;
  diagnostics.append(
      class_named("Diagnostic")(text_of(diagnostic.message), "input"_a = text_of(input),
                                "line"_a = is_text ? at.line + 1 : std::optional<size_t>(line),
                                "column"_a = if_so(is_text, at.column + 1),
                                "word"_a = if_so(!is_text && at.index != 0, at.index)));
  raise(diagnostic.kind, diagnostics);
}

nb::object class_named(const char* name) { return nb::module_::import_("spur").attr(name); }

nb::object text_of(std::string_view text) {
  return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "surrogateescape");
}

nb::bytes bytes_of(std::span<const uint32_t> words) {
  return nb::bytes(words.data(), words.size_bytes());
}

nb::object source_of(const std::optional<SourceLocation>& source) {
  if (!source) return nb::none();
  return class_named("SourceLocation")(text_of(source->file), source->line, source->column,
                                       text_of(source->text));
}

std::optional<TargetEnv> env_of(const nb::dict& options) {
  std::optional<std::string> name;
  read(options, "env", name);
  if (!name) return std::nullopt;
  const std::optional<TargetEnv> env = parse_target_env(*name);
  if (!env) raise({ErrorKind::InvalidArgument, "unknown environment '" + *name + "'"});
  return env;
}

ValidateOptions rules_of(const nb::dict& options) {
  ValidateOptions result;
  if (options["rules"].is_none()) return result;
  const auto rules =
      nb::cast<nb::dict>(nb::module_::import_("dataclasses").attr("asdict")(options["rules"]));
  read(rules, "relax_struct_store", result.relax_struct_store);
  read(rules, "relax_logical_pointer", result.relax_logical_pointer);
  read(rules, "before_hlsl_legalization", result.before_hlsl_legalization);
  read(rules, "relax_block_layout", result.relax_block_layout);
  read(rules, "uniform_buffer_standard_layout", result.uniform_buffer_standard_layout);
  read(rules, "scalar_block_layout", result.scalar_block_layout);
  read(rules, "workgroup_scalar_block_layout", result.workgroup_scalar_block_layout);
  read(rules, "skip_block_layout", result.skip_block_layout);
  read(rules, "allow_local_size_id", result.allow_local_size_id);
  read(rules, "allow_offset_texture_operand", result.allow_offset_texture_operand);
  read(rules, "allow_vulkan_32_bit_bitwise", result.allow_vulkan_32_bit_bitwise);
  read(rules, "extra_rules", result.extra_rules);
  read_layout(rules, "buffer_descriptor", result.buffer_descriptor);
  read_layout(rules, "image_descriptor", result.image_descriptor);
  read_layout(rules, "sampler_descriptor", result.sampler_descriptor);
  read_layout(rules, "tensor_descriptor", result.tensor_descriptor);
  read_limits(nb::cast<nb::dict>(rules["limits"]), result.limits);
  return result;
}

Pipeline pipeline_of(const std::vector<std::string>& flags) {
  Pipeline pipeline;
  for (const std::string& flag : flags) {
    if (const std::optional<Diagnostic> error = pipeline.add(flag)) raise(*error);
  }
  return pipeline;
}

std::vector<SpecSetting> settings_of(const Settings& settings) {
  std::vector<SpecSetting> result;
  for (const auto& [constant, value] : settings) result.push_back({constant, value});
  return result;
}

Input::Input(const nb::bytes& contents, std::optional<TargetEnv> env, std::string name)
    : name_(std::move(name)) {
  const std::string_view view(contents.c_str(), contents.size());
  const AssembleOptions options{
      .env = env, .preserve_numeric_ids = true, .instruction_lines = &lines_};
  words_ = value_of(without_gil([&] { return read_module(view, options); }));
}

std::optional<uint32_t> Input::line_of(std::optional<size_t> instruction) const {
  if (!instruction || *instruction >= lines_.size()) return std::nullopt;
  return lines_[*instruction] + 1;
}

}  // namespace spur::python
