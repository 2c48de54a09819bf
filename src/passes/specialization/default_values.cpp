#include "passes/specialization/default_values.hpp"

#include <algorithm>

#include "ir/ops.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Words beyond the first 64 bits must be 0.
std::optional<uint64_t> parse_bit_pattern(std::string_view text) {
  uint64_t bits = 0;
  for (uint32_t index = 0; !text.empty(); ++index) {
    text.remove_prefix(1);
    const std::string_view digits = text.substr(0, text.find(','));
    text.remove_prefix(digits.size());
    const std::optional<uint64_t> word = text::parse_number(digits, text::kUint32);
    if (!word || (index >= 2 && *word != 0)) return std::nullopt;
    if (index < 2) bits |= *word << (32 * index);
  }
  return bits;
}

std::optional<uint64_t> parse_value(std::string_view text, Type type) {
  if (text.starts_with('!')) return parse_bit_pattern(text);
  if (type.is_bool()) {
    if (text == "true" || text == "1") return 1;
    if (text == "false" || text == "0") return 0;
    return std::nullopt;
  }
  if (!type.is_scalar()) return std::nullopt;
  const text::NumberType format = number_type_of(type);
  return format.has_notation() ? text::parse_number(text, format) : std::nullopt;
}

}  // namespace

text::NumberType number_type_of(Type type) {
  Vec<uint32_t> words = {raw(type.op()), type.id()};
  for (const Operand operand : type.raw_operands()) words.push_back(operand.value);
  return text::NumberType::declared_by(words);
}

bool set_default(Inst constant, uint64_t bits) {
  const Type type = constant.type();
  if (type.is_bool()) {
    const Op op = bits != 0 ? Op::SpecConstantTrue : Op::SpecConstantFalse;
    if (constant.is(op)) return false;
    constant.rewrite(op, {});
    return true;
  }
  // A narrow signed integer fills its word with its sign.
  const uint32_t width = std::clamp(type.width(), 1U, 64U);
  bits = type.is_signed() ? sign_extend(bits, width) : bits & low_bits(width);
  bool changed = false;
  for (uint32_t i = 0; i < constant.operand_count(); ++i, bits >>= 32) {
    changed |= constant.word(i) != static_cast<uint32_t>(bits);
    constant.set_word(i, static_cast<uint32_t>(bits));
  }
  return changed;
}

DefaultValues parse_default_values(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  DefaultValues values;
  for (size_t at = 0; (at = text.find_first_not_of(kSpace, at)) != std::string_view::npos;) {
    const std::string_view pair = text.substr(at, text.find_first_of(kSpace, at) - at);
    at += pair.size();
    const size_t colon = pair.find(':');
    const std::optional<uint64_t> id = text::parse_number(pair.substr(0, colon), text::kUint32);
    if (!id || colon == std::string_view::npos || colon + 1 == pair.size())
      fail(ErrorKind::InvalidArgument, "'{}' is not of the form <spec id>:<value>", pair);
    if (!values.emplace(static_cast<uint32_t>(*id), pair.substr(colon + 1)).second)
      fail(ErrorKind::InvalidArgument, "spec id {} is given more than once", *id);
  }
  return values;
}

std::vector<uint32_t> absent_spec_ids(Module& module, DefaultValues values) {
  for (const Inst global : module.globals()) {
    if (const Annotation id = global.decoration(Decoration::SpecId)) values.erase(id.value());
  }
  std::vector<uint32_t> ids;
  for (const auto& [id, value] : values) ids.push_back(id);
  return ids;
}

bool set_default_values(Module& module, const DefaultValues& values) {
  bool changed = false;
  for (const Inst global : module.globals()) {
    if (!global.is(Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse)) continue;
    const Annotation id = global.decoration(Decoration::SpecId);
    const auto found = id ? values.find(id.value()) : values.end();
    if (found == values.end()) continue;
    const std::optional<uint64_t> bits = parse_value(found->second, global.type());
    if (!bits) {
      fail(ErrorKind::InvalidArgument, "'{}' is not a value of the type of spec id {}",
           found->second, found->first);
    }
    changed |= set_default(global, *bits);
  }
  return changed;
}

}  // namespace spur::passes
