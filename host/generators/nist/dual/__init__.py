"""The NIST curves with two multiplications at once, in NEON for ARMv7 and for AArch64.

`radix` chooses the limbs. `products` has the kernels, which put one product in each lane. `routine`
joins calls of them with sums, and `formulas` says which. All of them record vector programs, whose
intervals prove that no lane overflows, and a `target` compiles them.
"""
