/*
 * BearSSL lets its caller name an implementation of each curve. Those with 31-bit words suit cores
 * whose long multiplication takes constant time. The "m" ones are written for one curve and are
 * faster, and the "i" ones share their arithmetic and are smaller.
 */
#include "adapter.h"

#include <bearssl.h>

#ifdef CB_SMALL
#define X25519 br_ec_c25519_i31
#define P256   br_ec_prime_i31
#else
#define X25519 br_ec_c25519_m31
#define P256   br_ec_p256_m31
#endif

void peer_x25519_keygen(uint8_t public_key[32], const uint8_t secret[32])
{
    X25519.mulgen(public_key, secret, 32, BR_EC_curve25519);
}

int peer_x25519_shared(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    memcpy(shared, peer, 32);
    return !X25519.mul(shared, 32, secret, 32, BR_EC_curve25519);
}

struct curve {
    const br_ec_impl *code;
    int id;
    size_t bytes;
    const br_hash_class *hash;
};

/* These are inlined, so that only signing is charged the flash of the hash. */
#define INLINE static inline __attribute__((always_inline))

INLINE int keygen(struct curve c, uint8_t *public_key, const uint8_t *secret)
{
    return !c.code->mulgen(public_key, secret, c.bytes, c.id);
}

INLINE int ecdh(struct curve c, uint8_t *shared, const uint8_t *secret, const uint8_t *public_key)
{
    uint8_t point[BR_EC_KBUF_PUB_MAX_SIZE];
    memcpy(point, public_key, 1 + 2 * c.bytes);
    uint32_t valid = c.code->mul(point, 1 + 2 * c.bytes, secret, c.bytes, c.id);
    memcpy(shared, point + 1, c.bytes);
    return !valid;
}

INLINE int sign_rfc6979(struct curve c, uint8_t *signature, const uint8_t *secret,
                        const uint8_t *digest, size_t digest_bytes)
{
    br_ec_private_key key = {c.id, (uint8_t *)secret, c.bytes};
    return digest_bytes != (c.hash->desc >> BR_HASHDESC_OUT_OFF & BR_HASHDESC_OUT_MASK) ||
           !br_ecdsa_i31_sign_raw(c.code, c.hash, digest, &key, signature);
}

INLINE int verify(struct curve c, const uint8_t *public_key, const uint8_t *digest,
                  size_t digest_bytes, const uint8_t *signature)
{
    br_ec_public_key key = {c.id, (uint8_t *)public_key, 1 + 2 * c.bytes};
    return !br_ecdsa_i31_vrfy_raw(c.code, digest, digest_bytes, &key, signature, 2 * c.bytes);
}

#define CURVE(name, ...)                                                                           \
    PEER_KEYGEN(name, ((struct curve){__VA_ARGS__}))                                               \
    PEER_ECDH(name, ((struct curve){__VA_ARGS__}))                                                 \
    PEER_SIGN_RFC6979(name, ((struct curve){__VA_ARGS__}))                                         \
    PEER_VERIFY(name, ((struct curve){__VA_ARGS__}))

CURVE(p256, &P256, BR_EC_secp256r1, 32, &br_sha256_vtable)
CURVE(p384, &br_ec_prime_i31, BR_EC_secp384r1, 48, &br_sha384_vtable)
CURVE(p521, &br_ec_prime_i31, BR_EC_secp521r1, 66, &br_sha512_vtable)

#define HASH(name)                                                                                 \
    void peer_##name##_hash(uint8_t *digest, const uint8_t *message, size_t bytes)                 \
    {                                                                                              \
        br_##name##_context context;                                                               \
        br_##name##_init(&context);                                                                \
        br_##name##_update(&context, message, bytes);                                              \
        br_##name##_out(&context, digest);                                                         \
    }

HASH(sha256)
HASH(sha384)
HASH(sha512)
