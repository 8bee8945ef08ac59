/* STM32F4: the internal oscillator, and the USART and pins that the board names. */
#include <libopencm3/stm32/flash.h>
#include <libopencm3/stm32/gpio.h>
#include <libopencm3/stm32/iwdg.h>
#include <libopencm3/stm32/rcc.h>
#include <libopencm3/stm32/usart.h>

#include "hal.h"
#include "pins.h"

/* It runs from reset, whatever crystal is fitted. Its error of 1% changes no count of cycles. */
#define INTERNAL_HZ 16000000u
#define CHIP_ID     REG32(0xE0042000u) /* DBGMCU_IDCODE */

/* The PLL takes 1 MHz in, and its VCO must run between 192 and 432 MHz. Q gives at most 48 MHz. */
#define CORE_MHZ BOARD_CLOCK_MHZ
#define PLL_M    16u
#define PLL_P    (CORE_MHZ <= 54 ? 8u : CORE_MHZ <= 72 ? 6u : CORE_MHZ <= 108 ? 4u : 2u)
#define PLL_N    (CORE_MHZ * PLL_P)
#define PLL_Q    ((PLL_N + 47u) / 48u)
#if CORE_MHZ < 24 || CORE_MHZ > 180
#error "the STM32F4 driver sets clocks from 24 to 180 MHz"
#endif

/*
 * These limits suit every STM32F4 at 2.7 V or more: 30 MHz a wait state, and buses of 42 and 84.
 * The parts that reach 180 MHz allow buses of 45 and 90.
 */
#define WAIT_STATES ((CORE_MHZ - 1u) / 30u)
#define APB1_DIVIDE (CORE_MHZ <= 42 ? 1u : CORE_MHZ <= 84 ? 2u : 4u)
#define APB2_DIVIDE (CORE_MHZ <= 84 ? 1u : 2u)

#define POWER_CONTROL     REG32(0x40007000u)
#define POWER_STATUS      REG32(0x40007004u)
#define VOLTAGE_SCALE_1   (1u << 14) /* each of these is the same bit in both registers */
#define OVER_DRIVE        (1u << 16)
#define OVER_DRIVE_SWITCH (1u << 17)

#define JOIN(a, b)   a##b
#define NAME(a, b)   JOIN(a, b)
#define UART         NAME(USART, BOARD_USART)
#define UART_PORT    NAME(GPIO, BOARD_USART_PORT)
#define UART_PINS    (1u << BOARD_TX_PIN | 1u << BOARD_RX_PIN)
#define UART_ON_APB2 (BOARD_USART == 1 || BOARD_USART == 6)

static const char *reset_cause;

static uint32_t bus_setting(unsigned divide)
{
    if (divide == 1)
        return RCC_CFGR_PPRE_DIV_NONE;
    return divide == 2 ? RCC_CFGR_PPRE_DIV_2 : RCC_CFGR_PPRE_DIV_4;
}

static void raise_power(uint32_t setting)
{
    POWER_CONTROL |= setting;
    while (!(POWER_STATUS & setting)) {
    }
}

static void start_clock(void)
{
    /*
     * The scale may change only while the PLL is off. The STM32F411 starts in scale 2, which ends
     * at 84 MHz. Where the field has a second bit, that is set after reset.
     */
    if (CORE_MHZ > 84) {
        rcc_periph_clock_enable(RCC_PWR);
        __asm__ volatile("dsb" ::: "memory");
        POWER_CONTROL |= VOLTAGE_SCALE_1;
    }
    rcc_set_hpre(RCC_CFGR_HPRE_DIV_NONE);
    rcc_set_ppre1(bus_setting(APB1_DIVIDE));
    rcc_set_ppre2(bus_setting(APB2_DIVIDE));
    rcc_set_main_pll_hsi(PLL_M, PLL_N, PLL_P, PLL_Q, 0);
    rcc_osc_on(RCC_PLL);
    rcc_wait_for_osc_ready(RCC_PLL);
    while (CORE_MHZ > 84 && !(POWER_STATUS & VOLTAGE_SCALE_1)) {
    }
    if (CORE_MHZ > 168) {
        raise_power(OVER_DRIVE);
        raise_power(OVER_DRIVE_SWITCH);
    }

    /* The wait states must be in force before the clock rises. */
    flash_set_ws(WAIT_STATES);
    flash_icache_enable();
    flash_dcache_enable();
    flash_prefetch_enable();
    while ((FLASH_ACR & 0xFu) != WAIT_STATES) {
    }

    rcc_set_sysclk_source(RCC_CFGR_SW_PLL);
    while ((RCC_CFGR >> 2 & 3u) != RCC_CFGR_SWS_PLL) {
    }
    if (UART_ON_APB2)
        rcc_apb2_frequency = CORE_MHZ * 1000000u / APB2_DIVIDE;
    else
        rcc_apb1_frequency = CORE_MHZ * 1000000u / APB1_DIVIDE;
}

static void start_uart(void)
{
    rcc_periph_clock_enable(NAME(RCC_GPIO, BOARD_USART_PORT));
    rcc_periph_clock_enable(NAME(RCC_USART, BOARD_USART));
    __asm__ volatile("dsb" ::: "memory"); /* a peripheral wakes two bus cycles after its gate */

    gpio_set_af(UART_PORT, BOARD_USART == 6 ? GPIO_AF8 : GPIO_AF7, UART_PINS);
    gpio_mode_setup(UART_PORT, GPIO_MODE_AF, GPIO_PUPD_PULLUP, UART_PINS);
    usart_set_baudrate(UART, BOARD_BAUD);
    usart_set_databits(UART, 8);
    usart_set_stopbits(UART, USART_STOPBITS_1);
    usart_set_parity(UART, USART_PARITY_NONE);
    usart_set_flow_control(UART, USART_FLOWCONTROL_NONE);
    usart_set_mode(UART, USART_MODE_TX_RX);
    usart_enable(UART);
}

/* The watchdog's oscillator is nominally 32 kHz, but may run anywhere from 17 to 47 kHz. */
static void start_watchdog(void)
{
    IWDG_KR = IWDG_KR_START;
    IWDG_KR = IWDG_KR_UNLOCK;
    IWDG_PR = IWDG_PR_DIV256;
    IWDG_RLR = BOARD_WATCHDOG_SECONDS * 32000u / 256u;
    while (IWDG_SR != 0) {
    }
    board_feed_watchdog();
}

/* Every reset also pulls the pin low, so that flag is the last to be believed. */
static const char *take_reset_cause(void)
{
    const uint32_t flags = RCC_CSR;

    RCC_CSR = flags | RCC_CSR_RMVF;
    if (flags & RCC_CSR_IWDGRSTF)
        return "watchdog";
    if (flags & RCC_CSR_SFTRSTF)
        return "software";
    return flags & (RCC_CSR_PORRSTF | RCC_CSR_BORRSTF) ? "power" : "pin";
}

void board_init(void)
{
    reset_cause = take_reset_cause();
    start_clock();
    start_uart();
    start_watchdog();
}

void board_describe(struct board_state *state)
{
    const uint32_t pll = RCC_PLLCFGR;
    const uint32_t m = pll & 0x3Fu, n = pll >> 6 & 0x1FFu, p = 2u * ((pll >> 16 & 3u) + 1u);

    state->chip_id = CHIP_ID;
    state->clock_hz = INTERNAL_HZ / m * n / p;
    state->memory_control = FLASH_ACR;
    state->wait_states = state->memory_control & 0xFu;
    state->reset_cause = reset_cause;
}

/* Reading the status and then the data also clears an overrun. */
int board_receive(void)
{
    return USART_SR(UART) & (USART_SR_RXNE | USART_SR_ORE) ? usart_recv(UART) & 0xFF : -1;
}

void board_send(uint8_t byte)
{
    usart_send_blocking(UART, byte);
}

void board_drain(void)
{
    while (!(USART_SR(UART) & USART_SR_TC)) {
    }
}

void board_feed_watchdog(void)
{
    IWDG_KR = IWDG_KR_RESET;
}
