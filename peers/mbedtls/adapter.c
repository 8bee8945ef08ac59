/* Mbed TLS through its modules ecp, ecdh and ecdsa, on which its PSA interface is built.
 * X25519 is that of its option Everest. */
#include "adapter.h"

#include <mbedtls/ecdh.h>
#include <mbedtls/ecdsa.h>
#include <mbedtls/sha256.h>
#include <mbedtls/sha512.h>

#ifdef PEER_X25519
static int give_secret(void *secret, unsigned char *out, size_t bytes)
{
    memcpy(out, secret, bytes);
    return 0;
}

void peer_x25519_keygen(uint8_t public_key[32], const uint8_t secret[32])
{
    mbedtls_x25519_context context;
    uint8_t counted[1 + 32];
    size_t bytes;
    mbedtls_x25519_make_public(&context, &bytes, counted, 1 + 32, give_secret, (void *)secret);
    mbedtls_x25519_free(&context);
    memcpy(public_key, counted + 1, 32);
}

int peer_x25519_shared(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    mbedtls_x25519_context context;
    size_t bytes;
    memcpy(context.our_secret, secret, 32);
    memcpy(context.peer_point, peer, 32);
    return mbedtls_x25519_calc_secret(&context, &bytes, shared, 32, NULL, NULL);
}
#endif

#ifdef MBEDTLS_ECDSA_C
struct work {
    mbedtls_ecp_group group;
    mbedtls_ecp_point point;
    mbedtls_mpi secret, r, s;
    size_t bytes;         /* of a coordinate */
    const uint8_t *nonce; /* the next that `draw` gives, if not null */
    uint32_t counter;
};

static int begin(struct work *w, mbedtls_ecp_group_id curve)
{
    mbedtls_ecp_group_init(&w->group);
    mbedtls_ecp_point_init(&w->point);
    mbedtls_mpi_init(&w->secret);
    mbedtls_mpi_init(&w->r);
    mbedtls_mpi_init(&w->s);
    w->nonce = NULL;
    w->counter = 0;
    int status = mbedtls_ecp_group_load(&w->group, curve);
    w->bytes = (w->group.pbits + 7) / 8;
    return status;
}

static int end(struct work *w, int failed)
{
    mbedtls_mpi_free(&w->s);
    mbedtls_mpi_free(&w->r);
    mbedtls_mpi_free(&w->secret);
    mbedtls_ecp_point_free(&w->point);
    mbedtls_ecp_group_free(&w->group);
    return failed;
}

/*
 * Stands in for the random generator that Mbed TLS blinds with, at next to no cost. It is NOT
 * random. Mbed TLS shifts out the spare low bits of what it draws, so the nonce is shifted up.
 */
static int draw(void *context, unsigned char *out, size_t bytes)
{
    struct work *w = context;
    if (w->nonce) {
        unsigned spare = 8 * bytes - w->group.nbits, carry = 0;
        for (; bytes--; carry >>= 8)
            out[bytes] = carry |= (unsigned)w->nonce[bytes] << spare;
        w->nonce = NULL;
    } else {
        while (bytes--)
            out[bytes] = (w->counter += 0x9e3779b9) >> 24;
    }
    return 0;
}

static int read_point(struct work *w, const uint8_t *point, size_t bytes)
{
    return mbedtls_ecp_point_read_binary(&w->group, &w->point, point, bytes);
}

static int write_point(struct work *w, int format, uint8_t *out, size_t bytes)
{
    return mbedtls_ecp_point_write_binary(&w->group, &w->point, format, &bytes, out, bytes);
}

static int begin_secret(struct work *w, mbedtls_ecp_group_id curve, const uint8_t *secret)
{
    return begin(w, curve) || mbedtls_mpi_read_binary(&w->secret, secret, w->bytes);
}

static int write_signature(const struct work *w, uint8_t *signature)
{
    return mbedtls_mpi_write_binary(&w->r, signature, w->bytes) ||
           mbedtls_mpi_write_binary(&w->s, signature + w->bytes, w->bytes);
}

static int keygen(mbedtls_ecp_group_id curve, uint8_t *public_key, const uint8_t *secret)
{
    struct work w;
    return end(&w, begin_secret(&w, curve, secret) ||
                       mbedtls_ecp_mul(&w.group, &w.point, &w.secret, &w.group.G, draw, &w) ||
                       write_point(&w, MBEDTLS_ECP_PF_UNCOMPRESSED, public_key, 1 + 2 * w.bytes));
}

static int ecdh(mbedtls_ecp_group_id curve, uint8_t *shared, const uint8_t *secret,
                const uint8_t *public_key)
{
    struct work w;
    return end(&w, begin_secret(&w, curve, secret) || read_point(&w, public_key, 1 + 2 * w.bytes) ||
                       mbedtls_ecdh_compute_shared(&w.group, &w.r, &w.point, &w.secret, draw, &w) ||
                       mbedtls_mpi_write_binary(&w.r, shared, w.bytes));
}

/* Mbed TLS would pass over a nonce that is out of range, and draw another. This refuses it. */
static int sign(mbedtls_ecp_group_id curve, uint8_t *signature, const uint8_t *secret,
                const uint8_t *digest, size_t digest_bytes, const uint8_t *nonce)
{
    struct work w;
    int failed = begin_secret(&w, curve, secret) || mbedtls_mpi_read_binary(&w.r, nonce, w.bytes) ||
                 mbedtls_ecp_check_privkey(&w.group, &w.r);
    w.nonce = nonce;
    return end(&w, failed ||
                       mbedtls_ecdsa_sign(&w.group, &w.r, &w.s, &w.secret, digest, digest_bytes,
                                          draw, &w) ||
                       write_signature(&w, signature));
}

static int sign_rfc6979(mbedtls_ecp_group_id curve, uint8_t *signature, const uint8_t *secret,
                        const uint8_t *digest, size_t digest_bytes)
{
    mbedtls_md_type_t hash = digest_bytes == 32   ? MBEDTLS_MD_SHA256
                             : digest_bytes == 48 ? MBEDTLS_MD_SHA384
                                                  : MBEDTLS_MD_SHA512;
    struct work w;
    return end(&w, begin_secret(&w, curve, secret) ||
                       mbedtls_ecdsa_sign_det_ext(&w.group, &w.r, &w.s, &w.secret, digest,
                                                  digest_bytes, hash, draw, &w) ||
                       write_signature(&w, signature));
}

static int verify(mbedtls_ecp_group_id curve, const uint8_t *public_key, const uint8_t *digest,
                  size_t digest_bytes, const uint8_t *signature)
{
    struct work w;
    return end(&w, begin(&w, curve) || read_point(&w, public_key, 1 + 2 * w.bytes) ||
                       mbedtls_mpi_read_binary(&w.r, signature, w.bytes) ||
                       mbedtls_mpi_read_binary(&w.s, signature + w.bytes, w.bytes) ||
                       mbedtls_ecdsa_verify(&w.group, digest, digest_bytes, &w.point, &w.r, &w.s));
}

static int recode(mbedtls_ecp_group_id curve, uint8_t *out, size_t out_bytes, const uint8_t *point,
                  size_t bytes)
{
    int format = out_bytes < bytes ? MBEDTLS_ECP_PF_COMPRESSED : MBEDTLS_ECP_PF_UNCOMPRESSED;
    struct work w;
    return end(&w, begin(&w, curve) || read_point(&w, point, bytes) ||
                       mbedtls_ecp_check_pubkey(&w.group, &w.point) ||
                       (out && write_point(&w, format, out, out_bytes)));
}
#endif

#ifdef PEER_P256
PEER_NIST_CURVE(p256, MBEDTLS_ECP_DP_SECP256R1, 32)
#endif
#ifdef PEER_P384
PEER_NIST_CURVE(p384, MBEDTLS_ECP_DP_SECP384R1, 48)
#endif
#ifdef PEER_P521
PEER_NIST_CURVE(p521, MBEDTLS_ECP_DP_SECP521R1, 66)
#endif

#ifdef PEER_HASHES
void peer_sha256_hash(uint8_t digest[32], const uint8_t *message, size_t bytes)
{
    mbedtls_sha256(message, bytes, digest, 0);
}

void peer_sha384_hash(uint8_t digest[48], const uint8_t *message, size_t bytes)
{
    mbedtls_sha512(message, bytes, digest, 1);
}

void peer_sha512_hash(uint8_t digest[64], const uint8_t *message, size_t bytes)
{
    mbedtls_sha512(message, bytes, digest, 0);
}
#endif
