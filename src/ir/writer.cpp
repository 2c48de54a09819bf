#include "ir/writer.hpp"

#include <algorithm>

#include "binary/view.hpp"
#include "ir/ops.hpp"
#include "support/failure.hpp"

namespace spur::ir {
namespace {

bool is_marker(Op op) { return effects(op).has(Effect::IsMarker); }

// Enough, unless markers are repeated.
size_t likely_words(Module& module) {
  size_t words = binary::kHeaderWords;
  for (const Record& record : module.all_records()) {
    const size_t leading = raw(record.op) >= kFirstGlslOp ? 5 : 3;
    words += has_any(record.traits, Trait::Erased) ? 0 : leading + record.operand_count;
  }
  return words;
}

class Writer {
 public:
  explicit Writer(Module& module) : module_(module) {}

  void run() {
    words_.extend(binary::kHeaderWords);
    for (Handle section = kHandleStep; section < kLastSection; section += kHandleStep)
      write_list(module_.body(section).first, 0, false);
    for (const Inst inst : module_.section(Section::Functions)) {
      write_located(inst, false);
      if (inst.is(Op::Function)) write_body(Function(inst));
    }
    repeat_markers_before(module_.loaded_end);
    hand_over();
    result_[0] = binary::kMagic;
    result_[1] = module_.features.version;
    result_[2] = module_.generator;
    result_[3] = bound();
    result_[4] = module_.schema;
  }

  uint32_t bound() const {
    return std::max(largest_id_ + 1, is_edited_ ? 0 : module_.declared_bound);
  }
  std::vector<uint32_t> take_result() { return std::move(result_); }

 private:
  void hand_over() {
    result_.insert(result_.end(), words_.begin(), words_.end());
    words_.clear();
  }

  [[gnu::noinline]] void make_room(uint32_t count) {
    if (result_.capacity() == 0) result_.reserve(likely_words(module_));
    hand_over();
    words_.reserve(count);
  }

  // From `handle` up to `end`.
  [[gnu::noinline]] void write_list(Handle handle, Handle end, bool is_in_block) {
    const RecordFinder records = module_;
    for (; handle != end; handle = records.record(handle).next) {
      Record& record = records.record(handle);
      if (!has_markers_) [[likely]] {
        encode_inline(record, records);
      } else if (!is_edited_ || !annotates_marker(record)) {
        write_located(module_.at(handle), is_in_block);
      }
    }
  }

  // An edited module's markers are written afresh, under new ids.
  bool annotates_marker(const Record& record) const {
    return effects(record.op).has(Effect::IsAnnotation) &&
           is_marker(module_.record(record.extra).op);
  }

  void write_body(Function function) {
    for (const Inst parameter : function.parameters()) write_plain(parameter);
    for (const Block block : function.blocks()) write_block(block);
    repeat_markers_before(function.body().index);
    if (words_.room() == 0) make_room(1);
    words_.push_back(1 << 16 | raw(Op::FunctionEnd));
    forget_location();
  }

  void write_block(Block block) {
    write_plain(block);
    const Inst terminator = block.last();
    write_list(block.first().handle(), terminator.handle(), true);
    if (const Inst merge = block.merge()) {
      if (is_edited_ && has_markers_) move_to(terminator.location(), true);
      write_plain(merge);
      write_plain(terminator);
    } else {
      write_located(terminator, true);
    }
    forget_location();
  }

  void write_located(Inst inst, bool is_in_block) {
    if (inst.location() != location_ && is_edited_) [[unlikely]]
      move_to(inst.location(),
              is_in_block && !inst.is(Op::Phi, Op::Variable, Op::UntypedVariableKHR));
    write_plain(inst);
  }

  void write_plain(Inst inst) {
    if (has_markers_) repeat_markers_before(inst.handle());
    encode(inst.edit());
  }

  void repeat_markers_before(Handle handle) {
    if (is_edited_ || handle == 0 || handle > module_.loaded_end) return;
    Handle first = handle;
    while (is_marker(module_.record(first - kHandleStep).op)) first -= kHandleStep;
    for (; first != handle; first += kHandleStep) encode(module_.record(first));
  }

  void forget_location() {
    location_ = 0;
    current_ = {};
  }

  // Markers that are extended instructions cannot precede phis, variables or globals.
  void move_to(uint32_t location, bool allows_extended) {
    const Location wanted = module_.locations[location];
    if (allows_extended && !is_same(wanted.scope, current_.scope)) {
      write_marker(wanted.scope, current_.scope, Op::DebugNoScope);
      current_.scope = wanted.scope;
    }
    const bool is_extended = module_.at(wanted.line).is(Op::DebugLine);
    const bool was_extended = module_.at(current_.line).is(Op::DebugLine);
    if ((allows_extended || !(is_extended || was_extended)) &&
        !is_same(wanted.line, current_.line)) {
      write_marker(wanted.line, current_.line, was_extended ? Op::DebugNoLine : Op::NoLine);
      current_.line = wanted.line;
    }
    location_ = allows_extended ? location : UINT32_MAX;
  }

  bool is_same(Handle first, Handle second) const {
    if (first == second) return true;
    const Inst a = module_.at(first);
    const Inst b = module_.at(second);
    if (a.op() != b.op() || a.operand_count() != b.operand_count()) return false;
    for (uint32_t i = 0; i < a.operand_count(); ++i) {
      if (a.word(i) != b.word(i)) return false;
    }
    return true;
  }

  void write_marker(Handle wanted, Handle current, Op ending) {
    // A marker may be written many times, and each copy needs an id of its own.
    Record copy = module_.record(wanted != 0 ? wanted : current);
    module_.record(wanted).id = 0;
    if (wanted == 0) {
      copy.op = ending;
      copy.operand_count = 0;
      copy.id = 0;
    }
    encode(copy);
  }

  uint32_t id_of(Record& record) {
    if (record.id == 0) [[unlikely]] {
      SPUR_ASSERT(&record != &module_.record(0));
      record.id = module_.next_id++;
    }
    return record.id;
  }

  [[gnu::noinline]] void encode(Record& record) { encode_inline(record, module_); }

  [[gnu::always_inline]] void encode_inline(Record& record, RecordFinder records) {
    uint32_t named_traits = 0;
    const auto name = [&](Handle handle) {
      named_traits |= records.record(handle).traits;
      return id_of(records.record(handle));
    };
    constexpr uint32_t kMostLeadingWords = 5;
    if (words_.room() < kMostLeadingWords + record.operand_count) [[unlikely]]
      make_room(kMostLeadingWords + record.operand_count);
    uint32_t* const start = words_.end();
    uint32_t* out = start + 1;
    if (record.type != 0) *out++ = name(record.type);
    if (has_any(record.traits, Trait::HasResult)) {
      *out = id_of(record);
      largest_id_ = std::max(largest_id_, *out++);
    }
    uint32_t opcode = raw(record.op);
    if (opcode >= kFirstGlslOp) {
      *out++ = name(record.extra);
      *out++ = opcode - (opcode >= kFirstDebugOp ? kFirstDebugOp : kFirstGlslOp);
      opcode = raw(has_any(record.traits, Trait::ForwardRefs) ? Op::ExtInstWithForwardRefsKHR
                                                              : Op::ExtInst);
    } else if (effects(record.op).has(Effect::IsAnnotation)) {
      *out++ = name(record.extra);
    }
    for (const Slot& slot : module_.slots_of(record))
      *out++ = slot.user != 0 ? name(slot.value) : slot.value;
    SPUR_ASSERT(!has_any(named_traits, Trait::Erased));

    const auto count = static_cast<uint32_t>(out - start);
    if (count > binary::kMaxInstructionWords)
      fail(ErrorKind::LimitExceeded, "{} would need {} words", grammar::name(record.op), count);
    *start = count << 16 | opcode;
    words_.extend_within_capacity(count);
  }

  Module& module_;
  const bool is_edited_ = module_.edited;
  const bool has_markers_ = module_.locations.size() > 1;
  std::vector<uint32_t> result_;
  Vec<uint32_t, 2048> words_;  // The latest. Unlike the result, they need not be cleared first.
  uint32_t largest_id_ = 0;
  // The markers in force in the output, and a location that is known to equal them.
  Location current_ = {};
  uint32_t location_ = 0;
};

}  // namespace

void forget_ids(Module& module) {
  for (Record& record : module.all_records()) record.id = 0;
  module.next_id = 1;
  module.edited = true;
}

std::vector<uint32_t> write(Module& module, uint32_t max_id_bound) {
  const bool may_wrap = module.next_id == 0 || module.next_id > INT32_MAX;
  if (!(module.edited && may_wrap)) {
    Writer writer(module);
    writer.run();
    if (writer.bound() <= max_id_bound) return writer.take_result();
  }
  forget_ids(module);
  Writer dense(module);
  dense.run();
  if (dense.bound() > max_id_bound) {
    fail(ErrorKind::LimitExceeded, "the module needs an id bound of {}, but the limit is {}",
         dense.bound(), max_id_bound);
  }
  return dense.take_result();
}

}  // namespace spur::ir
