#include "input.hpp"

#include "spur/text.hpp"

namespace spur::js {
namespace {

Object describe(const Diagnostic& diagnostic) {
  const Position& at = diagnostic.position;
  Object object;
  object.set("message", diagnostic.message);
  if (diagnostic.kind == ErrorKind::InvalidText)
    return object.set("line", at.line + 1).set("column", at.column + 1);
  return at.index == 0 ? object : object.set("word", at.index);
}

}  // namespace

std::string contents_of(const val& value, const std::string& name) {
  static const val encoder = val::global("TextEncoder").new_();
  return converted<Bytes>(value.isString() ? encoder.call<val>("encode", value) : value, name).data;
}

val diagnostic_of(const Diagnostic& diagnostic) { return describe(diagnostic); }

val source_of(const SourceLocation& source) {
  return Object()
      .set("file", source.file)
      .set("line", source.line)
      .set("column", source.column)
      .set("text", source.text);
}

Input::Input(const val& value, const std::string& name, std::optional<TargetEnv> env)
    : name_(name) {
  words_ =
      check(read_module(contents_of(value, name),
                        {.env = env, .preserve_numeric_ids = true, .instruction_lines = &lines_}));
}

val Input::locate(const ValidationError& error) const {
  Object object;
  object.set("message", error.message)
      .set("line", line_of(error.instruction_index))
      .set_unless_empty("vuid", error.vuid)
      .set_unless_empty("instruction", error.instruction)
      .set_unless_empty("function", error.function);
  if (error.word_offset != 0) object.set("word", error.word_offset);
  return error.source ? object.set("source", source_of(*error.source)) : object;
}

void Input::reject(const Diagnostic& diagnostic) const {
  Object object = describe(diagnostic);
  if (name_ != "module") object.set("input", name_);
  throw Rejection{diagnostic.kind, object.set("line", line_of(diagnostic.position.instruction))};
}

std::optional<uint32_t> Input::line_of(std::optional<size_t> instruction) const {
  if (instruction.value_or(SIZE_MAX) >= lines_.size()) return {};
  return lines_[*instruction] + 1;
}

}  // namespace spur::js
