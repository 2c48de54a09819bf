#include "binary/inst_reader.hpp"

#include <algorithm>

#include "binary/strings.hpp"

namespace spur::binary {

using grammar::Category;
using grammar::Entry;
using grammar::OperandSpec;
using grammar::Quantifier;

bool can_be_specialized(const Entry& entry) {
  return entry.has_type && entry.has_result && entry.value != raw(Op::SpecConstantOp) &&
         entry.op_class != OpClass::Extension;
}

[[gnu::always_inline]] inline bool InstReader::read_operand(OperandKind kind) {
  if (at_ == count_) reject_missing(kind);
  kinds_[at_] = kind;
  if (!is_id(kind) && kind != OperandKind::LiteralInteger) return read_compound(kind);
  if (words_[at_] == 0 && is_id(kind)) reject("{} uses 0 as an id", op_name());
  ++at_;
  return true;
}

[[gnu::always_inline]] inline void InstReader::check_length(const Entry* entry) const {
  const size_t left = view_.words_.size() - offset_;
  if (count_ == 0) reject("an instruction has a word count of 0");
  if (!entry && !options_.allow_unknown) reject("unknown opcode {}", raw(inst_->op()));
  if (count_ > left) {
    reject("the module is truncated: {} needs {} words, but {} remain",
           entry ? entry->name() : "an instruction", count_, left);
  }
  if (entry && count_ <= uint32_t{entry->has_type} + entry->has_result)
    reject("{} is too short: it has {} words", entry->name(), count_);
}

[[gnu::always_inline]] inline bool InstReader::read_enumerant(OperandKind kind, uint32_t value) {
  if (const Entry* enumerant = grammar::family(kind).find(value)) {
    note_enumerant(kind, *enumerant);
    return enumerant->operand_run.count == 0 || read_operands(enumerant->operands());
  }
  if (options_.allow_unknown) return false;
  --at_;
  reject("{} has an unknown {}: {}", op_name(), grammar::family(kind).name(), value);
}

void InstReader::read(InstView& inst, uint32_t offset) {
  inst_ = &inst;
  offset_ = offset;
  words_ = view_.words_.data() + offset;
  kinds_ = view_.kinds_.data() + offset;
  count_ = words_[0] >> 16;
  at_ = 0;
  inst = InstView(words_, 1);
  const Entry* const entry = grammar::find(inst.op());
  check_length(entry);
  if (!entry) return keep_as_unknown();

  kinds_[at_++] = OperandKind::LiteralInteger;
  inst.first_operand_ = 1 + entry->has_type + entry->has_result;
  if (!read_operands(entry->operands())) return keep_as_unknown();
  if (at_ < count_) reject("{} is too long: it has {} words, not {}", op_name(), count_, at_);
  note_opcode(inst.op());
  if (entry->has_result) define_result();
}

void InstReader::reject_missing(OperandKind kind) const {
  if (is_id(kind)) reject("{} is too short: an id is missing", op_name());
  reject("{} is too short: a {} operand is missing", op_name(), grammar::family(kind).name());
}

bool InstReader::read_operands(std::span<const OperandSpec> specs) {
  for (const OperandSpec& spec : specs) {
    if (at_ == count_ && spec.quantifier != Quantifier::One) continue;
    do {
      if (!read_operand(spec.kind)) return false;
    } while (spec.quantifier == Quantifier::Any && at_ < count_);
  }
  return true;
}

bool InstReader::read_compound(OperandKind kind) {
  using enum OperandKind;
  const Category category = grammar::family(kind).category;
  if (category == Category::ValueEnum) return read_enumerant(kind, words_[at_++]);
  if (category == Category::BitEnum) {
    for (uint32_t rest = words_[at_++]; rest != 0; rest &= rest - 1) {
      if (!read_enumerant(kind, rest & -rest)) return false;
    }
    return true;
  }
  switch (kind) {
    case LiteralString: read_string(); return true;
    case LiteralContextDependentNumber: read_number(inst_->type_id()); return true;
    case LiteralExtInstInteger: return read_extended_instruction();
    case LiteralSpecConstantOpInteger: return read_specialized_operation();
    case PairLiteralIntegerIdRef: read_case_literal(); return read_operand(IdRef);
    case PairIdRefLiteralInteger: return read_operand(IdRef) && read_operand(LiteralInteger);
    case PairIdRefIdRef: read_operand(IdRef); return read_operand(IdRef);
    default: ++at_; return true;
  }
}

void InstReader::read_string() {
  while (!has_zero_byte(words_[at_++])) {
    if (at_ == count_) reject("a string in {} has no terminating null", op_name());
    kinds_[at_] = OperandKind::Continuation;
  }
}

void InstReader::read_number(uint32_t type_id) {
  const InstView* type = view_.definition(type_id);
  if (!type || !one_of(type->op(), Op::TypeInt, Op::TypeFloat))
    reject("{} needs a scalar numeric type, and id {} is not one", op_name(), type_id);
  const uint64_t size = std::max<uint64_t>(1, (uint64_t{type->word(2)} + 31) / 32);
  if (size > count_ - at_)
    reject("{} is too short for a number of {} bits", op_name(), type->word(2));
  kinds_[at_++] = OperandKind::LiteralContextDependentNumber;
  for (uint32_t i = 1; i < size; ++i) kinds_[at_++] = OperandKind::Continuation;
}

void InstReader::read_case_literal() {
  const InstView* selector = view_.definition(words_[1]);
  const InstView* type = selector ? view_.definition(selector->type_id()) : nullptr;
  if (!type || type->op() != Op::TypeInt)
    reject("the selector of {}, id {}, is not an integer defined earlier", op_name(), words_[1]);
  read_number(selector->type_id());
}

bool InstReader::read_extended_instruction() {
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
  if (entry && !read_operands(entry->operands())) return false;
  // Non-semantic operands are all ids, so those of a later version of a set can be read too.
  if (at_ < count_ && !is_non_semantic(set))
    reject("{} is too long: it has {} words, not {}", entry->name(), count_, at_);
  return true;
}

bool InstReader::read_specialized_operation() {
  const uint32_t opcode = words_[at_];
  const Entry* entry = opcode <= 0xFFFF ? grammar::find(static_cast<Op>(opcode)) : nullptr;
  if (!entry || !can_be_specialized(*entry))
    reject("OpSpecConstantOp cannot perform opcode {}", opcode);
  ++at_;
  return read_operands(entry->operands().subspan(2));
}

void InstReader::define_result() {
  const uint32_t id = inst_->result_id();
  const auto is_same = [&](uint32_t ordinal) {
    return view_.instructions_[ordinal - 1].result_id() == id;
  };
  const bool is_dense = id < view_.dense_ordinals_.size();
  uint32_t& ordinal = is_dense ? view_.dense_ordinals_[id]
                               : view_.sparse_ordinals_.find_or_add(hash_combine(0, id), is_same);
  at_ = 0;
  if (ordinal != 0) reject("id {} is defined more than once", id);
  ordinal = view_.index_of(*inst_) + 1;
  if (!is_dense) view_.largest_id_ = std::max(view_.largest_id_, id);
  if (inst_->op() != Op::ExtInstImport) return;
  inst_->ext_set_ = grammar::find_set(inst_->string(2));
  if (inst_->ext_set_ == ExtSet::Unknown && !options_.allow_unknown)
    reject("unknown extended instruction set '{}'", inst_->string(2));
}

void InstReader::keep_as_unknown() {
  inst_->is_unknown_ = true;
  inst_->first_operand_ = 1;
  std::fill_n(kinds_, count_, OperandKind::LiteralInteger);
}

}  // namespace spur::binary
