/* Noise from ADC1 on one of PA0 to PA7, whose channel has the same number. Leave it unconnected. */
#include <libopencm3/stm32/adc.h>
#include <libopencm3/stm32/gpio.h>
#include <libopencm3/stm32/rcc.h>

#include "hal.h"
#include "pins.h"

/* A conversion takes 15 ADC clocks, which is 60 or 120 core cycles. A poll takes several. */
#define MAX_POLLS 10000u

static void start_adc(void)
{
    uint8_t channel = BOARD_NOISE_PIN;

    rcc_periph_clock_enable(RCC_GPIOA);
    rcc_periph_clock_enable(RCC_ADC1);
    __asm__ volatile("dsb" ::: "memory"); /* a peripheral wakes two bus cycles after its gate */

    /*
     * APB2 / 4 is 6 to 22.5 MHz, and the ADC allows 0.6 to 36. The rest stays as after reset:
     * single conversions of 12 bits, with the shortest sampling time.
     */
    gpio_mode_setup(GPIOA, GPIO_MODE_ANALOG, GPIO_PUPD_NONE, 1u << BOARD_NOISE_PIN);
    adc_set_clk_prescale(ADC_CCR_ADCPRE_BY4);
    adc_set_regular_sequence(ADC1, 1, &channel);
    adc_power_on(ADC1);

    /* It needs 3 us to settle, and a turn of this loop takes more than one cycle. */
    for (unsigned i = 0; i < 10u * BOARD_CLOCK_MHZ; i++)
        __asm__ volatile("nop");
    ADC_SR(ADC1) = 0;
}

static bool convert(uint8_t *sample)
{
    /* Not adc_start_conversion_regular, which waits without a limit. */
    ADC_CR2(ADC1) |= ADC_CR2_SWSTART;
    for (unsigned polls = 0; polls < MAX_POLLS; polls++) {
        if (adc_eoc(ADC1)) {
            *sample = (uint8_t)adc_read_regular(ADC1); /* this clears the flag */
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
    adc_power_off(ADC1);
    return done == count ? BOARD_NOISE_READ : BOARD_NOISE_TIMEOUT;
}
