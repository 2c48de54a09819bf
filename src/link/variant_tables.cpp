// Reads the tables that say which devices each module is for.
#include <algorithm>
#include <charconv>

#include "link/variants.hpp"
#include "support/failure.hpp"
#include "text/file_kind.hpp"
#include "text/lines.hpp"

namespace spur::linking {
namespace {

using Fields = std::vector<std::string_view>;

Fields split(std::string_view text, char separator) {
  Fields fields;
  for (size_t end; (end = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(end + 1))
    fields.push_back(text::trimmed(text.substr(0, end)));
  fields.push_back(text::trimmed(text));
  return fields;
}

uint32_t to_number(std::string_view text) {
  uint32_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end)
    fail(ErrorKind::InvalidArgument, "'{}' in a table of variants is not a whole number", text);
  return number;
}

// Without the header.
std::vector<Fields> read_rows(std::string_view csv, std::string_view header) {
  if (text::is_utf16(csv))
    fail(ErrorKind::InvalidArgument, "a table of variants is UTF-16 text; save it as UTF-8");
  std::vector<Fields> rows;
  const Fields columns = split(header, ',');
  bool has_header = false;
  for (csv = text::without_byte_order_mark(csv); !csv.empty();) {
    const std::string_view line = text::take_line(csv);
    Fields fields = split(line, ',');
    if (std::ranges::all_of(fields, &std::string_view::empty)) continue;
    if (!std::exchange(has_header, true)) {
      if (!std::ranges::equal(fields, columns))
        fail(ErrorKind::InvalidArgument, "a table of variants begins with '{}', not '{}'", line,
             header);
    } else if (rows.emplace_back(std::move(fields)).size() != columns.size()) {
      fail(ErrorKind::InvalidArgument, "the row '{}' does not have the columns '{}'", line, header);
    }
  }
  return rows;
}

size_t find_unit(const Program& program, std::string_view name) {
  const auto found = std::ranges::find(program.units, name, &Unit::name);
  if (found == program.units.end())
    fail(ErrorKind::InvalidArgument, "a table of variants names '{}', which is not an input", name);
  return static_cast<size_t>(found - program.units.begin());
}

}  // namespace

std::vector<Requirements> read_requirements(const Program& program, const VariantOptions& options) {
  if (options.targets_csv.empty() && options.architectures_csv.empty() &&
      !options.require_capabilities)
    return {};
  if (program.units.size() > kMaxVariants)
    fail(ErrorKind::InvalidArgument, "at most {} modules can be variants", kMaxVariants);

  std::vector<Requirements> all(program.units.size());
  for (const Fields& row : read_rows(options.targets_csv, "module,target,features")) {
    Requirements::Operands operands = {to_number(row[1])};
    if (!row[2].empty())
      std::ranges::transform(split(row[2], '/'), std::back_inserter(operands), to_number);
    all[find_unit(program, row[0])].targets.push_back(operands);
  }
  for (const Fields& row :
       read_rows(options.architectures_csv, "module,category,family,op,architecture")) {
    Requirements::Operands operands;
    std::ranges::transform(std::span(row).subspan(1), std::back_inserter(operands), to_number);
    all[find_unit(program, row[0])].architectures[{operands[0], operands[1]}].push_back(operands);
  }
  for (const Id inst : program.section(Section::Capabilities)) {
    if (options.require_capabilities && program.op(inst) == Op::Capability)
      all[program.unit_of(inst)].capabilities.push_back(program.words(inst)[1]);
  }
  for (Requirements& requirements : all) std::ranges::sort(requirements.capabilities);
  return all;
}

}  // namespace spur::linking
