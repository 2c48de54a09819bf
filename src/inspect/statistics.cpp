// Measures a module. It reads only the words, so that an invalid module can be measured too.
#include <algorithm>
#include <map>
#include <set>

#include "binary/view.hpp"
#include "semantics/effects.hpp"
#include "spur/inspect.hpp"
#include "support/failure.hpp"

namespace spur {
namespace inspect {
namespace {

using binary::InstView;
using binary::View;
using Share = Statistics::Share;

enum class Part : uint8_t {
  Header,
  Preamble,
  Source,
  Names,
  DebugInfo,
  Decorations,
  Types,
  Constants,
  Globals,
  Code
};
constexpr std::string_view kPartNames[] = {
    "header",      "preamble", "source and strings", "names",         "debug information",
    "decorations", "types",    "constants",          "other globals", "code"};

bool is_extended(const InstView& inst) {
  return !inst.is_unknown() && one_of(inst.op(), Op::ExtInst, Op::ExtInstWithForwardRefsKHR);
}

Part part_of(const InstView& inst, bool is_in_function) {
  if (one_of(inst.op(), Op::Line, Op::NoLine) ||
      (is_extended(inst) && is_debug_info(inst.ext_set())))
    return Part::DebugInfo;
  if (is_in_function) return Part::Code;
  if (one_of(inst.op(), Op::Name, Op::MemberName)) return Part::Names;
  const grammar::Entry* entry = grammar::find(inst.op());
  if (!entry || is_extended(inst)) return Part::Globals;
  switch (entry->op_class) {
    case OpClass::ModeSetting:
    case OpClass::Extension: return Part::Preamble;
    case OpClass::Debug: return Part::Source;
    case OpClass::Annotation: return Part::Decorations;
    case OpClass::TypeDeclaration: return Part::Types;
    case OpClass::ConstantCreation: return Part::Constants;
    default: return is_type(inst.op()) ? Part::Types : Part::Globals;
  }
}

// An extended instruction goes by its own name, as in "OpExtInst FMin".
std::string opcode_name(const InstView& inst) {
  const grammar::Entry* entry = grammar::find(inst.op());
  if (!entry) return fmt::format("OpUnknown({})", raw(inst.op()));
  const grammar::Family* set = is_extended(inst) ? grammar::family(inst.ext_set()) : nullptr;
  const grammar::Entry* extended = set ? set->find(inst.word(4)) : nullptr;
  return extended ? fmt::format("OpExtInst {}", extended->name()) : std::string(entry->name());
}

void count(const InstView& inst, Share& share) {
  ++share.instructions;
  share.bytes += inst.words().size_bytes();
}

void sort_by_size(std::vector<Share>& shares) {
  std::ranges::stable_sort(shares, std::greater(), &Share::bytes);
}

class Surveyor {
 public:
  explicit Surveyor(const View& view) : view_(view), notes_(view.instructions().size() + 1) {}

  Statistics run() && {
    describe_header(view_.header());
    for (const InstView& inst : view_.instructions()) {
      if (!inst.is_unknown()) read(inst);
    }
    std::ranges::stable_sort(result_.bindings, {}, [](const Statistics::Binding& binding) {
      return std::pair(binding.set, binding.binding);
    });
    measure();
    return std::move(result_);
  }

 private:
  struct Notes {
    std::string_view name;
    std::optional<uint32_t> binding;
    uint32_t set = 0;
    bool is_buffer_block = false;
  };

  // All undefined ids share one entry.
  Notes& notes(uint32_t id) { return notes_[view_.ordinal_of(id)]; }

  void describe_header(const binary::Header& header) {
    result_.version = fmt::format("{}.{}", header.version >> 16 & 0xFF, header.version >> 8 & 0xFF);
    const std::string_view tool = grammar::generator_name(header.generator >> 16);
    result_.generator = tool.empty() ? fmt::format("Unknown({})", header.generator >> 16) : tool;
    result_.id_bound = header.bound;
  }

  void read(const InstView& inst) {
    switch (inst.op()) {
      case Op::EntryPoint:
        result_.entry_points.push_back(
            {std::string(inst.string(3)),
             std::string(grammar::name(OperandKind::ExecutionModel, inst.word(1)))});
        notes(inst.word(2)).name = inst.string(3);
        break;
      case Op::Name:
        if (notes(inst.word(1)).name.empty()) notes(inst.word(1)).name = inst.string(2);
        break;
      case Op::Decorate: read_decoration(inst, notes(inst.word(1))); break;
      case Op::GroupDecorate:
        for (const uint32_t id : inst.words().subspan(2))
          apply_group(notes(inst.word(1)), notes(id));
        break;
      case Op::Variable:
      case Op::UntypedVariableKHR:
        if (notes(inst.result_id()).binding) add_binding(inst);
        break;
      default: break;
    }
  }

  static void read_decoration(const InstView& inst, Notes& target) {
    const auto decoration = static_cast<Decoration>(inst.word(2));
    if (decoration == Decoration::Binding) target.binding = inst.word(3);
    if (decoration == Decoration::DescriptorSet) target.set = inst.word(3);
    if (decoration == Decoration::BufferBlock) target.is_buffer_block = true;
  }

  static void apply_group(const Notes& group, Notes& target) {
    if (group.binding) target.binding = group.binding;
    if (group.set != 0) target.set = group.set;
    target.is_buffer_block |= group.is_buffer_block;
  }

  // Null unless it is defined before `user`, so that following types always ends.
  const InstView* operand(const InstView* user, uint32_t index) const {
    if (!user || index >= user->word_count()) return nullptr;
    const InstView* definition = view_.definition(user->word(index));
    return definition && definition < user ? definition : nullptr;
  }

  void add_binding(const InstView& variable) {
    const InstView* type =
        variable.op() == Op::Variable ? operand(operand(&variable, 1), 3) : operand(&variable, 4);
    std::string extents;
    for (; type && one_of(type->op(), Op::TypeArray, Op::TypeRuntimeArray);
         type = operand(type, 2)) {
      const InstView* length = operand(type, 3);
      const bool is_known = length && length->op() == Op::Constant;
      extents += is_known ? fmt::format("[{}]", length->word(3)) : length ? "[?]" : "[]";
    }
    const Notes& own = notes(variable.result_id());
    // A block's variable often has no name of its own.
    const std::string_view name =
        own.name.empty() && type ? notes(type->result_id()).name : own.name;
    result_.bindings.push_back(
        {own.set, *own.binding,
         name.empty() ? fmt::format("%{}", variable.result_id()) : std::string(name),
         std::string(descriptor_kind(static_cast<StorageClass>(variable.word(3)), type)) +
             extents});
  }

  std::string_view descriptor_kind(StorageClass storage, const InstView* type) {
    const bool is_buffer_block = type && notes(type->result_id()).is_buffer_block;
    if (storage == StorageClass::StorageBuffer || is_buffer_block) return "storage buffer";
    if (storage == StorageClass::Uniform) return "uniform buffer";
    if (storage == StorageClass::AtomicCounter) return "atomic counter";
    switch (type ? type->op() : Op::Nop) {
      case Op::TypeSampler: return "sampler";
      case Op::TypeImage: return image_kind(*type, "sampled image");
      case Op::TypeSampledImage: {
        const InstView* image = operand(type, 2);
        const bool is_image = image && image->op() == Op::TypeImage;
        return is_image ? image_kind(*image, "combined image sampler") : "other";
      }
      case Op::TypeAccelerationStructureKHR: return "acceleration structure";
      case Op::TypeTensorARM: return "tensor";
      default: return "other";
    }
  }

  static std::string_view image_kind(const InstView& image, std::string_view if_sampled) {
    const bool is_storage = image.word(7) == 2;
    if (image.word(3) == raw(Dim::SubpassData)) return "input attachment";
    if (image.word(3) == raw(Dim::Buffer))
      return is_storage ? "storage texel buffer" : "uniform texel buffer";
    return is_storage ? "storage image" : if_sampled;
  }

  void measure() {
    for (const std::string_view name : kPartNames) result_.sections.push_back({std::string(name)});
    result_.sections[raw(Part::Header)].bytes = binary::kHeaderWords * sizeof(uint32_t);
    std::map<std::string, Share> opcodes;
    bool is_in_function = false;
    for (const InstView& inst : view_.instructions()) {
      if (inst.op() == Op::Function) {
        result_.functions.push_back({function_name(inst.result_id())});
        is_in_function = true;
      }
      count(inst, result_.sections[raw(part_of(inst, is_in_function))]);
      count(inst, opcodes[opcode_name(inst)]);
      if (is_in_function) count(inst, result_.functions.back());
      if (inst.op() == Op::FunctionEnd) is_in_function = false;
    }
    for (const auto& [name, share] : opcodes)
      result_.opcodes.push_back({name, share.instructions, share.bytes});
    sort_by_size(result_.functions);
    sort_by_size(result_.opcodes);
  }

  std::string function_name(uint32_t id) {
    std::string name(notes(id).name);
    while (name.empty() || !function_names_.insert(name).second)
      name += fmt::format("{}%{}", name.empty() ? "" : " ", id);
    return name;
  }

  const View& view_;
  Statistics result_;
  // By ordinal.
  std::vector<Notes> notes_;
  std::set<std::string> function_names_;
};

}  // namespace
}  // namespace inspect

Result<Statistics> statistics(std::span<const uint32_t> module) {
  return catch_failures([&] {
    const binary::View view(module, {.allow_unknown = true});
    return inspect::Surveyor(view).run();
  });
}

}  // namespace spur
