#include "text/friendly_names.hpp"

#include <algorithm>

#include "text/characters.hpp"
#include "text/lanes.hpp"
#include "text/numbers.hpp"
#include "text/standard_names.hpp"

namespace spur::text {

using binary::InstView;

namespace {

// `name` is in a TextBuffer, so there is slack to read after it.
void make_legal(std::span<char> name) {
  for (size_t at = 0; at < name.size(); at += kLaneCount) {
    for (uint64_t rest = ~matching_lanes(&name[at], is_name_lane) &
                         low_bits(std::min(kLaneCount, name.size() - at));
         rest != 0; rest &= rest - 1)
      name[at + std::countr_zero(rest)] = '_';
  }
}

}  // namespace

FriendlyNames::FriendlyNames(const binary::View& view)
    : view_(view),
      names_(view.instructions().size() + 1),
      pool_(view.instructions().size() * 8),
      draft_(kLongestName) {
  slots_by_name_.reset(names_.size() / 4);
  for (const InstView& inst : view.instructions()) {
    ++visited_;
    const bool is_nameless =
        inst.type_id() != 0 ? inst.op() > Op::Constant : inst.op() == Op::Label;
    if ((!is_nameless || has_numeric_name_) && !inst.is_unknown()) visit(inst);
  }
}

void FriendlyNames::visit(const InstView& inst) {
  if (inst.result_id() != 0) {
    if (names_[visited_].size != 0) return;
    draft_.truncate(0);
    draft_from_definition(inst);
    if (draft_.size() != 0 || has_numeric_name_) settle(visited_, inst.result_id());
  } else if (inst.op() == Op::Name) {
    const std::string_view name = inst.string(2);
    suggest(inst.word(1), name.empty() ? "_" : name);
  } else if (inst.op() == Op::Decorate && inst.word(2) == raw(Decoration::BuiltIn)) {
    const std::string_view name = built_in_name(static_cast<BuiltIn>(inst.word(3)));
    if (!name.empty()) suggest(inst.word(1), name);
  }
}

void FriendlyNames::draft_from_definition(const InstView& inst) {
  switch (inst.op()) {
    case Op::ConstantTrue: return draft_.put("true");
    case Op::ConstantFalse: return draft_.put("false");
    case Op::Constant: {
      draft_id(inst.type_id());
      draft_.put('_');
      const size_t first = draft_.size();
      const NumberType type = NumberType::declared_by(view_.definition(inst.type_id())->words());
      print_number(inst.words().subspan(3), type, draft_);
      for (char& c : draft_.characters(first)) c = c == '-' ? 'n' : is_name_character(c) ? c : '_';
      return;
    }
    default:
      if (inst.type_id() == 0) draft_type(inst);
  }
}

void FriendlyNames::draft_type(const InstView& inst) {
  switch (inst.op()) {
    case Op::TypeVector:
    case Op::TypeMatrix:
      draft_.put(inst.op() == Op::TypeVector ? "v" : "mat");
      draft_.put_number(inst.word(3));
      return draft_id(inst.word(2));
    case Op::TypeArray:
      draft_.put("_arr_");
      draft_id(inst.word(2));
      draft_.put('_');
      return draft_id(inst.word(3));
    case Op::TypeRuntimeArray: draft_.put("_runtimearr_"); return draft_id(inst.word(2));
    case Op::TypeNodePayloadArrayAMDX: draft_.put("_payloadarr_"); return draft_id(inst.word(2));
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR:
      draft_.put("_ptr_");
      draft_.put(grammar::name(OperandKind::StorageClass, inst.word(2)));
      if (inst.op() == Op::TypeUntypedPointerKHR) return;
      draft_.put('_');
      return draft_id(inst.word(3));
    case Op::TypeStruct: draft_.put("_struct_"); return draft_.put_number(inst.result_id());
    case Op::TypeOpaque:
      draft_.put("Opaque_");
      draft_.put(inst.string(2));
      return make_legal(draft_.characters(0));
    default: return print_simple_type_name(inst, draft_);
  }
}

void FriendlyNames::draft_id(uint32_t id) {
  const std::string_view name = find(id);
  if (name.empty()) return draft_.put_number(id);
  draft_.put_buffered(name);
}

void FriendlyNames::suggest(uint32_t id, std::string_view name) {
  const uint32_t slot = slot_for(id);
  if (slot < visited_ || names_[slot].size != 0) return;
  draft_.truncate(0);
  draft_.put(name);
  make_legal(draft_.characters(0));
  settle(slot, id);
}

// Gives `id` the drafted name, or its number if that is unfit, with a suffix if it is taken.
void FriendlyNames::settle(uint32_t slot, uint32_t id) {
  if (draft_.size() == 0 || draft_.size() > kLongestName) {
    draft_.truncate(0);
    draft_.put_number(id);
  }
  if (const uint32_t rival = claim(slot)) {
    draft_.put('_');
    const size_t stem_size = draft_.size();
    do {
      draft_.truncate(stem_size);
      draft_.put_number(names_[rival].next_suffix++);
    } while (claim(slot) != 0);
  }
  const std::string_view name = draft_.view();
  has_numeric_name_ |= is_digit(name[0]);
  names_[slot] = {id, static_cast<uint32_t>(name.size()), pool_.size()};
  pool_.put_buffered(name);
}

// Enters `slot` as the holder of the drafted name, or gives the slot that holds it already.
uint32_t FriendlyNames::claim(uint32_t slot) {
  const std::string_view name = draft_.view();
  if (const uint32_t numbered = is_digit(name[0]) ? slot_numbered(name) : 0) return numbered;
  uint32_t& holder = slots_by_name_.find_or_add(
      hash_name(name), [&](uint32_t other) { return text_of(other) == name; });
  if (holder != 0) return holder;
  holder = slot;
  return 0;
}

// Ids that settled on their numbers before any name looked like one are not in the index.
uint32_t FriendlyNames::slot_numbered(std::string_view name) const {
  uint32_t number = 0;
  const char* const end = name.data() + name.size();
  if (name[0] == '0' || std::from_chars(name.data(), end, number).ptr != end) return 0;
  const uint32_t slot = view_.ordinal_of(number);
  return slot < visited_ && names_[slot].size == 0 ? slot : 0;
}

uint32_t FriendlyNames::find_undefined(uint32_t id) const {
  return undefined_slots_.find(hash_combine(0, id),
                               [&](uint32_t slot) { return names_[slot].id == id; });
}

uint32_t FriendlyNames::slot_for(uint32_t id) {
  if (const uint32_t ordinal = view_.ordinal_of(id)) return ordinal;
  uint32_t& slot = undefined_slots_.find_or_add(
      hash_combine(0, id), [&](uint32_t other) { return names_[other].id == id; });
  if (slot == 0) {
    slot = names_.size();
    names_.push_back({.id = id});
  }
  return slot;
}

}  // namespace spur::text
