#include "passes/interface/next_stage.hpp"

#include <algorithm>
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
  Type type = stage.type();
  while (type.is_array()) type = type.element(0);
  for (const Inst annotation : type.annotations()) {
    if (decoration_kind(annotation) == Decoration::Offset) return true;
  }
  return static_cast<bool>(stage.variable.decoration(Decoration::Offset));
}

// Of the module's one stage that has another after it.
Vec<StageVariable> passed_on_outputs(Module& module) {
  const auto has_next_stage = [](EntryPoint entry_point) {
    return one_of(entry_point.model(), Vertex, TessellationControl, TessellationEvaluation,
                  Geometry, MeshEXT, MeshNV);
  };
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
