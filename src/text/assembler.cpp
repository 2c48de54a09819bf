// Assembles a whole module.
#include <algorithm>

#include "binary/view.hpp"
#include "spur/text.hpp"
#include "text/file_kind.hpp"
#include "text/inst_parser.hpp"
#include "text/lines.hpp"

namespace spur {
namespace text {
namespace {

// Tools recognize assembled modules by the number registered for spirv-as.
constexpr uint32_t kGenerator = 7 << 16;

// From a line such as "; Version: 1.3" among the leading comments.
std::optional<TargetEnv> declared_env(std::string_view comments) {
  constexpr std::string_view kMarker = "; Version: ";
  const size_t marker = comments.find(kMarker);
  if (marker == std::string_view::npos) return std::nullopt;
  const std::string_view rest = comments.substr(marker + kMarker.size());
  return parse_target_env("spv" +
                          std::string(rest.substr(0, rest.find_first_not_of("0123456789."))));
}

std::vector<uint32_t> run(std::string_view text, const AssembleOptions& options) {
  reject_unless_assembly(text);
  InstParser parser(text, options.preserve_numeric_ids);
  const Scanner& scanner = parser.scanner();
  text = scanner.text();
  const std::string_view comments(text.data(), scanner.peek().data());
  const TargetEnv env =
      options.env ? *options.env : declared_env(comments).value_or(kDefaultTargetEnv);

  std::vector<uint32_t> lines;
  for (const char* counted = text.data(); !scanner.peek().empty(); parser.parse()) {
    if (!options.instruction_lines) continue;
    const size_t breaks = count_line_ends({counted, scanner.peek().data()});
    lines.push_back((lines.empty() ? 0 : lines.back()) + static_cast<uint32_t>(breaks));
    counted = scanner.peek().data();
  }
  const std::span<const uint32_t> words =
      parser.finish(spirv_version(1, describe(env).spirv_minor), kGenerator);
  if (options.instruction_lines) *options.instruction_lines = std::move(lines);
  return {words.begin(), words.end()};
}

}  // namespace
}  // namespace text

Result<std::vector<uint32_t>> assemble(std::string_view text, const AssembleOptions& options) {
  return catch_failures([&] { return text::run(text, options); });
}

}  // namespace spur
