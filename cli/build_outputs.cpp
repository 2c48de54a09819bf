#include "build_outputs.hpp"

#include "output.hpp"
#include "platform/files.hpp"
#include "specialize/steps.hpp"
#include "support/path.hpp"

namespace spur::cli {
namespace {

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::absolute(to_path(path), error);
  const std::filesystem::path real = std::filesystem::weakly_canonical(whole, error);
  return (error ? whole : real).string();
}

}  // namespace

BuildOutputs::BuildOutputs(Options& options) {
  const auto declare = [&](auto name, auto placeholder, auto help, std::string& target) {
    options.value(name, placeholder, help, [&target](const std::string& text) {
      if (text.empty()) fail(ErrorKind::InvalidArgument, "the value is empty");
      target = text;
    });
  };
  declare("--header", "FILE", "Write the results as arrays in one C header", header_);
  declare("--header-prefix", "NAME", "Begin each identifier in the header with this", prefix_);
  declare("--depfile", "FILE", "Write the files that were read as a rule for Make or Ninja",
          depfile_);
}

void BuildOutputs::begin(std::vector<std::string> sources,
                         std::span<const std::string> modules_to_write) {
  if (!prefix_.empty() && header_.empty())
    fail(ErrorKind::InvalidArgument, "--header-prefix needs --header");
  sources_ = std::move(sources);
  for (const std::string& path : {header_, depfile_}) {
    if (path.empty()) continue;
    const platform::OutputFile writable(path);
    claim(path);
  }
  if (header_.empty() && depfile_.empty()) return;
  const std::set<std::string> own = {real_path(header_), real_path(depfile_)};
  for (const std::string& path : modules_to_write) {
    if (!path.empty() && own.contains(real_path(path))) claim(path);
  }
}

void BuildOutputs::claim(const std::string& path) {
  const std::lock_guard lock(mutex_);
  // Most runs claim nothing, and need not look at their inputs' paths.
  if (taken_.empty()) {
    for (const std::string& source : sources_) taken_.insert(real_path(source));
  }
  if (!taken_.insert(real_path(path)).second)
    fail(ErrorKind::InvalidArgument, "'{}' would replace an input or another output", path);
}

void BuildOutputs::finish(std::vector<EmbeddedShader> shaders,
                          std::vector<std::string> written) const {
  if (has_header()) written.insert(written.begin(), header_);
  const std::string rule =
      depfile_.empty() ? "" : specializing::value_of(depfile(written, sources_));
  if (has_header()) {
    for (EmbeddedShader& shader : shaders) shader.name.insert(0, prefix_ + '_');
    write_text(platform::OutputFile(header_), specializing::value_of(c_header(shaders)));
  }
  if (!depfile_.empty()) write_text(platform::OutputFile(depfile_), rule);
}

}  // namespace spur::cli
