/* For a chip whose driver has no source of noise. */
#include "hal.h"

__attribute__((weak)) enum board_noise board_read_noise(uint8_t *samples, size_t count)
{
    (void)samples;
    (void)count;
    return BOARD_NOISE_NONE;
}
