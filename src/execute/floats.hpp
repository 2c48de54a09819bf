// Rounds the results of float instructions, and on request disturbs them as much as another
// correct device or optimizer might. What such noise can move is no evidence of a fault.
#pragma once

#include "execute/instruction.hpp"

namespace spur::execute {

class FloatUnit {
 public:
  FloatUnit() = default;
  // With `forgives_specials`, an infinity or a NaN that the module lets a device ignore counts as
  // undefined. A `noise` of 0 disturbs nothing.
  FloatUnit(bool forgives_specials, uint64_t noise)
      : forgives_specials_(forgives_specials), flushes_(noise / 2 % 4 != 0), noise_(noise) {}

  bool forgives_specials() const { return forgives_specials_; }
  bool is_noisy() const { return noise_ != 0; }
  void note_undefined_conversion() { has_converted_undefined_ = true; }
  bool has_converted_undefined() const { return has_converted_undefined_; }

  double read(Cell cell, uint32_t width, FloatLicence licence) const;
  // For a result, or a term of one, whose last bits a device may choose.
  double disturb(double value, uint32_t width);
  Cell write(double value, uint32_t width, FloatLicence licence) const;
  // The cell as plain bits. With `forgives_specials`, those of a computed NaN are undefined.
  Cell bits_of(Cell cell, Scalar scalar) const;

 private:
  bool forgives_specials_ = false;
  // What noise does to results below the normal range. It holds for a whole run, since one flush
  // would end a chain of products.
  bool flushes_ = false;
  bool has_converted_undefined_ = false;
  uint64_t noise_ = 0;
};

}  // namespace spur::execute
