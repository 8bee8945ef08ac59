/* STM32F401 Discovery: the internal oscillator, and USART2 on PA2 (TX) and PA3 (RX). */
#include <libopencm3/stm32/flash.h>
#include <libopencm3/stm32/gpio.h>
#include <libopencm3/stm32/iwdg.h>
#include <libopencm3/stm32/rcc.h>
#include <libopencm3/stm32/usart.h>

#include "hal.h"

/* It runs from reset, whatever crystal is fitted. Its error of 1% changes no count of cycles. */
#define INTERNAL_HZ 16000000u
#define CHIP_ID     REG32(0xE0042000u) /* DBGMCU_IDCODE */

/* The PLL takes 1 MHz in, and its VCO must run between 192 and 432 MHz. APB1 stops at 42 MHz. */
#define PLL_M 16u
#if BOARD_CLOCK_MHZ == 24
#define PLL_N        192u
#define PLL_P        8u
#define PLL_Q        4u
#define WAIT_STATES  0u
#define APB1_SETTING RCC_CFGR_PPRE_DIV_NONE
#define APB1_HZ      24000000u
#elif BOARD_CLOCK_MHZ == 84
#define PLL_N        336u
#define PLL_P        4u
#define PLL_Q        7u
#define WAIT_STATES  2u
#define APB1_SETTING RCC_CFGR_PPRE_DIV_2
#define APB1_HZ      42000000u
#else
#error "the STM32F401 runs at 24 or 84 MHz"
#endif

static const char *reset_cause;

static void start_clock(void)
{
    rcc_set_hpre(RCC_CFGR_HPRE_DIV_NONE);
    rcc_set_ppre1(APB1_SETTING);
    rcc_set_ppre2(RCC_CFGR_PPRE_DIV_NONE);
    rcc_set_main_pll_hsi(PLL_M, PLL_N, PLL_P, PLL_Q, 0);
    rcc_osc_on(RCC_PLL);
    rcc_wait_for_osc_ready(RCC_PLL);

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
    rcc_apb1_frequency = APB1_HZ;
}

static void start_uart(void)
{
    rcc_periph_clock_enable(RCC_GPIOA);
    rcc_periph_clock_enable(RCC_USART2);
    __asm__ volatile("dsb" ::: "memory"); /* a peripheral wakes two bus cycles after its gate */

    gpio_set_af(GPIOA, GPIO_AF7, GPIO2 | GPIO3);
    gpio_mode_setup(GPIOA, GPIO_MODE_AF, GPIO_PUPD_PULLUP, GPIO2 | GPIO3);
    usart_set_baudrate(USART2, BOARD_BAUD);
    usart_set_databits(USART2, 8);
    usart_set_stopbits(USART2, USART_STOPBITS_1);
    usart_set_parity(USART2, USART_PARITY_NONE);
    usart_set_flow_control(USART2, USART_FLOWCONTROL_NONE);
    usart_set_mode(USART2, USART_MODE_TX_RX);
    usart_enable(USART2);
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
    return USART_SR(USART2) & (USART_SR_RXNE | USART_SR_ORE) ? usart_recv(USART2) & 0xFF : -1;
}

void board_send(uint8_t byte)
{
    usart_send_blocking(USART2, byte);
}

void board_drain(void)
{
    while (!(USART_SR(USART2) & USART_SR_TC)) {
    }
}

void board_feed_watchdog(void)
{
    IWDG_KR = IWDG_KR_RESET;
}
