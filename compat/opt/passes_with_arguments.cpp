// The factories that take arguments, which become the text of a flag.
#include <fmt/format.h>

#include <algorithm>

#include "opt/pass_token.hpp"

namespace spvtools {

struct opt::DescriptorSetAndBinding {
  uint32_t descriptor_set;
  uint32_t binding;
};

namespace {

using Pass = Token::Impl;

size_t to_count(size_t number) { return std::clamp<size_t>(number, 1, UINT32_MAX); }

}  // namespace

Token CreateAggressiveDCEPass(bool preserve_interface) {
  return CreateAggressiveDCEPass(preserve_interface, false);
}

Token CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs) {
  return token(Pass{
      remove_outputs ? "--eliminate-dead-code-and-outputs" : "--eliminate-dead-code-aggressive",
      preserve_interface});
}

Token CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding>& bindings) {
  if (bindings.empty()) return CreateNullPass();
  std::string flag = "--convert-to-sampled-image=";
  for (const auto [set, binding] : bindings) flag += fmt::format("{}:{} ", set, binding);
  return token(flag);
}

Token CreateLoopFissionPass(size_t max_registers) {
  return token(fmt::format("--loop-fission={}", to_count(max_registers)));
}

Token CreateLoopFusionPass(size_t max_registers) {
  return token(fmt::format("--loop-fusion={}", to_count(max_registers)));
}

Token CreateLoopUnrollPass(bool fully_unroll, int factor) {
  if (fully_unroll) return token("--loop-unroll");
  return token(fmt::format("--loop-unroll-partial={}", std::max(factor, 1)));
}

Token CreateModifyMaximalReconvergencePass(bool add) {
  return token(fmt::format("--modify-maximal-reconvergence={}", add ? "add" : "remove"));
}

Token CreateReduceLoadSizePass(double threshold) {
  return token(fmt::format("--reduce-load-size={}", threshold));
}

Token CreateScalarReplacementPass(uint32_t size_limit) {
  return token(fmt::format("--scalar-replacement={}", size_limit));
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string>& values) {
  Pass pass{"--set-spec-const-default-value="};
  for (const auto& [id, value] : values) {
    // The flag would take what follows a space for another pair.
    if (value.find_first_of(" \t\r\n\f\v") != std::string::npos)
      pass.refusal = fmt::format("'{}' is not a value for spec id {}", value, id);
    pass.flag += fmt::format("{}:{} ", id, value);
  }
  return token(std::move(pass));
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>>& values) {
  std::string flag = "--set-spec-const-default-value=";
  for (const auto& [id, words] : values) {
    if (!words.empty()) flag += fmt::format("{}:!{} ", id, fmt::join(words, ","));
  }
  return token(flag);
}

Token CreateStructPackingPass(const char* struct_name, const char* rule) {
  return token(fmt::format("--struct-packing={}:{}", struct_name, rule));
}

Token CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to) {
  return token(fmt::format("--switch-descriptorset={}:{}", from, to));
}

Token CreateAnalyzeLiveInputPass(std::unordered_set<uint32_t>* locations,
                                 std::unordered_set<uint32_t>* built_ins) {
  return token(Pass{.flag = "--analyze-live-input", .live = {{locations, built_ins, true}}});
}

Token CreateEliminateDeadOutputStoresPass(std::unordered_set<uint32_t>* locations,
                                          std::unordered_set<uint32_t>* built_ins) {
  return token(
      Pass{.flag = "--eliminate-dead-output-stores", .live = {{locations, built_ins, false}}});
}

Token CreateInstBindlessCheckPass(uint32_t desc_set, uint32_t shader_id, bool check_length,
                                  bool check_init, bool check_buffer_bounds,
                                  bool check_texel_bounds) {
  return token(fmt::format(
      "--inst-bindless-check=set={},shader-id={},length={:d},init={:d},buffer={:d},texel={:d}",
      desc_set, shader_id, check_length, check_init, check_buffer_bounds, check_texel_bounds));
}

Token CreateInstBuffAddrCheckPass(uint32_t desc_set, uint32_t shader_id) {
  return token(fmt::format("--inst-buff-addr-check=set={},shader-id={}", desc_set, shader_id));
}

Token CreateInstDebugPrintfPass(uint32_t desc_set, uint32_t shader_id) {
  return token(fmt::format("--inst-debug-printf=set={},shader-id={}", desc_set, shader_id));
}

}  // namespace spvtools
