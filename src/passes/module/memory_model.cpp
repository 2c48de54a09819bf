#include "passes/module/memory_model.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "ir/builder.hpp"
#include "ir/chain.hpp"
#include "ir/images.hpp"
#include "ir/more_ops.hpp"
#include "ir/preamble.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Sets of these two traits are called qualifiers here.
constexpr uint32_t kCoherent = raw(Trait::Coherent);
constexpr uint32_t kVolatile = raw(Trait::Volatile);

uint32_t own_qualifiers(Inst inst) { return inst.record().traits & (kCoherent | kVolatile); }

uint32_t qualifier_of(Inst annotation) {
  const std::optional<Decoration> kind = Annotation(annotation).kind();
  return kind == Decoration::Coherent ? kCoherent : kind == Decoration::Volatile ? kVolatile : 0;
}

bool is_handle(Type type) { return type && (type.is_pointer() || type.has(Trait::Opaque)); }

bool has_private_side(Inst copy) {
  return sharing_of(AnyMemoryCopy(copy).target().type().storage()) != Sharing::Shared ||
         sharing_of(AnyMemoryCopy(copy).source().type().storage()) != Sharing::Shared;
}

// Which qualifiers each pointer or image may have. Having too many is safe.
class QualifierFlow {
 public:
  explicit QualifierFlow(Module& module) : of_value_(module), first_member_(module) {
    for (const Type type : module.section<Type>(Section::Globals)) note_members(type);
    for_each_record(module, [&](Inst inst) {
      if (inst.type()) add(inst, own_qualifiers(inst) | selected_qualifiers(inst.as<Chain>()));
    });
    while (!pending_.empty()) spread(pending_.pop());
  }

  uint32_t of_image(Inst image) const { return of_value_[image]; }

  uint32_t of_memory(Inst pointer) const {
    using enum StorageClass;
    const Type type = pointer.type();
    const uint32_t all = of_value_[pointer] | (type.pointee() ? own_qualifiers(type.pointee()) : 0);
    if (type.storage() == Workgroup) return all | kCoherent;
    if (one_of(type.storage(), Uniform, StorageBuffer, PhysicalStorageBuffer, Image)) return all;
    // A handle's qualifiers are about what it refers to.
    return is_handle(type.pointee()) ? 0 : all & kVolatile;
  }

 private:
  void note_members(Type type) {
    if (!type.is_struct() || own_qualifiers(type) == 0) return;
    const uint32_t first = of_member_.size();
    first_member_.set(type, first);
    of_member_.resize(first + type.operand_count());
    for (const Annotation annotation : type.annotations()) {
      if (is_member_decoration(annotation) && annotation.member() < type.operand_count())
        of_member_[first + annotation.member()] |= qualifier_of(annotation);
    }
  }

  // Those of the members that an access chain passes through.
  uint32_t selected_qualifiers(Chain chain) const {
    if (!chain) return 0;
    Type type = chain.type_at(0);
    uint32_t qualifiers = 0;
    for (uint32_t level = 0; level < chain.index_count(); ++level) {
      const uint32_t index = index_value(chain.index(level)).value_or(0);
      if (first_member_[type] != 0 && index < type.operand_count())
        qualifiers |= of_member_[first_member_[type] + index];
      type = type.element(index);
    }
    return chain.is_untyped() && type ? qualifiers | own_qualifiers(type) : qualifiers;
  }

  void add(Inst value, uint32_t qualifiers) {
    if ((qualifiers & ~of_value_[value]) == 0 || value.has(Trait::Untracked)) return;
    of_value_.set(value, of_value_[value] | qualifiers);
    pending_.push_back(value);
  }

  void spread(Inst value) {
    const uint32_t qualifiers = of_value_[value];
    for (const Use use : value.uses()) {
      const Inst user = use.user();
      if (is_handle(user.type())) add(user, qualifiers);
      if (user.is(Op::ReturnValue)) add(user.block().function(), qualifiers);
      if (user.is(Op::Store) && use.index() != Store::kPointer)
        add(root_of(Store(user).pointer()), qualifiers);
      if (const auto call = user.as<Call>()) {
        uint32_t index = 0;
        for (const Inst parameter : call.callee().parameters()) {
          if (++index == use.index()) add(parameter, qualifiers);
        }
      }
    }
  }

  SideTable<uint32_t> of_value_;
  SideTable<uint32_t> first_member_;
  Vec<uint32_t> of_member_ = {0};
  Vec<Inst> pending_;
};

// A memory access mask with the operands that follow it.
class AccessOperands {
 public:
  // Takes the one at `next`, if there is one, and moves `next` past it.
  AccessOperands(Inst inst, uint32_t& next) {
    if (next >= inst.operand_count()) return;
    operands_[0] = inst.raw_operand(next++);
    if (has_any(operands_[0].value, MemoryAccessMask::Aligned))
      operands_.push_back(inst.raw_operand(next++));
  }

  // A write must be added before a read.
  void add(Inst pointer, uint32_t qualifiers, MemoryAccessMask direction) {
    if ((qualifiers & kVolatile) != 0) operands_[0].value |= raw(MemoryAccessMask::Volatile);
    if ((qualifiers & kCoherent) == 0) return;
    operands_[0].value |= raw(direction) | raw(MemoryAccessMask::NonPrivatePointer);
    const bool is_local = pointer.type().storage() == StorageClass::Workgroup;
    operands_.push_back(
        pointer.module().uint_constant(raw(is_local ? Scope::Workgroup : Scope::QueueFamily)));
  }

  const OperandList& list() const { return operands_; }

 private:
  OperandList operands_ = {literal(0)};
};

class Upgrader {
 public:
  explicit Upgrader(Module& module) : module_(module), flow_(module) {}

  void upgrade(Inst inst) {
    switch (inst.op()) {
      case Op::Load: return upgrade_access(inst, 1, kRead);
      case Op::Store: return upgrade_access(inst, 2, kWrite);
      case Op::CooperativeMatrixLoadKHR:
      case Op::CooperativeMatrixLoadNV: return upgrade_access(inst, 3, kRead);
      case Op::CooperativeMatrixStoreKHR:
      case Op::CooperativeMatrixStoreNV: return upgrade_access(inst, 4, kWrite);
      case Op::CopyMemory: return upgrade_copy(inst, 2);
      case Op::CopyMemorySized: return upgrade_copy(inst, 3);
      case Op::ImageRead:
      case Op::ImageSparseRead: return upgrade_texel(inst, 2, ImageOperandsMask::MakeTexelVisible);
      case Op::ImageWrite: return upgrade_texel(inst, 3, ImageOperandsMask::MakeTexelAvailable);
      case Op::GlslModf: return upgrade_hidden_store(inst, Op::GlslModfStruct);
      case Op::GlslFrexp: return upgrade_hidden_store(inst, Op::GlslFrexpStruct);
      case Op::MemoryBarrier: return upgrade_ordering(inst, 0);
      case Op::ControlBarrier: return upgrade_ordering(inst, 1);
      default: break;
    }
    const grammar::Entry* entry = grammar::find(inst.op());
    if (entry && entry->op_class == OpClass::Atomic) upgrade_ordering(inst, 1);
  }

  // Under GLSL450, this barrier orders a tessellation control shader's outputs by itself.
  void order_outputs(Inst barrier) const {
    using enum MemorySemanticsMask;
    const uint32_t old = index_value(ControlBarrier(barrier).semantics()).value_or(0) &
                         ~(raw(Acquire) | raw(Release));
    ControlBarrier(barrier).set_semantics(
        module_.uint_constant(old | raw(AcquireRelease) | raw(OutputMemory)));
    if (index_value(ControlBarrier(barrier).memory_scope()) == raw(Scope::Invocation))
      ControlBarrier(barrier).set_memory_scope(module_.uint_constant(raw(Scope::Workgroup)));
  }

 private:
  static constexpr MemoryAccessMask kRead = MemoryAccessMask::MakePointerVisible;
  static constexpr MemoryAccessMask kWrite = MemoryAccessMask::MakePointerAvailable;

  void upgrade_access(Inst inst, uint32_t mask_at, MemoryAccessMask direction) const {
    const uint32_t qualifiers = flow_.of_memory(PointerUser(inst).pointer());
    if (qualifiers == 0) return;
    OperandList operands = inst.raw_operands();
    if (operands.size() < mask_at) operands.push_back(module_.uint_constant(0));  // The stride.
    operands.resize(mask_at);
    AccessOperands access(inst, mask_at);
    access.add(PointerUser(inst).pointer(), qualifiers, direction);
    operands.append(access.list());
    operands.append(inst.raw_operands(mask_at));
    inst.set_operands(operands);
  }

  void upgrade_copy(Inst copy, uint32_t next) const {
    const uint32_t of_target = flow_.of_memory(AnyMemoryCopy(copy).target());
    const uint32_t of_source = flow_.of_memory(AnyMemoryCopy(copy).source());
    if ((of_target | of_source) == 0) return;
    // Before 1.4, one mask serves both sides, and NonPrivatePointer may not suit one of them.
    const bool has_two = module_.features.is_at_least(4);
    if (!has_two && ((of_target | of_source) & kCoherent) != 0 && has_private_side(copy))
      return upgrade_apart(AnyMemoryCopy(copy));
    OperandList operands = copy.raw_operands();
    operands.resize(next);
    AccessOperands target(copy, next);
    AccessOperands source = next < copy.operand_count() ? AccessOperands(copy, next) : target;
    target.add(AnyMemoryCopy(copy).target(), of_target, kWrite);
    (has_two ? source : target).add(AnyMemoryCopy(copy).source(), of_source, kRead);
    operands.append(target.list());
    if (has_two) operands.append(source.list());
    copy.set_operands(operands);
  }

  void upgrade_apart(AnyMemoryCopy copy) const {
    if (copy.is(Op::CopyMemorySized))
      fail(ErrorKind::InvalidModule, "a sized copy of coherent memory needs SPIR-V 1.4 or later");
    const Type written = copy.target().type().pointee();
    const OperandList access = copy.raw_operands(2);
    OperandList operands = {copy.source()};
    operands.append(access);
    const Inst value = Builder::before(copy).make(
        Op::Load, written ? written : copy.source().type().pointee(), operands);
    operands = {copy.target(), value};
    operands.append(access);
    copy.rewrite(Op::Store, operands);
    upgrade_access(value, 1, kRead);
    upgrade_access(copy, 2, kWrite);
  }

  void upgrade_texel(Inst inst, uint32_t mask_at, ImageOperandsMask direction) const {
    const uint32_t qualifiers = flow_.of_image(ImageAccess(inst).image());
    if (qualifiers == 0) return;
    if (inst.operand_count() == mask_at) inst.append_operand(literal(0));
    uint32_t mask = inst.word(mask_at);
    if ((qualifiers & kVolatile) != 0) mask |= raw(ImageOperandsMask::VolatileTexel);
    if ((qualifiers & kCoherent) != 0) {
      mask |= raw(direction) | raw(ImageOperandsMask::NonPrivateTexel);
      inst.append_operand(module_.uint_constant(raw(Scope::QueueFamily)));
    }
    inst.set_word(mask_at, mask);
  }

  void upgrade_hidden_store(Inst inst, Op pair_form) const {
    const Inst pointer = Binary(inst).right();
    if (flow_.of_memory(pointer) == 0) return;
    const Builder builder = Builder::before(inst);
    const Type pair(module_.intern(Op::TypeStruct, {}, {inst.type(), pointer.type().pointee()}));
    const Inst both = builder.make(pair_form, pair, {Binary(inst).left()});
    upgrade_access(builder.store(pointer, builder.extract(both, 1)), 2, kWrite);
    inst.rewrite(Op::CompositeExtract, {both, literal(0)});
  }

  // The semantics follow the scope.
  void upgrade_ordering(Inst inst, uint32_t scope_at) const {
    using enum MemorySemanticsMask;
    const std::optional<uint32_t> scope = index_value(inst.operand(scope_at));
    if (!scope) require(module_, Capability::VulkanMemoryModelDeviceScope);
    if (scope == raw(Scope::Device))
      inst.set_operand(scope_at, module_.uint_constant(raw(Scope::QueueFamily)));
    const bool is_volatile = PointerUser(inst).pointer().type().is_pointer() &&
                             (flow_.of_memory(PointerUser(inst).pointer()) & kVolatile) != 0;
    const uint32_t count =
        inst.is(Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak) ? 2 : 1;
    for (uint32_t i = scope_at + 1; i <= scope_at + count; ++i) {
      const std::optional<uint32_t> old = index_value(inst.operand(i));
      if (!old)
        fail(ErrorKind::InvalidModule, "{} needs constant semantics", grammar::name(inst.op()));
      uint32_t semantics = *old | (is_volatile ? raw(Volatile) : 0);
      if (has_any(semantics, SequentiallyConsistent)) {
        const bool only_reads = inst.is(Op::AtomicLoad) || i == scope_at + 2;
        semantics ^= raw(SequentiallyConsistent);
        semantics |= raw(only_reads                 ? Acquire
                         : inst.is(Op::AtomicStore) ? Release
                                                    : AcquireRelease);
      }
      // An order must now be about some memory that Vulkan has.
      if (has_any(semantics, Acquire, Release, AcquireRelease) &&
          !has_any(semantics, UniformMemory, WorkgroupMemory, ImageMemory, OutputMemory))
        semantics |= raw(UniformMemory) | raw(ImageMemory);
      if (semantics != *old) inst.set_operand(i, module_.uint_constant(semantics));
    }
  }

  Module& module_;
  QualifierFlow flow_;
};

}  // namespace

bool upgrade_memory_model(Module& module) {
  const Inst model = *module.section(Section::MemoryModel);
  if (!model.is(Op::MemoryModel) ||
      ModelDeclaration(model).addressing() != AddressingModel::Logical ||
      ModelDeclaration(model).memory() != MemoryModel::GLSL450)
    return false;
  if (!module.features.is_at_least(3))
    fail(ErrorKind::InvalidModule, "the Vulkan memory model needs SPIR-V 1.3 or later");
  ModelDeclaration(model).set_memory(MemoryModel::Vulkan);
  require(module, Capability::VulkanMemoryModel);
  if (!module.features.is_at_least(5)) require(module, Extension::SPV_KHR_vulkan_memory_model);

  Upgrader upgrader(module);
  for (const Function function : module.functions())
    for_each_inst(function, [&](Inst inst) { upgrader.upgrade(inst); });
  for (const auto& [stage, roots] : entry_functions_by_model(module)) {
    if (stage != ExecutionModel::TessellationControl) continue;
    const CallGraph calls(roots);
    for (const Function function : calls.bottom_up()) {
      for_each_inst(function, [&](Inst inst) {
        if (inst.is(Op::ControlBarrier)) upgrader.order_outputs(inst);
      });
    }
  }
  remove_annotations(module, [](Inst annotation) { return qualifier_of(annotation) != 0; });
  return true;
}

}  // namespace spur::passes
