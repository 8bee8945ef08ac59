/* Between ten limbs and eight words, in place. backend_api.h has the contracts. */
#include "../backend_api.h"

void cb_f25519_pack(cb_f25519 *a)
{
    /* The lower limbs come to less than 2^231 in size. Taking off this many p leaves 2 to
     * 2^25 + 1 in the top one, so the whole is positive and below 2^256: the last sum fits. */
    const int32_t top = (int32_t)a->limb[9], quotient = (top - 2) >> 25;
    int64_t sum = 19 * quotient;
    unsigned word = 0;

#pragma GCC unroll 10
    for (unsigned i = 0; i < 10; i++) {
        const unsigned weight = (51 * i + 1) / 2;
        const int32_t digit = i < 9 ? (int32_t)a->limb[i] : top - quotient * (1 << 25);

        if (weight >= 32 * (word + 1)) {
            a->limb[word++] = (uint32_t)sum;
            sum >>= 32;
        }
        sum += (int64_t)digit * (1 << weight % 32);
    }
    a->limb[7] = (uint32_t)sum;
}

void cb_f25519_unpack(cb_f25519 *a)
{
    const uint32_t *w = a->limb;
    const cb_f25519 limbs = CB_F25519(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]);
    const uint32_t wrapped = 19u * (w[7] >> 31);

#pragma GCC unroll 10
    for (int i = 0; i < 10; i++)
        a->limb[i] = cb_opaque(limbs.limb[i]) + (i == 0 ? wrapped : 0);
}
