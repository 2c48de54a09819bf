#include <cstdio>

#include "commands.hpp"
#include "input.hpp"
#include "spur/link.hpp"
#include "support/failure.hpp"
#include "support/platform.hpp"

namespace spur::cli {
namespace {

void declare_settings(Options& options, LinkOptions& settings) {
  options.flag("--create-library", "Keep the exports, for linking again", settings.create_library);
  options.flag("--allow-partial-linkage", "Keep the imports that nothing exports",
               settings.allow_partial_linkage);
  options.flag("--allow-pointer-mismatch",
               "Cast pointer arguments to the types that the exported function takes",
               settings.allow_pointer_mismatch);
  options.flag("--use-highest-version", "Allow different SPIR-V versions, and write the newest",
               settings.use_highest_version);
  options.flag("--verify-ids", "Check that the output defines each id once", settings.verify_ids);

  VariantOptions& variants = settings.variants;
  options.value(
      "--fnvar-targets", "CSV", "Link as variants, with a table of each input's targets",
      [&variants](const std::string& path) { variants.targets_csv = platform::read_file(path); });
  options.value("--fnvar-architectures", "CSV",
                "Link as variants, with a table of each input's architectures",
                [&variants](const std::string& path) {
                  variants.architectures_csv = platform::read_file(path);
                });
  options.flag("--fnvar-capabilities", "Link as variants, each for devices with its capabilities",
               variants.require_capabilities);
}

void run(Options& options) {
  std::vector<std::string> paths;
  std::string output_path = "out.spv";
  std::optional<TargetEnv> env;
  LinkOptions settings;
  options.inputs(paths);
  options.output(output_path);
  options.target_env(env);
  declare_settings(options, settings);
  options.parse();
  settings.on_warning = [](std::string_view text) { fmt::print(stderr, "warning: {}\n", text); };

  const platform::OutputFile output(output_path);
  std::deque<Input> files;
  std::vector<LinkInput> inputs;
  for (const std::string& path : paths)
    inputs.push_back({files.emplace_back(path).read_module(env), path});
  const Result<std::vector<uint32_t>> words = link(inputs, settings);
  if (!words) throw Failure{words.error()};
  output.write(std::as_bytes(std::span(*words)));
}

}  // namespace

extern const Command link_command{"link", "Link modules into one", run};

}  // namespace spur::cli
