// Finds where an extracted element came from.
#include <algorithm>

#include "fold/rewrites.hpp"
#include "ir/builder.hpp"
#include "ir/more_ops.hpp"

namespace spur::fold {
namespace {

using namespace ir;

// A longer walk changes nothing, or each extract from a long chain would in the end walk all of it.
constexpr uint32_t kMaxSteps = 2 * kMaxElements;

// A part of a composite.
class Part {
 public:
  explicit Part(Extract extract) : type_(extract.type()) { widen(extract); }

  Inst holder() const { return holder_; }
  bool is_whole() const { return path_.empty(); }
  OperandList extract_operands() const {
    OperandList operands = {holder_};
    for (uint32_t i = path_.size(); i-- > 0;) operands.push_back(literal(path_[i]));
    return operands;
  }

  // Names the same part by an operand of the holder, if there is one.
  bool step_back() {
    switch (holder_.op()) {
      case Op::CompositeExtract: return widen(Extract(holder_));
      case Op::CompositeInsert: return pass_insert(Insert(holder_));
      case Op::CompositeConstruct: return enter_construct();
      case Op::CompositeConstructReplicateEXT: return enter(Construct(holder_).first());
      case Op::VectorShuffle: return pass_shuffle(Shuffle(holder_));
      case Op::Transpose:
        if (path_.size() != 2) return false;
        std::swap(path_[0], path_[1]);
        return move(Unary(holder_).input());
      case Op::CopyLogical:
        return type_within(Copy(holder_).source()) == type_ && move(Copy(holder_).source());
      default: return holder_.is_constant() && enter(Constant(holder_).element(path_.back()));
    }
  }

 private:
  bool move(Inst holder) {
    holder_ = holder;
    return true;
  }
  bool enter(Inst element) {
    if (!element) return false;
    path_.pop();
    return move(element);
  }
  bool widen(Extract extract) {
    for (uint32_t level = extract.index_count(); level-- > 0;)
      path_.push_back(extract.index(level));
    return move(extract.composite());
  }

  bool pass_insert(Insert insert) {
    const uint32_t depth = path_.size();
    for (uint32_t level = 0; level < std::min(depth, insert.index_count()); ++level) {
      if (insert.index(level) != path_[depth - 1 - level]) return move(insert.composite());
    }
    if (insert.index_count() > depth) return false;
    path_.resize(depth - insert.index_count());
    return move(insert.object());
  }

  bool enter_construct() {
    const Type type = holder_.type();
    uint32_t index = path_.back();
    if (!type.is_vector()) {
      return holder_.operand_count() == type.element_count() && index < holder_.operand_count() &&
             enter(holder_.operand(index));
    }
    for (uint32_t i = 0; i < holder_.operand_count(); ++i) {
      const Inst piece = holder_.operand(i);
      if (piece.type().has_unknown_lanes()) return false;
      if (index < piece.type().lanes()) {
        path_.back() = index;
        return piece.type().is_vector() ? move(piece) : enter(piece);
      }
      index -= piece.type().lanes();
    }
    return false;
  }

  bool pass_shuffle(Shuffle shuffle) {
    const uint32_t first_lanes = shuffle.first().type().element_count();
    if (path_.back() >= shuffle.lane_count() || first_lanes == 0) return false;
    const uint32_t selector = shuffle.selector(path_.back());
    if (selector == Shuffle::kUndefinedLane)
      return has_constants(type_) && enter(type_.module().undef(type_));
    path_.back() = selector < first_lanes ? selector : selector - first_lanes;
    return move(selector < first_lanes ? shuffle.first() : shuffle.second());
  }

  Type type_within(Inst holder) const {
    Type type = holder.type();
    for (uint32_t i = path_.size(); i-- > 0;) type = type.element(path_[i]);
    return type;
  }

  Type type_;
  Inst holder_;
  Vec<uint32_t, 8> path_;  // The innermost index first.
};

// Whether the users of an extracted composite only take elements that no vector is made of. Where
// one is, the composite stays their source, so that the lanes can be seen to belong together.
bool is_only_taken_apart(Inst composite) {
  if (composite.has_one_use()) return true;
  uint32_t seen = 0;
  for (const Use use : composite.uses()) {
    if (!use.user().is(Op::CompositeExtract) || ++seen > kMaxElements) return false;
    for (const Use next : use.user().uses()) {
      if (next.user().is(Op::CompositeConstruct, Op::CompositeInsert)) return false;
      if (++seen > kMaxElements) return false;
    }
  }
  return true;
}

// Edits the part that is wanted in place of the whole composite.
Inst narrow_insert(Extract extract, Insert insert) {
  OperandList operands = {insert.object()};
  operands.push_back(
      Builder::before(extract).extract(extract.type(), insert.composite(), extract.indexes()));
  operands.append(insert.indexes(extract.index_count()));
  return rewritten(extract, Op::CompositeInsert, operands);
}

}  // namespace

Inst fold_extract(Extract extract) {
  const Inst composite = extract.composite();
  if (composite.is(Op::Load)) return {};

  Part part(extract);
  std::optional<Part> best;
  for (uint32_t step = 0; !part.is_whole(); ++step) {
    const Inst passed = part.holder();
    if (step == kMaxSteps) return {};
    if (passed.is_undef() && has_constants(extract.type()))
      return extract.module().undef(extract.type());
    if (!part.step_back()) break;
    if (!passed.is(Op::CompositeExtract) || (step == 0 && is_only_taken_apart(passed))) best = part;
  }
  if (part.is_whole()) return part.holder().type() == extract.type() ? part.holder() : Inst();
  if (best) return rewritten(extract, Op::CompositeExtract, best->extract_operands());

  const auto insert = composite.as<Insert>();
  return insert && insert.has_one_use() && !extract.has(Trait::NonUniform)
             ? narrow_insert(extract, insert)
             : Inst();
}

}  // namespace spur::fold
