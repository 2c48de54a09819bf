#include "text/commentary.hpp"

#include <algorithm>

namespace spur::text {

using binary::InstView;

namespace {

constexpr size_t kFirstNoteColumn = 50;
constexpr size_t kLastSharedColumn = 256;

size_t visible_size(std::string_view text) {
  size_t size = 0;
  bool in_escape = false;
  for (const char c : text) {
    in_escape |= c == '\x1b';
    size += in_escape ? 0 : 1;
    in_escape &= c != 'm';
  }
  return size;
}

}  // namespace

Commentary::Commentary(const binary::View& view, const DisassembleOptions& options,
                       uint32_t opcode_column, InstPrinter& printer, TextBuffer& out)
    : view_(view), options_(options), opcode_column_(opcode_column), printer_(printer), out_(out) {
  if (options.comments) link_decorations();
}

void Commentary::link_decorations() {
  const std::span<const InstView> all = view_.instructions();
  next_decoration_.resize(all.size() + 1);
  for (auto ordinal = static_cast<uint32_t>(all.size()); ordinal > 0; --ordinal) {
    const InstView& inst = all[ordinal - 1];
    if (inst.op() != Op::Decorate || inst.is_unknown()) continue;
    const uint32_t target = view_.ordinal_of(inst.word(1));
    if (target < ordinal) continue;
    next_decoration_[ordinal] = next_decoration_[target];
    next_decoration_[target] = ordinal;
  }
}

void Commentary::print_title(const InstView& inst) {
  if (inst.is_unknown()) return;
  if (inst.op() == Op::Function) {
    if (options_.nested_indent) out_.put('\n');
    begin_title("Function ");
    printer_.print_name(inst.result_id());
    return out_.put('\n');
  }
  switch (grammar::find(inst.op())->op_class) {
    case OpClass::Debug: return print_title_once(Title::Debug, "Debug Information\n");
    case OpClass::Annotation: return print_title_once(Title::Annotations, "Annotations\n");
    default:
      if (inst.result_id() != 0 && grammar::name(inst.op()).starts_with("OpType"))
        print_title_once(Title::Types, "Types, variables and constants\n");
  }
}

void Commentary::begin_title(std::string_view title) {
  out_.put('\n');
  out_.pad(opcode_column_);
  out_.put("; ");
  out_.put(title);
}

void Commentary::print_title_once(Title title, std::string_view text) {
  if (!titled_.contains(title)) begin_title(text);
  titled_.insert(title);
}

void Commentary::print_notes(const InstView& inst, size_t line_start) {
  bool has_note = false;
  const auto separate = [&] {
    if (!has_note) align(line_start);
    out_.put(has_note ? ',' : ';');
    has_note = true;
  };
  if (options_.offsets) {
    separate();
    out_.put(' ');
    printer_.set_color(kGrey);
    out_.put("0x");
    out_.put_hex(view_.word_offset_of(inst) * sizeof(uint32_t), 8);
    printer_.set_color(kPlain);
  }
  if (options_.comments && inst.op() == Op::Name) {
    separate();
    out_.put(" id %");
    out_.put_number(inst.word(1));
  }
  if (options_.comments && inst.result_id() != 0) {
    for (uint32_t at = view_.index_of(inst) + 1; (at = next_decoration_[at]) != 0;) {
      separate();
      printer_.print_operands(view_.instructions()[at - 1], 2);
    }
  }
  if (!has_note) note_column_ = 0;
}

// The notes of consecutive lines share a column, unless one line is very long.
void Commentary::align(size_t line_start) {
  const std::string_view line = out_.view(line_start);
  const size_t size = options_.color ? visible_size(line) : line.size();
  const size_t column = (std::max({size + 2, note_column_, kFirstNoteColumn}) + 3) / 4 * 4;
  out_.pad(column - size);
  note_column_ = std::min(column, kLastSharedColumn);
}

}  // namespace spur::text
