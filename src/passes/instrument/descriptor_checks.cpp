// Checks each use of an image, a sampler or a buffer: its index, its descriptor and its offset.
#include "analysis/call_graph.hpp"
#include "edit/cloner.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/values.hpp"
#include "ir/images.hpp"
#include "passes/instrument/descriptor_tracer.hpp"
#include "passes/instrument/guard.hpp"

namespace spur::instrument {
namespace {

constexpr uint32_t kImageDim = 1, kImageSampled = 5;

bool is_buffer_pointer(Type type) {
  return type.is_pointer() &&
         one_of(type.storage(), StorageClass::Uniform, StorageClass::StorageBuffer);
}

bool uses_buffer(Inst inst, uint32_t operand) {
  return is_buffer_pointer(inst.operand(operand).type()) &&
         (inst.is(Op::ArrayLength, Op::UntypedArrayLengthKHR) ||
          accesses_memory_through(inst, operand));
}

// As opposed to passing it on, or wrapping it.
bool uses_image(Inst inst, uint32_t operand) {
  const Type type = inst.operand(operand).type();
  if (type.is_pointer())
    return type.storage() == StorageClass::Image && accesses_memory_through(inst, operand);
  const bool keeps_handle = inst.type() && !inst.type().is_void() && inst.type().has(Trait::Opaque);
  return is_handle(type) && !keeps_handle && !inst.as<Terminator>() &&
         !inst.is(Op::Store, Op::FunctionCall, Op::ExtInst, Op::ColorAttachmentReadEXT) &&
         !inst.has(Trait::DebugInfo);
}

// Makes an image or a sampler again before `place`, so that even its load is behind the checks.
// Real handles are a few steps deep; the limit keeps the work linear for any other.
Inst reload(Inst handle, Inst place, uint32_t depth = 6) {
  if (depth == 0 || !is_handle(handle.type()) ||
      !handle.is(Op::Load, Op::CopyObject, Op::Image, Op::SampledImage))
    return handle;
  const Inst copy = clone_before(handle, place);
  for (uint32_t i = 0; i < copy.operand_count(); ++i) {
    if (copy.is_id(i)) copy.set_operand(i, reload(copy.operand(i), copy, depth - 1));
  }
  return copy;
}

// The instruction that has a texel buffer and a coordinate as its first operands; or null.
Inst texel_address(Inst access, Inst image) {
  const bool is_direct = access.is(Op::ImageFetch, Op::ImageRead, Op::ImageWrite,
                                   Op::ImageSparseFetch, Op::ImageSparseRead);
  if (!is_direct && !image.is(Op::ImageTexelPointer)) return {};
  const Type type = is_direct ? image.type() : TexelPointer(image).image().type().pointee();
  if (!type.is(Op::TypeImage) || type.word(kImageDim) != raw(Dim::Buffer)) return {};
  return is_direct ? access : image;
}

bool is_storage_buffer(Inst pointer, const Reference& reference) {
  if (pointer.type().storage() == StorageClass::StorageBuffer) return true;
  const Type type = data_type(reference.origin);
  return (type.is_struct() ? type : type.element(0)).has(Trait::BufferBlock);
}

class DescriptorChecker {
 public:
  DescriptorChecker(Kit& kit, passes::DescriptorChecks checks)
      : kit_(kit),
        checks_(checks),
        layouts_(kit.module()),
        tracer_(kit, layouts_, checks),
        own_buffers_(kit.module()),
        checks_buffers_(checks.init || checks.buffer),
        checks_images_(checks.init) {
    for (const Inst global : kit.module().globals()) {
      if (is_global_variable(global)) note_variable(global);
    }
  }

  void run() {
    const CallGraph calls(kit_.module());
    for (const Function function : calls.bottom_up()) {
      if (calls.closes_cycle(function) && (checks_buffers_ || checks_images_))
        refuse(fmt::format("{} is recursive", describe(function)));
      for (const Site site : sites_of(function)) check(site);
      if (kit_.has_changed()) localize_image_handles(function);
    }
    tracer_.complete_dead_calls();
  }

 private:
  void note_variable(Inst variable) {
    if (is_own_buffer(variable)) own_buffers_.insert(variable);
    const Type type = data_type(variable);
    // A texel's record names the descriptor, even if that is not checked.
    const bool traces_runtime_arrays = checks_.length || checks_.texel;
    if (!type.is_array() && !(type.is(Op::TypeRuntimeArray) && traces_runtime_arrays)) return;
    checks_buffers_ |= is_buffer_pointer(variable.type());
    checks_images_ |=
        storage_of(variable) == StorageClass::UniformConstant && type.has(Trait::Opaque);
  }

  void check(Site site) {
    const Inst inst = site.inst;
    if (const auto call = inst.as<Call>()) return tracer_.complete(call);
    bool is_guarded = false;
    for (uint32_t i = 0; i < inst.operand_count(); ++i) {
      if (!inst.is_id(i)) continue;
      const Block before = inst.block();
      if (checks_buffers_ && uses_buffer(inst, i)) check_buffer(site, inst.operand(i));
      if (uses_image(inst, i)) check_image(site, inst.operand(i));
      is_guarded |= inst.block() != before;
    }
    if (is_guarded) reload_handles(inst);
  }

  static void reload_handles(Inst access) {
    for (uint32_t i = 0; i < access.operand_count(); ++i) {
      if (!access.is_id(i) || !is_handle(access.operand(i).type())) continue;
      const Inst handle = access.operand(i);
      access.set_operand(i, reload(handle, access));
      erase_if_unused(handle);
    }
  }

  void check_buffer(Site site, Inst pointer) {
    const auto chain = as_inward_chain(pointer);
    if (own_buffers_.contains(chain ? chain.base() : pointer)) return;
    const Reference reference = tracer_.trace(pointer, site.inst);
    if (reference.is_whole_array) refuse(site.inst, "it accesses a whole array of buffers");
    check_index(site, reference);
    const uint32_t extent = checks_.buffer ? layouts_.extent_of_access(site.inst, pointer) : 0;
    // A missing descriptor has size 0, so the check of the offset also covers that.
    if (extent == 0) return check_initialized(site, reference);

    const Emitter code = Builder::before(site.inst);
    const Inst last_byte = tracer_.offset(reference, extent - 1, code);
    const Inst size = tracer_.size(reference, code);
    const Emitter failed = require_less(site, last_byte, size);
    const bool is_storage = is_storage_buffer(pointer, reference);
    report(failed, site, is_storage ? ErrorCode::StorageBuffer : ErrorCode::UniformBuffer,
           tracer_.index(reference, failed), last_byte, size);
  }

  void check_image(Site site, Inst image) {
    Reference reference;
    if (checks_images_) {
      reference = tracer_.trace(image, site.inst);
      check_descriptor(site, reference);
      if (reference.sampler) check_descriptor(site, tracer_.trace(reference.sampler, site.inst));
    }
    if (const Inst address = checks_.texel ? texel_address(site.inst, image) : Inst())
      check_texel(site, address, reference);
  }

  void check_descriptor(Site site, const Reference& reference) {
    check_index(site, reference);
    check_initialized(site, reference);
  }

  void check_index(Site site, const Reference& reference) {
    const Emitter code = Builder::before(site.inst);
    const Inst length = tracer_.array_length(reference, code);
    if (!length) return;
    const Inst index = tracer_.index(reference, code);
    report(require_less(site, index, length), site, ErrorCode::DescriptorIndex, index, length);
  }

  void check_initialized(Site site, const Reference& reference) {
    if (!checks_.init) return;
    const Emitter code = Builder::before(site.inst);
    const Inst size = tracer_.size(reference, code);
    const Inst zero = code.word(0);
    const Emitter failed = require_less(site, zero, size);
    report(failed, site, ErrorCode::Uninitialized, tracer_.index(reference, failed), zero);
  }

  void check_texel(Site site, Inst address, const Reference& reference) {
    require(kit_.module(), Capability::ImageQuery);
    const Emitter code = Builder::before(site.inst);
    Inst image = reload(ImageAccess(address).image(), site.inst);
    if (image.type().is_pointer()) {
      image = code.load(image);
      copy_value_decorations(ImageAccess(address).image(), image);
    }
    // A coordinate may have more components than the image needs.
    const Inst coordinate = ImageAccess(address).coordinate();
    const Inst texel =
        code.index_word(coordinate.type().is_vector() ? code.extract(coordinate, 0) : coordinate);
    const Inst size = code.make(Op::ImageQuerySize, word_type(kit_.module()), {image});
    const Emitter failed = require_less(site, texel, size);
    const bool is_storage = image.type().word(kImageSampled) == 2;
    report(failed, site, is_storage ? ErrorCode::StorageTexelBuffer : ErrorCode::UniformTexelBuffer,
           tracer_.index(reference, failed), texel, size);
  }

  Emitter require_less(Site site, Inst value, Inst bound) {
    const Emitter code = Builder::before(site.inst);
    return guard(site.inst, code.test(Op::ULessThan, value, bound), layouts_);
  }

  // As in SPIRV-Tools, all records of a run have the size of the longest that it can write.
  void report(const Emitter& code, Site site, ErrorCode error, Inst index, Inst second,
              Inst third = {}) {
    OperandList payload = {code.word(raw(error)), index, second};
    if (checks_.buffer || checks_.texel) payload.push_back(third ? third : code.word(0));
    kit_.record(code, site, payload);
  }

  Kit& kit_;
  passes::DescriptorChecks checks_;
  Layouts layouts_;
  DescriptorTracer tracer_;
  InstSet own_buffers_;
  // Where no check can apply nothing is traced, and so nothing is refused.
  bool checks_buffers_;
  bool checks_images_;
};

}  // namespace
}  // namespace spur::instrument

bool spur::passes::check_descriptors(ir::Module& module, InstrumentOptions options,
                                     DescriptorChecks checks) {
  using namespace instrument;
  if (!module.features.has(Capability::Shader)) return false;
  Kit kit(module, options, Binding::Errors);
  DescriptorChecker(kit, checks).run();
  return kit.has_changed();
}
