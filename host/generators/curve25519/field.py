"""The field of 2^255 - 19.

The orders of products come from simulated annealing for the fewest instructions, loads and stores
included. They suit a first operand that has just been computed. search.py looks for others.
"""

from generators.arith.prime_field import PrimeField

P = 2**255 - 19
A24 = 121666


class F25519(PrimeField):
    """For code that keeps one or two registers for pointers."""

    prefix, size, c, loosest = "cb_f25519", 8, 19, 2**256 - 1
    product_order = """
        20 01 00 02 30 10 11 21* 12 22 31 41 03 40* 32 13 33 14 04 42* 34 24 25
        15 05 35 06 16 26 36 07 17 27 23* 37 50 51 60 43 71 61 63 53 72 73 70*
        52 62 46 56 54 44 64 74 45 75 55 65 57 47 66 67 76 77
    """
    square_order = """
        00 22 01 11 03 13 02 05 14 12 15 24 04 07 23 06 16 33 25 26 17 35 27 36
        37 34 44 55 45 46 47 66 56 57 67 77
    """


class F25519OnStack(F25519):
    """For code that has all fourteen registers."""

    product_order = """
        00* 10* 12* 01 02* 11 21 30 20 03 40 13 23 22 41 33 50* 51 32 52 42 34
        31* 14 04 44 05 06 24 07 16 17 15* 35 45 25 27 26 36 37 60 70 62 46 72
        55 47 65 75 43* 53 63 73 61 71 54 74 57 64 67 56 66 76 77
    """
