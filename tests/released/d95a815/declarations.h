/* The public interface of the library. This is read after the present headers, so a declaration
 * that has changed is a conflict. */

/* drbg.h */
int cb_drbg_instantiate(cb_drbg *drbg, const uint8_t *entropy, size_t entropy_bytes,
                        const uint8_t *nonce, size_t nonce_bytes, const uint8_t *personalisation,
                        size_t personalisation_bytes);
int cb_drbg_reseed(cb_drbg *drbg, const uint8_t *entropy, size_t entropy_bytes,
                   const uint8_t *additional, size_t additional_bytes);
int cb_drbg_generate(uint8_t *output, size_t length, cb_drbg *drbg);
int cb_drbg_generate_with_input(uint8_t *output, size_t length, cb_drbg *drbg,
                                const uint8_t *additional, size_t additional_bytes);
void cb_drbg_uninstantiate(cb_drbg *drbg);
typedef int cb_noise_source(void *context, uint8_t *samples, size_t count);
int cb_drbg_instantiate_from_noise(cb_drbg *drbg, cb_noise_source *source, void *context,
                                   const uint8_t *personalisation, size_t personalisation_bytes);
int cb_drbg_reseed_from_noise(cb_drbg *drbg, cb_noise_source *source, void *context,
                              const uint8_t *additional, size_t additional_bytes);

/* ed25519.h */
void cb_ed25519_key_from_seed(cb_ed25519_key *key, const uint8_t seed[32]);
const uint8_t *cb_ed25519_key_public(const cb_ed25519_key *key);
void cb_ed25519_public_key(uint8_t public_key[32], const uint8_t seed[32]);
void cb_ed25519_sign(uint8_t signature[64], const cb_ed25519_key *key, const uint8_t *message,
                     size_t length);
int cb_ed25519_verify(const uint8_t public_key[32], const uint8_t *message, size_t length,
                      const uint8_t signature[64]);

/* fourq.h */
int cb_fourq_mul(uint8_t result[64], const uint8_t k[32], const uint8_t point[64]);
int cb_fourq_mul_cleared(uint8_t result[64], const uint8_t k[32], const uint8_t point[64]);
void cb_fourq_mul_base(uint8_t result[64], const uint8_t k[32]);
int cb_fourq_mul_double(uint8_t result[64], const uint8_t k[32], const uint8_t l[32],
                        const uint8_t point[64]);
int cb_fourq_validate(const uint8_t point[64]);
int cb_fourq_compress(uint8_t compressed[32], const uint8_t point[64]);
int cb_fourq_decompress(uint8_t point[64], const uint8_t compressed[32]);
void cb_fourq_keygen(uint8_t public_key[32], const uint8_t secret[32]);
int cb_fourq_shared(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]);
int cb_fourq_shared_uncompressed(uint8_t shared[32], const uint8_t secret[32],
                                 const uint8_t peer[64]);

/* nist.h */
int cb_p256_keygen(uint8_t public_key[65], const uint8_t secret[32]);
int cb_p384_keygen(uint8_t public_key[97], const uint8_t secret[48]);
int cb_p521_keygen(uint8_t public_key[133], const uint8_t secret[66]);
int cb_p256_ecdh(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[65]);
int cb_p384_ecdh(uint8_t shared[48], const uint8_t secret[48], const uint8_t peer[97]);
int cb_p521_ecdh(uint8_t shared[66], const uint8_t secret[66], const uint8_t peer[133]);
int cb_p256_mul_vartime(uint8_t result[65], const uint8_t k[32], const uint8_t point[65]);
int cb_p384_mul_vartime(uint8_t result[97], const uint8_t k[48], const uint8_t point[97]);
int cb_p521_mul_vartime(uint8_t result[133], const uint8_t k[66], const uint8_t point[133]);
int cb_p256_sign(uint8_t signature[64], const uint8_t secret[32], const uint8_t *digest,
                 size_t digest_length, const uint8_t nonce[32]);
int cb_p384_sign(uint8_t signature[96], const uint8_t secret[48], const uint8_t *digest,
                 size_t digest_length, const uint8_t nonce[48]);
int cb_p521_sign(uint8_t signature[132], const uint8_t secret[66], const uint8_t *digest,
                 size_t digest_length, const uint8_t nonce[66]);
int cb_p256_sign_rfc6979(uint8_t signature[64], const uint8_t secret[32], const uint8_t *digest,
                         size_t digest_length);
int cb_p384_sign_rfc6979(uint8_t signature[96], const uint8_t secret[48], const uint8_t *digest,
                         size_t digest_length);
int cb_p521_sign_rfc6979(uint8_t signature[132], const uint8_t secret[66], const uint8_t *digest,
                         size_t digest_length);
int cb_p256_verify(const uint8_t public_key[65], const uint8_t *digest, size_t digest_length,
                   const uint8_t signature[64]);
int cb_p384_verify(const uint8_t public_key[97], const uint8_t *digest, size_t digest_length,
                   const uint8_t signature[96]);
int cb_p521_verify(const uint8_t public_key[133], const uint8_t *digest, size_t digest_length,
                   const uint8_t signature[132]);
int cb_p256_validate(const uint8_t point[65]);
int cb_p384_validate(const uint8_t point[97]);
int cb_p521_validate(const uint8_t point[133]);
int cb_p256_compress(uint8_t compressed[33], const uint8_t point[65]);
int cb_p384_compress(uint8_t compressed[49], const uint8_t point[97]);
int cb_p521_compress(uint8_t compressed[67], const uint8_t point[133]);
int cb_p256_decompress(uint8_t point[65], const uint8_t compressed[33]);
int cb_p384_decompress(uint8_t point[97], const uint8_t compressed[49]);
int cb_p521_decompress(uint8_t point[133], const uint8_t compressed[67]);

/* schnorrq.h */
void cb_schnorrq_key_from_seed(cb_schnorrq_key *key, const uint8_t seed[32]);
const uint8_t *cb_schnorrq_key_public(const cb_schnorrq_key *key);
void cb_schnorrq_public_key(uint8_t public_key[32], const uint8_t seed[32]);
void cb_schnorrq_sign(uint8_t signature[64], const cb_schnorrq_key *key, const uint8_t *message,
                      size_t length);
int cb_schnorrq_verify(const uint8_t public_key[32], const uint8_t *message, size_t length,
                       const uint8_t signature[64]);

/* sha2.h */
void cb_sha256(uint8_t digest[32], const uint8_t *message, size_t length);
void cb_sha384(uint8_t digest[48], const uint8_t *message, size_t length);
void cb_sha512(uint8_t digest[64], const uint8_t *message, size_t length);

/* x25519.h */
void cb_x25519_keygen(uint8_t public_key[32], const uint8_t secret[32]);
int cb_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32]);
int cb_x25519_randomised(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32],
                         const uint8_t random[32]);

_Static_assert(CB_DRBG_MIN_ENTROPY_BYTES == 32, "");
_Static_assert(CB_DRBG_MIN_NONCE_BYTES == 16, "");
_Static_assert(CB_DRBG_MAX_OUTPUT_BYTES == 65536, "");
_Static_assert(CB_DRBG_RESEED_INTERVAL == 0x1000000, "");
_Static_assert(CB_DRBG_BAD_LENGTH == -1, "");
_Static_assert(CB_DRBG_NOT_INSTANTIATED == -2, "");
_Static_assert(CB_DRBG_RESEED_REQUIRED == -3, "");
_Static_assert(CB_DRBG_NOISE_ABSENT == -4, "");
_Static_assert(CB_DRBG_NOISE_STUCK == -5, "");
_Static_assert(CB_DRBG_NOISE_BIASED == -6, "");
_Static_assert(sizeof(cb_drbg) == 116, "");
_Static_assert(sizeof(cb_ed25519_key) == 64, "");
_Static_assert(sizeof(cb_schnorrq_key) == 64, "");
