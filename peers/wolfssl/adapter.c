/* wolfCrypt through its wc_ functions. Keys that come from others are imported as untrusted. */
#include "adapter.h"

#include <wolfssl/wolfcrypt/settings.h>

#include <wolfssl/wolfcrypt/curve25519.h>
#include <wolfssl/wolfcrypt/ecc.h>
#include <wolfssl/wolfcrypt/ed25519.h>
#include <wolfssl/wolfcrypt/hash.h>

#ifdef PEER_X25519
void peer_x25519_keygen(uint8_t public_key[32], const uint8_t secret[32])
{
    uint8_t clamped[32];
    peer_clamp(clamped, secret);
    wc_curve25519_make_pub(32, public_key, 32, clamped);
}

int peer_x25519_shared(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    curve25519_key ours, theirs;
    word32 bytes = 32;
    wc_curve25519_init(&ours);
    wc_curve25519_init(&theirs);
    int failed =
        wc_curve25519_import_private_ex(secret, 32, &ours, EC25519_LITTLE_ENDIAN) ||
        wc_curve25519_import_public_ex(peer, 32, &theirs, EC25519_LITTLE_ENDIAN) ||
        wc_curve25519_shared_secret_ex(&ours, &theirs, shared, &bytes, EC25519_LITTLE_ENDIAN);
    wc_curve25519_free(&ours);
    return failed;
}
#endif

#ifdef PEER_ED25519_SIGN
void peer_ed25519_keygen(uint8_t public_key[32], const uint8_t seed[32])
{
    ed25519_key key;
    wc_ed25519_init(&key);
    wc_ed25519_import_private_only(seed, 32, &key);
    wc_ed25519_make_public(&key, public_key, 32);
    wc_ed25519_free(&key);
}

void peer_ed25519_sign(uint8_t signature[64], const uint8_t both[64], const uint8_t *message,
                       size_t bytes)
{
    ed25519_key key;
    word32 signature_bytes = 64;
    wc_ed25519_init(&key);
    wc_ed25519_import_private_key_ex(both, 32, both + 32, 32, &key, 1);
    wc_ed25519_sign_msg(message, bytes, signature, &signature_bytes, &key);
    wc_ed25519_free(&key);
}
#endif

#ifdef PEER_ED25519_VERIFY
/* Verifying decodes the key and refuses a bad one, so importing need not do that as well. */
int peer_ed25519_verify(const uint8_t public_key[32], const uint8_t *message, size_t bytes,
                        const uint8_t signature[64])
{
    ed25519_key key;
    int valid = 0;
    wc_ed25519_init(&key);
    return wc_ed25519_import_public_ex(public_key, 32, &key, 1) ||
           wc_ed25519_verify_msg(signature, 64, message, bytes, &valid, &key) || !valid;
}
#endif

#ifdef HAVE_ECC
static word32 size_of(int curve)
{
    return wc_ecc_get_curve_size_from_id(curve);
}

static int import_secret(ecc_key *key, int curve, const uint8_t *secret)
{
    return wc_ecc_init(key) ||
           wc_ecc_import_private_key_ex(secret, size_of(curve), NULL, 0, key, curve);
}

static int import_point(ecc_key *key, int curve, const uint8_t *point, size_t bytes)
{
    return wc_ecc_init(key) || wc_ecc_import_x963_ex2(point, bytes, key, curve, 1);
}

static int end(ecc_key *key, int failed)
{
    wc_ecc_free(key);
    return failed;
}

static int keygen(int curve, uint8_t *public_key, const uint8_t *secret)
{
    ecc_key key;
    word32 bytes = 1 + 2 * size_of(curve);
    return end(&key, import_secret(&key, curve, secret) || wc_ecc_make_pub(&key, NULL) ||
                         wc_ecc_export_x963(&key, public_key, &bytes));
}

static int ecdh(int curve, uint8_t *shared, const uint8_t *secret, const uint8_t *public_key)
{
    ecc_key ours, theirs;
    WC_RNG unused;
    word32 bytes = size_of(curve);
    return end(&ours, import_secret(&ours, curve, secret) || wc_ecc_set_rng(&ours, &unused) ||
                          import_point(&theirs, curve, public_key, 1 + 2 * bytes) ||
                          wc_ecc_shared_secret(&ours, &theirs, shared, &bytes));
}

static int sign_with(ecc_key *key, uint8_t *signature, const uint8_t *digest, size_t digest_bytes)
{
    mp_int r, s;
    WC_RNG unused = {0};
    int bytes = wc_ecc_size(key);
    return mp_init(&r) || mp_init(&s) ||
           wc_ecc_sign_hash_ex(digest, digest_bytes, &unused, key, &r, &s) ||
           mp_to_unsigned_bin_len(&r, signature, bytes) ||
           mp_to_unsigned_bin_len(&s, signature + bytes, bytes);
}

static int sign(int curve, uint8_t *signature, const uint8_t *secret, const uint8_t *digest,
                size_t digest_bytes, const uint8_t *nonce)
{
    ecc_key key;
    return end(&key, import_secret(&key, curve, secret) ||
                         wc_ecc_sign_set_k(nonce, size_of(curve), &key) ||
                         sign_with(&key, signature, digest, digest_bytes));
}

static int sign_rfc6979(int curve, uint8_t *signature, const uint8_t *secret, const uint8_t *digest,
                        size_t digest_bytes)
{
    ecc_key key;
    return end(&key, import_secret(&key, curve, secret) || wc_ecc_set_deterministic(&key, 1) ||
                         sign_with(&key, signature, digest, digest_bytes));
}

static int verify(int curve, const uint8_t *public_key, const uint8_t *digest, size_t digest_bytes,
                  const uint8_t *signature)
{
    ecc_key key;
    mp_int r, s;
    word32 bytes = size_of(curve);
    int valid = 0;
    return import_point(&key, curve, public_key, 1 + 2 * bytes) || mp_init(&r) || mp_init(&s) ||
           mp_read_unsigned_bin(&r, signature, bytes) ||
           mp_read_unsigned_bin(&s, signature + bytes, bytes) ||
           wc_ecc_verify_hash_ex(&r, &s, digest, digest_bytes, &valid, &key) || !valid;
}

static int recode(int curve, uint8_t *out, word32 out_bytes, const uint8_t *point, size_t bytes)
{
    ecc_key key;
    return import_point(&key, curve, point, bytes) ||
           (out && wc_ecc_export_x963_ex(&key, out, &out_bytes, out_bytes < bytes));
}
#endif

#ifdef PEER_P256
PEER_NIST_CURVE(p256, ECC_SECP256R1, 32)
#endif
#ifdef PEER_P384
PEER_NIST_CURVE(p384, ECC_SECP384R1, 48)
#endif
#ifdef PEER_P521
PEER_NIST_CURVE(p521, ECC_SECP521R1, 66)
#endif

#ifdef PEER_HASHES
void peer_sha256_hash(uint8_t digest[32], const uint8_t *message, size_t bytes)
{
    wc_Sha256Hash(message, bytes, digest);
}

void peer_sha384_hash(uint8_t digest[48], const uint8_t *message, size_t bytes)
{
    wc_Sha384Hash(message, bytes, digest);
}

void peer_sha512_hash(uint8_t digest[64], const uint8_t *message, size_t bytes)
{
    wc_Sha512Hash(message, bytes, digest);
}
#endif
