/* Built on the field routines of backend_api.h, whose ranges, aliasing and secrets hold. */
#ifndef CB_FOURQ_FIELD_H
#define CB_FOURQ_FIELD_H

#include "backend_api.h"

/* r = real + imaginary i */
void cb_fp2_set(cb_fp2 *r, uint32_t real, uint32_t imaginary);
/* r = a b */
void cb_fp2_mul_stored(cb_fp2 *r, const cb_fp2 *a, const cb_fp2_stored *b);
/* r = -a */
void cb_fp2_negate(cb_fp2 *r, const cb_fp2 *a);
/* r = a conj(a), which is real */
void cb_fp2_norm(cb_fp2 *r, const cb_fp2 *a);
/* r = a^(2^125 - 1), for a real a. Then a r is a square root of a or of -a. */
void cb_fp2_real_power(cb_fp2 *r, const cb_fp2 *a);
/* r = 1 / a, or 0 for a = 0 */
void cb_fp2_inv(cb_fp2 *r, const cb_fp2 *a);
/* 1 if a = b, else 0 */
uint32_t cb_fp2_equal(const cb_fp2 *a, const cb_fp2 *b);
/* 1 if a = 0, else 0 */
uint32_t cb_fp2_is_zero(const cb_fp2 *a);

/* To and from 32 bytes at any alignment. Decoding checks nothing. No overlap. */
void cb_fp2_decode(cb_fp2 *r, const uint8_t bytes[32]);
void cb_fp2_encode(uint8_t bytes[32], const cb_fp2 *a);

#endif
