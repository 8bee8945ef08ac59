/*
 * An element as ten signed limbs in radix 2^26, real and imaginary in turn, as in FourQNEON.
 *
 * Every routine gives limbs from -2^13 to 2^26 + 2^13, or to 2^24 + 2^13 for the top two. A point's
 * e and h are left uncarried, at up to three times that size and of either sign, which only
 * cb_fp2_mul and the point formulas take. host/generators/fourq checks all of this.
 */
#ifndef CB_FOURQ_BACKEND_H
#define CB_FOURQ_BACKEND_H

#include <stdint.h>

#include "switches.h"

typedef struct {
    _Alignas(16) int32_t limb[10];
} cb_fp2;

#define CB_FOURQ_HAS_ELEMENT
#define CB_FOURQ_HAS_FIELD
#define CB_FOURQ_HAS_FORMULAS
#define CB_FOURQ_HAS_SELECT
#ifndef CB_SMALL
#define CB_FOURQ_HAS_ROUND
#endif
#if CB_FOURQ_WHOLE_FORMULAS
#define CB_FOURQ_HAS_ADD_PROJECTIVE
#endif
#if CB_FOURQ_CORE_SCANS
#define CB_FOURQ_HAS_SCANNING_FORMULAS
#endif

/* Scans cost less here than elsewhere, so the comb is wider. */
#define CB_FOURQ_WIDE_COMB

#endif
