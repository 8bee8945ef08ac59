/* Repeated squaring, one call at a time. backend_api.h has the contract. */
#include "../backend_api.h"

#ifndef CB_CURVE25519_HAS_SQR_TIMES

void cb_f25519_sqr_times(cb_f25519 *r, const cb_f25519 *a, unsigned count)
{
    cb_f25519_sqr(r, a);
    while (--count > 0)
        cb_f25519_sqr(r, r);
}

#endif
