/* What the peers' adapters share. docs/operations.md gives the prototypes that they provide. */
#ifndef PEER_ADAPTER_H
#define PEER_ADAPTER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/*
 * Each of these defines peer_NAME_OPERATION, as a call of the adapter's function OPERATION with
 * CURVE before the operation's own arguments. For example, PEER_ECDH(p256, &curve) defines
 * peer_p256_ecdh.
 */
#define PEER_KEYGEN(name, curve)                                                                   \
    int peer_##name##_keygen(uint8_t *public_key, const uint8_t *secret)                           \
    {                                                                                              \
        return keygen(curve, public_key, secret);                                                  \
    }

#define PEER_ECDH(name, curve)                                                                     \
    int peer_##name##_ecdh(uint8_t *shared, const uint8_t *secret, const uint8_t *public_key)      \
    {                                                                                              \
        return ecdh(curve, shared, secret, public_key);                                            \
    }

#define PEER_SIGN(name, curve)                                                                     \
    int peer_##name##_sign(uint8_t *signature, const uint8_t *secret, const uint8_t *digest,       \
                           size_t digest_bytes, const uint8_t *nonce)                              \
    {                                                                                              \
        return sign(curve, signature, secret, digest, digest_bytes, nonce);                        \
    }

#define PEER_SIGN_RFC6979(name, curve)                                                             \
    int peer_##name##_sign_rfc6979(uint8_t *signature, const uint8_t *secret,                      \
                                   const uint8_t *digest, size_t digest_bytes)                     \
    {                                                                                              \
        return sign_rfc6979(curve, signature, secret, digest, digest_bytes);                       \
    }

#define PEER_VERIFY(name, curve)                                                                   \
    int peer_##name##_verify(const uint8_t *public_key, const uint8_t *digest,                     \
                             size_t digest_bytes, const uint8_t *signature)                        \
    {                                                                                              \
        return verify(curve, public_key, digest, digest_bytes, signature);                         \
    }

/* These three need only `recode`, which checks a point and writes it unless `out` is null. */
#define PEER_POINTS(name, curve, bytes)                                                            \
    int peer_##name##_validate(const uint8_t *point)                                               \
    {                                                                                              \
        return recode(curve, NULL, 0, point, 1 + 2 * (bytes));                                     \
    }                                                                                              \
    int peer_##name##_compress(uint8_t *out, const uint8_t *point)                                 \
    {                                                                                              \
        return recode(curve, out, 1 + (bytes), point, 1 + 2 * (bytes));                            \
    }                                                                                              \
    int peer_##name##_decompress(uint8_t *out, const uint8_t *point)                               \
    {                                                                                              \
        return recode(curve, out, 1 + 2 * (bytes), point, 1 + (bytes));                            \
    }

#define PEER_NIST_CURVE(name, curve, bytes)                                                        \
    PEER_KEYGEN(name, curve)                                                                       \
    PEER_ECDH(name, curve)                                                                         \
    PEER_SIGN(name, curve)                                                                         \
    PEER_SIGN_RFC6979(name, curve)                                                                 \
    PEER_VERIFY(name, curve)                                                                       \
    PEER_POINTS(name, curve, bytes)

/* For a library that takes an X25519 secret only in this form (RFC 7748, section 5). */
static inline void peer_clamp(uint8_t clamped[32], const uint8_t secret[32])
{
    memcpy(clamped, secret, 32);
    clamped[0] &= 0xf8;
    clamped[31] = (clamped[31] & 0x7f) | 0x40;
}

#endif
