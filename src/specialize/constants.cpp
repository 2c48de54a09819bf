#include "specialize/constants.hpp"

#include <algorithm>
#include <charconv>

#include "edit/declarations.hpp"
#include "edit/decoration_groups.hpp"
#include "ir/loader.hpp"
#include "passes/specialization/default_values.hpp"
#include "support/failure.hpp"
#include "text/lines.hpp"

namespace spur::specializing {
namespace {

using Kind = text::NumberType::Kind;

constexpr auto kSpecId = [](const auto& entry) { return entry.described.spec_id; };

std::string name_of(text::NumberType format) {
  if (format.kind == Kind::None) return "bool";
  const char* stem = format.kind == Kind::Float    ? "float"
                     : format.kind == Kind::Signed ? "int"
                                                   : "uint";
  return fmt::format("{}{}", stem, format.width);
}

std::string default_of(ir::Inst constant, text::NumberType format) {
  if (format.kind == Kind::None) return constant.is(Op::SpecConstantTrue) ? "true" : "false";
  Vec<uint32_t> words;
  for (const ir::Operand operand : constant.raw_operands()) words.push_back(operand.value);
  text::TextBuffer out;
  text::print_number(words, format, out);
  return std::string(out.view());
}

// Spreadsheets write TRUE, and Python True.
std::optional<uint64_t> parse_boolean(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (text == "true" || text == "1") return 1;
  return text == "false" || text == "0" ? std::optional<uint64_t>(0) : std::nullopt;
}

// Unlike assembly, "010" is ten. "4.0" is whole, but "4.000" may be four thousand.
std::string plain_integer(std::string_view text) {
  const std::string sign = text.starts_with('-') ? "-" : "";
  text.remove_prefix(sign.size());
  while (text.size() > 1 && text[0] == '0' && text::is_digit(text[1])) text.remove_prefix(1);
  if (text.ends_with(".0") || text.ends_with(".00")) text = text.substr(0, text.rfind('.'));
  return sign + std::string(text);
}

std::optional<uint64_t> parse_value(std::string_view text, text::NumberType format) {
  if (format.kind == Kind::None) return parse_boolean(std::string(text));
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  if (!format.has_notation() || text.empty()) return std::nullopt;
  const std::optional<uint64_t> bits =
      text::parse_number(format.is_integer() ? plain_integer(text) : std::string(text), format);
  return bits ? std::optional(*bits & low_bits(format.width)) : std::nullopt;
}

std::optional<uint32_t> parse_spec_id(std::string_view text) {
  uint32_t id = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(id)
                                                                   : std::nullopt;
}

}  // namespace

std::unique_ptr<ir::Module> load_module(std::span<const uint32_t> words) {
  auto module = std::make_unique<ir::Module>();
  ir::load(binary::View(words), *module);
  module->edited |= ir::flatten_decoration_groups(*module);
  return module;
}

std::optional<uint32_t> spec_id_of(ir::Inst global) {
  if (!global.is(Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse) ||
      !global.type().is_scalar())
    return std::nullopt;
  return ir::decoration_value(global, Decoration::SpecId);
}

Constants::Constants(ir::Module& module) {
  for (const ir::Inst global : module.globals()) {
    const std::optional<uint32_t> id = spec_id_of(global);
    if (!id) continue;
    const text::NumberType format =
        global.type().is_bool() ? text::NumberType() : passes::number_type_of(global.type());
    entries_.push_back(
        {{*id, ir::name_of(global), name_of(format), default_of(global, format)}, format});
  }
  std::ranges::stable_sort(entries_, {}, kSpecId);
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (!entries_[i].described.name.empty()) by_name_.emplace(entries_[i].described.name, i);
  }
}

std::vector<SpecConstant> Constants::describe() const {
  std::vector<SpecConstant> all;
  for (const Entry& entry : entries_) all.push_back(entry.described);
  return all;
}

std::string Constants::listing() const {
  if (entries_.empty()) return "the module has no specialization constants";
  std::string text = "the module has:";
  for (const auto& [constant, format] : entries_) {
    text += fmt::format("\n  SpecId {}: {}{}{} = {}", constant.spec_id, constant.type,
                        constant.name.empty() ? "" : " ", constant.name, constant.default_value);
  }
  return text;
}

bool Constants::has(std::string_view name_or_id) const { return !matching(name_or_id).empty(); }

bool Constants::has(uint32_t spec_id) const {
  return std::ranges::binary_search(entries_, spec_id, {}, kSpecId);
}

// A number is a SpecId, even if some constant is named so.
std::vector<const Constants::Entry*> Constants::matching(std::string_view name_or_id) const {
  name_or_id = text::trimmed(name_or_id);
  std::vector<const Entry*> found;
  if (const std::optional<uint32_t> id = parse_spec_id(name_or_id)) {
    for (auto at = std::ranges::lower_bound(entries_, *id, {}, kSpecId);
         at != entries_.end() && kSpecId(*at) == *id; ++at)
      found.push_back(&*at);
    return found;
  }
  for (auto [at, end] = by_name_.equal_range(name_or_id); at != end; ++at)
    found.push_back(&entries_[at->second]);
  return found;
}

SpecValue Constants::resolve(const SpecSetting& setting) const {
  const std::vector<const Entry*> found = matching(setting.constant);
  if (found.empty())
    fail(ErrorKind::InvalidArgument, "no specialization constant is '{}'; {}", setting.constant,
         listing());
  const Entry& entry = *found[0];
  if (found.back()->described.spec_id != entry.described.spec_id)
    fail(ErrorKind::InvalidArgument,
         "several specialization constants are named '{}', so give a SpecId; {}", setting.constant,
         listing());
  const std::optional<uint64_t> bits = parse_value(text::trimmed(setting.value), entry.format);
  if (!bits)
    fail(ErrorKind::InvalidArgument, "'{}' does not fit '{}', whose type is {}; {}", setting.value,
         setting.constant, entry.described.type, listing());
  // Constants that share a SpecId get the same bits, as from a driver.
  for (const Entry* other : found) {
    if (parse_value(text::trimmed(setting.value), other->format).value_or(*bits) != *bits)
      fail(ErrorKind::InvalidArgument,
           "'{}' is both {} and {}, in which '{}' has different bits; {}", setting.constant,
           entry.described.type, other->described.type, setting.value, listing());
  }
  return {entry.described.spec_id, *bits};
}

std::vector<SpecValue> Constants::resolve(std::span<const SpecSetting> settings) const {
  std::map<uint32_t, uint64_t> chosen;
  for (const SpecSetting& setting : settings) {
    const auto [id, bits] = resolve(setting);
    if (chosen.emplace(id, bits).first->second != bits)
      fail(ErrorKind::InvalidArgument, "'{}' (SpecId {}) is given two different values",
           setting.constant, id);
  }
  std::vector<SpecValue> values;
  values.reserve(chosen.size());
  for (const auto& [id, bits] : chosen) values.push_back({id, bits});
  return values;
}

}  // namespace spur::specializing
