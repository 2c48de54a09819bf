#include "sketch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "spur/text.hpp"

namespace spur::test {
namespace {

constexpr const char* kCommon = R"(
%void = OpTypeVoid
%action = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec3 = OpTypeVector %float 3
%vec4 = OpTypeVector %float 4
%uvec3 = OpTypeVector %uint 3
%true = OpConstantTrue %bool
%u0 = OpConstant %uint 0
%u1 = OpConstant %uint 1
%u2 = OpConstant %uint 2
%u3 = OpConstant %uint 3
%f1 = OpConstant %float 1
%v2 = OpConstantNull %vec2
%v3 = OpConstantNull %vec3
%v4 = OpConstantNull %vec4
)";

enum Section {
  kCapabilities,
  kExtensions,
  kImports,
  kModel,
  kEntries,
  kModes,
  kStrings,
  kDecorations,
  kGlobals,
  kBody,
  kCount
};

Section section_of(const std::string& line) {
  const auto has = [&line](const char* text) { return line.find(text) != std::string::npos; };
  if (has("OpCapability")) return kCapabilities;
  if (has("OpExtension")) return kExtensions;
  if (has("OpExtInstImport")) return kImports;
  if (has("OpMemoryModel")) return kModel;
  if (has("OpEntryPoint")) return kEntries;
  if (has("OpExecutionMode")) return kModes;
  if (has("OpString")) return kStrings;
  if (has("Decorate")) return kDecorations;
  const bool is_global = has("OpType") || has("OpConstant") || has("OpSpecConstant") ||
                         has("DebugSource") || has("DebugType") ||
                         (has("Variable") && !has(" Function"));
  return is_global ? kGlobals : kBody;
}

std::string choose(std::string sketch, bool is_valid) {
  for (size_t open = 0; (open = sketch.find('<')) != std::string::npos;) {
    const size_t bar = sketch.find('|', open);
    const size_t close = sketch.find('>', bar);
    const std::string choice = is_valid ? sketch.substr(open + 1, bar - open - 1)
                                        : sketch.substr(bar + 1, close - bar - 1);
    sketch.replace(open, close - open + 1, choice);
  }
  return sketch;
}

// The sketches cover more of the grammar than any other test, so they seed the fuzzer.
void offer_as_seed(const std::string& module) {
  const char* folder = std::getenv("SPUR_SEED_FOLDER");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr) return;
  const std::string name = std::to_string(std::hash<std::string>()(module));
  std::ofstream(std::string(folder) + "/" + name + ".spvasm") << module;
}

}  // namespace

std::vector<uint32_t> complete(const std::string& sketch, TargetEnv env) {
  std::string text = sketch;
  std::ranges::replace(text, ';', '\n');
  const size_t split = std::min(text.find("---"), text.size());
  std::array<std::string, kCount> sections;
  std::istringstream lines(text.substr(0, split));
  for (std::string line; std::getline(lines, line);) sections[section_of(line)] += line + '\n';

  if (describe(env).api == ClientApi::OpenCl) {
    sections[kCapabilities] += "OpCapability Kernel\nOpCapability Addresses\n";
    sections[kModel] = "OpMemoryModel Physical32 OpenCL\nOpEntryPoint Kernel %main \"main\"\n";
  } else {
    sections[kCapabilities] += "OpCapability Shader\n";
    if (sections[kModel].empty()) sections[kModel] = "OpMemoryModel Logical GLSL450\n";
    if (sections[kEntries].empty())
      sections[kEntries] =
          "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1\n";
  }
  sections[kGlobals] =
      kCommon + sections[kGlobals] + "%main = OpFunction %void None %action\n%entry = OpLabel\n";
  std::string module;
  for (const std::string& section : sections) module += section;
  module += "OpReturn\nOpFunctionEnd\n" + text.substr(std::min(split + 3, text.size()));

  offer_as_seed(fmt::format("; Version: 1.{}\n{}", describe(env).spirv_minor, module));

  const Result<std::vector<uint32_t>> words = assemble(module, {.env = env});
  if (!words) throw std::runtime_error(words.error().message);
  return *words;
}

std::string verdict(const std::string& sketch, TargetEnv env, const ValidateOptions& options) {
  const std::vector<ValidationError> errors = validate(complete(sketch, env), env, options);
  return errors.empty() ? "valid" : errors[0].message;
}

void expect_contrast(const Contrast& contrast) {
  EXPECT_EQ(verdict(choose(contrast.sketch, true), contrast.env), "valid");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, contrast.complaint,
                      verdict(choose(contrast.sketch, false), contrast.env));
}

}  // namespace spur::test
