/* SHA-512 and SHA-384 around a back end's compression function. */
#include "sha512.h"

#include <curvebench/sha2.h>

#include "../common/wipe.h"
#include "backend_api.h"
#include "padding.h"
#include "sha512_constants.h"

CB_SPECIALISED void compress(void *state, const uint8_t *block)
{
    cb_sha512_block(state, block);
}

/* The members of the SHA-512 family differ only in `initial` and `digest_words`. */
CB_SPECIALISED void hash(uint8_t *digest, size_t digest_words, const uint64_t initial[8],
                         const cb_bytes *parts, size_t count)
{
    uint64_t state[8];
    uint32_t buffer[32];

    CB_UNROLL
    for (size_t i = 0; i < 8; i++)
        state[i] = initial[i];
    cb_hash_padded(state, compress, buffer, sizeof buffer, parts, count);
    CB_UNROLL
    for (size_t i = 0; i < digest_words; i++) {
        const uint64_t word = state[i];

        cb_store32_be(digest + 8 * i, (uint32_t)(word >> 32));
        cb_store32_be(digest + 8 * i + 4, (uint32_t)word);
        /* Or GCC gathers the words into NEON registers, at a cost in both time and stack. */
        __asm__("" : : : "memory");
    }
}

CB_NOINLINE void cb_sha512_parts(uint8_t digest[64], const cb_bytes *parts, size_t count)
{
    hash(digest, 8, sha512_initial, parts, count);
}

void cb_sha512(uint8_t digest[64], const uint8_t *message, size_t length)
{
    const cb_bytes whole = {message, length};

    cb_sha512_parts(digest, &whole, 1);
    cb_wipe(CB_SHA512_STACK_BYTES);
}

CB_NOINLINE void cb_sha384_parts(uint8_t digest[48], const cb_bytes *parts, size_t count)
{
    hash(digest, 6, sha384_initial, parts, count);
}

void cb_sha384(uint8_t digest[48], const uint8_t *message, size_t length)
{
    const cb_bytes whole = {message, length};

    cb_sha384_parts(digest, &whole, 1);
    cb_wipe(CB_SHA512_STACK_BYTES);
}
