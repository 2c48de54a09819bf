#include "passes/memory/versions.hpp"

#include <algorithm>

#include "edit/pointers.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Gives the load to the latest version that is complete on every way to it.
bool assign_read(Load load, std::span<Version> versions, const InstOrder& order) {
  constexpr uint32_t kMaxTries = 8;
  std::optional<VersionRead> read = trace_read(load);
  if (!read) return false;
  auto next = std::ranges::partition_point(versions, [&](const Version& version) {
    return order.position(version.end) < order.position(load);
  });
  for (uint32_t tries = 0; tries < kMaxTries && next != versions.begin(); ++tries) {
    Version& version = *--next;
    if (!order.precedes(version.end, load)) continue;
    version.reads.push_back(std::move(*read));
    return true;
  }
  return false;
}

}  // namespace

std::vector<Version> divide_into_versions(std::span<Fill> fills) {
  std::vector<Version> versions;
  while (!fills.empty()) {
    size_t count = 1;
    while (count < fills.size() && !overlap(fills[0], fills[count])) ++count;
    versions.push_back({fills.first(count), fills[0].begin, fills[count - 1].end, {}});
    fills = fills.subspan(count);
  }
  return versions;
}

std::optional<VersionRead> trace_read(Load load) {
  constexpr uint32_t kMaxOperands = 128;
  VersionRead read{load, {}, {}};
  uint32_t operands = 0;
  for (Inst pointer = load.pointer(); pointer.as<AccessChain>();
       pointer = read.chains.back().base()) {
    read.chains.push_back(AccessChain(pointer));
    operands += pointer.operand_count();
    if (operands > kMaxOperands) return std::nullopt;
  }
  std::ranges::reverse(read.chains);
  for (const AccessChain chain : read.chains) {
    for (uint32_t i = 0; i < chain.index_count(); ++i) read.indexes.push_back(chain.index(i));
  }
  return read;
}

Vec<Inst> Version::loads() const {
  Vec<Inst> loads;
  for (const VersionRead& read : reads) loads.push_back(read.load);
  return loads;
}

void sort_by_time(std::span<Fill> fills, const InstOrder& order) {
  std::ranges::stable_sort(fills, {}, [&](const Fill& fill) {
    return std::pair(order.position(fill.end), order.position(fill.store));
  });
}

bool is_one_sequence(std::span<const Fill> fills, const InstOrder& order) {
  const auto is_gap = [&](const Fill& earlier, const Fill& later) {
    return earlier.end != later.end && !order.precedes(earlier.end, later.begin);
  };
  return std::ranges::adjacent_find(fills, is_gap) == fills.end();
}

std::optional<std::vector<Version>> find_versions(Filling& filling, const InstOrder& order,
                                                  uint32_t& budget) {
  std::vector<Version> versions = divide_into_versions(filling.fills);
  const bool are_assigned = all_accesses(filling.variable, [&](Use use) {
    return !use.user().is(Op::Load) || assign_read(Load(use.user()), versions, order);
  });
  if (!are_assigned) return std::nullopt;

  const Version& last = versions.back();
  const bool last_follows_all =
      versions.size() == 1 || (is_one_sequence(filling.fills, order) &&
                               order.precedes(versions[versions.size() - 2].end, last.begin));
  SideTable<uint32_t> number_of(filling.variable.module());
  const auto number = [&](const Version& version) {
    return static_cast<uint32_t>(&version - versions.data()) + 1;
  };
  for (const Version& version : versions) {
    for (const Fill& fill : version.fills) number_of.set(fill.store, number(version));
  }
  for (const Version& version : versions) {
    if (version.reads.empty()) continue;
    if (!is_one_sequence(version.fills, order) ||
        !sort_into_cover(version.fills, filling.variable.value_type()))
      return std::nullopt;
    if (&version == &last && last_follows_all) continue;
    const auto is_other = [&](Inst inst) { return !one_of(number_of[inst], 0U, number(version)); };
    if (order.any_between(version.begin, version.loads(), budget, is_other)) return std::nullopt;
  }
  // Many front ends first set every variable to zero.
  std::erase_if(versions, [](const Version& version) { return version.reads.empty(); });
  return versions;
}

}  // namespace spur::passes
