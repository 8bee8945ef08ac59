/* Table scans in C, for the portable element. */
#ifndef CB_NIST_PORTABLE_SELECT_H
#define CB_NIST_PORTABLE_SELECT_H

#include "../../common/constant_time.h"
#include "../../common/unroll.h"
#include "../../common/wipe.h"
#include "../backend_api.h"

#ifndef CB_NIST_HAS_SELECT
CB_NOINLINE void select_affine(affine *r, const affine table[ENTRIES], uint32_t index,
                               uint32_t negate)
{
    const uint32_t *const words = (const uint32_t *)table, flip = cb_mask(negate);
    uint32_t masks[ENTRIES];
    element negative;

    for (uint32_t entry = 0; entry < ENTRIES; entry++)
        masks[entry] = cb_mask(cb_is_zero(entry ^ index));
    for (int i = 0; i < LIMBS; i++) {
        uint32_t x = 0, y = 0;

        CB_UNROLL
        for (int entry = 0; entry < ENTRIES; entry++) {
            x |= words[2 * LIMBS * entry + i] & masks[entry];
            y |= words[2 * LIMBS * entry + LIMBS + i] & masks[entry];
        }
        r->x.limb[i] = x;
        r->y.limb[i] = y;
        negative.limb[i] = 0;
    }
    field_sub(&negative, &negative, &r->y);
    for (int i = 0; i < LIMBS; i++)
        r->y.limb[i] ^= (r->y.limb[i] ^ negative.limb[i]) & flip;
}
#endif

#ifndef CB_NIST_HAS_ELEMENT
/* A stored point has the same words as an affine one. */
void select_stored(affine *r, const stored_point table[ENTRIES], uint32_t index, uint32_t negate)
{
    select_affine(r, (const affine *)table, index, negate);
}
#endif

#endif
