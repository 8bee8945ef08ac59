/* Noise from ADC0 on PTB0, the Teensy's pin 16 (A2). Leave the pin unconnected. */
#include "hal.h"

#define ADC0_SC1A  REG32(0x4003B000u)
#define ADC0_CFG1  REG32(0x4003B008u)
#define ADC0_CFG2  REG32(0x4003B00Cu)
#define ADC0_RA    REG32(0x4003B010u)
#define ADC0_SC2   REG32(0x4003B020u)
#define ADC0_SC3   REG32(0x4003B024u)
#define SIM_SCGC5  REG32(0x40048038u)
#define SIM_SCGC6  REG32(0x4004803Cu)
#define PORTB_PCR0 REG32(0x4004A000u)

#define SCGC5_PORTB   (1u << 10)
#define SCGC6_ADC0    (1u << 27)
#define CFG1_BUS_BY_8 (3u << 5)
#define CFG1_16_BITS  (3u << 2)
#define SC1_COMPLETE  0x80u
#define PTB0_CHANNEL  8u
#define NO_CHANNEL    31u /* switches the converter off */

/* A conversion takes about 30 ADC clocks, at most 500 core cycles. A poll takes several. */
#define MAX_POLLS 10000u

/* Calibration is left out: it corrects gain and offset, and neither matters here. */
static void start_adc(void)
{
    SIM_SCGC5 |= SCGC5_PORTB;
    SIM_SCGC6 |= SCGC6_ADC0;
    (void)SIM_SCGC6; /* the write must have landed, since an access without a clock faults */

    PORTB_PCR0 = 0;                           /* analogue, no pull */
    ADC0_CFG1 = CFG1_BUS_BY_8 | CFG1_16_BITS; /* 3 to 6 MHz, of the 2 to 12 that 16 bits allow */
    ADC0_CFG2 = 0;
    ADC0_SC2 = 0; /* started by software, against the supply */
    ADC0_SC3 = 0; /* no averaging, which would remove the noise */
}

static bool convert(uint8_t *sample)
{
    ADC0_SC1A = PTB0_CHANNEL; /* this clears the flag and starts the conversion */
    for (unsigned polls = 0; polls < MAX_POLLS; polls++) {
        if (ADC0_SC1A & SC1_COMPLETE) {
            *sample = (uint8_t)ADC0_RA;
            return true;
        }
    }
    return false;
}

enum board_noise board_read_noise(uint8_t *samples, size_t count)
{
    size_t done = 0;

    start_adc();
    while (done < count && convert(&samples[done]))
        done++;
    ADC0_SC1A = NO_CHANNEL;
    return done == count ? BOARD_NOISE_READ : BOARD_NOISE_TIMEOUT;
}
