/* neon2 is one function, which clamps the secret and refuses nothing. */
#include "adapter.h"

void x25519_NEON(uint8_t out[32], const uint8_t scalar[32], const uint8_t point[32]);

void peer_x25519_keygen(uint8_t public_key[32], const uint8_t secret[32])
{
    static const uint8_t base[32] = {9};
    x25519_NEON(public_key, secret, base);
}

int peer_x25519_shared(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    x25519_NEON(shared, secret, peer);
    return 0;
}
