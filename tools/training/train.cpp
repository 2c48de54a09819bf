// Runs the library on typical shaders, so that the compiler learns which of its paths are common.
#include <cstdio>

#include "spur/optimize.hpp"
#include "spur/text.hpp"
#include "support/failure.hpp"
#include "support/platform.hpp"

namespace spur {
namespace {

// The compiler takes what runs only a few times for cold.
constexpr int kRepeats = 50;

template <typename T>
T value_of(Result<T> result) {
  if (!result) throw Failure{result.error()};
  return std::move(*result);
}

std::vector<uint32_t> run(std::string_view recipe, std::span<const uint32_t> module) {
  Pipeline pipeline;
  if (const std::optional<Diagnostic> error = pipeline.add(recipe)) throw Failure{*error};
  return value_of(optimize(module, pipeline, {.env = TargetEnv::Vulkan1_1}));
}

void train_on(const std::string& path) {
  const std::vector<uint32_t> module = value_of(assemble(platform::read_file(path)));
  run("-Os", module);
  // Many front ends hand over modules that they have optimized already.
  const std::vector<uint32_t> optimized = run("--legalize-hlsl", module);
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    run("-O", repeat % 3 == 0 ? optimized : module);
    value_of(assemble(value_of(disassemble(module, {.friendly_names = repeat % 2 == 0}))));
  }
}

}  // namespace
}  // namespace spur

int main(int argc, char** argv) try {
  for (int i = 1; i < argc; ++i) spur::train_on(argv[i]);
} catch (const spur::Failure& failure) {
  std::fprintf(stderr, "training failed: %s\n", failure.diagnostic.message.c_str());
  return 1;
}
