/* Conversions and conjugation in radix 2^32. backend_api.h has the contracts. */
#include "../../common/constant_time.h"
#include "../backend_api.h"

#ifndef CB_FOURQ_HAS_ELEMENT

void cb_fp2_load(cb_fp2 *r, const cb_fp2_stored *a)
{
    for (int i = 0; i < 4; i++) {
        r->real.limb[i] = cb_opaque(a->limb[i]);
        r->imaginary.limb[i] = cb_opaque(a->limb[4 + i]);
    }
}

/*
 * r = a - q p = a + q - q 2^127, where q is 0 below p, 1 from p up, and 2 for a = 2 p. That is the
 * part from bit 127 up of a + 1, or of a + 2 if a has bit 127 set.
 */
static void reduce(uint32_t r[4], const cb_fp *a)
{
    uint64_t sum = 1u + (a->limb[3] >> 31);

#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        sum = (sum + a->limb[i]) >> 32;
    sum = (sum + a->limb[3]) >> 31;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        sum += a->limb[i];
        r[i] = (uint32_t)sum;
        sum >>= 32;
    }
    r[3] &= 0x7FFFFFFFu; /* with the last carry, this drops q 2^127 */
}

void cb_fp2_store(cb_fp2_stored *r, const cb_fp2 *a)
{
    reduce(r->limb, &a->real);
    reduce(r->limb + 4, &a->imaginary);
}

/* 2 p - x = ~(x + 1). As x is at most 2 p, the sum has no carry out. */
void cb_fp2_conjugate(cb_fp2 *r, const cb_fp2 *a)
{
    uint64_t sum = 1;

#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        sum += a->imaginary.limb[i];
        r->imaginary.limb[i] = ~(uint32_t)sum;
        r->real.limb[i] = a->real.limb[i];
        sum >>= 32;
    }
}

#endif
