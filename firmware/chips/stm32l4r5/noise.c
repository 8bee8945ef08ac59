/* Noise from ADC1 on PA3, which is its channel 8, and analogue after reset. Leave it unconnected.
 */
#include "registers.h"

#define ADC_ISR  REG32(0x50040000u)
#define ADC_CR   REG32(0x50040008u)
#define ADC_SQR1 REG32(0x50040030u)
#define ADC_DR   REG32(0x50040040u)
#define ADC_CCR  REG32(0x50040308u)

#define GATE_GPIOA (1u << 0)
#define GATE_ADC   (1u << 13) /* also its bit in the reset register */

#define ADC_READY     (1u << 0)
#define ADC_CONVERTED (1u << 2)
#define ADC_ENABLE    (1u << 0)
#define ADC_START     (1u << 2)
#define ADC_REGULATOR (1u << 28)
#define ADC_AHB_BY_4  (3u << 16)
#define CHANNEL       8u

/* A conversion takes 15 ADC clocks, which is 60 core cycles. A poll takes several. */
#define MAX_POLLS 10000u

/* A bit that starts something is cleared by the ADC, and writing zero to it does nothing. */
static bool command(uint32_t action, uint32_t done)
{
    ADC_CR = ADC_REGULATOR | action;
    for (unsigned polls = 0; polls < MAX_POLLS; polls++)
        if (ADC_ISR & done)
            return true;
    return false;
}

/* The rest stays as after reset: single conversions of 12 bits, with the shortest sampling time. */
static bool start_adc(void)
{
    open_gates(&RCC_AHB2ENR, GATE_GPIOA | GATE_ADC);
    ADC_CCR = ADC_AHB_BY_4;
    ADC_CR = 0; /* ends deep power-down */
    ADC_CR = ADC_REGULATOR;
    wait_microseconds(20);
    ADC_SQR1 = CHANNEL << 6;
    return command(ADC_ENABLE, ADC_READY);
}

enum board_noise board_read_noise(uint8_t *samples, size_t count)
{
    const bool ready = start_adc();
    size_t done = 0;

    while (ready && done < count && command(ADC_START, ADC_CONVERTED))
        samples[done++] = (uint8_t)ADC_DR; /* this clears the flag */
    RCC_AHB2RSTR |= GATE_ADC;
    RCC_AHB2RSTR &= ~GATE_ADC;
    return done == count ? BOARD_NOISE_READ : BOARD_NOISE_TIMEOUT;
}
