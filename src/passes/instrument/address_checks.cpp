// Checks that accesses through device addresses stay inside a buffer that the host lists.
#include "analysis/call_graph.hpp"
#include "edit/ssa_repair.hpp"
#include "passes/instrument/guard.hpp"
#include "passes/instrument/kit.hpp"

namespace spur::instrument {
namespace {

// Element 0 of the table says where the sizes begin. The sorted addresses follow it.
constexpr uint32_t kFirstAddress = 1;

// Makes `bool (address, extent)`, which tests against the last buffer that starts no later.
Function add_range_test(Kit& kit) {
  Module& module = kit.module();
  const Type word = word_type(module);
  const Type wide = module.int_type(64, false);
  const Table table = kit.add_table(Binding::Addresses, wide);
  const Helper helper("spur_inst_is_in_buffer", module.bool_type(), Vec<Type>{wide, wide});
  const Inst address = helper.parameters[0];
  const Inst extent = helper.parameters[1];
  const Block entry = helper.function.entry();
  const Block search = helper.add_block();
  const Block again = helper.add_block();
  const Block found = helper.add_block();
  Builder::at_end(entry).jump(search);

  Emitter code = Builder::at_end(search);
  const Phi index = add_phi(search, word, {code.word(kFirstAddress), entry});
  const Inst next = code.compute(Op::IAdd, index, code.word(1));
  index.add_input(next, again);
  const Inst next_start = table.read(code, next);
  const Inst is_listed = code.test(Op::ULessThan, next, table.length(code));
  const Inst is_buffer =
      code.both(is_listed, code.test(Op::INotEqual, next_start, module.constant(wide, UINT64_MAX)));
  const Inst is_nearer = code.both(is_buffer, code.test(Op::ULessThanEqual, next_start, address));
  code.make(Op::BranchConditional, {}, {is_nearer, again, found});
  search.set_merge(Op::LoopMerge, {found, again, literal(LoopControlMask::None)});
  Builder::at_end(again).jump(search);

  code = Builder::at_end(found);
  const Inst sizes = code.make(Op::UConvert, word, {table.read(code, code.word(0))});
  const Inst number = code.compute(Op::ISub, index, code.word(kFirstAddress));
  const Inst size = table.read(code, code.compute(Op::IAdd, sizes, number));
  const Inst offset = code.compute(Op::ISub, address, table.read(code, index));
  // In two steps, since the sum of offset and extent could wrap around.
  const Inst starts_inside = code.test(Op::ULessThan, offset, size);
  const Inst ends_inside =
      code.test(Op::ULessThanEqual, extent, code.compute(Op::ISub, size, offset));
  code.make(Op::ReturnValue, {}, {code.both(starts_inside, ends_inside)});
  return helper.function;
}

class AddressChecker {
 public:
  explicit AddressChecker(Kit& kit) : kit_(kit), layouts_(kit.module()) {}

  void run(Function function) {
    for (const Site site : sites_of(function)) {
      for (uint32_t i = 0; i < site.inst.operand_count(); ++i) {
        if (accesses_memory_through(site.inst, i) &&
            site.inst.operand(i).type().storage() == StorageClass::PhysicalStorageBuffer)
          check(site, site.inst.operand(i));
      }
    }
    if (range_test_) localize_image_handles(function);
  }

 private:
  void check(Site site, Inst pointer) {
    const Emitter code = Builder::before(site.inst);
    const Inst address = code.integer_of(pointer);
    if (!range_test_) range_test_ = add_range_test(kit_);
    const uint32_t extent = layouts_.extent_of_access(site.inst, pointer);
    const Inst is_valid =
        code.call(range_test_, {address, kit_.module().constant(address.type(), extent)});
    const Emitter failed = guard(site.inst, is_valid, layouts_);
    const Inst halves = failed.halves_of(address);
    kit_.record(failed, site,
                {failed.word(raw(ErrorCode::Address)), failed.extract(halves, 0),
                 failed.extract(halves, 1)});
  }

  Kit& kit_;
  Layouts layouts_;
  Function range_test_;
};

}  // namespace
}  // namespace spur::instrument

bool spur::passes::check_addresses(ir::Module& module, InstrumentOptions options) {
  using namespace instrument;
  if (!module.features.has(Capability::PhysicalStorageBufferAddresses)) return false;
  Kit kit(module, options, Binding::Errors);
  AddressChecker checker(kit);
  const CallGraph calls(module);
  for (const Function function : calls.bottom_up()) checker.run(function);
  return kit.has_changed();
}
