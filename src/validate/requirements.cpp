#include "validate/requirements.hpp"

namespace spur::val {
namespace {

using grammar::Entry;
using grammar::kNoVersion;

template <typename Feature>
bool has_one_of(const Module& module, std::span<const Feature> features) {
  for (const Feature feature : features) {
    if (module.has(feature)) return true;
  }
  return false;
}

bool stores_16_bits(const Module& module) {
  return module.has(Capability::StorageBuffer16BitAccess, Capability::StoragePushConstant16,
                    Capability::StorageInputOutput16);
}

void check_capabilities(const Module& module, const Inst& inst, const Entry& entry) {
  const std::span<const Capability> options = entry.capabilities();
  if (options.empty() || has_one_of(module, options)) return;
  require(options.size() > 1, inst, "{} needs the {} capability", entry.name(), options[0]);
  reject(inst, "{} needs the {} or {} capability{}", entry.name(), options[0], options[1],
         options.size() > 2 ? ", or another that enables it" : "");
}

void check_not_removed(const Module& module, const Inst& inst, const Entry& entry) {
  require(module.minor_version <= entry.last_minor, inst, "{} was removed after SPIR-V 1.{}",
          entry.name(), entry.last_minor);
}

void check_introduced(const Module& module, const Inst& inst, const Entry& entry) {
  const std::span<const Extension> extensions = entry.extensions();
  if (module.minor_version >= entry.first_minor || has_one_of(module, extensions)) return;
  if (extensions.empty()) {
    require(entry.first_minor == kNoVersion, inst, "{} needs SPIR-V 1.{}", entry.name(),
            entry.first_minor);
    return;
  }
  const std::string_view extension = grammar::name(extensions.back());
  require(entry.first_minor != kNoVersion, inst, "{} needs the extension {}", entry.name(),
          extension);
  reject(inst, "{} needs SPIR-V 1.{} or the extension {}", entry.name(), entry.first_minor,
         extension);
}

void check_opcode(const Module& module, const Inst& inst, Op op) {
  const Entry& entry = *grammar::find(op);
  const bool is_amd_group_op = op >= Op::GroupIAddNonUniformAMD &&
                               op <= Op::GroupSMaxNonUniformAMD &&
                               module.has(Extension::SPV_AMD_shader_ballot);
  if (!is_amd_group_op) check_capabilities(module, inst, entry);
  check_not_removed(module, inst, entry);
  // An enabling capability has brought its own version or extension, unless it is older.
  if (!entry.capabilities().empty() && op != Op::TerminateInvocation) return;
  require(entry.first_minor != kNoVersion || !entry.extensions().empty(), inst, "is reserved");
  check_introduced(module, inst, entry);
}

bool is_exempt(const Module& module, OperandKind kind, uint32_t value) {
  switch (kind) {
    // gl_PerVertex declares these whether or not the shader uses them.
    case OperandKind::BuiltIn:
      return one_of(static_cast<BuiltIn>(value), BuiltIn::PointSize, BuiltIn::ClipDistance,
                    BuiltIn::CullDistance);
    case OperandKind::GroupOperation:
      return value <= raw(GroupOperation::ExclusiveScan) &&
             module.has(Extension::SPV_AMD_shader_ballot);
    default: return false;
  }
}

// Vulkan numbers three rules that the grammar already has.
void check_tile_shading(const Module& module, const Inst& inst, OperandKind kind,
                        const Entry& entry) {
  if (!one_of(kind, OperandKind::StorageClass, OperandKind::ExecutionMode)) return;
  const uint32_t vuid = kind == OperandKind::StorageClass                        ? 10689
                        : entry.value == raw(ExecutionMode::TileShadingRateQCOM) ? 10691
                                                                                 : 10690;
  require(module.has(Capability::TileShadingQCOM), inst,
          "[{0}-{1}] {0} needs the TileShadingQCOM capability", entry.name(), vuid);
}

// The commonest case: the entry is in this version, and the first capability enables it.
bool is_plainly_available(const Module& module, const Entry& entry) {
  const std::span<const Capability> options = entry.capabilities();
  return entry.first_minor <= module.minor_version && module.minor_version <= entry.last_minor &&
         (options.empty() || module.has(options[0]));
}

bool is_rounding_mode(OperandKind kind, const Entry& entry) {
  return kind == OperandKind::Decoration && entry.value == raw(Decoration::FPRoundingMode);
}

[[gnu::noinline]] void check_enumerant(const Module& module, const Inst& inst, OperandKind kind,
                                       const Entry& entry) {
  const uint32_t value = entry.value;
  if (is_rounding_mode(kind, entry)) {
    require(!module.is_vulkan || stores_16_bits(module), inst,
            "under Vulkan, FPRoundingMode needs a 16-bit storage capability");
  }
  if (entry.is_universal) return;
  if (!entry.capabilities().empty() && entry.capabilities()[0] == Capability::TileShadingQCOM)
    check_tile_shading(module, inst, kind, entry);
  // A capability's own list is of those that it implies.
  if (kind != OperandKind::Capability && !is_exempt(module, kind, value))
    check_capabilities(module, inst, entry);
  check_not_removed(module, inst, entry);
  check_introduced(module, inst, entry);
}

}  // namespace

bool meets_requirements(const Module& module) {
  if (module.view.omits_shader_enumerant() && !module.is_shader()) return false;
  try {
    for (const Op op : module.view.restricted_opcodes()) check_opcode(module, kNothing, op);
    for (const auto& [kind, entry] : module.view.enumerants()) {
      if (!is_plainly_available(module, *entry) || is_rounding_mode(kind, *entry))
        check_enumerant(module, kNothing, kind, *entry);
    }
    return true;
  } catch (const Violation&) {
    return false;
  }
}

void check_requirements(const Module& module, const Inst& inst, const OperandKind* kinds) {
  check_opcode(module, inst, inst.op);
  for (uint32_t at = inst.first_operand; at < inst.word_count; ++at) {
    const grammar::Family& family = grammar::family(kinds[at]);
    const uint32_t word = inst.words[at];
    if (family.category == grammar::Category::ValueEnum) {
      check_enumerant(module, inst, kinds[at], *family.find(word));
    } else if (family.category == grammar::Category::BitEnum) {
      for (uint32_t rest = word; rest != 0; rest &= rest - 1)
        check_enumerant(module, inst, kinds[at], *family.find(rest & -rest));
    }
  }
}

}  // namespace spur::val
