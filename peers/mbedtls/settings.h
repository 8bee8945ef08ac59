/* Mbed TLS's configuration. The options are those that its mbedtls_config.h documents. */
#define MBEDTLS_HAVE_ASM

#ifdef CB_SMALL /* as in its configs/config-suite-b.h */
#define MBEDTLS_ECP_WINDOW_SIZE       2
#define MBEDTLS_ECP_FIXED_POINT_OPTIM 0
#define MBEDTLS_SHA256_SMALLER
#define MBEDTLS_SHA512_SMALLER
#endif

#ifdef PEER_X25519
#define MBEDTLS_ECP_DP_CURVE25519_ENABLED
#define MBEDTLS_ECDH_VARIANT_EVEREST_ENABLED
#endif
#ifdef PEER_P256
#define MBEDTLS_ECP_DP_SECP256R1_ENABLED
#endif
#ifdef PEER_P384
#define MBEDTLS_ECP_DP_SECP384R1_ENABLED
#endif
#ifdef PEER_P521
#define MBEDTLS_ECP_DP_SECP521R1_ENABLED
#endif

#if defined(PEER_P256) || defined(PEER_HASHES)
#define MBEDTLS_SHA256_C
#endif
#if defined(PEER_P384) || defined(PEER_HASHES)
#define MBEDTLS_SHA384_C
#endif
#if defined(PEER_P521) || defined(PEER_HASHES)
#define MBEDTLS_SHA512_C
#endif

#if defined(PEER_P256) || defined(PEER_P384) || defined(PEER_P521)
#define MBEDTLS_ECP_NIST_OPTIM
#define MBEDTLS_ECDSA_C
#define MBEDTLS_ECDSA_DETERMINISTIC
#define MBEDTLS_ASN1_PARSE_C
#define MBEDTLS_ASN1_WRITE_C
#define MBEDTLS_HMAC_DRBG_C
#define MBEDTLS_MD_C
#endif

#if defined(MBEDTLS_ECDSA_C) || defined(PEER_X25519)
#define MBEDTLS_BIGNUM_C
#define MBEDTLS_ECP_C
#define MBEDTLS_ECDH_C
#endif
