#include "mutator.hpp"

#include <algorithm>

#include "semantics/effects.hpp"

namespace spur::fuzz {
namespace {

using grammar::Category;
using grammar::Entry;
using grammar::OperandSpec;

// Integers, and the bits of floats, at which something changes.
constexpr uint32_t kEdgeValues[] = {
    0,          1,          2,          3,          4,          8,          16,
    31,         32,         33,         64,         128,        0xFFFF,     0x10000,
    0x3F000000, 0x3F800000, 0x7F800000, 0x7FC00000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};

Word use(uint32_t id) { return {id, OperandKind::IdRef}; }
Word literal(uint32_t value) { return {value, OperandKind::LiteralInteger}; }
Instruction label(uint32_t id) { return {Op::Label, {{id, OperandKind::IdResult}}}; }
Instruction jump(uint32_t target) { return {Op::Branch, {use(target)}}; }

bool have_same_form(const Entry& a, const Entry& b) {
  return std::ranges::equal(a.operands(), b.operands(), {}, &OperandSpec::kind, &OperandSpec::kind);
}

bool is_plain_code(Op op) {
  return !is_terminator(op) &&
         !one_of(op, Op::Label, Op::Phi, Op::Variable, Op::SelectionMerge, Op::LoopMerge,
                 Op::Function, Op::FunctionParameter, Op::FunctionEnd);
}

// One edit, at one instruction.
class Edit {
 public:
  Edit(Draft& draft, Random& random) : draft_(draft), insts_(draft.insts), random_(random) {
    code_ = std::ranges::find(insts_, Op::Function, &Instruction::op) - insts_.begin();
    const size_t first = code_ < insts_.size() && one_in(2) ? code_ : 0;
    at_ = first + below(insts_.size() - first);
  }

  void apply() {
    static constexpr void (Edit::*kEdits[])() = {
        &Edit::change_operand, &Edit::change_operand, &Edit::change_operand, &Edit::change_operand,
        &Edit::change_opcode,  &Edit::change_length,  &Edit::remove,         &Edit::duplicate,
        &Edit::duplicate,      &Edit::move,           &Edit::invent,         &Edit::wrap,
        &Edit::redirect,       &Edit::change_header};
    (this->*pick(kEdits))();
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  bool one_in(size_t count) { return below(count) == 0; }
  template <typename Range>
  std::ranges::range_value_t<Range> pick(const Range& range) {
    return range[below(std::size(range))];
  }
  // Null if none is found in a few tries.
  template <typename Test>
  const Entry* pick_entry(const grammar::Family& family, Test&& test) {
    for (int tries = 0; tries < 500 && !family.entries().empty(); ++tries) {
      const Entry& entry = family.entries()[below(family.entries().size())];
      if (test(entry)) return &entry;
    }
    return nullptr;
  }

  Instruction& inst() { return insts_[at_]; }
  void insert(size_t at, std::initializer_list<Instruction> added) {
    insts_.insert(insts_.begin() + static_cast<ptrdiff_t>(at), added);
  }

  // The result of an instruction before `end` that passes the test; 0 if none does.
  template <typename Test>
  uint32_t pick_id(size_t end, Test&& test) {
    std::vector<uint32_t> ids;
    for (size_t i = 0; i < end; ++i) {
      if (insts_[i].result() != 0 && test(insts_[i])) ids.push_back(insts_[i].result());
    }
    if (ids.empty()) return 0;
    // A near one is more likely to be visible.
    return one_in(2) ? pick(ids) : ids[ids.size() - 1 - below(std::min<size_t>(ids.size(), 4))];
  }
  uint32_t any_id(size_t end) {
    return pick_id(end, [](const Instruction&) { return true; });
  }
  uint32_t id_like(uint32_t id) {
    const Instruction* model = draft_.definition(id);
    if (!model || one_in(10)) return any_id(insts_.size());
    const bool may_follow = model > &inst() || model->op == Op::Label;
    const bool is_loose = one_in(5);
    return pick_id(may_follow ? insts_.size() : at_, [&](const Instruction& other) {
      if (is_loose) return is_type(other.op) == is_type(model->op);
      return model->type() != 0 ? other.type() == model->type() : other.op == model->op;
    });
  }

  void add_operands(std::vector<Word>& words, std::span<const OperandSpec> specs) {
    for (const OperandSpec& spec : specs) {
      const size_t count = spec.quantifier == grammar::Quantifier::One        ? 1
                           : spec.quantifier == grammar::Quantifier::Optional ? below(2)
                                                                              : below(4);
      for (size_t i = 0; i < count; ++i) add_operand(words, spec.kind);
    }
  }

  void add_operand(std::vector<Word>& words, OperandKind kind) {
    const grammar::Family& family = grammar::family(kind);
    if (kind == OperandKind::IdResult) return words.push_back({draft_.new_id(), kind});
    if (kind == OperandKind::IdResultType)
      return words.push_back({pick_id(at_, [](auto& other) { return is_type(other.op); }), kind});
    // What stands before the types names things that follow it.
    if (is_id(kind))
      return words.push_back({any_id(has_types_before() ? at_ : insts_.size()), kind});
    if (family.entries().empty()) return words.push_back({pick(kEdgeValues) % 64, kind});
    // The first enumerants are the common ones.
    const size_t count = family.entries().size();
    const Entry& entry = family.entries()[below(one_in(2) ? count : std::min<size_t>(count, 48))];
    words.push_back({entry.value, kind});
    add_operands(words, entry.operands());
  }

  bool has_types_before() const {
    return std::ranges::any_of(std::span(insts_).first(at_), is_type, &Instruction::op);
  }

  void change_operand() {
    std::vector<Word>& words = inst().operands;
    if (words.empty()) return;
    const size_t index = below(words.size());
    const Word word = words[index];
    if (word.kind == OperandKind::IdResult) return;
    if (is_id(word.kind)) {
      if (const uint32_t other = id_like(word.value)) words[index].value = other;
    } else if (word.kind == OperandKind::LiteralExtInstInteger) {
      words[index].value = below(110);
    } else if (grammar::family(word.kind).entries().empty()) {
      words[index].value = one_in(2) ? pick(kEdgeValues) : word.value + below(5) - 2;
    } else {
      change_enumerant(words, index);
    }
  }

  void change_enumerant(std::vector<Word>& words, size_t index) {
    const Word old = words[index];
    const grammar::Family& family = grammar::family(old.kind);
    std::vector<Word> fresh;
    add_operand(fresh, old.kind);
    if (family.category == Category::BitEnum && one_in(2)) {
      fresh[0].value |= old.value;
    } else if (const Entry* entry = family.find(old.value); entry && !entry->operands().empty()) {
      words.resize(index + 1);
    }
    words[index] = fresh[0];
    words.insert(words.end(), fresh.begin() + 1, fresh.end());
  }

  void change_opcode() {
    const Entry& old = *grammar::find(inst().op);
    const bool keeps_class = !one_in(4);
    const Entry* entry = pick_entry(grammar::core(), [&](const Entry& other) {
      return (!keeps_class || other.op_class == old.op_class) && have_same_form(other, old);
    });
    if (entry) inst().op = static_cast<Op>(entry->value);
  }

  void change_length() {
    const std::span<const OperandSpec> specs = grammar::find(inst().op)->operands();
    if (specs.empty() || specs.back().quantifier == grammar::Quantifier::One) return;
    std::vector<Word>& words = inst().operands;
    const bool has_pairs = grammar::family(specs.back().kind).category == Category::Composite;
    if (one_in(2))
      return words.resize(words.size() - std::min<size_t>(words.size(), has_pairs ? 2 : 1));
    if (!has_pairs || words.size() < 2) return add_operand(words, specs.back().kind);
    for (const Word word : {words[words.size() - 2], words.back()})
      words.push_back(is_id(word.kind) ? use(id_like(word.value)) : literal(word.value + 1));
  }

  void remove() {
    if (insts_.size() == 1) return;
    const uint32_t id = inst().result();
    if (const uint32_t other = id != 0 ? id_like(id) : 0) draft_.replace_uses(id, other);
    insts_.erase(insts_.begin() + static_cast<ptrdiff_t>(at_));
  }

  // The copy goes after the original, and takes over some later uses.
  void duplicate() {
    Instruction copy = inst();
    const uint32_t id = copy.result();
    for (Word& word : copy.operands) {
      if (word.kind == OperandKind::IdResult) word.value = draft_.new_id();
    }
    at_ += 1 + (one_in(2) ? 0 : below(insts_.size() - at_));
    insert(at_, {copy});
    share_uses(id, copy.result());
    if (!one_in(3)) change_operand();
  }

  void share_uses(uint32_t id, uint32_t other) {
    for (Instruction& user : std::span(insts_).subspan(at_ + 1)) {
      for (Word& word : user.operands) {
        if (word.kind != OperandKind::IdResult && is_id(word.kind) && word.value == id && one_in(2))
          word.value = other;
      }
    }
  }

  void move() {
    const Instruction moved = inst();
    insts_.erase(insts_.begin() + static_cast<ptrdiff_t>(at_));
    const size_t near = std::min(at_ - std::min<size_t>(at_, 3) + below(7), insts_.size());
    insert(one_in(2) ? near : below(insts_.size() + 1), {moved});
  }

  void invent() {
    const OpClass neighbour = grammar::find(inst().op)->op_class;
    const bool is_free = one_in(at_ > code_ ? 2 : 4);
    const Entry* entry = pick_entry(grammar::core(), [&](const Entry& other) {
      return is_free || other.op_class == neighbour;
    });
    if (!entry) return;
    Instruction made{static_cast<Op>(entry->value), {}};
    add_operands(made.operands, entry->operands());
    const uint32_t rival = pick_id(at_, [&](auto& other) { return other.type() == made.type(); });
    insert(at_, {made});
    if (made.type() != 0) share_uses(rival, made.result());
  }

  uint32_t pick_condition() {
    const uint32_t type = pick_id(code_, [](auto& other) { return other.op == Op::TypeBool; });
    return type != 0 ? pick_id(at_, [&](auto& other) { return other.type() == type; }) : 0;
  }

  // Puts a few instructions into a new selection or loop.
  void wrap() {
    size_t start = at_;
    while (start > code_ && insts_[start].op != Op::Label) --start;
    const uint32_t condition = pick_condition();
    if (insts_[start].op != Op::Label || start == at_ || condition == 0) return;
    size_t end = at_;
    while (end < insts_.size() && is_plain_code(insts_[end].op) && !one_in(3)) ++end;
    const uint32_t body = draft_.new_id(), merge = draft_.new_id();
    rename_predecessor(insts_[start].result(), merge);
    if (one_in(2)) {
      insert(end, {jump(merge), label(merge)});
      return insert(at_, {{Op::SelectionMerge, {use(merge), literal(0)}},
                          {Op::BranchConditional, {use(condition), use(body), use(merge)}},
                          label(body)});
    }
    const uint32_t header = draft_.new_id(), latch = draft_.new_id();
    insert(end, {jump(latch),
                 label(latch),
                 {Op::BranchConditional, {use(condition), use(header), use(merge)}},
                 label(merge)});
    insert(at_, {jump(header),
                 label(header),
                 {Op::LoopMerge, {use(merge), use(latch), literal(below(2))}},
                 jump(body),
                 label(body)});
  }

  void rename_predecessor(uint32_t block, uint32_t other) {
    for (Instruction& phi : insts_) {
      if (phi.op != Op::Phi) continue;
      for (Word& word : phi.operands) word.value = word.value == block ? other : word.value;
    }
  }

  // Gives the block another ending, which makes early exits and unreachable code.
  void redirect() {
    while (at_ < insts_.size() && !is_terminator(inst().op)) ++at_;
    if (at_ == insts_.size()) return;
    const auto any_block = [&] {
      return pick_id(insts_.size(), [](auto& other) { return other.op == Op::Label; });
    };
    const uint32_t usual = inst().operands.empty() ? any_block() : inst().operands.back().value;
    const Instruction endings[] = {
        {pick(std::array{Op::Return, Op::Kill, Op::Unreachable}), {}},
        jump(any_block()),
        {Op::BranchConditional, {use(pick_condition()), use(any_block()), use(usual)}}};
    inst() = pick(endings);
  }

  void change_header() {
    if (one_in(4)) draft_.version = 1U << 16 | below(7) << 8;
    draft_.generator ^= below(256) << 8 * below(4);
  }

  Draft& draft_;
  std::vector<Instruction>& insts_;
  Random& random_;
  size_t code_;  // Where the first function begins.
  size_t at_;
};

}  // namespace

void mutate(Draft& draft, Random& random) {
  do {
    Edit(draft, random).apply();
  } while (random() % 3 == 0);
}

}  // namespace spur::fuzz
