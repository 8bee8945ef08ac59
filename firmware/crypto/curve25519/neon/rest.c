/* The portable routines that backend.h leaves to C, compiled together to set where they lie. */
#include "../portable/ladder.c"
#include "../portable/sqr_times.c"

#include "../portable/edwards.c"
