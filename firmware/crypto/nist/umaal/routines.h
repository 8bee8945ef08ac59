/* Division over the kernels in the assembly, which common/divsteps.h describes. */
#include "../../common/divsteps.h"
#include "../../common/wipe.h"
#include "../backend_api.h"

/* These come before it only to set where the code lies: see library.h. */
#include "../portable/forms.h"
#include "../portable/point.h"

#ifdef CB_NIST_HAS_DIVIDE
#include "../portable/select.h"

int32_t cb_nist_divsteps(cb_transition *matrix, int32_t zeta, uint32_t f, uint32_t g);
void GLOBAL(divsteps_apply)(int32_t *pair, const cb_transition *matrix);
void GLOBAL(divsteps_apply_mod)(int32_t *pair, const cb_transition *matrix, const int32_t *modulus);

CB_NOINLINE void divide(uint32_t r[LIMBS], const uint32_t numerator[LIMBS],
                        const uint32_t denominator[LIMBS], const uint32_t modulus[LIMBS])
{
    const cb_divstep_kernels kernels = {cb_nist_divsteps, GLOBAL(divsteps_apply),
                                        GLOBAL(divsteps_apply_mod)};
    int32_t work[CB_DIVIDE_WORDS(BITS)];

    cb_divide(r, numerator, denominator, modulus, work, kernels, BITS, CB_LIMBS30(BITS),
              CB_DIVSTEP_ROUNDS(BITS));
}

#endif
