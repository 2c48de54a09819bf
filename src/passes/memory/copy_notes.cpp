#include "passes/memory/copy_notes.hpp"

#include <algorithm>

#include "edit/index_switch.hpp"
#include "edit/layout_conversion.hpp"
#include "edit/values.hpp"
#include "passes/memory/copy_sources.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Those of its path at which any index could stand.
Vec<uint32_t, 4> noted_levels(const Place& place) {
  Vec<uint32_t, 4> levels;
  Type type = place.root_type();
  for (uint32_t level = 0; level < place.path.size(); ++level) {
    if (takes_computed_index(type, place.storage())) levels.push_back(level);
    type = type.element(place.path[level].is_id ? 0 : place.path[level].value);
  }
  return levels;
}

Place shape_of(Place place) {
  for (const uint32_t level : noted_levels(place)) place.path[level] = literal(0);
  return place;
}

bool can_be_noted(const Place& place) {
  return std::ranges::none_of(shape_of(place).path, &Operand::is_id) &&
         std::ranges::all_of(place.path, [&](Operand index) {
           return !index.is_id || place.root.at(index.value).type().width() == 32;
         });
}

}  // namespace

auto CopyNotes::source_of(const Alternatives& value) const -> std::vector<Source>::const_iterator {
  return std::ranges::find_if(sources_, [&](const Source& source) {
    return source.constant == value.constant &&
           (value.constant || source.shape == shape_of(value.place));
  });
}

bool CopyNotes::add_sources(const Alternatives& value, uint32_t most) {
  if (value.choice) {
    return std::ranges::all_of(value.inputs,
                               [&](const Alternatives& input) { return add_sources(input, most); });
  }
  if (!value.constant && !can_be_noted(value.place)) return false;
  if (source_of(value) != sources_.end()) return true;
  sources_.push_back({value.constant, value.constant ? Place() : shape_of(value.place), count_});
  if (!value.constant) count_ += noted_levels(value.place).size();
  return sources_.size() <= most;
}

bool CopyNotes::can_serve(const VersionRead& read) const {
  return std::ranges::all_of(sources_, [&](const Source& source) {
    if (source.constant) return true;
    Type type = source.shape.type();
    for (const Inst index : read.indexes) {
      if (!takes_index(type, source.shape.storage(), index)) return false;
      type = indexed_type(type, index);
    }
    return type && is_cheap_to_convert(type, read.load.type());
  });
}

void CopyNotes::declare(Function function, Type type) {
  const Type word = function.module().int_type(32, false);
  while (notes_.size() < count_) notes_.push_back(add_variable(function, word));
  for (Source& source : sources_) {
    if (!source.constant) continue;
    source.shape.root = add_variable(function, type);
    source.shape.root.append_operand(source.constant);
  }
}

void CopyNotes::write(const Alternatives& value, Inst before) const {
  const Values values = values_of(value, before);
  for (uint32_t note = 0; note < count_; ++note)
    Builder::before(before).store(notes_[note], values[note]);
}

CopyNotes::Values CopyNotes::values_of(const Alternatives& value, Inst before) const {
  if (value.choice) return values_of_choice(value);
  Module& module = before.module();
  const Type word = notes_[0].value_type();
  const auto source = source_of(value);
  Values values(count_, module.undef(word));
  values[0] = module.constant(word, source - sources_.begin());
  if (value.constant) return values;
  uint32_t note = source->first_note;
  for (const uint32_t level : noted_levels(value.place)) {
    const Operand step = value.place.path[level];
    const Inst index = step.is_id ? module.at(step.value) : module.constant(word, step.value);
    values[note++] =
        index.type() == word ? index : Builder::before(before).make(Op::Bitcast, word, {index});
  }
  return values;
}

CopyNotes::Values CopyNotes::values_of_choice(const Alternatives& value) const {
  std::vector<Values> inputs;
  for (uint32_t input = 0; input < value.inputs.size(); ++input)
    inputs.push_back(values_of(value.inputs[input], value.end_of_input(input)));
  const Type word = notes_[0].value_type();
  Values values;
  for (uint32_t note = 0; note < count_; ++note) {
    if (const auto select = value.choice.as<Select>()) {
      values.push_back(Builder::before(select).make(
          Op::Select, word, {select.condition(), inputs[0][note], inputs[1][note]}));
      continue;
    }
    const Phi phi = add_phi(value.choice.block(), word);
    for (uint32_t input = 0; input < inputs.size(); ++input)
      phi.add_input(inputs[input][note], Phi(value.choice).predecessor(input));
    values.push_back(phi);
  }
  return values;
}

void CopyNotes::redirect(Load load) const {
  const std::optional<VersionRead> read = trace_read(load);
  SPUR_ASSERT(read);
  if (sources_.size() == 1) return load.replace_with(load_from(sources_[0], *read, load));
  switch_on_index(
      load, Builder::before(load).load(notes_[0]), static_cast<uint32_t>(sources_.size()),
      [&](uint32_t source, Inst end) { return load_from(sources_[source], *read, end); });
}

Inst CopyNotes::load_from(const Source& source, const VersionRead& read, Inst before) const {
  const Builder builder = Builder::before(before);
  OperandList indexes;
  for (const Operand step : source.shape.path)
    indexes.push_back(builder.module().uint_constant(step.value));
  uint32_t note = source.first_note;
  for (const uint32_t level : noted_levels(source.shape))
    indexes[level] = builder.load(notes_[note++]);
  Type type = source.shape.type();
  for (const Inst index : read.indexes) {
    indexes.push_back(index);
    type = indexed_type(type, index);
  }
  const Inst root = source.shape.root;
  const Load load =
      builder.load(indexes.empty() ? root : builder.access_chain(type, root, indexes));
  const Inst value = convert_layout(load, read.load.type(), builder);
  copy_value_decorations(read.load, value);
  return value;
}

}  // namespace spur::passes
