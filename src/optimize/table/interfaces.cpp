// The flags for descriptors, buffers and stage interfaces.
#include <set>

#include "edit/declarations.hpp"
#include "optimize/pass_table.hpp"
#include "optimize/stage_inputs.hpp"
#include "optimize/table/adapters.hpp"
#include "passes/interface/bindings.hpp"
#include "passes/interface/descriptor_switches.hpp"
#include "passes/interface/flatten_descriptors.hpp"
#include "passes/interface/next_stage.hpp"
#include "passes/interface/samplers.hpp"
#include "passes/interface/split_descriptors.hpp"
#include "passes/interface/split_stage_variables.hpp"
#include "passes/interface/struct_packing.hpp"
#include "passes/interface/trim_variables.hpp"
#include "passes/interface/untyped_pointers.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

using namespace passes;

std::pair<std::string_view, std::string_view> split_at_colon(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) fail(ErrorKind::InvalidArgument, "'{}' has no ':'", text);
  return {text.substr(0, colon), text.substr(colon + 1)};
}

std::pair<uint32_t, uint32_t> parse_pair(std::string_view text) {
  const auto [first, second] = split_at_colon(text);
  return {parse_count(first), parse_count(second)};
}

Vec<BindingPoint> parse_binding_points(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  Vec<BindingPoint> points;
  for (size_t end = 0, start; (start = text.find_first_not_of(kSpaces, end)) != text.npos;) {
    end = text.find_first_of(kSpaces, start);
    const auto [set, binding] = parse_pair(text.substr(start, end - start));
    points.push_back({set, binding});
  }
  if (points.empty()) fail(ErrorKind::InvalidArgument, "no <set>:<binding> is given");
  return points;
}

// The longer names allow explicit offsets in source code, and pack alike.
PackingRule parse_packing_rule(std::string_view argument) {
  const std::string_view name = split_at_colon(argument).second;
  if (one_of(name, "std140", "std140EnhancedLayout")) return PackingRule::Std140;
  if (one_of(name, "std430", "std430EnhancedLayout")) return PackingRule::Std430;
  if (one_of(name, "hlslCbuffer", "hlslCbufferPackOffset")) return PackingRule::HlslCbuffer;
  if (one_of(name, "scalar", "scalarEnhancedLayout")) return PackingRule::Scalar;
  fail(ErrorKind::InvalidArgument, "'{}' is not std140, std430, hlslCbuffer or scalar", name);
}

std::set<std::pair<uint32_t, uint32_t>> used_bindings(ir::Module& module) {
  std::set<std::pair<uint32_t, uint32_t>> used;
  for (const ir::Inst global : module.globals()) {
    if (const auto set = ir::decoration_value(global, Decoration::DescriptorSet))
      used.emplace(*set, ir::decoration_value(global, Decoration::Binding).value_or(0));
  }
  return used;
}

template <bool kArrays, bool kStructs>
bool split(PassContext& context) {
  return split_descriptors(context.module, {.arrays = kArrays, .structs = kStructs});
}

template <StorageClass kStorage, bool kVertexOnly>
bool trim(PassContext& context) {
  return trim_stage_variables(context.module, kStorage, kVertexOnly);
}

bool combine(PassContext& context) {
  const Vec<BindingPoint> points = parse_binding_points(context.argument);
  const auto used = used_bindings(context.module);
  for (const auto& [set, binding] : points) {
    if (!used.contains({set, binding}))
      context.not_found.push_back(fmt::format("variable at set {}, binding {}", set, binding));
  }
  return combine_image_samplers(context.module, points);
}

bool pack(PassContext& context) {
  return pack_struct(context.module, split_at_colon(context.argument).first,
                     parse_packing_rule(context.argument));
}

bool switch_set(PassContext& context) {
  const auto [from, to] = parse_pair(context.argument);
  const auto used = used_bindings(context.module);
  if (const auto first = used.lower_bound({from, 0}); first == used.end() || first->first != from)
    context.not_found.push_back("variable in set " + std::to_string(from));
  return switch_descriptor_set(context.module, from, to);
}

constexpr PassInfo kInterfaceRows[] = {
    demanded({"--convert-to-sampled-image",
              "Make a sampled image of the image, and any sampler, at each of these bindings.",
              combine, "<set>:<binding> ...",
              [](std::string_view argument) { parse_binding_points(argument); }}),
    demanded({"--convert-to-untyped", "Use untyped pointers for buffers and push constants.",
              on_module<convert_to_untyped_pointers>}),
    demanded({"--descriptor-array-scalar-replacement",
              "Give each used element of a descriptor array a variable and a binding of its own.",
              split<true, false>}),
    demanded({"--descriptor-composite-scalar-replacement",
              "Give each used member of a struct of resources a variable and a binding of its own.",
              split<false, true>}),
    demanded({"--descriptor-scalar-replacement", "Split both arrays and structs of descriptors.",
              split<true, true>}),
    {"--eliminate-dead-input-components",
     "Drop the unused trailing elements of a vertex shader's input arrays and structs.",
     trim<StorageClass::Input, true>},
    {"--eliminate-dead-input-components-any-stage",
     "Also drop unused trailing members of other stages' inputs. The previous stage may then no "
     "longer match.",
     trim<StorageClass::Input, false>},
    {"--eliminate-dead-output-components",
     "Drop the unused trailing elements of outputs. The next stage may then no longer match.",
     trim<StorageClass::Output, false>},
    {"--eliminate-dead-output-stores",
     "Remove stores to outputs other than these, as in 0,3,PointSize or none. --next-stage=FILE "
     "finds the list in the next stage's module.",
     [](PassContext& context) {
       return remove_dead_output_stores(context.module, parse_live_inputs(context.argument));
     },
     "<live outputs>", [](std::string_view argument) { parse_live_inputs(argument); }},
    demanded({"--interface-variable-scalar-replacement",
              "Split array and matrix inputs and outputs into scalars and vectors at the same "
              "locations.",
              on_module<split_stage_variables>}),
    demanded({"--legalize-multidim-array", "Give arrays of arrays of resources a single dimension.",
              [](PassContext& context) {
                return flatten_descriptor_arrays(context.module, OnObstacle::Refuse);
              }}),
    demanded({"--replace-desc-array-access-using-var-index",
              "Replace a variable index into a descriptor array by a switch over constant ones.",
              on_module<switch_on_descriptor_indexes>}),
    demanded({"--resolve-binding-conflicts",
              "Raise binding numbers until no entry point uses two variables at one binding.",
              on_module<resolve_binding_conflicts>}),
    demanded({"--split-combined-image-sampler",
              "Split each sampled image into an image and a sampler with the same binding.",
              on_module<split_image_samplers>}),
    demanded(
        {"--struct-packing",
         "Give a struct's members the lowest offsets that std140, std430, hlslCbuffer or scalar "
         "allows.",
         pack, "<name>:<rule>", [](std::string_view argument) { parse_packing_rule(argument); }}),
    {"--switch-descriptorset", "Move everything in one descriptor set to another.", switch_set,
     "<from>:<to>", [](std::string_view argument) { parse_pair(argument); }, PassKind::Structural},
};

}  // namespace

std::span<const PassInfo> interface_rows() { return kInterfaceRows; }

}  // namespace spur
