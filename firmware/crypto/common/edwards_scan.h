/* The scan of a table of Edwards points. The index, the flip and the entries are secret. */
#ifndef CB_EDWARDS_SCAN_H
#define CB_EDWARDS_SCAN_H

#include "constant_time.h"

/*
 * r = table[index], for entries of three elements of eight limbs, reading all of them. Where `flip`
 * is all ones, the first two elements are exchanged and the bits of the third are inverted.
 * The index is below `entries`, which is at most 32. No overlap.
 */
#define CB_EDWARDS_SCAN(r, table, entries, index, flip)                                            \
    for (int limb = 0; limb < 8; limb++) {                                                         \
        uint32_t sum = 0, difference = 0, product = 0;                                             \
                                                                                                   \
        for (uint32_t entry = 0; entry < (entries); entry++) {                                     \
            const uint32_t mask = cb_mask(1u << (index) >> entry & 1u);                            \
                                                                                                   \
            sum |= mask & (table)[entry].sum.limb[limb];                                           \
            difference |= mask & (table)[entry].difference.limb[limb];                             \
            product |= mask & (table)[entry].product.limb[limb];                                   \
        }                                                                                          \
        (r)->sum.limb[limb] = sum ^ ((flip) & (sum ^ difference));                                 \
        (r)->difference.limb[limb] = difference ^ ((flip) & (sum ^ difference));                   \
        (r)->product.limb[limb] = product ^ (flip);                                                \
    }

#endif
