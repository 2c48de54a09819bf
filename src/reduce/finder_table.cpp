#include "reduce/finder_table.hpp"

#include "reduce/finders.hpp"

namespace spur::reduction {
namespace {

struct Row {
  std::string_view name;
  void (*find)(Search&);
  Form form = Form::Ir;
  bool guesses = false;
};

constexpr Row guessing(std::string_view name, void (*find)(Search&)) {
  return {name, find, Form::Listing, true};
}

// What removes the most per test comes first.
constexpr Row kRows[] = {
    {"debug-info", find_debug_info, Form::Listing},
    {"entry-points", find_entry_points},
    {"functions", find_functions},
    {"construct-to-block", find_constructs_to_blocks},
    {"blocks", find_unreachable_blocks},
    {"switch-cases", find_switch_cases},
    {"loop-to-selection", find_loops_to_selections},
    {"branch-to-jump", find_branches_to_jumps},
    {"instruction-to-constant", find_instructions_to_constants},
    {"unused-instructions", find_unused_instructions},
    {"branch-to-simple", find_branches_to_simple},
    {"selections", find_needless_selections},
    {"merge-blocks", find_mergeable_blocks},
    {"parameters", find_parameters},
    {"return-values", find_return_values},
    {.name = "function-to-entry-point", .find = find_entry_point_heirs, .guesses = true},
    {"operand-to-constant", find_operands_to_constants},
    {"operand-to-dominating-id", find_operands_to_dominating_ids},
    {"operand-to-undef", find_operands_to_undef},
    {"struct-members", find_unused_members},
    {"unused-globals", find_unused_globals, Form::Listing},
    {"optimizer", find_optimizer_steps},
    guessing("decorations", find_decorations),
    guessing("execution-modes", find_execution_modes),
    guessing("capabilities", find_capabilities),
    guessing("extensions", find_extensions),
    guessing("any-instruction", find_any_instructions),
};

class BuiltinFinder final : public Finder {
 public:
  explicit BuiltinFinder(Row row) : row_(row) {}

  std::string_view name() const override { return row_.name; }
  bool guesses() const override { return row_.guesses; }

  Opportunities find(Draft& draft, uint32_t target_function) const override {
    auto& bench = static_cast<Workbench&>(draft);
    if (row_.form == Form::Ir && !bench.load()) return {};
    Search search(bench, row_.form, target_function);
    row_.find(search);
    return std::move(search.found);
  }

 private:
  Row row_;
};

}  // namespace

Finders builtin_finders() {
  Finders finders;
  for (const Row& row : kRows) finders.push_back(std::make_shared<BuiltinFinder>(row));
  return finders;
}

Finders finishing_finders() {
  return {std::make_shared<BuiltinFinder>(Row{"compact-ids", find_id_compaction})};
}

}  // namespace spur::reduction
