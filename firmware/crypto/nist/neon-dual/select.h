/* Table scans, four words at a time. */
#ifndef CB_NIST_NEON_DUAL_SELECT_H
#define CB_NIST_NEON_DUAL_SELECT_H

#include <arm_neon.h>

#include "../../common/constant_time.h"
#include "../../common/unroll.h"
#include "../backend_api.h"

/* r = entry `index` of a table with `words` words in each. The last vector may overlap the one
 * before it. */
CB_SPECIALISED void scan(uint32_t *r, const uint32_t *table, int words, uint32_t index)
{
    const int vectors = (words + 3) / 4;
    uint32x4_t chosen[(2 * ELEMENT_WORDS + 3) / 4], ahead = vdupq_n_u32(index);

    CB_UNROLL
    for (int i = 0; i < vectors; i++)
        chosen[i] = vdupq_n_u32(0);
    for (int entry = 0; entry < ENTRIES; entry++, table += words) {
        const uint32x4_t wanted = vceqq_u32(ahead, vdupq_n_u32(0));

        CB_UNROLL
        for (int i = 0; i < vectors; i++) {
            const uint32x4_t part = vld1q_u32(table + (i < vectors - 1 ? 4 * i : words - 4));

            chosen[i] = vbslq_u32(wanted, part, chosen[i]);
        }
        ahead = vsubq_u32(ahead, vdupq_n_u32(1));
    }
    CB_UNROLL
    for (int i = 0; i < vectors; i++)
        vst1q_u32(r + (i < vectors - 1 ? 4 * i : words - 4), chosen[i]);
}

/* Limbs have signs, so the negative of an element at rest is at rest. */
CB_SPECIALISED void negate_if(element *r, uint32_t negate)
{
    const int32x2_t flip = vdup_n_s32((int32_t)cb_mask(negate));

    CB_UNROLL
    for (int i = 0; i < ELEMENT_WORDS; i += 2)
        vst1_s32(r->limb + i, vsub_s32(veor_s32(vld1_s32(r->limb + i), flip), flip));
}

void select_affine(affine *r, const affine table[ENTRIES], uint32_t index, uint32_t negate)
{
    scan((uint32_t *)r, (const uint32_t *)table, 2 * ELEMENT_WORDS, index);
    negate_if(&r->y, negate);
}

void select_stored(affine *r, const stored_point table[ENTRIES], uint32_t index, uint32_t negate)
{
    stored_point entry;

    scan((uint32_t *)&entry, (const uint32_t *)table, 2 * LIMBS, index);
    field_load(&r->x, entry.x);
    field_load(&r->y, entry.y);
    negate_if(&r->y, negate);
}

#endif
