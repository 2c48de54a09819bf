// Whether two types differ only in their decorations.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

bool have_same_offsets(const Module& module, const Type& a, const Type& b) {
  const std::span<const Decorations> others = module.members_of(b);
  const Decorations* other = others.data();
  for (const Decorations& member : module.members_of(a)) {
    if (known_to_differ(member.value(Decoration::Offset), (other++)->value(Decoration::Offset)))
      return false;
  }
  return true;
}

void enqueue(TypePairs& known, const Type& a, const Type& b) {
  if (a == b) return;
  const std::array<const Type*, 2> pair = {&a, &b};
  uint32_t& cell = known.index.find_or_add(hash_combine(a.index, b.index), [&](uint32_t number) {
    return known.pairs[number - 1] == pair;
  });
  if (cell != 0) return;
  known.pairs.push_back(pair);
  cell = known.pairs.size();
}

// Compares the types themselves, and leaves their parts for later.
bool match_outermost(TypePairs& known, const Type& a, const Type& b) {
  if (a.op != b.op || a.member_count() != b.member_count()) return false;
  if (a.is(Op::TypeArray)) {
    enqueue(known, a.element(), b.element());
    return a.link(3) == b.link(3);
  }
  for (uint32_t member = 0; member < a.member_count(); ++member)
    enqueue(known, a.member(member), b.member(member));
  return a.is(Op::TypeStruct);
}

}  // namespace

bool logically_match(const Module& module, const Type& a, const Type& b, bool same_offsets) {
  TypePairs& known = module.logical_matches[same_offsets ? 1 : 0];
  uint32_t next = known.pairs.size();
  for (enqueue(known, a, b); next < known.pairs.size(); ++next) {
    const auto [x, y] = known.pairs[next];
    if (match_outermost(known, *x, *y) && (!same_offsets || have_same_offsets(module, *x, *y)))
      continue;
    known.pairs.clear();
    known.index.reset(0);
    return false;
  }
  return true;
}

}  // namespace spur::val
