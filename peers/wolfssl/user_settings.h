/* wolfCrypt's configuration, after its examples/configs/user_settings_template.h. */
#ifndef PEER_USER_SETTINGS_H
#define PEER_USER_SETTINGS_H

/* Bare metal, with one thread and no heap. */
#define WOLFCRYPT_ONLY
#define SINGLE_THREADED
#define NO_FILESYSTEM
#define WOLFSSL_NO_SOCK
#define WOLFSSL_NO_MALLOC
#define WOLFSSL_SP_NO_MALLOC
#define NO_WOLFSSL_MEMORY
#define NO_ERROR_STRINGS
#define WOLFSSL_IGNORE_FILE_WARN
#define WC_NO_HASHDRBG
#define CUSTOM_RAND_GENERATE_BLOCK(output, bytes) (-1) /* every secret is given */

#define NO_AES
#define NO_ASN
#define NO_CERTS
#define NO_CODING
#define NO_DES3
#define NO_DH
#define NO_DSA
#define NO_MD4
#define NO_MD5
#define NO_PWDBASED
#define NO_RC4
#define NO_RSA
#define NO_SHA

/* The core's assembly. The boards' cores have no instructions for SHA-2. */
#ifndef CB_SMALL
#define WOLFSSL_ARMASM
#endif
#define WOLFSSL_ARMASM_NO_HW_CRYPTO
#if defined(__aarch64__)
#define WOLFSSL_SP_ARM64_ASM
#define WOLFSSL_AARCH64_PRIVILEGE_MODE
#define HAVE___UINT128_T
#elif __ARM_ARCH_PROFILE == 'M'
#define WOLFSSL_ARM_ARCH 7
#define WOLFSSL_ARMASM_THUMB2
#define WOLFSSL_ARMASM_NO_NEON
#define WOLFSSL_SP_ARM_CORTEX_M_ASM
#else
#define WOLFSSL_ARM_ARCH 7
#define WOLFSSL_SP_ARM32_ASM
#endif

#ifdef CB_SMALL
#define WOLFSSL_SP_SMALL
#define CURVE25519_SMALL
#define ED25519_SMALL
#define USE_SLOW_SHA256
#define USE_SLOW_SHA512
#endif

#ifdef PEER_X25519
#define HAVE_CURVE25519
#endif
/* With Ed25519, X25519 keys come from its table, which is faster and larger. */
#if defined(PEER_ED25519_SIGN) || (defined(PEER_X25519_KEYGEN) && !defined(CB_SMALL))
#define HAVE_ED25519
#elif defined(PEER_ED25519_VERIFY)
#define HAVE_ED25519
#define NO_ED25519_MAKE_KEY
#define NO_ED25519_SIGN
#define NO_ED25519_KEY_EXPORT
#endif
#ifndef PEER_X25519_KEYGEN
#define WOLFSSL_CURVE25519_NOT_USE_ED25519
#endif

#if defined(PEER_P256) || defined(PEER_P384) || defined(PEER_P521)
#define HAVE_ECC
#define HAVE_COMP_KEY
#define ECC_USER_CURVES
#define ECC_TIMING_RESISTANT
#define WOLFSSL_ECDSA_SET_K
#define WOLFSSL_ECDSA_DETERMINISTIC_K
#define WOLFSSL_HAVE_SP_ECC
#define WOLFSSL_SP_MATH
#define WOLFSSL_PUBLIC_MP
#else
#define NO_BIG_INT
#endif
#ifndef PEER_P256
#define NO_ECC256
#define WOLFSSL_SP_NO_256
#endif
#ifdef PEER_P384
#define HAVE_ECC384
#define WOLFSSL_SP_384
#endif
#ifdef PEER_P521
#define HAVE_ECC521
#define WOLFSSL_SP_521
#endif

#if defined(PEER_P384) || defined(PEER_HASHES)
#define WOLFSSL_SHA384
#endif
#if defined(HAVE_ED25519) || defined(PEER_P521) || defined(WOLFSSL_SHA384)
#define WOLFSSL_SHA512
#endif

#endif
