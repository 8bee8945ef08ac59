/* The ZedBoard's oscillator, from which the PLLs run. */
#define BOARD_REFERENCE_HZ 33333333u
