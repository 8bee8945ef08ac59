/* FourQ's build options. */
#ifndef CB_FOURQ_OPTIONS_H
#define CB_FOURQ_OPTIONS_H

#include "backend_api.h"

#ifdef CB_SMALL
#define CB_FOURQ_DEFAULT(fast, small) small
#else
#define CB_FOURQ_DEFAULT(fast, small) fast
#endif

/*
 * The fixed-base comb: v tables of 2^(w - 1) entries, of 96 bytes each. host/generators/fourq/
 * tables.py lists the pairs that have a table. Longa's paper has w = 5 and v = 5.
 */
#ifndef CB_FOURQ_COMB_W
#ifdef CB_FOURQ_WIDE_COMB
#define CB_FOURQ_COMB_W CB_FOURQ_DEFAULT(5, 4)
#else
#define CB_FOURQ_COMB_W 4
#endif
#endif
#ifndef CB_FOURQ_COMB_V
#define CB_FOURQ_COMB_V (CB_FOURQ_COMB_W == 5 ? 10 : CB_FOURQ_DEFAULT(16, 4))
#endif

/* The double-scalar windows. That of G takes 96 2^w bytes of flash, that of Q 128 2^w of stack. */
#ifndef CB_FOURQ_WINDOW_G
#define CB_FOURQ_WINDOW_G CB_FOURQ_DEFAULT(8, 4)
#endif
#ifndef CB_FOURQ_WINDOW_Q
#define CB_FOURQ_WINDOW_Q 4
#endif

#if CB_FOURQ_COMB_W < 4 || CB_FOURQ_COMB_W > 5
#error "CB_FOURQ_COMB_W must be 4 or 5"
#endif
#if CB_FOURQ_WINDOW_G < 2 || CB_FOURQ_WINDOW_G > 8 || CB_FOURQ_WINDOW_Q < 2 || CB_FOURQ_WINDOW_Q > 6
#error "CB_FOURQ_WINDOW_G must be 2 to 8, and CB_FOURQ_WINDOW_Q 2 to 6"
#endif

#endif
