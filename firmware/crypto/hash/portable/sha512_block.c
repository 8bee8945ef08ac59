/* The SHA-512 compression function in C. backend_api.h has the contract. */
#include "../../common/bytes.h"
#include "../backend_api.h"

static inline uint64_t rotate(uint64_t x, unsigned bits)
{
    return x >> bits | x << (64 - bits);
}

void cb_sha512_block(uint64_t state[8], const uint8_t block[128])
{
    uint64_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint64_t e = state[4], f = state[5], g = state[6], h = state[7];
    uint64_t w[16]; /* W[t] is at t mod 16 */

    for (unsigned t = 0; t < 16; t++)
        w[t] = (uint64_t)cb_load32_be(block + 8 * t) << 32 | cb_load32_be(block + 8 * t + 4);

    for (unsigned t = 0; t < 80; t++) {
        if (t >= 16) {
            const uint64_t x = w[(t - 15) % 16], y = w[(t - 2) % 16];

            w[t % 16] += (rotate(x, 1) ^ rotate(x, 8) ^ x >> 7) + w[(t - 7) % 16] +
                         (rotate(y, 19) ^ rotate(y, 61) ^ y >> 6);
        }
        const uint64_t t1 = h + (rotate(e, 14) ^ rotate(e, 18) ^ rotate(e, 41)) +
                            (g ^ (e & (f ^ g))) + cb_sha512_round_constants[t] + w[t % 16];
        const uint64_t t2 =
            (rotate(a, 28) ^ rotate(a, 34) ^ rotate(a, 39)) + (b ^ ((a ^ b) & (b ^ c)));

        h = g;
        g = f;
        f = e;
        e = d + t1;
        d = c;
        c = b;
        b = a;
        a = t1 + t2;
    }

    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
    state[4] += e;
    state[5] += f;
    state[6] += g;
    state[7] += h;
}
