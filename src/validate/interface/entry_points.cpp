// Each entry point's function, and its execution modes taken together.
#include <algorithm>
#include <tuple>

#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum ExecutionMode;

class ModeCheck {
 public:
  ModeCheck(const Module& module, const EntryPoint& entry)
      : module_(module),
        entry_(entry),
        inst_(*entry.inst),
        size_constant_(*module.workgroup_size) {}

  void run() const {
    if (module_.is_shader()) check_stage_modes();
    if (overlap(entry_.stage, kWorkgroupStages | kKernel)) check_workgroup_size();
    if (module_.has(Capability::SubgroupSizeQCOM))
      module_.check_extra([this] { at_most_one({SubgroupSizeHalfQCOM, SubgroupSizeFullQCOM}); });
    require(!find(FPFastMathDefault) || (!find(SignedZeroInfNanPreserve) && !find(ContractionOff)),
            inst_, "FPFastMathDefault excludes SignedZeroInfNanPreserve and ContractionOff");
  }

 private:
  using Modes = std::initializer_list<ExecutionMode>;

  const Inst& find(ExecutionMode mode) const { return module_.find_mode(*entry_.function, mode); }

  // Whether there is one.
  bool at_most_one(Modes modes) const {
    const Inst* found = nullptr;
    for (const ExecutionMode mode : modes) {
      const Inst& declaration = find(mode);
      if (!declaration) continue;
      if (found)
        reject(inst_, "cannot have both {} and {}", found->operand(1).as<ExecutionMode>(), mode);
      found = &declaration;
    }
    return found != nullptr;
  }

  void exactly_one(const char* what, Modes modes) const {
    require(at_most_one(modes), inst_, "{:a} shader needs a mode for its {}, such as {}",
            entry_.model, what, *modes.begin());
  }

  void check_fragment_modes() const {
    exactly_one("origin", {OriginUpperLeft, OriginLowerLeft});
    if (module_.modes.size() == 1) return;
    at_most_one({DepthGreater, DepthLess, DepthUnchanged});
    at_most_one({PixelInterlockOrderedEXT, PixelInterlockUnorderedEXT, SampleInterlockOrderedEXT,
                 SampleInterlockUnorderedEXT, ShadingRateInterlockOrderedEXT,
                 ShadingRateInterlockUnorderedEXT});
    at_most_one({StencilRefUnchangedFrontAMD, StencilRefLessFrontAMD, StencilRefGreaterFrontAMD});
    at_most_one({StencilRefUnchangedBackAMD, StencilRefLessBackAMD, StencilRefGreaterBackAMD});
  }

  void check_stage_modes() const {
    if (entry_.stage == kFragment) check_fragment_modes();
    if (overlap(entry_.stage, kTessellation)) {
      at_most_one({SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd});
      at_most_one({Triangles, Quads, Isolines});
      at_most_one({VertexOrderCw, VertexOrderCcw});
    }
    if (entry_.stage == kGeometry) {
      exactly_one("input", {Triangles, InputPoints, InputLines, InputLinesAdjacency,
                            InputTrianglesAdjacency});
      exactly_one("output", {OutputTriangleStrip, OutputPoints, OutputLineStrip});
    }
    if (entry_.stage == kMeshExt) {
      exactly_one("output", {OutputTrianglesEXT, OutputPoints, OutputLinesEXT});
      exactly_one("vertex count", {OutputVertices});
      exactly_one("primitive count", {OutputPrimitivesEXT});
    }
  }

  void check_workgroup_size() const {
    const Inst& literals = find(LocalSize);
    const Inst& ids = find(LocalSizeId);
    if (module_.is_vulkan && overlap(entry_.stage, kWorkgroupStages)) {
      const bool is_tiled = static_cast<bool>(find(TileShadingRateQCOM));
      require(literals || ids || is_tiled || size_constant_, inst_,
              "[None-10685] needs LocalSize, LocalSizeId or a WorkgroupSize built-in");
      require(!is_tiled || (!literals && !ids), inst_,
              "[TileShadingRateQCOM-10692] TileShadingRateQCOM excludes a local size");
      require_extra(
          module_,
          !is_tiled || !size_constant_ || size_constant_.type().storage() == StorageClass::Input,
          size_constant_,
          "[WorkgroupSize-TileShadingRateQCOM-10635] with TileShadingRateQCOM, WorkgroupSize must "
          "be an input");
    }
    if (literals) check_size(literals, literals.word(3), literals.word(4), literals.word(5));
    for (const Inst* source :
         {&ids, size_constant_.is(Op::ConstantComposite) ? &size_constant_ : &kNothing}) {
      if (*source)
        check_size(*source, source->link(3).integer(), source->link(4).integer(),
                   source->link(5).integer());
    }
  }

  using Extent = std::optional<uint64_t>;

  void check_size(const Inst& source, Extent x, Extent y, Extent z) const {
    const bool is_overridden = size_constant_ && source != size_constant_;
    if (is_overridden) return;
    require(x != 0 && y != 0 && z != 0, source, "a workgroup's size cannot be 0");
    if (!x || !y || !z) return;
    require(!find(DerivativeGroupQuadsKHR) || (*x % 2 == 0 && *y % 2 == 0), source,
            "[DerivativeGroupQuadsKHR-10151] [DerivativeGroupQuadsNV-04684] with "
            "DerivativeGroupQuadsKHR, x and y must be even");
    require(!find(DerivativeGroupLinearKHR) || *x * *y * *z % 4 == 0, source,
            "[DerivativeGroupLinearKHR-10152] [DerivativeGroupLinearNV-04778] with "
            "DerivativeGroupLinearKHR, the size must be a "
            "multiple of 4");
  }

  const Module& module_;
  const EntryPoint& entry_;
  const Inst& inst_;
  const Inst& size_constant_;
};

void check_function_type(const EntryPoint& entry) {
  const Operand function = entry.inst->at(entry.model_word + 1);
  require(function->is(Op::Function), function, "must be a function");
  require(function.type().is(kVoid), function, "[None-04633] must return void");
  require(entry.stage == kKernel || function->link(4).word_count <= 3, function,
          "[None-04633] cannot have parameters");
}

void check_repeat(const Inst& earlier, const Inst& inst) {
  const auto mode = inst.operand(1).as<ExecutionMode>();
  const bool is_per_type =
      one_of(mode, DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve, RoundingModeRTE,
             RoundingModeRTZ, FPFastMathDefault, RoundingModeRTPINTEL, RoundingModeRTNINTEL,
             FloatingPointModeALTINTEL, FloatingPointModeIEEEINTEL);
  require(earlier.link(1) != inst.link(1) || earlier.word(2) != inst.word(2) ||
              (is_per_type && earlier.word(3) != inst.word(3)),
          inst, "the entry point already has {}", mode);
}

void check_together(const Module& module) {
  require(!module.entry_points.empty() || module.has(Capability::Linkage, Capability::GraphARM),
          kNothing, "the module needs an entry point, or the Linkage capability");
  if (module.entry_points.size() < 2) return;
  Vec<const EntryPoint*> entries;
  Stages stages = kNoStage;
  for (const EntryPoint& entry : module.entry_points) {
    stages = stages | entry.stage;
    if (entry.inst->is(Op::EntryPoint)) entries.push_back(&entry);
  }
  require(!module.is_vulkan || !overlap(stages, kTaskNv | kMeshNv) ||
              !overlap(stages, kTaskExt | kMeshExt),
          kNothing, "[MeshEXT-07102] a module cannot have both NV and EXT mesh or task shaders");
  std::ranges::sort(entries, {}, [](const EntryPoint* entry) {
    return std::tuple(entry->model, entry->name(), entry->inst);
  });
  for (uint32_t at = 1; at < entries.size(); ++at) {
    const EntryPoint& entry = *entries[at];
    require(entries[at - 1]->model != entry.model || entries[at - 1]->name() != entry.name(),
            *entry.inst, "another {} entry point is called '{}'", entry.model, entry.name());
  }
}

}  // namespace

void check_entry_points(Module& module) {
  module.attempt([&] { check_together(module); });
  for (const EntryPoint& entry : module.entry_points) {
    module.attempt([&] {
      check_function_type(entry);
      ModeCheck(module, entry).run();
    });
  }
}

void check_mode_conflicts(Module& module) {
  for (uint32_t at = 1; at < module.modes.size(); ++at)
    module.attempt([&] { check_repeat(*module.modes[at - 1], *module.modes[at]); });
  if (!module.is_vulkan || !module.has(Capability::TileShadingQCOM)) return;
  for (const EntryPoint& entry : module.entry_points) {
    module.attempt([&] {
      require(overlap(entry.stage, kCompute | kFragment), *entry.inst,
              "[TileShadingQCOM-10686] tile shading is for compute and fragment shaders");
    });
  }
}

}  // namespace spur::val
