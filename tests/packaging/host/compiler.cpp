#include "compiler.hpp"

#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>

std::string compile(const std::string& assembly, spv_target_env env) {
  if (std::string(spvSoftwareVersionString()) != TOOLS_VERSION) return "";
  const spvtools::SpirvTools tools(env);
  std::vector<std::vector<uint32_t>> modules(1);
  std::vector<uint32_t> words;
  spvtools::Optimizer optimizer(env);
  optimizer.RegisterPerformancePasses();
  std::string text;
  const bool is_done = tools.Assemble(assembly, modules.data()) &&
                       spvtools::Link(spvtools::Context(env), modules, &words) == SPV_SUCCESS &&
                       optimizer.Run(words.data(), words.size(), &words) &&
                       tools.Disassemble(words, &text);
  return is_done ? text : "";
}
