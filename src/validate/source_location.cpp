#include "validate/source_location.hpp"

#include "semantics/effects.hpp"

namespace spur::val {
namespace {

using binary::InstView;
using binary::View;

bool is_debug(const InstView& inst, ShaderDebugOp op) {
  return one_of(inst.op(), Op::ExtInst, Op::ExtInstWithForwardRefsKHR) &&
         inst.ext_set() == ExtSet::ShaderDebug && inst.word(4) == raw(op);
}

std::string_view string_at(const View& view, const InstView& user, uint32_t word) {
  const InstView* string = word < user.word_count() ? view.definition(user.word(word)) : nullptr;
  return string && string->op() == Op::String ? string->string(2) : "";
}

uint32_t number_at(const View& view, const InstView& user, uint32_t word) {
  const InstView* constant = view.definition(user.word(word));
  return constant && constant->op() == Op::Constant ? constant->word(3) : 0;
}

std::string line_of(std::string_view text, uint32_t number) {
  // Compilers put their own preamble before the user's first line.
  constexpr std::string_view kRestart = "#line 1\n";
  if (text.starts_with("// OpModuleProcessed") && text.find(kRestart) != std::string_view::npos)
    text.remove_prefix(text.find(kRestart) + kRestart.size());
  for (; number > 1; --number) {
    const size_t end = text.find('\n');
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + 1);
  }
  return std::string(text.substr(0, text.find_first_of("\r\n")));
}

SourceLocation from_line(const View& view, const InstView& line) {
  std::string text;
  bool is_our_source = false;
  for (const InstView& inst : view.instructions()) {
    if (inst.op() == Op::Source) {
      is_our_source = inst.word_count() > 4 && inst.word(3) == line.word(1);
      if (is_our_source) text = inst.string(4);
    }
    if (inst.op() == Op::SourceContinued && is_our_source) text += inst.string(1);
    if (inst.op() == Op::Function) break;
  }
  return {std::string(string_at(view, line, 1)), line.word(2), line.word(3),
          line_of(text, line.word(2))};
}

std::optional<SourceLocation> from_debug_line(const View& view, const InstView& line) {
  const InstView* source = view.definition(line.word(5));
  if (!source || !is_debug(*source, ShaderDebugOp::DebugSource)) return std::nullopt;
  std::string text(string_at(view, *source, 6));
  for (const InstView& inst : view.instructions().subspan(view.index_of(*source) + 1)) {
    if (!is_debug(inst, ShaderDebugOp::DebugSourceContinued)) break;
    text += string_at(view, inst, 5);
  }
  const uint32_t number = number_at(view, line, 6);
  return {{std::string(string_at(view, *source, 5)), number, number_at(view, line, 8),
           line_of(text, number)}};
}

}  // namespace

std::optional<SourceLocation> locate_source(const View& view, const InstView& inst) {
  for (uint32_t index = view.index_of(inst); index-- > 0;) {
    const InstView& earlier = view.instructions()[index];
    if (earlier.op() == Op::Line) return from_line(view, earlier);
    if (is_debug(earlier, ShaderDebugOp::DebugLine)) return from_debug_line(view, earlier);
    if (earlier.op() == Op::NoLine || is_debug(earlier, ShaderDebugOp::DebugNoLine) ||
        is_terminator(earlier.op()))
      break;
  }
  return std::nullopt;
}

}  // namespace spur::val
