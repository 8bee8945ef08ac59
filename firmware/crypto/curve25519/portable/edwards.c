/* Point formulas and the table scan over the field routines. backend_api.h has the contracts. */
#include "../../common/edwards_scan.h"
#include "../backend_api.h"
#include "../comb.h"

#ifndef CB_CURVE25519_HAS_FORMULAS
#define FIELD(name) cb_f25519_##name
#define CURVE(name) cb_edwards_##name
#define ELEMENT     cb_f25519
#include "../../common/edwards_formulas.inc"
#endif

#ifndef CB_CURVE25519_HAS_SELECT
void cb_edwards_select(cb_edwards_entry *r, const cb_edwards_entry *table, uint32_t index,
                       uint32_t negate)
{
    const uint32_t flip = cb_mask(negate);

    CB_EDWARDS_SCAN(r, table, CB_COMB_SCANNED, index, flip);
    r->product.limb[0] -= flip & 37u; /* 2p - t = ~t - 37; the table's limit rules out a borrow */
}
#endif
