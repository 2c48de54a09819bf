#include "link/entry_points.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "spur/target_env.hpp"
#include "support/failure.hpp"

namespace spur::linking {
namespace {

// Finds the global variables that a function uses, directly or through what it calls.
class Reach {
 public:
  explicit Reach(const Program& program) : program_(program), marks_(program.size(), 0) {
    Id function = 0;
    for (const Id inst : program.section(Section::Functions)) {
      if (!program.is_live(inst)) continue;
      if (program.op(inst) == Op::Function) function = inst;
      if (program.op(inst) == Op::FunctionEnd) function = 0;
      if (function != 0) add_edges(function, inst);
    }
    for (const Id global : program.section(Section::Globals)) {
      if (leads_to_variables(global)) add_edges(global, global);
    }
  }

  std::vector<Id> variables_of(Id function) {
    // One walk costs no more than shortening it would.
    if (walk_ != 0) shorten_walks_from(function);
    std::vector<Id> found = {function};
    marks_[function] = ++walk_;
    for (size_t next = 0; next < found.size(); ++next) {
      for (const Id target : edges_[found[next]]) {
        if (std::exchange(marks_[target], walk_) != walk_) found.push_back(target);
      }
    }
    std::erase_if(found, [&](Id id) { return !is_variable(program_.op(id)); });
    return found;
  }

 private:
  // Copies the short lists of what `function` calls into their callers', innermost first, so that
  // entry points which share a call graph need not each walk it.
  void shorten_walks_from(Id function) {
    for (std::vector<std::pair<Id, bool>> stack = {{function, false}}; !stack.empty();) {
      const auto [at, is_exit] = stack.back();
      stack.pop_back();
      if (is_exit) {
        absorb_short_lists(at);
      } else if (program_.op(at) == Op::Function && shortened_.insert(at).second) {
        stack.emplace_back(at, true);
        for (const Id target : edges_[at]) stack.emplace_back(target, false);
      }
    }
  }

  void absorb_short_lists(Id function) {
    constexpr size_t kShort = 64;
    std::vector<Id> targets;
    ++walk_;
    const auto add = [&](Id target) {
      if (std::exchange(marks_[target], walk_) != walk_) targets.push_back(target);
    };
    for (const Id target : edges_[function]) {
      if (program_.op(target) == Op::Function && edges_[target].size() <= kShort) {
        std::ranges::for_each(edges_[target], add);
      } else {
        add(target);
      }
    }
    edges_[function] = std::move(targets);
  }

  // Debug information also names variables, but does not use them.
  bool leads_to_variables(Id id) const {
    const Op op = program_.op(id);
    if (program_.section_of(id) != Section::Globals) return op == Op::Function;
    return is_variable(op) ||
           one_of(op, Op::ConstantComposite, Op::SpecConstantComposite, Op::SpecConstantOp);
  }

  void add_edges(Id owner, Id inst) {
    program_.for_each_operand(inst, [&](Id target) {
      if (leads_to_variables(target) && std::exchange(last_user_[target], owner) != owner)
        edges_[owner].push_back(target);
    });
  }

  const Program& program_;
  std::unordered_map<Id, std::vector<Id>> edges_;
  std::unordered_map<Id, Id> last_user_;
  std::unordered_set<Id> shortened_;
  std::vector<uint32_t> marks_;
  uint32_t walk_ = 0;
};

// Before SPIR-V 1.4 an interface has only inputs and outputs.
bool belongs_in_interface(const Program& program, Id variable, uint32_t version) {
  const auto storage = static_cast<StorageClass>(program.words(variable)[kStorageWord]);
  return version >= spirv_version(1, 4) ||
         one_of(storage, StorageClass::Input, StorageClass::Output);
}

}  // namespace

std::vector<std::vector<Id>> clashing_entry_points(const Program& program) {
  std::map<std::pair<uint32_t, std::string_view>, std::vector<Id>> by_name;
  for (const Id inst : program.section(Section::EntryPoints)) {
    if (program.op(inst) == Op::EntryPoint)
      by_name[{program.words(inst)[1], program.string(inst, 3)}].push_back(inst);
  }
  std::vector<std::vector<Id>> clashes;
  for (auto& [name, entry_points] : by_name) {
    if (entry_points.size() > 1) clashes.push_back(std::move(entry_points));
  }
  return clashes;
}

void reject_duplicate_entry_points(const Program& program) {
  for (const std::vector<Id>& clash : clashing_entry_points(program)) {
    fail(ErrorKind::InvalidModule, "duplicate {} entry point '{}', defined in {} and in {}",
         grammar::name(OperandKind::ExecutionModel, program.words(clash[0])[1]),
         program.string(clash[0], 3), program.unit_name(clash[0]), program.unit_name(clash[1]));
  }
}

void complete_interfaces(Program& program, uint32_t version) {
  Reach reach(program);
  std::vector<Id> listed_by(program.size(), 0);
  for (const Id old : std::exchange(program.section(Section::EntryPoints), {})) {
    Draft entry_point(program.op(old));
    const auto list = [&](Id variable) {
      if (std::exchange(listed_by[variable], old) != old) entry_point.id(variable);
    };
    for (uint32_t at = 1; at < program.words(old).size(); ++at) {
      if (at > function_word(program, old) && is_id(program.kinds(old)[at])) {
        list(program.operand(old, at));
      } else {
        entry_point.append(program.words(old)[at], program.kinds(old)[at]);
      }
    }
    for (const Id variable : reach.variables_of(function_of(program, old))) {
      if (belongs_in_interface(program, variable, version)) list(variable);
    }
    program.add(Section::EntryPoints, program.unit_of(old), entry_point);
  }
}

}  // namespace spur::linking
