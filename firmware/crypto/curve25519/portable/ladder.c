/* The ladder of RFC 7748 in portable C. backend_api.h has the contract. */
#include "../../common/constant_time.h"
#include "../field.h"

#ifndef CB_CURVE25519_HAS_LADDER

/* r = b if the mask is all ones; unchanged if it is zero. */
static void move_if(cb_f25519 *r, const cb_f25519 *b, uint32_t mask)
{
    for (int i = 0; i < CB_F25519_LIMBS; i++)
        r->limb[i] ^= mask & (r->limb[i] ^ b->limb[i]);
}

/*
 * r and s hold [n]P and [n + 1]P, where n is the scalar so far; r is the one last doubled. Their
 * sum does not depend on their order, so a step selects what to double and swaps nothing.
 */
void cb_x25519_ladder(cb_x25519_point *r, const uint8_t scalar[32], const cb_f25519 *u)
{
    cb_x25519_point s;
    cb_f25519 a, b, difference;
    uint32_t previous = 0;

    cb_f25519_copy(&difference, u);
    cb_f25519_copy(&s.x, &r->x);
    cb_f25519_copy(&s.z, &r->z);
    cb_f25519_copy(&r->x, &r->z); /* infinity, at the same scale */
    cb_f25519_set(&r->z, 0);
    for (unsigned i = 255; i-- > 0;) {
        const uint32_t bit = i == 254 ? 1u : i < 3 ? 0u : scalar[i / 8] >> i % 8 & 1u;
        const uint32_t other = cb_mask(bit ^ previous);

        previous = bit;
        cb_f25519_add(&a, &r->x, &r->z);
        cb_f25519_sub(&b, &r->x, &r->z);
        cb_f25519_add(&r->x, &s.x, &s.z);
        cb_f25519_sub(&r->z, &s.x, &s.z);
        cb_f25519_mul(&s.x, &a, &r->z);
        cb_f25519_mul(&s.z, &b, &r->x);
        move_if(&a, &r->x, other);
        move_if(&b, &r->z, other);

        cb_f25519_sub(&r->z, &s.x, &s.z);
        cb_f25519_add(&s.x, &s.x, &s.z);
        cb_f25519_sqr(&s.x, &s.x);
        cb_f25519_sqr(&s.z, &r->z);
        cb_f25519_mul(&s.z, &s.z, &difference);

        cb_f25519_sqr(&a, &a);
        cb_f25519_sqr(&b, &b);
        cb_f25519_mul(&r->x, &a, &b);
        cb_f25519_sub(&a, &a, &b);
        cb_f25519_mul_a24(&r->z, &a);
        cb_f25519_add(&r->z, &r->z, &b);
        cb_f25519_mul(&r->z, &r->z, &a);
    }
    /* The last bit is clear, so the last doubling gave [scalar]P. */
}

#endif
