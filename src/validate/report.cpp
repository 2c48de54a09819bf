#include "validate/report.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>

#include "text/inst_printer.hpp"
#include "validate/source_location.hpp"
#include "validate/wording.hpp"

namespace spur::val {
struct Noun {
  std::string text;
};
}  // namespace spur::val

template <>
struct fmt::formatter<spur::val::Noun> {
  constexpr auto parse(format_parse_context& context) {
    has_article = context.begin() != context.end() && *context.begin() == 'a';
    return context.begin() + (has_article ? 1 : 0);
  }
  auto format(const spur::val::Noun& noun, format_context& context) const {
    return fmt::format_to(context.out(), "{}",
                          has_article ? spur::val::with_article(noun.text) : noun.text);
  }

  bool has_article = false;
};

namespace spur::val {
namespace {

class Reporter {
 public:
  explicit Reporter(const Module& module) : module_(module), view_(module.view) {
    if (module.options.friendly_names) names_.emplace(view_);
  }

  ValidationError describe(const Finding& finding) const {
    const Violation& violation = finding.violation;
    ValidationError error = {.category = finding.category, .is_extra = finding.is_extra};
    std::string text = format(violation);
    while (text.starts_with('[')) {
      const size_t end = text.find(']');
      const std::string vuid = full_vuid(text.substr(1, end - 1));
      text.erase(0, end + 2);
      if (!module_.is_vulkan) continue;
      if (error.vuid.empty()) error.vuid = vuid;
      error.message += fmt::format("[{}] ", vuid);
    }
    if (violation.index != 0) {
      locate(violation.index, error);
      error.message += fmt::format("{}: ", instruction_name(instruction(violation.index)));
    }
    if (violation.subject.kind != Arg::Kind::None)
      error.message += text_of(violation.subject) + ' ';
    error.message += text;
    return error;
  }

 private:
  const binary::InstView& instruction(int64_t index) const {
    return view_.instructions()[index - 1];
  }

  static std::string full_vuid(const std::string& name) {
    return (std::ranges::count(name, '-') == 1 ? "VUID-StandaloneSpirv-" : "VUID-") + name;
  }

  std::string name_of(uint32_t id) const {
    const std::string_view name = names_ ? names_->find(id) : "";
    return name.empty() ? fmt::format("%{}", id) : fmt::format("%{}", name);
  }

  std::string operand_text(const binary::InstView& inst, uint32_t position) const {
    if (position >= inst.word_count()) return "a missing operand";
    const uint32_t word = inst.word(position);
    return fmt::format("{} {}", operand_name(view_, inst, position),
                       is_id(view_.kinds(inst)[position]) ? name_of(word) : std::to_string(word));
  }

  std::string text_of(const Arg& arg) const {
    const auto number = static_cast<uint32_t>(arg.number);
    switch (arg.kind) {
      case Arg::Kind::Id: return number == 0 ? "nothing" : name_of(instruction(number).result_id());
      case Arg::Kind::Operand: return operand_text(instruction(number), arg.position);
      case Arg::Kind::Opcode: return std::string(grammar::name(static_cast<Op>(number)));
      case Arg::Kind::Enumerant: {
        const std::string_view name = grammar::name(arg.family, number);
        return std::string(name.empty() ? "no" : name);
      }
      case Arg::Kind::Stages: return in_words(static_cast<Stages>(number));
      case Arg::Kind::Pattern: return in_words(arg.pattern);
      default: return std::string(arg.text);
    }
  }

  std::string format(const Violation& violation) const {
    fmt::dynamic_format_arg_store<fmt::format_context> store;
    for (const Arg& arg : violation.args) {
      if (arg.kind == Arg::Kind::Number) {
        store.push_back(arg.number);
      } else {
        store.push_back(Noun{text_of(arg)});
      }
    }
    return fmt::vformat(violation.message, store);
  }

  void locate(uint32_t index, ValidationError& error) const {
    const binary::InstView& inst = instruction(index);
    error.instruction_index = index - 1;
    error.word_offset = view_.word_offset_of(inst);
    error.instruction = text::to_text(view_, inst, names_ ? &*names_ : nullptr);
    error.source = locate_source(view_, inst);
    const Inst& culprit = module_.by_index[index];
    if (culprit.block != 0)
      error.function = name_of(module_.function_of(culprit).inst->word(2)).substr(1);
  }

  const Module& module_;
  const binary::View& view_;
  std::optional<text::FriendlyNames> names_;
};

}  // namespace

std::vector<ValidationError> report(const Module& module) {
  const Reporter reporter(module);
  std::vector<ValidationError> errors;
  for (const Finding& finding : module.findings) errors.push_back(reporter.describe(finding));
  return errors;
}

}  // namespace spur::val
