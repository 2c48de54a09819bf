// Runs the library on typical shaders, so that the compiler learns which of its paths are common.
#include <cstdio>

#include "platform/files.hpp"
#include "spur/optimize.hpp"
#include "spur/text.hpp"
#include "spur/validate.hpp"
#include "support/failure.hpp"

namespace spur {
namespace {

// The compiler takes what runs only a few times for cold.
constexpr int kRepeats = 50;

template <typename T>
T value_of(Result<T> result) {
  if (!result) throw Failure{result.error()};
  return std::move(*result);
}

std::vector<uint32_t> run(std::string_view recipe, std::span<const uint32_t> module,
                          const OptimizeOptions& options) {
  Pipeline pipeline;
  if (const std::optional<Diagnostic> error = pipeline.add(recipe)) throw Failure{*error};
  return value_of(optimize(module, pipeline, options));
}

void train_on(const std::string& path) {
  const std::vector<uint32_t> module = value_of(assemble(platform::read_file(path)));
  const bool is_kernel = path.find(".kernel.") != std::string::npos;
  const OptimizeOptions checked{.env = is_kernel ? TargetEnv::OpenCl2_2 : TargetEnv::Vulkan1_1,
                                .validate_output = true};
  const OptimizeOptions unchecked{.env = checked.env, .validate_input = false};
  // Many front ends hand over modules that they have optimized already.
  const std::vector<uint32_t> optimized = run("-Os", module, checked);
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    const std::span<const uint32_t> input = repeat % 3 == 0 ? optimized : module;
    run(repeat % 4 == 0 ? "--legalize-hlsl" : "-O", input, repeat % 2 == 0 ? unchecked : checked);
    if (!validate(input, checked.env).empty())
      fail(ErrorKind::InvalidModule, "{} is invalid", path);
    const bool is_friendly = repeat % 2 == 0;
    const std::string text =
        value_of(disassemble(input, {.indent = is_friendly, .friendly_names = is_friendly}));
    value_of(assemble(text, {.preserve_numeric_ids = !is_friendly}));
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
