#include "execute/subject.hpp"

#include <algorithm>
#include <cmath>

#include "support/failure.hpp"
#include "text/inst_printer.hpp"
#include "validate/source_location.hpp"
#include "validate/validator.hpp"

namespace spur::execute {
namespace {

const binary::View& validated(const binary::View& view, TargetEnv env, ValidateOptions options) {
  options.max_errors = 1;
  options.extra_rules = false;
  const std::vector<ValidationError> errors = val::validate(view, env, options);
  if (!errors.empty()) throw Failure{to_diagnostic(errors[0])};
  return view;
}

template <typename T>
void keep_distinct(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

Subject::Subject(std::span<const uint32_t> words, TargetEnv env, const ValidateOptions& validation)
    : view_(words),
      annotations_(validated(view_, env, validation)),
      entry_points_(entry_points_of(view_, annotations_)) {}

Dictionary Subject::dictionary() const {
  Dictionary found;
  for (const binary::InstView& inst : view_.instructions()) {
    if (inst.op() == Op::Switch) {
      for (uint32_t at = 3; at < inst.word_count(); ++at) {
        if (!is_id(view_.kinds(inst)[at])) found.integers.push_back(inst.word(at));
      }
    }
    if (inst.op() != Op::Constant) continue;
    const binary::InstView& type = *view_.definition(inst.type_id());
    const uint64_t bits = inst.word(3) | (inst.word_count() > 4 ? uint64_t{inst.word(4)} << 32 : 0);
    if (type.op() == Op::TypeInt) {
      found.integers.push_back(bits);
    } else if (FloatFormat::exists(type.word(2)) && std::isfinite(to_real(bits, type.word(2)))) {
      found.reals.push_back(to_real(bits, type.word(2)));
    }
  }
  keep_distinct(found.integers);
  keep_distinct(found.reals);
  return found;
}

std::string Subject::text_of(uint32_t instruction) const {
  if (!names_) names_.emplace(view_);
  return text::to_text(view_, view_.instructions()[instruction], &*names_);
}

std::optional<CodePlace> Subject::place_of(uint32_t instruction) const {
  if (instruction == UINT32_MAX) return std::nullopt;
  return CodePlace{text_of(instruction),
                   val::locate_source(view_, view_.instructions()[instruction])};
}

RunFault Subject::fault_of(const Halt& halt) const {
  using Kind = RunFault::Kind;
  const Kind kind = halt.reason == Halt::Reason::UndefinedBehaviour ? Kind::UndefinedBehaviour
                    : halt.reason == Halt::Reason::OutOfSteps       ? Kind::OutOfSteps
                                                                    : Kind::Unsupported;
  const std::string message = kind == Kind::UndefinedBehaviour
                                  ? "undefined behaviour: " + halt.message
                              : kind == Kind::OutOfSteps ? "it does not end within its steps"
                                                         : "not supported: " + halt.message;
  return {kind, message, halt.invocation, place_of(halt.instruction)};
}

}  // namespace spur::execute
