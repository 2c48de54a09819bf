#include "variant_table.hpp"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

#include "input.hpp"
#include "support/bits.hpp"
#include "support/failure.hpp"
#include "text/lines.hpp"

namespace spur::cli {
namespace {

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<const Args&...> format, const Args&... args) {
  fail(ErrorKind::InvalidArgument, format, args...);
}

bool is_name_heading(std::string heading) {
  for (char& c : heading) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return heading == "name" || heading == "variant";
}

// A row without a name is named like a combination.
void name_by_values(Variant& variant) {
  for (const auto& [constant, value] : variant.settings)
    variant.name += fmt::format("{}{}={}", variant.name.empty() ? "" : ",", constant, value);
  if (variant.name.empty()) variant.name = "default";
}

struct Record {
  size_t line = 0;
  std::vector<std::string> cells;
};

// RFC 4180, with any kind of line end. Rows that hold nothing are left out.
std::vector<Record> split_records(std::string_view text, char separator, size_t line) {
  std::vector<Record> records;
  Record record{line, {""}};
  bool is_quoted = false;
  const auto end_record = [&] {
    for (std::string& cell : record.cells) cell = std::string(text::trimmed(cell));
    if (!std::ranges::all_of(record.cells, &std::string::empty)) records.push_back(record);
    record = {line, {""}};
  };
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    std::string& cell = record.cells.back();
    if (c == '\r' && next == '\n') continue;
    const bool ends_line = c == '\n' || c == '\r';
    line += ends_line ? 1 : 0;
    if (c == '"' && is_quoted && next == '"') {
      cell += text[++at];
    } else if (c == '"' && (is_quoted || text::trimmed(cell).empty())) {
      is_quoted = !is_quoted;
    } else if (is_quoted || (c != separator && !ends_line)) {
      cell += c;
    } else if (ends_line) {
      end_record();
    } else {
      record.cells.emplace_back();
    }
  }
  if (is_quoted) refuse("line {}: a quote is not closed", record.line);
  end_record();
  return records;
}

// Spreadsheets that separate with semicolons write a decimal comma, and group digits with a point.
std::string with_decimal_point(std::string cell, size_t line) {
  const size_t mark = cell.find_first_of(".,");
  if (mark == std::string::npos) return cell;
  const size_t first = cell.find_first_not_of("+-");
  if (cell[mark] == '.' && cell.size() == mark + 4 && mark - first - 1 < 3 && cell[first] != '0')
    refuse(
        "line {}: between semicolons, '{}' could be a fraction or have a thousands separator; "
        "write a decimal comma, or only the digits",
        line, cell);
  cell[mark] = '.';
  return cell;
}

std::vector<Variant> read_csv(std::string_view text) {
  std::string_view rest = text;
  const std::string_view hint = text::take_line(rest);
  const bool has_hint = hint.size() == 5 && hint.starts_with("sep=");
  const size_t found = text.find_first_of(",;\t");
  const char separator = has_hint ? hint[4] : found == std::string_view::npos ? ',' : text[found];
  const std::vector<Record> records =
      split_records(has_hint ? rest : text, separator, has_hint ? 2 : 1);

  std::vector<Variant> variants;
  for (size_t row = 1; row < records.size(); ++row) {
    const std::vector<std::string>& headings = records[0].cells;
    const auto& [line, cells] = records[row];
    Variant& variant = variants.emplace_back();
    for (size_t i = 0; i < std::max(cells.size(), headings.size()); ++i) {
      const std::string heading = i < headings.size() ? headings[i] : "";
      if (i >= cells.size() && !heading.empty())
        refuse("line {}: the row ends before the column '{}'", line, heading);
      if (i >= cells.size() || cells[i].empty()) continue;
      if (variant.name.empty() && (is_name_heading(heading) || (i == 0 && heading.empty()))) {
        variant.name = cells[i];
      } else if (heading.empty()) {
        refuse("line {}: '{}' is in a column that has no heading in line {}", line, cells[i],
               records[0].line);
      } else {
        variant.settings.push_back(
            {heading, separator == ';' ? with_decimal_point(cells[i], line) : cells[i]});
      }
    }
    if (variant.name.empty()) name_by_values(variant);
  }
  return variants;
}

using Json = nlohmann::ordered_json;

// The parser would let the last of two equal keys win.
Json parse_json(std::string_view text) {
  std::vector<std::set<std::string>> keys;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > 2) refuse("a value must be a number, true, false, a string or null");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second)
      refuse("the key {} occurs twice", parsed.dump());
    return true;
  };
  try {
    return Json::parse(text, watch, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    refuse("{}", message.substr(message.find("] ") + 2));
  }
}

std::vector<Variant> read_json(std::string_view text) {
  const Json table = parse_json(text);
  std::vector<Variant> variants;
  for (const auto& row : table.items()) {
    if (!row.value().is_object())
      refuse("the row '{}' should be an object of constants and their values", row.key());
    Variant& variant = variants.emplace_back(Variant{table.is_object() ? row.key() : ""});
    for (const auto& cell : row.value().items()) {
      const Json& value = cell.value();
      if (value.is_null()) continue;
      const std::string written = value.is_string() ? value.get<std::string>() : value.dump();
      if (variant.name.empty() && is_name_heading(cell.key())) {
        variant.name = written;
      } else {
        variant.settings.push_back({cell.key(), written});
      }
    }
    if (variant.name.empty()) name_by_values(variant);
  }
  return variants;
}

std::vector<Variant> read_table(const std::string& text) {
  try {
    Json(text).dump();
  } catch (const Json::exception&) {
    refuse("it is not UTF-8 text; save it as UTF-8");
  }
  const size_t first = text.find_first_not_of(" \t\r\n");
  const bool is_json = first != std::string::npos && one_of(text[first], '{', '[', '/');
  std::vector<Variant> variants = is_json ? read_json(text) : read_csv(text);
  if (variants.empty()) refuse("the table has no rows");
  return variants;
}

}  // namespace

std::vector<Variant> read_variant_table(const std::string& path) {
  const std::string text = read_text(path);
  try {
    return read_table(text);
  } catch (const Failure& failure) {
    refuse("'{}': {}", path, failure.diagnostic.message);
  }
}

}  // namespace spur::cli
