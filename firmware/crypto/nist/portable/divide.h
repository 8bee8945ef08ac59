/* Division with the portable kernels. */
#ifndef CB_NIST_PORTABLE_DIVIDE_H
#define CB_NIST_PORTABLE_DIVIDE_H

#include "../../common/divsteps.h"
#include "../../common/wipe.h"
#include "../backend_api.h"

#ifndef CB_NIST_HAS_DIVIDE

static CB_NOINLINE void apply(int32_t *pair, const cb_transition *matrix)
{
    cb_divsteps_transform(pair, matrix, NULL, 0, CB_LIMBS30(BITS));
}

static CB_NOINLINE void apply_mod(int32_t *pair, const cb_transition *matrix,
                                  const int32_t *modulus)
{
    cb_divsteps_transform(pair, matrix, modulus, 1, CB_LIMBS30(BITS));
}

CB_NOINLINE void divide(uint32_t r[LIMBS], const uint32_t numerator[LIMBS],
                        const uint32_t denominator[LIMBS], const uint32_t modulus[LIMBS])
{
    const cb_divstep_kernels kernels = {cb_divsteps, apply, apply_mod};
    int32_t work[CB_DIVIDE_WORDS(BITS)];

    cb_divide(r, numerator, denominator, modulus, work, kernels, BITS, CB_LIMBS30(BITS),
              CB_DIVSTEP_ROUNDS(BITS));
}

#endif
#endif
