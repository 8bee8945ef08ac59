/* On ARM, sodium_init has no faster code to choose, so these calls do without it. */
#include "adapter.h"

#include <crypto_hash_sha256.h>
#include <crypto_hash_sha512.h>
#include <crypto_scalarmult_curve25519.h>
#include <crypto_sign_ed25519.h>

void peer_x25519_keygen(uint8_t public_key[32], const uint8_t secret[32])
{
    crypto_scalarmult_curve25519_base(public_key, secret);
}

int peer_x25519_shared(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    return crypto_scalarmult_curve25519(shared, secret, peer);
}

void peer_ed25519_keygen(uint8_t public_key[32], const uint8_t seed[32])
{
    uint8_t key[64];
    crypto_sign_ed25519_seed_keypair(public_key, key, seed);
}

void peer_ed25519_sign(uint8_t signature[64], const uint8_t key[64], const uint8_t *message,
                       size_t bytes)
{
    crypto_sign_ed25519_detached(signature, NULL, message, bytes, key);
}

int peer_ed25519_verify(const uint8_t public_key[32], const uint8_t *message, size_t bytes,
                        const uint8_t signature[64])
{
    return crypto_sign_ed25519_verify_detached(signature, message, bytes, public_key);
}

void peer_sha256_hash(uint8_t digest[32], const uint8_t *message, size_t bytes)
{
    crypto_hash_sha256(digest, message, bytes);
}

void peer_sha512_hash(uint8_t digest[64], const uint8_t *message, size_t bytes)
{
    crypto_hash_sha512(digest, message, bytes);
}
