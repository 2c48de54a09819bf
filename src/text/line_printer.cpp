// One check makes room for a line, and the common operands are written without leaving the loop.
// Writing a character may alias any member, so the state is kept in locals.
#include "text/line_printer.hpp"

#include "binary/strings.hpp"
#include "text/inst_printer.hpp"

namespace spur::text {
namespace {

using binary::InstView;
namespace tables = grammar::tables;

constexpr uint32_t kMostWords = 16;
// Of a name with its suffix and punctuation. No other word takes more.
constexpr size_t kRoomPerWord = FriendlyNames::kLongestName + 2 * TextBuffer::kSlack;

template <size_t kSize>
char* write(char* at, const char (&text)[kSize]) {  // NOLINT(*-avoid-c-arrays): for its size
  std::memcpy(at, text, kSize - 1);
  return at + kSize - 1;
}

constexpr bool has_byte(uint32_t word, char byte) {
  return binary::has_zero_byte(word ^ (uint32_t{0x01010101} * byte));
}

// Null if the string needs an escape.
char* write_string(char* at, const uint32_t* first) {
  at = write(at, " \"");
  for (const uint32_t* word = first;; ++word, at += sizeof *word) {
    if (has_byte(*word, '"') || has_byte(*word, '\\')) return nullptr;
    std::memcpy(at, word, sizeof *word);
    if (const uint32_t zeros = binary::zero_byte_marks(*word))
      return write(at + std::countr_zero(zeros) / 8, "\"");
  }
}

// " %" and the digits of each small id, with their count in the last byte.
constexpr std::array<uint64_t, 4096> kSmallIds = [] {
  std::array<uint64_t, 4096> all = {};
  for (uint32_t id = 1; id < all.size(); ++id) {
    uint64_t size = 2;
    for (uint32_t rest = id; rest != 0; rest /= 10, ++size)
      all[id] = all[id] << 8 | ('0' + rest % 10);
    all[id] = size << 56 | all[id] << 16 | '%' << 8 | ' ';
  }
  return all;
}();

// These write a space, a % and the id.
char* write_numbered(char* at, uint32_t id) {
  if (id >= kSmallIds.size()) [[unlikely]]
    return write_number(write(at, " %"), id);
  const uint64_t text = kSmallIds[id];
  std::memcpy(at, &text, sizeof text);
  return at + (text >> 56);
}

struct Numbered {
  static char* write_id(char* at, uint32_t id, uint32_t /*ordinal*/) {
    return write_numbered(at, id);
  }
};

struct Named {
  const FriendlyNames& names;

  char* write_id(char* at, uint32_t id, uint32_t ordinal) const {
    const std::string_view name = names.of_definition(ordinal);
    return name.empty() ? write_numbered(at, id) : write_buffered(write(at, " %"), name);
  }
};

bool is_natural(const InstView& constant, const InstView& type) {
  return type.op() == Op::TypeInt && type.word(2) == 32 && constant.word(3) <= INT32_MAX;
}

// Writes the operands from `index` on while they are common ones, and leaves `index` at the next.
template <typename Ids>
[[gnu::always_inline]] inline char* write_operands(char* at, const InstView& inst, size_t& index,
                                                   const OperandKind* kinds,
                                                   const uint32_t* ordinals, Ids ids) {
  const std::span<const uint32_t> words = inst.words();
  for (; index < words.size(); ++index) {
    const OperandKind kind = kinds[index];
    if (is_id(kind)) {
      at = ids.write_id(at, words[index], ordinals[index]);
    } else if (kind == OperandKind::LiteralInteger) {
      at = write_number(write(at, " "), words[index]);
    } else if (kind == OperandKind::LiteralString) {
      char* const end = write_string(at, &words[index]);
      if (!end) break;
      index += (end - at - 3) / 4;
      at = end;
    } else {
      const grammar::Family& family = grammar::family(kind);
      if (family.category != grammar::Category::ValueEnum) break;
      at = write_buffered(write(at, " "), family.find(words[index])->name());
    }
  }
  return at;
}

// All but the first instruction.
template <typename Ids>
[[gnu::noinline]] void print_rest(const binary::View& view, Ids ids, uint32_t column,
                                  InstPrinter& printer, TextBuffer& out) {
  const InstView& first = view.instructions()[0];
  const OperandKind* kinds = view.kinds(first) + first.word_count();
  const uint32_t* ordinals = view.ordinals().data() + binary::kHeaderWords + first.word_count();
  uint32_t ordinal = 1;
  for (const InstView& inst : view.instructions().subspan(1)) {
    char* at = out.room((kMostWords + 1) * kRoomPerWord);
    ++ordinal;
    if (const uint32_t result = inst.result_id()) {
      const size_t size = column != 0 ? ids.write_id(at, result, ordinal) - at + 2 : 0;
      at = write_spaces(at, column - std::min<size_t>(size, column));
      // The id's leading space covers the character before it, which is then put back.
      const char before = at[-1];
      char* const end = ids.write_id(at - 1, result, ordinal);
      at[-1] = before;
      at = write(end, " = ");
    } else {
      at = write_spaces(at, column);
    }
    at = write_buffered(at, tables::kEntries[tables::kEntryOfOpcode[raw(inst.op())]].name());
    if (inst.type_id() != 0) at = ids.write_id(at, inst.type_id(), ordinals[1]);
    size_t index = inst.first_operand();
    const uint32_t count = inst.word_count();
    if (count <= kMostWords) at = write_operands(at, inst, index, kinds, ordinals, ids);
    if (index < count && inst.op() == Op::Constant &&
        is_natural(inst, view.instructions()[ordinals[1] - 1])) {
      at = write_number(write(at, " "), inst.word(3));
    } else if (index < count) {
      out.end_at(at);
      printer.print_operands(inst, static_cast<uint32_t>(index));
      at = out.room(1);
    }
    out.end_at(write(at, "\n"));
    kinds += count;
    ordinals += count;
  }
}

}  // namespace

void print_lines(const binary::View& view, const FriendlyNames* names, uint32_t column,
                 TextBuffer& out) {
  if (view.instructions().empty()) return;
  InstPrinter printer(view, names, false, out);
  // This leaves a character before each of the other lines.
  printer.print(view.instructions()[0], column);
  out.put('\n');
  if (names) return print_rest(view, Named{*names}, column, printer, out);
  print_rest(view, Numbered(), column, printer, out);
}

}  // namespace spur::text
