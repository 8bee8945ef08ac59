/*
 * The curve that is being compiled: y^2 = x^3 - 3 x + b over the integers mod p, with a prime
 * number n of points. The same code is compiled once for each curve, by a source file that names
 * the curve's generated header in CURVE_PARAMETERS.
 *
 * The stored form of a field element a is the least residue of a R, in little-endian 32-bit limbs.
 * R is 2^BITS for P-256 and P-384, and 1 for P-521.
 */
#ifndef CB_NIST_CURVE_H
#define CB_NIST_CURVE_H

#include CURVE_PARAMETERS

#define POINT_BYTES  (1 + 2 * BYTES)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

/* A secret digit is odd, and spans five bits: it chooses one of 16 points, and a sign. */
#define DIGIT_BITS 5
#define ENTRIES    16

#endif
