#include "binary/view.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "support/failure.hpp"
#include "support/vectors.hpp"

namespace spur::binary {

using grammar::Category;
using grammar::Entry;
using grammar::OperandSpec;
using grammar::Quantifier;

namespace {

constexpr bool has_zero_byte(uint32_t word) {
  return ((word - 0x01010101) & ~word & 0x80808080) != 0;
}

// Reads eight words whatever `count` is, since a loop's end would be mispredicted.
bool has_zero_among_first(uint32_t count, const uint32_t* words) {
#ifdef SPUR_HAS_VECTORS
  using Four [[gnu::vector_size(16)]] = int32_t;
  Four low;
  Four high;
  std::memcpy(&low, words, sizeof low);
  std::memcpy(&high, words + 4, sizeof high);
  const auto limit = static_cast<int32_t>(count);
  const Four zeros =
      ((low == 0) & (Four{0, 1, 2, 3} < limit)) | ((high == 0) & (Four{4, 5, 6, 7} < limit));
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(zeros);
  return (halves[0] | halves[1]) != 0;
#else
  return std::ranges::count(std::span(words, std::min(count, 8U)), 0U) != 0;
#endif
}

}  // namespace

bool can_be_specialized(const Entry& entry) {
  return entry.has_type && entry.has_result && entry.value != raw(Op::SpecConstantOp) &&
         entry.op_class != OpClass::Extension;
}

class Decoder {
 public:
  Decoder(View& view, DecodeOptions options) : view_(view), options_(options) {}

  void run() {
    read_header();
    const std::span<const uint32_t> words = view_.words_;
    // Slack, so that an instruction's leading ids are copied as one block.
    view_.kinds_.extend(words.size() + sizeof(Entry::leading_ids));
    view_.dense_ordinals_.resize(std::min<size_t>(view_.header_.bound, words.size() * 2));
    view_.instructions_.reserve(words.size() * 2 / 7 + 16);
    const auto size = static_cast<uint32_t>(words.size());
    for (uint32_t offset = kHeaderWords, count = 0; offset < size; offset += count) {
      count = words[offset] >> 16;
      read_instruction(&words[offset], offset, size - offset);
    }
  }

 private:
  template <typename... Args>
  [[noreturn, gnu::cold]] void reject(fmt::format_string<const Args&...> format,
                                      const Args&... args) const {
    fail_at(ErrorKind::InvalidBinary, {.index = size_t{offset_} + at_}, format, args...);
  }

  std::string_view op_name() const { return grammar::name(inst_->op_); }

  void read_header() {
    std::span<const uint32_t>& words = view_.words_;
    if (words.empty()) reject("the module is empty");
    if (words[0] == byte_swap(kMagic)) {
      std::ranges::transform(words, view_.swapped_words_.extend(words.size()), byte_swap);
      words = view_.swapped_words_;
    }
    if (words[0] != kMagic) reject("not SPIR-V: the magic number is {:#010x}", words[0]);
    if (words.size() < kHeaderWords)
      reject("the module is truncated: its header has {} of 5 words", words.size());
    view_.header_ = {words[1], words[2], words[3], words[4]};
  }

  // Works on locals, which stay in registers, until an instruction needs more than its leading ids.
  [[gnu::always_inline]] void read_instruction(const uint32_t* words, uint32_t offset,
                                               uint32_t words_left) {
    const auto op = static_cast<Op>(words[0] & 0xFFFF);
    const uint32_t count = words[0] >> 16;
    const Entry* const entry = grammar::find(op);
    InstView& inst = *view_.instructions_.extend(1);
    inst = InstView(words, op, count);
    inst_ = &inst;
    offset_ = offset;
    if (!entry || count <= entry->leading_id_count || count > words_left) [[unlikely]]
      return read_irregular(entry);

    const uint32_t ids = entry->leading_id_count;
    const bool is_near_end = words_left <= std::size(entry->leading_ids);
    if (is_near_end || has_zero_among_first(ids, words + 1)) [[unlikely]]
      check_leading_ids(ids);
    inst.is_universal_ = entry->is_universal;
    inst.first_operand_ = 1 + entry->has_type + entry->has_result;
    inst.type_id_ = words[entry->has_type ? 1 : 0] * entry->has_type;
    inst.result_id_ = words[entry->has_type + entry->has_result] * entry->has_result;
    OperandKind* const kinds = view_.kinds_.data() + offset;
    kinds[0] = OperandKind::LiteralInteger;
    std::memcpy(kinds + 1, entry->leading_ids, sizeof entry->leading_ids);

    const std::span<const OperandSpec> rest = entry->operands().subspan(ids);
    const bool is_complete =
        count == ids + 1 && (rest.empty() || rest[0].quantifier != Quantifier::One);
    if (!is_complete && !read_rest(rest, ids + 1)) return keep_as_unknown();
    view_.opcodes_.insert(op);
    if (entry->has_result) define_result(inst);
  }

  void check_leading_ids(uint32_t count) {
    for (uint32_t at = 1; at <= count; ++at) {
      if (inst_->words_[at] == 0) reject_zero_id(at);
    }
  }

  [[gnu::cold]] void read_irregular(const Entry* entry) {
    const uint32_t count = inst_->word_count_;
    at_ = 0;
    if (count == 0) reject("an instruction has a word count of 0");
    if (!entry && !options_.allow_unknown) reject("unknown opcode {}", raw(inst_->op_));
    if (count > view_.words_.size() - offset_) {
      reject("the module is truncated: {} needs {} words, but {} remain",
             entry ? entry->name() : "an instruction", count, view_.words_.size() - offset_);
    }
    if (entry) reject("{} is too short: it has {} words", entry->name(), count);
    keep_as_unknown();
  }

  // The functions that return bool give false for something unknown, where that is allowed.
  bool read_rest(std::span<const OperandSpec> specs, uint32_t first) {
    words_ = inst_->words_;
    kinds_ = view_.kinds_.data() + offset_;
    count_ = inst_->word_count_;
    at_ = first;
    if (!read(specs)) return false;
    if (at_ < count_) reject("{} is too long: it has {} words, not {}", op_name(), count_, at_);
    return true;
  }

  bool read(std::span<const OperandSpec> specs) {
    for (const OperandSpec& spec : specs) {
      if (at_ == count_ && spec.quantifier != Quantifier::One) continue;
      do {
        if (!read(spec.kind)) return false;
      } while (spec.quantifier == Quantifier::Any && at_ < count_);
    }
    return true;
  }

  [[gnu::always_inline]] bool read(OperandKind kind) {
    if (at_ == count_)
      reject("{} is too short: a {} operand is missing", op_name(), grammar::family(kind).name());
    kinds_[at_] = kind;
    if (!is_id(kind) && kind != OperandKind::LiteralInteger) {
      const grammar::Family& family = grammar::family(kind);
      return family.category == Category::ValueEnum ? read_parameters(family, words_[at_++])
                                                    : read_compound(kind);
    }
    if (words_[at_] == 0 && is_id(kind)) reject_zero_id(at_);
    ++at_;
    return true;
  }

  bool read_compound(OperandKind kind) {
    using enum OperandKind;
    switch (kind) {
      case LiteralFloat: ++at_; return true;
      case LiteralString: read_string(); return true;
      case LiteralContextDependentNumber: read_number(inst_->type_id_); return true;
      case LiteralExtInstInteger: return read_extended_instruction();
      case LiteralSpecConstantOpInteger: return read_specialized_operation();
      case PairLiteralIntegerIdRef: read_case_literal(); return read(IdRef);
      case PairIdRefLiteralInteger: return read(IdRef) && read(LiteralInteger);
      case PairIdRefIdRef: read(IdRef); return read(IdRef);
      default: return read_mask(grammar::family(kind));
    }
  }

  [[noreturn, gnu::cold]] void reject_zero_id(uint32_t at) {
    at_ = at;
    reject("{} uses 0 as an id", op_name());
  }

  void read_string() {
    while (!has_zero_byte(words_[at_++])) {
      if (at_ == count_) reject("a string in {} has no terminating null", op_name());
      kinds_[at_] = OperandKind::Continuation;
    }
  }

  void read_number(uint32_t type_id) {
    const InstView* type = view_.definition(type_id);
    if (!type || !one_of(type->op(), Op::TypeInt, Op::TypeFloat))
      reject("{} needs a scalar numeric type, and id {} is not one", op_name(), type_id);
    const uint64_t size = std::max<uint64_t>(1, (uint64_t{type->word(2)} + 31) / 32);
    if (size > count_ - at_)
      reject("{} is too short for a number of {} bits", op_name(), type->word(2));
    kinds_[at_++] = OperandKind::LiteralContextDependentNumber;
    for (uint32_t i = 1; i < size; ++i) kinds_[at_++] = OperandKind::Continuation;
  }

  void read_case_literal() {
    const InstView* selector = view_.definition(words_[1]);
    const InstView* type = selector ? view_.definition(selector->type_id()) : nullptr;
    if (!type || type->op() != Op::TypeInt)
      reject("the selector of {}, id {}, is not an integer defined earlier", op_name(), words_[1]);
    read_number(selector->type_id());
  }

  bool read_extended_instruction() {
    const InstView* import = view_.definition(words_[at_ - 1]);
    if (!import || import->op() != Op::ExtInstImport)
      reject("id {} is not an extended instruction set imported earlier", words_[at_ - 1]);
    const ExtSet set = inst_->ext_set_ = import->ext_set();
    const grammar::Family* family = grammar::family(set);
    const Entry* entry = family ? family->find(words_[at_]) : nullptr;
    if (!entry && !is_non_semantic(set)) {
      if (options_.allow_unknown) return false;
      reject("{} has no instruction {}", import->string(2), words_[at_]);
    }
    ++at_;
    if (entry && !read(entry->operands())) return false;
    // Non-semantic operands are all ids, so those of a later version of a set can be read too.
    if (at_ < count_ && !is_non_semantic(set))
      reject("{} is too long: it has {} words, not {}", entry->name(), count_, at_);
    return true;
  }

  bool read_specialized_operation() {
    const uint32_t opcode = words_[at_];
    const Entry* entry = opcode <= 0xFFFF ? grammar::find(static_cast<Op>(opcode)) : nullptr;
    if (!entry || !can_be_specialized(*entry))
      reject("OpSpecConstantOp cannot perform opcode {}", opcode);
    ++at_;
    return read(entry->operands().subspan(2));
  }

  bool read_mask(const grammar::Family& family) {
    for (uint32_t rest = words_[at_++]; rest != 0; rest &= rest - 1) {
      if (!read_parameters(family, rest & -rest)) return false;
    }
    return true;
  }

  bool read_parameters(const grammar::Family& family, uint32_t value) {
    const Entry* enumerant = family.find(value);
    if (enumerant) {
      inst_->is_universal_ &= enumerant->is_universal;
      return enumerant->operand_run.count == 0 || read(enumerant->operands());
    }
    if (options_.allow_unknown) return false;
    --at_;
    reject("{} has an unknown {}: {}", op_name(), family.name(), value);
  }

  void define_result(const InstView& inst) {
    const uint32_t id = inst.result_id_;
    uint32_t& ordinal = id < view_.dense_ordinals_.size() ? view_.dense_ordinals_[id] : sparse(id);
    at_ = 0;
    if (ordinal != 0) reject("id {} is defined more than once", id);
    ordinal = view_.instructions_.size();
    view_.largest_id_ = std::max(view_.largest_id_, id);
    if (inst.op_ == Op::ExtInstImport) {
      inst_->ext_set_ = grammar::find_set(inst_->string(2));
      if (inst_->ext_set_ == ExtSet::Unknown && !options_.allow_unknown)
        reject("unknown extended instruction set '{}'", inst_->string(2));
    }
  }

  uint32_t& sparse(uint32_t id) {
    return view_.sparse_ordinals_.find_or_add(hash_combine(0, id), [&](uint32_t ordinal) {
      return view_.instructions_[ordinal - 1].result_id() == id;
    });
  }

  void keep_as_unknown() {
    inst_->is_unknown_ = true;
    inst_->type_id_ = inst_->result_id_ = 0;
    inst_->first_operand_ = 1;
    std::fill_n(view_.kinds_.data() + offset_, inst_->word_count_, OperandKind::LiteralInteger);
  }

  View& view_;
  DecodeOptions options_;
  // The instruction being read, and the next of its words.
  InstView* inst_ = nullptr;
  const uint32_t* words_ = nullptr;
  OperandKind* kinds_ = nullptr;
  uint32_t offset_ = 0;
  uint32_t count_ = 0;
  uint32_t at_ = 0;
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
