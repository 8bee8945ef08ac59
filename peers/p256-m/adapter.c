/* p256-m's points have no leading byte, and it draws its nonce from a random generator. */
#include "adapter.h"
#include "host.h"
#include "p256-m.h"

static const uint8_t *next_nonce;

/* Gives the nonce once, so that p256-m fails if it turns that one down. */
int psa_generate_random(uint8_t *output, size_t bytes)
{
    if (!next_nonce)
        return -1;
    while (bytes--)
        output[bytes] = next_nonce[bytes];
    next_nonce = NULL;
    return 0;
}

void mbedtls_platform_zeroize(void *buffer, size_t bytes)
{
    for (volatile uint8_t *byte = buffer; bytes--; byte++)
        *byte = 0;
}

int peer_p256_keygen(uint8_t public_key[65], const uint8_t secret[32])
{
    public_key[0] = 4;
    return p256_public_from_private(public_key + 1, secret);
}

int peer_p256_ecdh(uint8_t shared[32], const uint8_t secret[32], const uint8_t public_key[65])
{
    return public_key[0] != 4 || p256_ecdh_shared_secret(shared, secret, public_key + 1);
}

int peer_p256_sign(uint8_t signature[64], const uint8_t secret[32], const uint8_t *digest,
                   size_t digest_bytes, const uint8_t nonce[32])
{
    next_nonce = nonce;
    return p256_ecdsa_sign(signature, secret, digest, digest_bytes);
}

int peer_p256_verify(const uint8_t public_key[65], const uint8_t *digest, size_t digest_bytes,
                     const uint8_t signature[64])
{
    return public_key[0] != 4 || p256_ecdsa_verify(signature, public_key + 1, digest, digest_bytes);
}

int peer_p256_validate(const uint8_t point[65])
{
    return point[0] != 4 || p256_validate_pubkey(point + 1);
}
