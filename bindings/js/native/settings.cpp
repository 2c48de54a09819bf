#include "settings.hpp"

#include <bit>

namespace spur::js {
namespace {

void read_limits(Fields& outer, ValidationLimits& limits) {
  Fields fields(outer.take("limits").value_or(val::undefined()), outer.name_of("limits"));
  fields.read("structMembers", limits.struct_members);
  fields.read("structDepth", limits.struct_depth);
  fields.read("localVariables", limits.local_variables);
  fields.read("globalVariables", limits.global_variables);
  fields.read("switchBranches", limits.switch_branches);
  fields.read("functionArguments", limits.function_arguments);
  fields.read("controlFlowNesting", limits.control_flow_nesting);
  fields.read("accessChainIndexes", limits.access_chain_indexes);
  fields.read("idBound", limits.id_bound);
  fields.finish();
}

void read_descriptor(Fields& outer, const char* key, DescriptorLayout& layout) {
  const std::optional<val> value = outer.take(key);
  if (!value) return;
  Fields fields(*value, outer.name_of(key));
  fields.read("size", layout.size);
  fields.read("alignment", layout.alignment);
  fields.finish();
  if (!std::has_single_bit(layout.alignment))
    fail_type(fields.name_of("alignment"), "a power of two");
}

}  // namespace

void convert(const val& value, const std::string& name, ValidateOptions& out) {
  Fields fields(value, name);
  fields.read("relaxStructStore", out.relax_struct_store);
  fields.read("relaxLogicalPointer", out.relax_logical_pointer);
  fields.read("beforeHlslLegalization", out.before_hlsl_legalization);
  fields.read("relaxBlockLayout", out.relax_block_layout);
  fields.read("uniformBufferStandardLayout", out.uniform_buffer_standard_layout);
  fields.read("scalarBlockLayout", out.scalar_block_layout);
  fields.read("workgroupScalarBlockLayout", out.workgroup_scalar_block_layout);
  fields.read("skipBlockLayout", out.skip_block_layout);
  fields.read("allowLocalSizeId", out.allow_local_size_id);
  fields.read("allowOffsetTextureOperand", out.allow_offset_texture_operand);
  fields.read("allowVulkan32BitBitwise", out.allow_vulkan_32_bit_bitwise);
  fields.read("extraRules", out.extra_rules);
  read_descriptor(fields, "bufferDescriptor", out.buffer_descriptor);
  read_descriptor(fields, "imageDescriptor", out.image_descriptor);
  read_descriptor(fields, "samplerDescriptor", out.sampler_descriptor);
  read_descriptor(fields, "tensorDescriptor", out.tensor_descriptor);
  read_limits(fields, out.limits);
  fields.finish();
}

void convert(const val& value, const std::string& name, Pipeline& out) {
  for (const auto& [flag, flag_name] : elements_of(value, name)) {
    if (const std::optional<Diagnostic> error = out.add(converted<std::string>(flag, flag_name)))
      throw Failure{*error};
  }
}

void convert(const val& value, const std::string& name, std::vector<SpecSetting>& out) {
  for (const auto& [constant, given] : entries_of(value, name)) {
    const std::string type = given.typeOf().as<std::string>();
    if (type != "string" && type != "number" && type != "bigint" && type != "boolean")
      fail_type(name + '.' + constant, "a boolean, a number or a string");
    // String() drops the sign of a zero.
    const bool is_negative_zero = val::global("Object").call<bool>("is", given, -0.0);
    out.push_back(
        {constant, is_negative_zero ? "-0" : val::global("String")(given).as<std::string>()});
  }
}

std::function<void(std::string_view)> read_warner(Fields& fields) {
  std::function<void(std::string_view)> warn = [](std::string_view message) {
    val::global("console").call<void>("warn", to_js("spur: %s"), to_js(message));
  };
  fields.read("onWarning", warn);
  return warn;
}

Optimizing::Optimizing(const val& options) : settings{.validate_output = true} {
  Fields fields(options, "options");
  fields.read("env", env);
  settings.env = env.value_or(kDefaultTargetEnv);
  fields.read("maxIdBound", settings.max_id_bound);
  fields.read("preserveBindings", settings.preserve_bindings);
  fields.read("preserveSpecConstants", settings.preserve_spec_constants);
  fields.read("preserveInterface", settings.preserve_interface);
  fields.read("strictFloat", settings.strict_float);
  fields.read("validateInput", settings.validate_input);
  fields.read("validateOutput", settings.validate_output);
  fields.read("validateAfterEachPass", settings.validate_after_each_pass);
  fields.read("validation", settings.validation);
  fields.read("bisectLimit", settings.bisect_limit);
  fields.read("onBisectStop", settings.on_bisect_stop);
  fields.read("onSnapshot", settings.on_snapshot);
  settings.on_idle_flag = settings.on_warning = read_warner(fields);
  fields.finish();
}

}  // namespace spur::js
