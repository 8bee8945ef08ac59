/* Inversion mod p by divsteps, in constant time. The small build uses field_power.c instead. */
#include "field.h"

#ifndef CB_SMALL

/* From delta = 1/2, 590 divsteps bring g to 0 whenever 0 <= g <= f < 2^256 (Wuille's bound). */
#define ROUNDS 20

/* r = a, packed and below 2^255. A limb of 2^29 or more is read as negative, and carries one. */
static void to_signed30(cb_signed30 *r, const cb_f25519 *a)
{
    uint32_t carry = 0;

#pragma GCC unroll 9
    for (unsigned i = 0; i < 9; i++) {
        const unsigned word = 30 * i / 32, shift = 30 * i % 32;
        const uint32_t above = word < 7 ? a->limb[word + 1] << 1 << (31 - shift) : 0;
        const uint32_t digit = ((a->limb[word] >> shift | above) & 0x3FFFFFFFu) + carry;

        r->limb[i] = (int32_t)(digit << 2);
        carry = (digit + (1u << 29)) >> 30; /* zero for limb 8, which is at most 2^15 */
    }
}

/* r = sign a mod p, packed, for a sign of 1 or -1 and an a below 2^260 in size. */
static void from_signed30(cb_f25519 *r, const cb_signed30 *a, int32_t sign)
{
    /* The lower limbs come to less than 2^240 in size. Taking off this many p leaves 1 to 2^15 in
     * the top one, so the whole is positive and below 2^256: nothing is left in the last sum. */
    const int32_t top = sign * (a->limb[8] >> 2), quotient = (top - 1) >> 15;
    int64_t sum = 19 * quotient + sign * (a->limb[0] >> 2);

#pragma GCC unroll 8
    for (int i = 1; i < 9; i++) {
        const int32_t digit = i < 8 ? sign * (a->limb[i] >> 2) : top - quotient * 32768;

        sum += (int64_t)digit * (1 << (32 - 2 * i));
        r->limb[i - 1] = (uint32_t)sum;
        sum >>= 32;
    }
}

/*
 * Keeps f = d a and g = e a (mod p), from f = p and g = a, until g = 0 and f = +-1. For a = 0, d
 * stays 0. A round adds at most p / 2 to the size of d and e, so they stay below 11 p.
 */
void cb_f25519_inv(cb_f25519 *r, const cb_f25519 *a)
{
    cb_signed30 fg[2], de[2];

    cb_f25519_copy(r, a);
    cb_f25519_pack(r);
    cb_f25519_normalise_packed(r);
    to_signed30(&fg[1], r);
    for (int i = 0; i < 9; i++)
        fg[0].limb[i] = de[0].limb[i] = de[1].limb[i] = (int32_t)cb_opaque(0);
    fg[0].limb[0] = 4 * -19;
    fg[0].limb[8] = 4 << 15;
    de[1].limb[0] = 4;

#ifdef CB_CURVE25519_HAS_DIVSTEP_ROUNDS
    cb_divsteps_rounds(fg, de, ROUNDS);
#else
    cb_transition matrix;
    int32_t zeta = -1;

    for (int round = 0; round < ROUNDS; round++) {
        const uint32_t f = (uint32_t)fg[0].limb[0] >> 2, g = (uint32_t)fg[1].limb[0] >> 2;

        zeta = cb_divsteps_30(&matrix, zeta, f, g);
        cb_divsteps_apply(fg, &matrix);
        cb_divsteps_apply(de, &matrix);
    }
#endif
    from_signed30(r, &de[0], fg[0].limb[0] >> 2);
    cb_f25519_unpack(r);
}

#endif
