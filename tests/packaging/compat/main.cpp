// Links and optimizes the assembly on standard input through the interface of SPIRV-Tools.
#include <iostream>
#include <iterator>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>

int main() {
  const spv_target_env env = SPV_ENV_VULKAN_1_3;
  const spvtools::SpirvTools tools(env);
  std::string text(std::istreambuf_iterator<char>(std::cin), {});
  std::vector<std::vector<uint32_t>> modules(1);
  if (!tools.Assemble(text, modules.data())) return 1;

  std::vector<uint32_t> words;
  if (spvtools::Link(spvtools::Context(env), modules, &words) != SPV_SUCCESS) return 1;

  spvtools::Optimizer optimizer(env);
  optimizer.RegisterPerformancePasses();
  if (!optimizer.Run(words.data(), words.size(), &words)) return 1;

  if (!tools.Disassemble(words, &text)) return 1;
  std::cout << spvSoftwareVersionDetailsString() << '\n' << text;
}
