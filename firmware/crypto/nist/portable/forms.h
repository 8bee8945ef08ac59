/* Between the portable element and the stored form. */
#ifndef CB_NIST_PORTABLE_FORMS_H
#define CB_NIST_PORTABLE_FORMS_H

#include "../../common/constant_time.h"
#include "../../common/unroll.h"
#include "../../common/wipe.h"
#include "../backend_api.h"

#ifndef CB_NIST_HAS_ELEMENT

void field_load(element *r, const uint32_t stored[LIMBS])
{
    CB_UNROLL
    for (int i = 0; i < LIMBS; i++)
        r->limb[i] = cb_opaque(stored[i]);
}

#if MONTGOMERY

CB_NOINLINE void field_store(uint32_t stored[LIMBS], const element *a)
{
    CB_UNROLL
    for (int i = 0; i < LIMBS; i++)
        stored[i] = cb_opaque(a->limb[i]);
}

#elif defined(CURVE_P521)

/* a - q p = a + q - q 2^521. With t the part of a from bit 521 up, a - t p is below 2 p, so q is t
 * or t + 1: it is that part of a + t + 1. */
CB_NOINLINE void field_store(uint32_t stored[LIMBS], const element *a)
{
    uint64_t sum = (a->limb[LIMBS - 1] >> 9) + 1u;

    CB_UNROLL
    for (int i = 0; i < LIMBS - 1; i++)
        sum = (sum + a->limb[i]) >> 32;
    sum = (sum + a->limb[LIMBS - 1]) >> 9;
    CB_UNROLL
    for (int i = 0; i < LIMBS; i++) {
        sum += a->limb[i];
        stored[i] = (uint32_t)sum;
        sum >>= 32;
    }
    stored[LIMBS - 1] &= 0x1FFu; /* this drops q 2^521 */
}

#endif

#endif
#endif
