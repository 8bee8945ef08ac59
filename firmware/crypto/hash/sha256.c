/* SHA-256 around a back end's compression function. */
#include "sha256.h"

#include <curvebench/sha2.h>

#include "../common/wipe.h"
#include "backend_api.h"
#include "padding.h"
#include "sha256_constants.h"

CB_SPECIALISED void compress(void *state, const uint8_t *block)
{
    cb_sha256_block(state, block);
}

CB_NOINLINE void cb_sha256_parts(uint8_t digest[32], const cb_bytes *parts, size_t count)
{
    uint32_t state[8], buffer[16];

    CB_UNROLL
    for (size_t i = 0; i < 8; i++)
        state[i] = sha256_initial[i];
    cb_hash_padded(state, compress, buffer, sizeof buffer, parts, count);
    CB_UNROLL
    for (size_t i = 0; i < 8; i++)
        cb_store32_be(digest + 4 * i, state[i]);
}

void cb_sha256(uint8_t digest[32], const uint8_t *message, size_t length)
{
    const cb_bytes whole = {message, length};

    cb_sha256_parts(digest, &whole, 1);
    cb_wipe(CB_SHA256_STACK_BYTES);
}
