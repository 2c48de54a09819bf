// Everything that is known about the module under validation.
#pragma once

#include "binary/view.hpp"
#include "spur/validate.hpp"
#include "validate/require.hpp"

namespace spur::val {

struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct Block {
  const Inst* label;
  const Inst* terminator;
  uint32_t function;
};

struct Function {
  const Inst* inst;
  // The first is not a real block: it holds the parameters, and leads to the entry block.
  Range blocks;
  Range calls;
  Range distant_uses;
  Stages stages;      // Of the entry points that reach it.
  Stages own_stages;  // Of the entry points that it is.

  bool has_body() const { return blocks.end - blocks.begin > 1; }
};

struct EntryPoint {
  const Inst* inst;
  const Inst* function;
  ExecutionModel model;
  Stages stage;
  uint32_t model_word;
  uint32_t interface_word;

  std::string_view name() const { return inst->string(model_word + 2); }
  Links interface() const { return inst->links_from(interface_word); }
};

struct TypeInfo {
  const Type* type;
  const Type* innermost;  // The type without any levels of array.
  uint32_t first_member;  // In Module::members.
  uint32_t struct_depth;
  uint32_t widest_scalar;  // In bytes.
  bool has_member_offset;
};

struct GlobalVariable {
  const Inst* inst;
  Stages stages;  // Of the entry points that use it.
};

// The first use of a global variable in a function.
struct GlobalUse {
  const Inst* user;
  uint32_t function;
  uint32_t variable;
};

// A use of a local id that is defined in another block.
struct DistantUse {
  const Inst* user;
  const Inst* def;
};

struct TypePairs {
  Vec<std::array<const Type*, 2>, 0> pairs;
  HashIndex index;
};

// Thrown when no more errors are wanted.
struct EnoughErrors {};

struct Finding {
  Violation violation;
  RuleCategory category;
  bool is_extra;
};

// Several modes share each.
constexpr uint64_t filter_bit(ExecutionMode mode) { return uint64_t{1} << raw(mode) % 64; }

class Module {
 public:
  Module(const binary::View& decoded, TargetEnv target, const ValidateOptions& settings);

  const binary::View& view;
  const TargetEnvInfo& env;
  const ValidateOptions& options;
  const bool is_vulkan;
  const bool is_opencl;
  const bool relaxes_pointers;
  const uint32_t minor_version;

  CapabilitySet capabilities;
  ExtensionSet extensions;
  AddressingModel addressing = AddressingModel::Logical;
  MemoryModel memory_model = MemoryModel::Simple;

  // A typical shader fits, so that this is a single allocation.
  Vec<Inst, 480> by_index;
  std::span<Inst> insts;  // Those after index 0.
  Vec<TypeInfo, 64> types;
  Vec<const Type*, 16> aggregates;  // The structs and arrays among them.
  Vec<GlobalVariable, 32> globals;
  Vec<GlobalUse, 32> global_uses;
  Vec<Function, 8> functions;
  Vec<Block, 64> blocks;
  Vec<const Inst*, 16> calls;
  Vec<uint32_t, 16> callers_first;  // The functions that entry points reach; empty if they recurse.
  Vec<DistantUse, 128> distant_uses;
  Vec<EntryPoint, 2> entry_points;  // Sorted by function.
  Vec<const Inst*, 8> modes;        // Sorted by function, then by mode.
  uint64_t mode_filter = 0;         // The filter_bit() of each.
  Range annotation_section;         // In `insts`.
  Vec<Annotation, 64> annotations;
  Vec<Annotation, 0> group_annotations;
  uint64_t all_decorations = 0;            // Their bit_of().
  const Inst* workgroup_size = &kNothing;  // What that built-in decorates.
  Vec<Decorations, 64> members;
  Vec<uint32_t, 0> continued_links;  // Of the structs that other instructions continue.
  uint32_t all_contents = 0;         // Of every type.
  bool has_debug_info = false;
  // What logically_match() has proven, without and with offsets. Types share their parts.
  mutable TypePairs logical_matches[2];
  Vec<Finding, 0> findings;

  // Whether any of them is declared.
  template <typename... More>
  bool has(Capability first, More... more) const {
    return capabilities.contains(first) || (capabilities.contains(more) || ...);
  }
  bool has(Extension extension) const { return extensions.contains(extension); }
  template <typename... Ops>
  bool contains(Ops... ops) const {
    return (view.contains(ops) || ...);
  }
  // Never false if an id or a member has it.
  bool may_use(Decoration kind) const { return (all_decorations & bit_of(kind)) != 0; }
  bool is_shader() const { return has(Capability::Shader); }
  bool has_variable_pointers() const { return has(Capability::VariablePointersStorageBuffer); }
  bool has_logical_pointers() const {
    return one_of(addressing, AddressingModel::Logical, AddressingModel::PhysicalStorageBuffer64);
  }
  // Whether pointers into `storage` may be selected, stored and returned.
  bool allows_variable_pointer(StorageClass storage) const {
    return (storage == StorageClass::StorageBuffer && has_variable_pointers()) ||
           (storage == StorageClass::Workgroup && has(Capability::VariablePointers));
  }
  // The width of size_t and of physical pointers; 0 with logical addressing.
  uint8_t pointer_width() const {
    if (addressing == AddressingModel::Logical) return 0;
    return addressing == AddressingModel::Physical32 ? 32 : 64;
  }

  Inst& edit(const Inst& inst) {
    SPUR_ASSERT(inst.index != 0);
    return by_index[inst.index];
  }
  const Inst& before(const Inst& inst) const { return by_index[std::max(inst.index, 1U) - 1]; }
  const Inst& after(const Inst& inst) const {
    return inst.index < insts.size() ? insts[inst.index] : kNothing;
  }
  // What is left of a pointer without its access chains and copies.
  const Inst& root_of(const Inst& pointer) const {
    return pointer.is(Role::Derived) ? by_index[pointer.slot] : pointer;
  }
  const Type& innermost(const Type& type) const {
    return type.is_array() ? *types[type.slot].innermost : type;
  }
  std::span<const Decorations> members_of(const Type& type) const {
    if (type.member_count() == 0) return {};
    return {&members[types[type.slot].first_member], type.member_count()};
  }
  const Function& function_of(const Inst& local) const {
    return functions[blocks[local.block].function];
  }
  Stages stages_of(const Inst& inst) const {
    return inst.block == 0 ? kNoStage : function_of(inst).stages;
  }
  std::span<const EntryPoint> entry_points_of(const Inst& function) const;
  // The first declaration of `mode` for `function`, or kNothing.
  const Inst& find_mode(const Inst& function, ExecutionMode mode) const {
    return (mode_filter & filter_bit(mode)) != 0 ? search_modes(function, mode) : kNothing;
  }

  // Runs one independent check, and records the rule it breaks, if any.
  template <typename Check>
  void attempt(RuleCategory category, Check&& check) {
    try {
      check();
    } catch (const Violation& violation) {
      record(violation, category);
    }
  }
  template <typename Check>
  void attempt(Check&& check) {
    attempt(RuleCategory::Data, check);
  }

  // Runs a check of rules that SPIRV-Tools lacks. What it finds holds up no other check, and is
  // reported last, so that a caller can tell a module that breaks only such rules.
  template <typename Check>
  void check_extra(Check&& check) const {
    if (!options.extra_rules) return;
    try {
      check();
    } catch (const Violation& violation) {
      defer(violation, extras_);
    }
  }

  // For a rule that SPIRV-Tools has, but not for every case.
  template <typename Check>
  void check_extra_if(bool is_extra, Check&& check) const {
    is_extra ? check_extra(check) : check();
  }

  // It is reported after the other rules' findings, unless one of those is about its instruction.
  void note_late(const Violation& violation) const { defer(violation, late_); }
  void note_stray(const Inst& inst, const char* message, Stages allowed, Stages strays) const;
  void record_deferred();

 private:
  const Inst& search_modes(const Inst& function, ExecutionMode mode) const;
  void defer(const Violation& violation, Vec<Violation, 0>& list) const;
  void record(const Violation& violation, RuleCategory category, bool is_extra = false);

  mutable Vec<Violation, 0> late_;
  mutable Vec<Violation, 0> extras_;
};

template <typename Culprit, typename... Args>
[[gnu::cold, gnu::noinline]] void note_extra(const Module& module, Culprit culprit,
                                             const char* message, Args... args) {
  module.check_extra([&] { throw_about(culprit, message, args...); });
}

// For a single rule that SPIRV-Tools lacks. It returns whether or not the rule holds.
template <typename Condition, typename Culprit, typename... Args>
[[gnu::always_inline]] inline void require_extra(const Module& module, const Condition& holds,
                                                 const Culprit& culprit, const char* message,
                                                 const Args&... args) {
  if (!holds) [[unlikely]]
    note_extra(module, in_registers(culprit), message, in_registers(args)...);
}

// Requires that only entry points of the `allowed` stages reach `inst`. The other rules still apply
// to it, and are reported first.
inline void require_stages(const Module& module, const Inst& inst, Stages allowed,
                           const char* message = "is for {} shaders, but {:a} shader runs it") {
  const Stages strays = module.stages_of(inst) & (kAllStages - allowed);
  if (strays != kNoStage) [[unlikely]]
    module.note_stray(inst, message, allowed, strays);
}

inline void require_capability(const Module& module, const Inst& inst, Capability capability,
                               const char* what) {
  require(module.has(capability), inst, "{} needs the {} capability", what, capability);
}

}  // namespace spur::val
