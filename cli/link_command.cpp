#include <deque>

#include "commands.hpp"
#include "input.hpp"
#include "output.hpp"
#include "platform/files.hpp"
#include "spur/link.hpp"
#include "support/failure.hpp"
#include "validator_flags.hpp"

namespace spur::cli {
namespace {

// An empty one would turn the variants off.
std::string read_table(const std::string& path) { return std::string(Input(path).contents()); }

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
  settings.validate_output = options.dialect() == Dialect::Spur;
  options.flag("--no-verify", "Do not validate the output", settings.validate_output, false);
  declare_validator_flags(options, settings.validation);

  VariantOptions& variants = settings.variants;
  options.value("--fnvar-targets", "CSV", "Link as variants, with a table of each input's targets",
                [&variants](const std::string& path) { variants.targets_csv = read_table(path); });
  options.value(
      "--fnvar-architectures", "CSV",
      "Link as variants, with a table of each input's architectures",
      [&variants](const std::string& path) { variants.architectures_csv = read_table(path); });
  options.flag("--fnvar-capabilities", "Link as variants, each for devices with its capabilities",
               variants.require_capabilities);
}

void run(Options& options) {
  std::vector<std::string> paths;
  std::optional<std::string> output_path;
  std::optional<TargetEnv> env;
  LinkOptions settings;
  options.inputs(paths);
  options.output(output_path, kDefaultOutput);
  options.target_env(env);
  declare_settings(options, settings);
  options.parse();
  settings.on_warning = [](std::string_view text) {
    print_note(fmt::format("warning: {}\n", text));
  };

  const platform::OutputFile output = named_or_default(output_path);
  std::deque<Input> files;
  std::vector<LinkInput> inputs;
  for (const std::string& path : paths)
    inputs.push_back({files.emplace_back(path).read_module(env), path});
  const Result<std::vector<uint32_t>> words = link(inputs, settings);
  if (!words) throw Failure{words.error()};
  write_module(output, *words);
}

}  // namespace

extern const Command link_command{"link", "Link modules into one", run};

}  // namespace spur::cli
