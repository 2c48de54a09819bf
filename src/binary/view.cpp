// The walk over a module's words. Nearly every instruction has the usual form of its opcode, which
// takes a few comparisons to confirm. The rest, and all that are malformed, go to InstReader.
#include "binary/view.hpp"

#include <algorithm>

#include "binary/id_lookup.hpp"
#include "binary/inst_reader.hpp"
#include "binary/strings.hpp"
#include "grammar/forms.hpp"

namespace spur::binary {

using grammar::Catch;
using grammar::Entry;
using grammar::Form;

class Decoder {
 public:
  Decoder(View& view, DecodeOptions options) : view_(view), reader_(view, options) {}

  void run() {
    read_header();
    const size_t size = view_.words_.size();
    // First, since a caller that has copied the words from a file has left a hole of this size.
    view_.ordinals_.extend(size);
    // Slack, so that a form's kinds are copied as one block.
    view_.kinds_.extend(size + sizeof(Form::kinds));
    dense_ids_ = static_cast<uint32_t>(
        std::clamp<size_t>(view_.header_.bound, 1, std::min<size_t>(size * 2, INT32_MAX)));
    view_.dense_ordinals_.resize(dense_ids_);
    read_instructions();
    view_.omits_shader_enumerant_ = (simple_bits_ & grammar::kSimpleNeedsShader) != 0;
    resolve_ids();
    if (view_.largest_id_ != 0) return;
    uint32_t id = view_.dense_ordinals_.size() - 1;
    while (id != 0 && view_.dense_ordinals_[id] == 0) --id;
    view_.largest_id_ = id;
  }

 private:
  template <typename... Args>
  [[noreturn, gnu::cold]] static void reject(size_t offset,
                                             fmt::format_string<const Args&...> format,
                                             const Args&... args) {
    fail_at(ErrorKind::InvalidBinary, {.index = offset}, format, args...);
  }

  void read_header() {
    std::span<const uint32_t>& words = view_.words_;
    if (words.empty()) reject(0, "the module is empty");
    if (words[0] == byte_swap(kMagic)) {
      std::ranges::transform(words, view_.swapped_words_.extend(words.size()), byte_swap);
      words = view_.swapped_words_;
    }
    if (words[0] != kMagic) reject(0, "not SPIR-V: the magic number is {:#010x}", words[0]);
    if (words.size() < kHeaderWords)
      reject(0, "the module is truncated: its header has {} of 5 words", words.size());
    view_.header_ = {words[1], words[2], words[3], words[4]};
  }

  void read_instructions() {
    const std::span<const uint32_t> words = view_.words_;
    auto& instructions = view_.instructions_;
    instructions.reserve(words.size() * 2 / 7 + 16);
    for (size_t at = kHeaderWords; at != words.size();) {
      at = read_usual(at);
      if (at == words.size()) break;
      InstView& inst = *instructions.extend(1);
      try {
        reader_.read(inst, static_cast<uint32_t>(at));
      } catch (const Failure&) {
        // An earlier fault may be the cause.
        instructions.pop();
        check_zero_ids();
        throw;
      }
      at += inst.word_count();
    }
    instructions.give_back_room();
  }

  // Reads as many as have their usual form and fit, and gives where it stopped. It is kept apart
  // and works on locals so that those stay in registers, although storing a kind may alias
  // anything.
  [[gnu::noinline]] size_t read_usual(size_t offset) {
    View& view = view_;
    const uint32_t* at = view.words_.data() + offset;
    size_t words_left = view.words_.size() - offset;
    OperandKind* kinds = view.kinds_.data() + offset;
    InstView* inst = view.instructions_.end();
    uint32_t ordinal = view.instructions_.size();
    // No instruction is shorter than a word, so those that begin before this find room.
    const size_t too_few = words_left - std::min<size_t>(words_left, view.instructions_.room());
    for (; words_left > too_few; ++inst) {
      const uint32_t opcode = *at % grammar::kFormCount;
      const size_t count = *at >> 16;
      const Form& form = grammar::tables::kForms[opcode];
      if (!form.suits(*at) || count > words_left) break;
      const uint32_t result = at[form.result_word] & form.result_mask;
      uint32_t* const ordinals = view.dense_ordinals_.data();
      if (result >= view.dense_ordinals_.size() || ordinals[result] != 0) break;
      *inst = InstView(at, form.first_operand);
      std::memcpy(kinds, form.kinds, sizeof form.kinds);
      if (form.rest != Catch::None && !is_simple(at, count, form) && !passes_catch(*inst, form))
          [[unlikely]]
        break;
      ordinals[result] = ++ordinal & form.result_mask;
      view.opcodes_.insert(static_cast<Op>(opcode));
      at += count;
      kinds += count;
      words_left -= count;
    }
    view.instructions_.extend_within_capacity(ordinal - view.instructions_.size());
    return view.words_.size() - words_left;
  }

  // The catches that are both common and quick.
  [[gnu::always_inline]] bool is_simple(const uint32_t* words, size_t count, const Form& form) {
    const uint32_t* word = words + form.catch_word;
    if (form.rest <= Catch::Parameters) {
      if (*word >= grammar::kSimpleValues) return false;
      const size_t length = form.rest == Catch::Parameters ? count - form.catch_word : 1;
      const size_t bits = grammar::tables::kSimpleEnumerants[raw(form.catch_kind)][*word];
      if ((bits & grammar::kSimpleWords) != length) return false;
      simple_bits_ |= bits;
      return true;
    }
    if (form.rest == Catch::Number) return count == form.least() && takes_one_word(words[1]);
    if (form.rest != Catch::String) return false;
    const uint32_t* const last = words + count - 1;
    while (!has_zero_byte(*word)) {
      if (word++ == last) return false;
    }
    return word == last;
  }

  [[gnu::noinline]] bool passes_catch(InstView& inst, const Form& form) {
    const uint32_t* const word = inst.words_ + form.catch_word;
    const uint32_t later_words = inst.word_count_ - form.catch_word - 1;
    switch (form.rest) {
      case Catch::Restricted: reader_.note_opcode(inst.op_); return true;
      case Catch::TwoEnumerants:
        return is_enumerant(form.catch_kind, word[0], 0) &&
               is_enumerant(form.kinds[form.catch_word + 1], word[1], 0);
      case Catch::Pairs: return (inst.word_count_ - form.least()) % 2 == 0;
      case Catch::Enumerant: return is_enumerant(form.catch_kind, *word, 0);
      case Catch::Parameters:
        if (form.catch_kind == OperandKind::Decoration && *word == raw(Decoration::BuiltIn))
          return later_words == 1 && is_built_in(word);
        return is_enumerant(form.catch_kind, *word, later_words);
      case Catch::Extended: return is_extended_instruction(inst, word, later_words);
      default: return false;
    }
  }

  bool is_enumerant(OperandKind kind, uint32_t value, uint32_t literals) {
    const Entry* entry = grammar::family(kind).find(value);
    if (!entry || !entry->takes_plain_words(literals)) return false;
    reader_.note_enumerant(kind, *entry);
    return true;
  }

  // The decoration itself needs nothing.
  bool is_built_in(const uint32_t* decoration) {
    view_.kinds_[decoration + 1 - view_.words_.data()] = OperandKind::BuiltIn;
    return is_enumerant(OperandKind::BuiltIn, decoration[1], 0);
  }

  bool takes_one_word(uint32_t type_id) const {
    const uint32_t ordinal = type_id < dense_ids_ ? view_.dense_ordinals_.data()[type_id] : 0;
    if (ordinal == 0) return false;
    const InstView& type = view_.instructions_.data()[ordinal - 1];
    return one_of(type.op_, Op::TypeInt, Op::TypeFloat) && type.words_[2] <= 32;
  }

  bool is_extended_instruction(InstView& inst, const uint32_t* number, uint32_t ids) const {
    const InstView* import = view_.definition(number[-1]);
    if (!import || import->op() != Op::ExtInstImport) return false;
    inst.ext_set_ = import->ext_set();
    const grammar::Family* family = grammar::family(inst.ext_set_);
    const Entry* entry = family ? family->find(*number) : nullptr;
    return entry && entry->takes_plain_words(ids);
  }

  void resolve_ids() {
    const std::span<const uint32_t> words = view_.words_;
    std::fill_n(view_.kinds_.data(), kHeaderWords, OperandKind::LiteralInteger);
    uint32_t* const found = view_.ordinals_.data();
    const bool has_zero_result = view_.dense_ordinals_[0] != 0;
    if (!has_zero_result && look_up_ids(words, view_.kinds_.data(), view_.dense_ordinals_, found))
      return;
    check_zero_ids();
    for (size_t at = kHeaderWords; at < words.size(); ++at) {
      if (view_.kinds_[at] >= OperandKind::IdResult) continue;
      found[at] = view_.ordinal_of(words[at]);
      view_.names_undefined_id_ |= found[at] == 0;
    }
  }

  void check_zero_ids() const {
    for (const InstView& inst : view_.instructions_) {
      for (uint32_t at = 1; at < inst.word_count(); ++at) {
        if (inst.words_[at] == 0 && is_id(view_.kinds(inst)[at]))
          reject(view_.word_offset_of(inst) + at, "{} uses 0 as an id", grammar::name(inst.op()));
      }
    }
  }

  View& view_;
  InstReader reader_;
  uint32_t dense_ids_ = 0;
  size_t simple_bits_ = 0;  // Of all simple enumerants.
};

View::View(std::span<const uint32_t> words, DecodeOptions options) : words_(words) {
  Decoder(*this, options).run();
}

uint32_t View::sparse_ordinal_of(uint32_t id) const {
  return sparse_ordinals_.find(hash_combine(0, id), [&](uint32_t ordinal) {
    return instructions_[ordinal - 1].result_id() == id;
  });
}

}  // namespace spur::binary
