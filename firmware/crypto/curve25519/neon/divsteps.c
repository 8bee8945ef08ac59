/* Arranges inversion's numbers for NEON. backend_api.h has the contract. */
#include "../backend_api.h"

#ifdef CB_CURVE25519_HAS_DIVSTEP_ROUNDS

/* (f, d) and (g, e), limb by limb. Here a limb is not stored times four. */
typedef struct {
    _Alignas(8) int32_t limb[2][9][2];
} lanes;

/* Takes the rounds, and stores only f and d. */
void cb_divsteps_in_lanes(lanes *state, int rounds);

void cb_divsteps_rounds(cb_signed30 fg[2], cb_signed30 de[2], int rounds)
{
    lanes state;

    for (int i = 0; i < 9; i++) {
        for (int row = 0; row < 2; row++) {
            state.limb[row][i][0] = fg[row].limb[i] >> 2;
            state.limb[row][i][1] = de[row].limb[i] >> 2;
        }
    }
    cb_divsteps_in_lanes(&state, rounds);
    for (int i = 0; i < 9; i++) {
        fg[0].limb[i] = 4 * state.limb[0][i][0];
        de[0].limb[i] = 4 * state.limb[0][i][1];
    }
}

#endif
