/*
 * The contract between SHA-2 and a back end, which provides both compression functions. As none is
 * optional, a back end has nothing to declare.
 *   ranges    any state; sums wrap by definition
 *   aliasing  the block has any alignment, and does not overlap the state
 *   secrets   both; no branch or address depends on either
 */
#ifndef CB_HASH_BACKEND_API_H
#define CB_HASH_BACKEND_API_H

#include <stdint.h>

/* One compression: FIPS 180-4, 6.2.2 and 6.4.2. */
void cb_sha256_block(uint32_t state[8], const uint8_t block[64]);
void cb_sha512_block(uint64_t state[8], const uint8_t block[128]);

/* These are there for the back end to use. */
extern const uint32_t cb_sha256_round_constants[64];
extern const uint64_t cb_sha512_round_constants[80];

#endif
