#include "text/window.hpp"

#include <gtest/gtest.h>

#include <string>

namespace spur::text {
namespace {

TEST(Window, EveryUnitMarksEveryCharacterInEveryPlace) {
  for (int code = 0; code < 256; ++code) {
    for (size_t place = 0; place < WindowMarks::kSize; ++place) {
      std::string text(WindowMarks::kSize, 'x');
      const char c = text[place] = static_cast<char>(code);
      const WindowMarks expected = {uint64_t{is_space(c)} << place,
                                    uint64_t{c == ';' || c == '"'} << place};
      ASSERT_EQ(mark_window(text.data()), expected) << code << " at " << place;
#ifdef SPUR_HAS_AVX2
      if (best_vector_unit() != VectorUnit::Avx2) continue;
      ASSERT_EQ(mark_window_with_avx2(text.data()), expected) << code << " at " << place;
#endif
    }
  }
}

}  // namespace
}  // namespace spur::text
