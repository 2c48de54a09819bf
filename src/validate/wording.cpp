#include "validate/wording.hpp"

#include <algorithm>
#include <vector>

namespace spur::val {
namespace {

std::string alternatives(const std::vector<std::string>& words) {
  std::string text;
  for (size_t at = 0; at < words.size(); ++at) {
    if (at > 0) text += at + 1 == words.size() ? " or " : ", ";
    text += words[at];
  }
  return text;
}

const grammar::Entry* extended_entry(const binary::InstView& inst) {
  const bool is_extended = one_of(inst.op(), Op::ExtInst, Op::ExtInstWithForwardRefsKHR);
  const grammar::Family* set = is_extended ? grammar::family(inst.ext_set()) : nullptr;
  return set ? set->find(inst.word(4)) : nullptr;
}

}  // namespace

std::string with_article(const std::string& noun) {
  return (std::string_view("aeiouAEIO8").find(noun[0]) != std::string_view::npos ? "an " : "a ") +
         noun;
}

std::string in_words(Pattern pattern) {
  if (pattern.op != Op::Nop) return with_article(std::string(grammar::name(pattern.op)));
  if (pattern.shapes == kAnyType.shapes) return "a value";
  const auto has = [pattern](Pattern part) { return (pattern.shapes & part.shapes) != 0; };
  if (pattern.shapes == kVoid.shapes) return "void";

  std::vector<std::string> forms;
  if (has(kScalar) && pattern.lanes <= 1) forms.emplace_back("scalar");
  if (has(kNumberVector | kBoolVector) && pattern.lanes != 1) forms.emplace_back("vector");
  if (has(kMatrix)) forms.emplace_back("matrix");
  if (has(kCooperative)) forms.emplace_back("cooperative matrix");
  if (has(kPointer)) forms.emplace_back("pointer");
  if (has(kVoid)) forms.emplace_back("void");

  std::vector<std::string> kinds;
  const Pattern unsigned_shapes = kUints | kUintCooperative;
  const bool takes_signed =
      (pattern.shapes & (kInts | kIntCooperative).shapes & ~unsigned_shapes.shapes) != 0;
  if (has(kBools)) kinds.emplace_back("boolean");
  if (has(unsigned_shapes)) kinds.emplace_back(takes_signed ? "integer" : "unsigned integer");
  if (has(kFloats | kFloatCooperative)) kinds.emplace_back("float");

  std::string text = pattern.width != 0 ? std::to_string(pattern.width) + "-bit " : "";
  if (one_of(kinds.size(), 1U, 2U)) text += alternatives(kinds) + " ";
  text += alternatives(forms);
  if (pattern.lanes > 1)
    text += " of " + std::to_string(pattern.lanes) + (has(kMatrix) ? " columns" : " components");
  return with_article(text);
}

std::string in_words(Stages stages) {
  std::vector<std::string> names;
  for (const ExecutionModel model : kExecutionModels) {
    if (overlap(stages, stage_of(model)))
      names.emplace_back(grammar::name(OperandKind::ExecutionModel, raw(model)));
  }
  return alternatives(names);
}

std::string_view instruction_name(const binary::InstView& inst) {
  const grammar::Entry* extended = extended_entry(inst);
  return extended ? extended->name() : grammar::name(inst.op());
}

std::string_view operand_name(const binary::View& view, const binary::InstView& inst,
                              uint32_t position) {
  constexpr uint32_t kFirstExtendedWord = 5;
  const OperandKind* kinds = view.kinds(inst);
  if (kinds[position] == OperandKind::IdResultType) return "Result Type";
  const grammar::Entry* extended = position >= kFirstExtendedWord ? extended_entry(inst) : nullptr;
  const std::span<const grammar::OperandSpec> specs =
      (extended ? extended : grammar::find(inst.op()))->operands();
  const auto is_operand = [](OperandKind kind) { return kind != OperandKind::Continuation; };
  const size_t number =
      std::count_if(kinds + (extended ? kFirstExtendedWord : 1), kinds + position, is_operand);
  if (specs.empty() ||
      (number >= specs.size() && specs.back().quantifier != grammar::Quantifier::Any))
    return "operand";
  const std::string_view name = specs[std::min(number, specs.size() - 1)].name.view();
  return name.empty() || name.find(',') != std::string_view::npos ? "operand" : name;
}

}  // namespace spur::val
