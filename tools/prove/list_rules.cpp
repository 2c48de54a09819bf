// Prints the optimizer's peephole rules for prove.py, one to a line.
#include <fmt/core.h>

#include "fold/rules/table.hpp"

int main() {
  using namespace spur::fold::rules;
  for (const Rule& rule : all_rules())
    fmt::print("{}; {}; {}\n", name_of(rule), spur::raw(rule.needs), text_of(rule.guard));
}
