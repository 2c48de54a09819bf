#include "passes/memory/originals.hpp"

#include <algorithm>

#include "analysis/inst_effects.hpp"
#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "analysis/scalar_evolution.hpp"
#include "edit/cloner.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxPlaceLength = 64;
constexpr uint32_t kMaxChosenLevels = 3;
// Each read repeats them.
constexpr uint32_t kMaxIndexSteps = 12;

bool is_usable(const Place& origin) { return origin && origin.path.size() <= kMaxPlaceLength; }

bool is_word(Inst value) { return value.type().is_int() && value.type().width() == 32; }

std::optional<Affine> evolution_of_index(Operand index, Module& module) {
  if (!index.is_id) return Affine{32, sign_extend(index.value, 32)};
  const Inst value = module.at(index.value);
  return is_word(value) ? std::optional(evolution_of(value)) : std::nullopt;
}

bool is_inside(Inst value, Block loop) {
  return loop && !value.is_global() && !value.is(Op::FunctionParameter) &&
         Cfg::of(loop.function()).is_inside(value.block(), loop);
}

bool is_computed_inside(const Place& place, Block loop) {
  return is_inside(place.root, loop) || std::ranges::any_of(place.path, [&](Operand index) {
           return index.is_id && is_inside(place.root.at(index.value), loop);
         });
}

Inst start_of(Phi counter) {
  const Block header = counter.block();
  return counter.value_from(Cfg::of(header.function()).predecessors(header).back());
}

// `start + step * count`, which the folder makes shorter where it can.
Inst stepped(Inst start, int64_t step, Inst count, const Builder& builder) {
  const Type type = start.type();
  const Inst factor = builder.module().constant(type, static_cast<uint32_t>(step));
  const Inst offset = step == 1 ? count : builder.make(Op::IMul, type, {count, factor});
  return builder.make(Op::IAdd, type, {start, offset});
}

}  // namespace

bool Column::is_same_throughout() const {
  return std::ranges::all_of(values, [&](Inst value) { return value == values[0]; }) &&
         !is_inside(values[0], loop);
}

std::optional<Original> Original::of(std::span<const Fill> fills, Type type,
                                     const OriginRules& rules, uint32_t& budget) {
  const std::vector<Part> parts = parts_of(fills, rules, budget);
  if (parts.empty()) return std::nullopt;
  for (uint32_t levels = 0; levels <= kMaxChosenLevels; ++levels, type = type.element(0)) {
    std::optional<Original> original = at_depth(parts, levels);
    const Type found = original ? original->place_.type() : Type();
    if (found && (found.op() == type.op() || (found.is_any_array() && type.is_array()) ||
                  have_same_lane_bits(found, type)))
      return original;
    if (!type.is_array()) break;
  }
  return std::nullopt;
}

std::optional<Original> Original::of(const Column& column, const OriginRules& rules,
                                     uint32_t& budget) {
  std::vector<Part> parts;
  for (const Inst value : column.values) {
    const Place::Path element = {literal(parts.size())};
    parts.push_back(
        {column.loop ? column.counters : element, origin_of(value, rules, budget), column.loop});
    if (!is_usable(parts.back().origin)) return std::nullopt;
  }
  const uint32_t levels = parts[0].path.size();
  return at_depth(std::move(parts), levels);
}

// Empty if any part has no origin.
std::vector<Original::Part> Original::parts_of(std::span<const Fill> fills,
                                               const OriginRules& rules, uint32_t& budget) {
  std::vector<Part> parts;
  for (const Fill& fill : fills) {
    const auto add = [&](const Place::Path& path, Inst value) {
      parts.push_back({path, origin_of(value, rules, budget), fill.outermost_loop});
      return is_usable(parts.back().origin);
    };
    const Inst value = fill.store.value();
    if (fill.path.empty() && value.is(Op::CompositeConstruct) && value.type().is_array()) {
      for (uint32_t i = 0; i < value.operand_count(); ++i) {
        if (!add({literal(i)}, value.operand(i))) return {};
      }
    } else if (!add(fill.path, value)) {
      return {};
    }
  }
  return parts;
}

std::optional<Original> Original::at_depth(std::vector<Part> parts, uint32_t levels) {
  for (Part& part : parts) {
    if (part.path.size() < levels) return std::nullopt;
    while (part.path.size() > levels) {
      if (part.origin.path.empty() || part.origin.path.pop() != part.path.pop())
        return std::nullopt;
    }
  }
  Original original;
  original.place_ = parts[0].origin;
  original.levels_ = levels;
  const bool is_listed = levels == 1 && !parts[0].path[0].is_id;
  const bool matches = is_listed ? original.match_progression(parts) : original.match_loops(parts);
  return matches ? std::optional(original) : std::nullopt;
}

// All parts are one element, which counters choose.
bool Original::match_loops(std::span<const Part> parts) {
  loop_ = parts[0].loop;
  const bool are_alike = std::ranges::all_of(parts, [&](const Part& part) {
    return part.origin == place_ && std::ranges::equal(part.path, parts[0].path) &&
           (part.loop == loop_ ||
            !(is_computed_inside(place_, loop_) || is_computed_inside(place_, part.loop)));
  });
  uint32_t fuel = kMaxIndexSteps;
  // No counter is known yet, so the root is the same in every trip.
  if (!are_alike || !can_repeat(place_.root, fuel)) return false;
  Module& module = place_.root.module();
  for (const Operand index : parts[0].path) {
    const std::optional<Affine> counted = evolution_of_index(index, module);
    if (!index.is_id || !counted) return false;
    const auto [header, step] = counted->terms[0];
    counters_.push_back({Block(header), counted->constant, step});
  }
  for (uint32_t level = 0; level < place_.path.size(); ++level) {
    const Operand index = place_.path[level];
    if (!index.is_id || !is_inside(module.at(index.value), loop_)) continue;
    if (!can_repeat(module.at(index.value), fuel)) return false;
    varying_ |= uint64_t{1} << level;
  }
  return true;
}

// The parts are elements in order, whose origins are equally far apart in one array.
bool Original::match_progression(std::span<const Part> parts) {
  const Part& last = parts.back();
  const auto level = static_cast<uint32_t>(
      std::ranges::mismatch(place_.path, last.origin.path).in1 - place_.path.begin());
  if (level == place_.path.size()) return false;
  Module& module = place_.root.module();
  const std::optional<Affine> start = evolution_of_index(place_.path[level], module);
  for (const Part& part : parts) {
    if (part.path[0].is_id || part.origin.path.size() != place_.path.size() ||
        is_computed_inside(place_, part.loop))
      return false;
    std::optional<Affine> offset = evolution_of_index(part.origin.path[level], module);
    if (!start || !offset) return false;
    offset->add(*start, -1);
    const uint32_t element = part.path[0].value;
    if (element == 1) stride_ = offset->constant;
    Place expected = place_;
    expected.path[level] = part.origin.path[level];
    if (!offset->terms.empty() || offset->constant != stride_ * element || part.origin != expected)
      return false;
  }
  varying_ = uint64_t{1} << level;
  return true;
}

const Original::Counter* Original::counter_at(Block header) const {
  const Counter* const found = std::ranges::find(counters_, header, &Counter::header);
  return found == counters_.end() ? nullptr : found;
}

// Whether the value that it had in any trip can be computed again after the loops.
bool Original::can_repeat(Inst value, uint32_t& fuel) const {
  if (!is_inside(value, loop_)) return true;
  if (fuel == 0 || value.type().has(Trait::Opaque)) return false;
  --fuel;
  if (const auto phi = value.as<Phi>()) {
    return is_word(phi) && counter_at(phi.block()) && step_of(phi) != 0 &&
           can_repeat(start_of(phi), fuel);
  }
  bool can =
      (effects_of(value).is_pure() || is_read_only_load(value)) && !depends_on_company(value);
  value.for_each_id([&](Inst operand) { can = can && can_repeat(operand, fuel); });
  return can;
}

Inst Original::repeat(Inst value, std::span<const Inst> chosen, Inst before) const {
  if (!is_inside(value, loop_)) return value;
  if (const auto phi = value.as<Phi>()) {
    const Builder builder = Builder::before(before);
    const Counter& counter = *counter_at(phi.block());
    const Inst index = chosen[&counter - counters_.begin()];
    const Inst trips =
        counter.step == 1
            ? index
            : builder.make(Op::ISub, index.type(),
                           {value.module().constant(index.type(), counter.start), index});
    return stepped(repeat(start_of(phi), chosen, before), step_of(phi), trips, builder);
  }
  const Inst copy = clone_before(value, before);
  for (uint32_t i = 0; i < copy.operand_count(); ++i) {
    if (copy.is_id(i)) copy.set_operand(i, repeat(copy.operand(i), chosen, copy));
  }
  return copy;
}

Inst Original::root_for(Inst before) const { return repeat(place_.root, {}, before); }

OperandList Original::indexes_for(std::span<const Inst> chosen, Inst before) const {
  Module& module = before.module();
  OperandList indexes;
  for (uint32_t level = 0; level < place_.path.size(); ++level) {
    const Operand operand = place_.path[level];
    const Inst index =
        operand.is_id ? module.at(operand.value) : module.uint_constant(operand.value);
    const bool is_strided = varies(level) && !loop_;
    indexes.push_back(is_strided ? stepped(index, stride_, chosen[0], Builder::before(before))
                                 : repeat(index, chosen, before));
  }
  return indexes;
}

}  // namespace spur::passes
