// Times a prepared Specializer against specialize(), on the modules that are named and have
// specialization constants. Each gets a variant with its Booleans drawn at random.
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "binary/view.hpp"
#include "platform/files.hpp"
#include "specialize/constants.hpp"
#include "specialize/steps.hpp"
#include "spur/text.hpp"

namespace spur {
namespace {

using specializing::value_of;

// The best of a few rounds, in nanoseconds of CPU time for one call.
template <typename Work>
double time_of(int calls, Work&& work) {
  std::clock_t best = std::numeric_limits<std::clock_t>::max();
  for (int round = 0; round < 3; ++round) {
    const std::clock_t start = std::clock();
    for (int call = 0; call < calls; ++call) value_of(work());
    best = std::min(best, std::clock() - start);
  }
  return 1e9 * static_cast<double>(best) / CLOCKS_PER_SEC / calls;
}

struct Totals {
  int modules = 0;
  double instructions = 0;
  double preparing = 0;
  double prepared = 0;
  double whole = 0;
};

void measure(std::span<const uint32_t> module, Totals& totals) {
  const Specializer specializer = value_of(Specializer::prepare(module));
  std::mt19937 random(1);
  std::map<uint32_t, std::string> drawn;
  for (const SpecConstant& each : specializer.constants())
    drawn[each.spec_id] = each.type == "bool" ? std::to_string(random() % 2) : each.default_value;
  if (drawn.empty()) return;
  std::vector<SpecSetting> settings;
  for (const auto& [id, value] : drawn) settings.push_back({std::to_string(id), value});
  const std::vector<SpecValue> values =
      specializing::Constants(*specializing::load_module(module)).resolve(settings);

  const double whole = time_of(2, [&] { return specialize(module, settings); });
  totals.prepared += time_of(50, [&] { return specializer.variant(values); });
  totals.preparing += time_of(2, [&] { return Specializer::prepare(module); });
  totals.whole += whole;
  totals.instructions += static_cast<double>(binary::View(module).instructions().size());
  ++totals.modules;
}

}  // namespace
}  // namespace spur

int main(int count, char** paths) {
  spur::Totals totals;
  for (const char* path : std::span(paths, count).subspan(1)) {
    try {
      spur::measure(spur::value_of(spur::read_module(spur::platform::read_file(path))), totals);
    } catch (const spur::Failure& failure) {
      std::fputs(fmt::format("{} is left out: {}\n", path, failure.diagnostic.message).c_str(),
                 stderr);
    }
  }
  if (totals.modules == 0) return 1;
  std::puts(
      fmt::format("{} modules; ns for each input instruction: {:.0f} to prepare, {:.1f} for a "
                  "variant, {:.0f} for specialize()",
                  totals.modules, totals.preparing / totals.instructions,
                  totals.prepared / totals.instructions, totals.whole / totals.instructions)
          .c_str());
}
