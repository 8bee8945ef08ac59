/* The SHA-256 compression function in C. backend_api.h has the contract. */
#include "../../common/bytes.h"
#include "../backend_api.h"

static inline uint32_t rotate(uint32_t x, unsigned bits)
{
    return x >> bits | x << (32 - bits);
}

void cb_sha256_block(uint32_t state[8], const uint8_t block[64])
{
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    uint32_t w[16]; /* W[t] is at t mod 16 */

    for (unsigned t = 0; t < 16; t++)
        w[t] = cb_load32_be(block + 4 * t);

    for (unsigned t = 0; t < 64; t++) {
        if (t >= 16) {
            const uint32_t x = w[(t - 15) % 16], y = w[(t - 2) % 16];

            w[t % 16] += (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) + w[(t - 7) % 16] +
                         (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
        }
        const uint32_t t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
                            (g ^ (e & (f ^ g))) + cb_sha256_round_constants[t] + w[t % 16];
        const uint32_t t2 =
            (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (b ^ ((a ^ b) & (b ^ c)));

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
