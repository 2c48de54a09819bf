// Two short loops, each with few enough values to keep in registers, beat one that does it all.
#include "ir/loaded_records.hpp"

#include "support/failure.hpp"

namespace spur::ir {
namespace {

using binary::InstView;

template <typename... Args>
[[noreturn, gnu::cold]] void reject(const binary::View& view, const InstView& source,
                                    fmt::format_string<const Args&...> format,
                                    const Args&... args) {
  fail_at(ErrorKind::InvalidModule, {.index = view.word_offset_of(source)}, format, args...);
}

[[gnu::cold]] void reject_undefined_id(const binary::View& view) {
  for (const InstView& source : view.instructions()) {
    for (uint32_t at = 1; at < source.word_count(); ++at) {
      if (is_id(view.kinds(source)[at]) && !view.definition(source.word(at))) {
        reject(view, source, "{} uses id {}, which is not defined", grammar::name(source.op()),
               source.word(at));
      }
    }
  }
}

// GLSL.std.450 and debug instructions get an opcode of their own, and lose two operands.
[[gnu::noinline]] void give_own_opcode(const binary::View& view, const InstView& source,
                                       Record& record, Module& module) {
  const uint32_t number = source.word(4);
  if (source.ext_set() == ExtSet::Glsl) {
    record.op = static_cast<Op>(kFirstGlslOp + number);
  } else if (one_of(source.ext_set(), ExtSet::ShaderDebug, ExtSet::OpenClDebug) &&
             number < kOpLimit - kFirstDebugOp) {
    record.op = static_cast<Op>(kFirstDebugOp + number);
    record.traits |= raw(Trait::DebugInfo);
    module.features.has_debug_info = true;  // Even if the import is out of place.
  } else {
    return;
  }
  if (source.op() != Op::ExtInst) record.traits |= raw(Trait::ForwardRefs);
  record.extra = handle_of_ordinal(view.ordinal_of(source.word(3)));
  record.operand_count -= 2;
  module.opcodes.insert(record.op);
}

uint32_t traits_of_result(Op op) {
  const bool is_untracked = effects(op).has(Effect::IsType, Effect::IsConstant);
  return raw(Trait::HasResult) | (is_untracked ? raw(Trait::Untracked) : 0);
}

[[gnu::noinline]] void create_records(const binary::View& view, Module& module) {
  const uint32_t* ordinals = view.ordinals().data() + binary::kHeaderWords;
  Record* record = module.add_records(static_cast<uint32_t>(view.instructions().size()));
  const RecordFinder records = module;
  for (const InstView& source : view.instructions()) {
    const Op op = source.op();
    const uint32_t word_count = source.word_count();
    *record = {.op = op,
               .operand_count = static_cast<uint16_t>(word_count - source.first_operand())};
    if (source.has_type()) {
      record->traits = traits_of_result(op);
      record->id = source.words()[2];
      record->type = handle_of_ordinal(ordinals[1]);
      const Record* type = &records.record(record->type);
      if (type >= record || !is_type(type->op)) [[unlikely]]
        reject(view, source, "the result type of {}, id {}, is not a type", grammar::name(op),
               source.type_id());
      if (source.ext_set() != ExtSet::Unknown) give_own_opcode(view, source, *record, module);
    } else if (source.has_result()) {
      record->traits = traits_of_result(op);
      record->id = source.words()[1];
    } else if (effects(op).has(Effect::IsAnnotation)) {
      record->extra = handle_of_ordinal(ordinals[1]);
      --record->operand_count;
    }
    ordinals += word_count;
    ++record;
  }
}

// The handles from `first` up to `first + count`.
struct Handles {
  Handle first = 0;
  uint32_t count = 0;
  bool contains(Handle handle) const { return handle - first < count; }
};

// Graph::fill() for every operand.
[[gnu::noinline]] void fill_slots(const binary::View& view, Module& module,
                                  Vec<Handle, 64>& unsettled) {
  const uint32_t* const words = view.words().data();
  const uint32_t* const ordinals = view.ordinals().data();
  const RecordFinder records = module;
  Slot* const slots = module.slots.data();
  uint32_t at = module.slots.size();
  Handles earlier_functions;
  Handle user = kLastSection;
  for (size_t end = binary::kHeaderWords; end != view.words().size();) {
    Record& record = records.record(user += kHandleStep);
    if (one_of(record.op, Op::Function, Op::GraphEntryPointARM, Op::GraphARM)) [[unlikely]] {
      if (earlier_functions.first == 0) earlier_functions.first = user;
      earlier_functions.count = user - earlier_functions.first;
    }
    record.first_slot = at;
    end += words[end] >> 16;
    for (size_t word = end - record.operand_count; word != end; ++word, ++at) {
      if (ordinals[word] == 0) {
        slots[at] = {words[word]};
        continue;
      }
      const Handle value = handle_of_ordinal(ordinals[word]);
      Record& definition = records.record(value);
      if (has_any(definition.traits, Trait::Untracked)) {
        slots[at] = {value, user};
        continue;
      }
      const uint32_t next_use = std::exchange(definition.first_use, at);
      slots[at] = {value, user, next_use};
      slots[next_use].previous_use = at;
      if (value >= user || definition.op == Op::Label || earlier_functions.contains(value)) {
        if (unsettled.empty() || unsettled.back() != user) unsettled.push_back(user);
      }
    }
  }
  module.slots.extend_within_capacity(at - module.slots.size());
}

// In a large module, spare room would push what is allocated next onto fresh pages.
size_t with_spare_room(size_t count) { return count + count / (count < kLargeCount ? 2 : 16); }

void reserve(const binary::View& view, Module& module) {
  size_t operands = view.words().size();
  if (operands > module.slots.room()) {
    for (const InstView& source : view.instructions()) operands -= source.first_operand();
    module.slots.reserve(module.slots.size() + with_spare_room(operands));
  }
  // Code with calls or branches is likely to grow, and a move would double a large array's memory.
  const size_t count = view.instructions().size();
  const bool is_roomy =
      count >= kLargeCount && (view.contains(Op::FunctionCall) || view.contains(Op::Branch));
  module.reserve_records(module.record_count() +
                         (is_roomy ? with_room_to_grow(count) : with_spare_room(count)));
}

}  // namespace

void load_records(const binary::View& view, Module& module, Vec<Handle, 64>& unsettled) {
  if (view.names_undefined_id()) reject_undefined_id(view);
  reserve(view, module);
  create_records(view, module);
  fill_slots(view, module, unsettled);
}

}  // namespace spur::ir
