"""The sorts and functions in which operations.py is written, for each kind of number."""

FLOAT_FORMATS = {8: "3 5", 16: "5 11", 32: "8 24", 64: "11 53"}


def integers(width: int) -> str:
    bits = " ".join(f"((_ extract {i} {i}) a)" for i in range(width))
    return f"""
    (define-sort Integer () (_ BitVec {width}))
    (define-const zero Integer (_ bv0 {width}))
    (define-const width Integer (_ bv{width} {width}))
    (define-const lowest Integer (_ bv{2 ** (width - 1)} {width}))
    (define-fun reverse ((a Integer)) Integer (concat {bits}))
    (define-fun integer ((a Int)) Integer ((_ int2bv {width}) a))
    """


def floats(width: int, rounding: str, flushes: bool, is_abstract: bool) -> str:
    """A device that flushes does so to the operands and the result of every operation.

    Products and quotients are taken of magnitudes, which is the same under both of SPIR-V's
    rounding modes. If `is_abstract`, those and sums are any functions at all. Most rules hold even
    so, and the solver is spared their circuits.
    """
    shape = FLOAT_FORMATS[width]
    zero = f"(ite (fp.isNegative a) (_ -zero {shape}) (_ +zero {shape}))"
    cores = [
        f"(declare-fun {name} (Float Float) Float)"
        if is_abstract
        else f"(define-fun {name} ((a Float) (b Float)) Float (fp.{core} {rounding} a b))"
        for name, core in (("add", "add"), ("product", "mul"), ("quotient", "div"))
    ]
    return f"""
    (define-sort Float () (_ FloatingPoint {shape}))
    (define-fun float ((a Real)) Float ((_ to_fp {shape}) RNE a))
    (define-const one Float (float 1.0))
    (define-fun flush ((a Float)) Float {f"(ite (fp.isSubnormal a) {zero} a)" if flushes else "a"})
    (define-fun is-nan ((a Float)) Bool (fp.isNaN a))
    (define-fun is-infinite ((a Float)) Bool (fp.isInfinite a))
    (define-fun equal ((a Float) (b Float)) Bool (fp.eq a b))
    (define-fun less ((a Float) (b Float)) Bool (fp.lt a b))
    (define-fun negate ((a Float)) Float (fp.neg a))
    (define-fun magnitude ((a Float)) Float (fp.abs a))
    (define-fun signed ((a Float) (b Float) (size Float)) Float
      (ite (or (fp.isNaN a) (fp.isNaN b)) (_ NaN {shape})
        (ite (xor (fp.isNegative a) (fp.isNegative b)) (fp.neg size) size)))
    {" ".join(cores)}
    (define-fun multiply ((a Float) (b Float)) Float
      (signed a b (product (fp.abs a) (fp.abs b))))
    (define-fun divide ((a Float) (b Float)) Float
      (signed a b (quotient (fp.abs a) (fp.abs b))))
    (define-fun cannot-divide ((a Float)) Bool false)
    (define-fun multiply-add ((a Float) (b Float) (c Float)) Float (fp.fma {rounding} a b c))
    (define-fun round-down ((a Float)) Float (fp.roundToIntegral RTN a))
    (define-fun round-inward ((a Float)) Float (fp.roundToIntegral RTZ a))
    """


REALS = """
    (define-sort Float () Real)
    (define-fun float ((a Real)) Float a)
    (define-const one Float 1.0)
    (define-fun flush ((a Float)) Float a)
    (define-fun is-nan ((a Float)) Bool false)
    (define-fun is-infinite ((a Float)) Bool false)
    (define-fun equal ((a Float) (b Float)) Bool (= a b))
    (define-fun less ((a Float) (b Float)) Bool (< a b))
    (define-fun negate ((a Float)) Float (- a))
    (define-fun magnitude ((a Float)) Float (ite (< a 0) (- a) a))
    (define-fun add ((a Float) (b Float)) Float (+ a b))
    (define-fun multiply ((a Float) (b Float)) Float (* a b))
    (define-fun divide ((a Float) (b Float)) Float (/ a b))
    (define-fun cannot-divide ((a Float)) Bool (= a 0))
    (define-fun multiply-add ((a Float) (b Float) (c Float)) Float (+ (* a b) c))
"""
