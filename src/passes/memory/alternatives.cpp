#include "passes/memory/alternatives.hpp"

#include <algorithm>

#include "analysis/poison.hpp"
#include "passes/memory/originals.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxAlternatives = 16;

uint32_t input_count_of(Inst choice) { return choice.is(Op::Phi) ? Phi(choice).input_count() : 2; }

class AlternativeFinder {
 public:
  AlternativeFinder(const Version& version, Type type, const InstOrder& order,
                    const std::function<bool(Load)>& accept, uint32_t& budget)
      : fills_(version.fills), type_(type), order_(order), accept_(accept), budget_(budget) {}

  // Under the decisions so far. A further choice must have been made before `end`.
  std::optional<Alternatives> find(Inst end) {
    if (const Inst constant = whole_constant()) return Alternatives{.constant = constant};
    Alternatives found;
    const auto choose = [&](Inst choice) {
      const Inst value = chosen(choice);
      if (!value && !found.choice) found.choice = choice;
      return value;
    };
    if (const std::optional<Original> original =
            Original::of(fills_, type_, {accept_, choose}, budget_)) {
      if (original->levels() != 0 || !is_known_before(original->place(), end)) return std::nullopt;
      return Alternatives{.place = original->place()};
    }
    if (!found.choice || !is_made_before(found.choice, end)) return std::nullopt;
    const uint32_t count = input_count_of(found.choice);
    if (count > inputs_left_) return std::nullopt;
    inputs_left_ -= count;
    for (uint32_t input = 0; input < count; ++input) {
      decisions_.push_back({found.choice, input});
      std::optional<Alternatives> further = find(found.end_of_input(input));
      decisions_.pop();
      if (!further) return std::nullopt;
      found.inputs.push_back(std::move(*further));
    }
    return found;
  }

 private:
  // It also holds for the other phis of that block, or the other selects on that condition.
  struct Decision {
    Inst choice;
    uint32_t input;
  };

  // A loop that copies may compute an index anew in each trip.
  bool is_known_before(const Place& place, Inst end) const {
    return std::ranges::all_of(place.path, [&](Operand step) {
      const Inst index = step.is_id ? end.at(step.value) : Inst();
      return !index || index.is_global() || index.is(Op::FunctionParameter) ||
             order_.precedes(index, end);
    });
  }

  // Poison that chose among values would come to choose an address.
  bool is_made_before(Inst choice, Inst end) const {
    const auto select = choice.as<Select>();
    const bool is_made_once =
        select ? select.condition().type().is_bool() && !may_be_poison(select.condition())
               : !order_.cfg().has_back_edge(choice.block());
    return is_made_once && order_.precedes(choice, end);
  }

  // Null unless `value` is a choice that has been decided.
  Inst chosen(Inst value) const {
    for (const auto [choice, input] : decisions_) {
      if (choice.op() != value.op()) continue;
      if (value.is(Op::Phi) && value.block() == choice.block())
        return Phi(value).value_from(Phi(choice).predecessor(input));
      if (const auto select = value.as<Select>();
          select && select.condition() == Select(choice).condition())
        return input == 0 ? select.if_true() : select.if_false();
    }
    return {};
  }

  Inst whole_constant() const {
    if (!fills_[0].path.empty()) return {};
    Inst value = fills_[0].store.value();
    for (uint32_t step = 0; step < decisions_.size() && chosen(value); ++step)
      value = chosen(value);
    return value.is_constant() ? value : Inst();
  }

  std::span<const Fill> fills_;
  Type type_;
  const InstOrder& order_;
  const std::function<bool(Load)>& accept_;
  uint32_t& budget_;
  Vec<Decision, 4> decisions_;
  uint32_t inputs_left_ = kMaxAlternatives;
};

}  // namespace

Inst Alternatives::end_of_input(uint32_t input) const {
  return choice.is(Op::Phi) ? Phi(choice).predecessor(input).last() : choice;
}

// Inside a loop that copies, each element may have a choice of its own.
std::optional<Alternatives> find_alternatives(const Version& version, Type type,
                                              const InstOrder& order,
                                              const std::function<bool(Load)>& accept,
                                              uint32_t& budget) {
  const bool has_loop = std::ranges::any_of(
      version.fills, [](const Fill& fill) { return static_cast<bool>(fill.outermost_loop); });
  return AlternativeFinder(version, type, order, accept, budget)
      .find(has_loop ? version.begin : version.end);
}

}  // namespace spur::passes
