/* Point formulas and table scans over the field routines. backend_api.h has the contracts. */
#include "../../common/edwards_scan.h"
#include "../backend_api.h"

#ifndef CB_FOURQ_HAS_FORMULAS
#define FIELD(name) cb_fp2_##name
#define CURVE(name) cb_fourq_##name
#define ELEMENT     cb_fp2
#include "../../common/edwards_formulas.inc"
#endif

#ifndef CB_FOURQ_HAS_SELECT
static void select_of(cb_fourq_entry *r, const cb_fourq_stored_entry *table, uint32_t entries,
                      uint32_t index, uint32_t negate)
{
    const uint32_t flip = cb_mask(negate);
    cb_fourq_stored_entry chosen;

    /* A stored component is below p, so p minus it is its 127 bits inverted. */
    CB_EDWARDS_SCAN(&chosen, table, entries, index, flip);
    chosen.product.limb[3] &= 0x7FFFFFFFu;
    chosen.product.limb[7] &= 0x7FFFFFFFu;
    cb_fp2_load(&r->sum, &chosen.sum);
    cb_fp2_load(&r->difference, &chosen.difference);
    cb_fp2_load(&r->product, &chosen.product);
}

#define SELECTOR(entries)                                                                          \
    void cb_fourq_select_of_##entries(cb_fourq_entry *r, const cb_fourq_stored_entry *table,       \
                                      uint32_t index, uint32_t negate)                             \
    {                                                                                              \
        select_of(r, table, entries, index, negate);                                               \
    }

SELECTOR(1)
SELECTOR(8)
SELECTOR(16)
#endif
