#include "passes/interface/next_stage.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "edit/declarations.hpp"
#include "edit/pointers.hpp"
#include "passes/interface/locations.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;
using enum ExecutionModel;

bool is_optional(uint32_t built_in) {
  return std::ranges::count(kOptionalBuiltIns, static_cast<BuiltIn>(built_in)) != 0;
}

class SlotSet {
 public:
  SlotSet() = default;
  explicit SlotSet(const LiveInputs& live)
      : locations_(live.locations.begin(), live.locations.end()),
        built_ins_(live.built_ins.begin(), live.built_ins.end()) {}

  // False if it cannot tell which they are.
  bool add(std::span<const Slots> all) {
    for (const Slots& slots : all) {
      if (slots.kind == Slots::Kind::Unknown) return false;
      if (slots.kind == Slots::Kind::Locations) {
        for (uint64_t at = slots.first; at <= slots.last; ++at) locations_.insert(at);
      } else if (is_optional(slots.first)) {
        built_ins_.insert(slots.first);
      }
    }
    return true;
  }

  bool may_overlap(std::span<const Slots> all) const {
    return std::ranges::any_of(all, [&](const Slots& slots) {
      if (slots.kind == Slots::Kind::BuiltIn)
        return !is_optional(slots.first) || built_ins_.contains(slots.first);
      const auto next = locations_.lower_bound(slots.first);
      return slots.kind == Slots::Kind::Unknown ||
             (next != locations_.end() && *next <= slots.last);
    });
  }

  bool has_location(uint32_t location) const { return locations_.contains(location); }

  LiveInputs list() const {
    return {{locations_.begin(), locations_.end()}, {built_ins_.begin(), built_ins_.end()}};
  }

 private:
  std::set<uint32_t> locations_;
  std::set<uint32_t> built_ins_;
};

Vec<StageVariable> listed_variables(EntryPoint entry_point, StorageClass storage) {
  Vec<StageVariable> found;
  entry_point.for_each_id([&](Inst listed) {
    const auto variable = listed.as<Variable>();
    if (variable && variable.storage() == storage)
      found.push_back({variable, is_per_vertex(variable, entry_point.model())});
  });
  return found;
}

// An Offset on an output places it in a transform feedback buffer.
bool is_captured(StageVariable stage) {
  return stage.type().without_arrays().has(Trait::MemberOffset) ||
         stage.variable.decoration(Decoration::Offset);
}

bool has_next_stage(EntryPoint entry_point) {
  return one_of(entry_point.model(), Vertex, TessellationControl, TessellationEvaluation, Geometry,
                MeshEXT, MeshNV);
}

bool can_follow(ExecutionModel next, ExecutionModel model) {
  switch (next) {
    case TessellationControl: return model == Vertex;
    // OpenGL needs no control shader.
    case TessellationEvaluation: return one_of(model, Vertex, TessellationControl);
    case Geometry: return one_of(model, Vertex, TessellationEvaluation);
    default: return next == Fragment && model != TessellationControl;
  }
}

// What one stage offers to the next.
class Outputs {
 public:
  Outputs(EntryPoint entry_point, const LocationMap& map) {
    for (const StageVariable stage : listed_variables(entry_point, StorageClass::Output)) {
      is_known_ &= slots_.add(map.slots_of(stage));
      if (const std::optional<Start> start = start_of(stage)) types_[*start] = stage.type();
    }
  }

  // `slots` is the part of `input` that is read.
  std::optional<std::string> mismatch(StageVariable input, Slots slots) const {
    if (!is_known_ || slots.kind != Slots::Kind::Locations) return std::nullopt;
    for (uint64_t at = slots.first; at <= slots.last; ++at) {
      if (!slots_.has_location(at))
        return fmt::format("it reads {} at location {}, where this stage has no output",
                           describe(input.variable), at);
    }
    const std::optional<Start> start = start_of(input);
    const auto output = start ? types_.find(*start) : types_.end();
    if (output == types_.end() || fits(input.type(), output->second)) return std::nullopt;
    return fmt::format("it reads {} at location {} as another type than this stage's output has",
                       describe(input.variable), slots.first);
  }

 private:
  using Start = std::pair<uint32_t, uint32_t>;  // A location and a component.

  // Only for a scalar or a vector.
  static std::optional<Start> start_of(StageVariable stage) {
    const auto location = decoration_value(stage.variable, Decoration::Location);
    if (!location || !stage.type().lane_type().is_scalar()) return std::nullopt;
    return Start(*location, decoration_value(stage.variable, Decoration::Component).value_or(0));
  }

  // The types are of different modules. An input may leave out a vector's last components.
  static bool fits(Type input, Type output) {
    return input.lane_type().op() == output.lane_type().op() &&
           input.lane_type().width() == output.lane_type().width() &&
           input.lanes() <= output.lanes();
  }

  SlotSet slots_;
  bool is_known_ = true;
  std::map<Start, Type> types_;
};

std::optional<std::string> mismatch_between(EntryPoint earlier, const Outputs& outputs,
                                            EntryPoint later, const LocationMap& later_map) {
  if (!can_follow(later.model(), earlier.model())) {
    return fmt::format("a {} shader cannot follow a {} shader",
                       grammar::name(OperandKind::ExecutionModel, raw(later.model())),
                       grammar::name(OperandKind::ExecutionModel, raw(earlier.model())));
  }
  std::optional<std::string> found;
  for (const StageVariable input : listed_variables(later, StorageClass::Input)) {
    later_map.for_each_access(input, [&](Use, std::span<const Slots> all) {
      for (const Slots& slots : all) {
        if (!found) found = outputs.mismatch(input, slots);
      }
    });
  }
  return found;
}

// Of the module's one stage that has another after it.
Vec<StageVariable> passed_on_outputs(Module& module) {
  InstSet skipped(module);
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    if (!has_next_stage(entry_point)) entry_point.for_each_id([&](Inst id) { skipped.insert(id); });
  }
  std::optional<ExecutionModel> model;
  Vec<StageVariable> outputs;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    if (!has_next_stage(entry_point)) continue;
    if (model && model != entry_point.model())
      fail(ErrorKind::InvalidModule, "the module has several stages that could precede the next");
    model = entry_point.model();
    for (const StageVariable stage : listed_variables(entry_point, StorageClass::Output)) {
      if (skipped.insert(stage.variable) && !is_captured(stage)) outputs.push_back(stage);
    }
  }
  if (!model)
    fail(ErrorKind::InvalidModule,
         "only a vertex, tessellation, geometry or mesh shader has a next stage");
  return outputs;
}

void erase_with_its_chains(Store store) {
  Inst pointer = store.pointer();
  store.erase();
  while (pointer.as<AccessChain>() && !pointer.is_used()) {
    const Inst base = AccessChain(pointer).base();
    pointer.erase();
    pointer = base;
  }
}

}  // namespace

LiveInputs find_live_inputs(Module& module) {
  const LocationMap map(module);
  SlotSet live;
  InstSet seen_plain(module);
  InstSet seen_per_vertex(module);
  bool has_previous_stage = false;
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    if (!one_of(entry_point.model(), TessellationControl, TessellationEvaluation, Geometry,
                Fragment))
      continue;
    has_previous_stage = true;
    // The rasterizer reads them.
    if (entry_point.model() == Fragment) {
      for (const BuiltIn built_in : kOptionalBuiltIns)
        live.add(Vec<Slots>{{Slots::Kind::BuiltIn, raw(built_in)}});
    }
    for (const StageVariable stage : listed_variables(entry_point, StorageClass::Input)) {
      if (!(stage.is_per_vertex ? seen_per_vertex : seen_plain).insert(stage.variable)) continue;
      map.for_each_access(stage, [&](Use, std::span<const Slots> slots) {
        if (!live.add(slots))
          fail(ErrorKind::InvalidModule,
               "cannot tell which locations the input {} takes: it needs a Location and a size "
               "that is known now",
               describe(stage.variable));
      });
    }
  }
  if (!has_previous_stage)
    fail(ErrorKind::InvalidModule,
         "only a tessellation, geometry or fragment shader reads from a previous stage");
  return live.list();
}

// With several entry points, one pair that fits is enough.
std::optional<std::string> find_stage_mismatch(Module& module, Module& next) {
  constexpr uint32_t kMostPairs = 256;
  uint32_t pairs = 0;
  const LocationMap map(module);
  const LocationMap next_map(next);
  std::optional<std::string> first;
  for (const auto earlier : module.section<EntryPoint>(Section::EntryPoints)) {
    if (!has_next_stage(earlier)) continue;
    const Outputs outputs(earlier, map);
    for (const auto later : next.section<EntryPoint>(Section::EntryPoints)) {
      if (++pairs > kMostPairs)
        return fmt::format("none of the first {} pairs of entry points match", kMostPairs);
      std::optional<std::string> found = mismatch_between(earlier, outputs, later, next_map);
      if (!found) return std::nullopt;
      if (!first) first = std::move(found);
    }
  }
  return first;
}

bool remove_dead_output_stores(Module& module, const LiveInputs& live) {
  const LocationMap map(module);
  const SlotSet read_later(live);
  Vec<Store> dead;
  for (const StageVariable stage : passed_on_outputs(module)) {
    SlotSet read_back;
    bool is_understood = true;
    map.for_each_access(stage, [&](Use use, std::span<const Slots> slots) {
      if (!is_store_target(use)) is_understood &= read_back.add(slots);
    });
    if (!is_understood) continue;
    map.for_each_access(stage, [&](Use use, std::span<const Slots> slots) {
      if (is_store_target(use) && !read_later.may_overlap(slots) && !read_back.may_overlap(slots))
        dead.push_back(Store(use.user()));
    });
  }
  for (const Store store : dead) erase_with_its_chains(store);
  return !dead.empty();
}

}  // namespace spur::passes
