/* STM32L4R5: the internal 16 MHz oscillator, and LPUART1 on PG7 and PG8. */
#include "registers.h"

#define IWDG_KR      REG32(0x40003000u)
#define IWDG_PR      REG32(0x40003004u)
#define IWDG_RLR     REG32(0x40003008u)
#define IWDG_SR      REG32(0x4000300Cu)
#define PWR_CR2      REG32(0x40007004u)
#define PWR_CR5      REG32(0x40007080u)
#define LPUART_CR1   REG32(0x40008000u)
#define LPUART_BRR   REG32(0x4000800Cu)
#define LPUART_ISR   REG32(0x4000801Cu)
#define LPUART_ICR   REG32(0x40008020u)
#define LPUART_RDR   REG32(0x40008024u)
#define LPUART_TDR   REG32(0x40008028u)
#define RCC_CR       REG32(0x40021000u)
#define RCC_CFGR     REG32(0x40021008u)
#define RCC_PLLCFGR  REG32(0x4002100Cu)
#define RCC_APB1ENR1 REG32(0x40021058u)
#define RCC_APB1ENR2 REG32(0x4002105Cu)
#define RCC_CSR      REG32(0x40021094u)
#define FLASH_ACR    REG32(0x40022000u)
#define GPIOG_MODER  REG32(0x48001800u)
#define GPIOG_PUPDR  REG32(0x4800180Cu)
#define GPIOG_AFRL   REG32(0x48001820u)
#define GPIOG_AFRH   REG32(0x48001824u)
#define CHIP_ID      REG32(0xE0042000u) /* DBGMCU_IDCODE */

#define GATE_PWR     (1u << 28)
#define GATE_LPUART1 (1u << 0)
#define GATE_GPIOG   (1u << 6)

#define HSI_ON         (1u << 8)
#define HSI_READY      (1u << 10)
#define PLL_ON         (1u << 24)
#define PLL_READY      (1u << 25)
#define PLL_FROM_HSI   2u
#define PLL_R_ON       (1u << 24)
#define SOURCE_PLL     3u
#define AHB_HALVED     (8u << 4)
#define PORT_G_POWERED (1u << 9) /* IOSV */
#define NO_BOOST       (1u << 8) /* R1MODE */

#define FLASH_PREFETCH_AND_CACHES (7u << 8)
#define FLASH_WAIT_STATES         0xFu

#define UART_ENABLE   (1u << 0)
#define UART_BOTH     (3u << 2)
#define UART_OVERRUN  (1u << 3) /* in ISR, and in ICR to clear it */
#define UART_RX_READY (1u << 5)
#define UART_TX_DONE  (1u << 6)
#define UART_TX_EMPTY (1u << 7)

#define RESET_CLEAR    (1u << 23)
#define RESET_BROWNOUT (1u << 27)
#define RESET_SOFTWARE (1u << 28)
#define RESET_WATCHDOG (1u << 29)

/* The PLL takes 8 MHz in, and its VCO must run between 64 and 344 MHz. */
#define INTERNAL_HZ 16000000u
#define CORE_MHZ    BOARD_CLOCK_MHZ
#define PLL_M       2u
#define PLL_R       (CORE_MHZ <= 40 ? 8u : 2u)
#define PLL_N       (CORE_MHZ * PLL_R / 8u)
#define WAIT_STATES ((CORE_MHZ - 1u) / 20u)
#if CORE_MHZ < 8 || CORE_MHZ > 120 || CORE_MHZ % 4 != 0
#error "the STM32L4R5 driver sets clocks from 8 to 120 MHz, in steps of 4"
#endif

static const char *reset_cause;

/* Above 80 MHz the regulator needs its boost, and the core must start at half its clock. */
static void start_clock(void)
{
    const uint32_t first_step = CORE_MHZ > 80 ? AHB_HALVED : 0;

    RCC_CFGR = first_step;
    if (CORE_MHZ > 80)
        PWR_CR5 &= ~NO_BOOST;
    FLASH_ACR = (FLASH_ACR & ~FLASH_WAIT_STATES) | FLASH_PREFETCH_AND_CACHES | WAIT_STATES;
    while ((FLASH_ACR & FLASH_WAIT_STATES) != WAIT_STATES) {
    }

    RCC_CR |= HSI_ON;
    while (!(RCC_CR & HSI_READY)) {
    }
    RCC_PLLCFGR = PLL_FROM_HSI | (PLL_M - 1u) << 4 | PLL_N << 8 | (PLL_R / 2u - 1u) << 25;
    RCC_CR |= PLL_ON;
    RCC_PLLCFGR |= PLL_R_ON;
    while (!(RCC_CR & PLL_READY)) {
    }

    RCC_CFGR = first_step | SOURCE_PLL;
    while ((RCC_CFGR >> 2 & 3u) != SOURCE_PLL) {
    }
    wait_microseconds(1);
    RCC_CFGR = SOURCE_PLL;
}

/* After reset the LPUART runs from APB1, with 8 data bits, no parity and one stop bit. */
static void start_uart(void)
{
    PWR_CR2 |= PORT_G_POWERED;
    open_gates(&RCC_AHB2ENR, GATE_GPIOG);
    open_gates(&RCC_APB1ENR2, GATE_LPUART1);

    GPIOG_AFRL = 8u << 4 * 7;
    GPIOG_AFRH = 8u;
    GPIOG_PUPDR = 1u << 2 * 7 | 1u << 2 * 8;
    GPIOG_MODER &= ~(1u << 2 * 7 | 1u << 2 * 8); /* from analogue to their function */
    LPUART_BRR = (256ull * CORE_MHZ * 1000000u + BOARD_BAUD / 2u) / BOARD_BAUD;
    LPUART_CR1 = UART_BOTH;
    LPUART_CR1 = UART_BOTH | UART_ENABLE;
}

/* The watchdog's oscillator runs at about 32 kHz, and is divided by 256. */
static void start_watchdog(void)
{
    IWDG_KR = 0xCCCCu;
    IWDG_KR = 0x5555u;
    IWDG_PR = 6u;
    IWDG_RLR = BOARD_WATCHDOG_SECONDS * 32000u / 256u;
    while (IWDG_SR != 0) {
    }
    board_feed_watchdog();
}

/* Every reset also pulls the pin low, so that flag is the last to be believed. */
static const char *take_reset_cause(void)
{
    const uint32_t flags = RCC_CSR;

    RCC_CSR = flags | RESET_CLEAR;
    if (flags & RESET_WATCHDOG)
        return "watchdog";
    if (flags & RESET_SOFTWARE)
        return "software";
    return flags & RESET_BROWNOUT ? "power" : "pin";
}

void board_init(void)
{
    reset_cause = take_reset_cause();
    open_gates(&RCC_APB1ENR1, GATE_PWR);
    start_clock();
    start_uart();
    start_watchdog();
}

void board_describe(struct board_state *state)
{
    const uint32_t pll = RCC_PLLCFGR;
    const uint32_t m = (pll >> 4 & 0xFu) + 1u, n = pll >> 8 & 0x7Fu, r = 2u * (pll >> 25 & 3u) + 2u;

    state->chip_id = CHIP_ID;
    state->clock_hz = INTERNAL_HZ / m * n / r;
    state->memory_control = FLASH_ACR;
    state->wait_states = state->memory_control & FLASH_WAIT_STATES;
    state->reset_cause = reset_cause;
}

/* Unlike on the STM32F4, reading the data does not clear an overrun. */
int board_receive(void)
{
    const uint32_t status = LPUART_ISR;

    if (status & UART_OVERRUN)
        LPUART_ICR = UART_OVERRUN;
    return status & UART_RX_READY ? (int)(LPUART_RDR & 0xFFu) : -1;
}

void board_send(uint8_t byte)
{
    while (!(LPUART_ISR & UART_TX_EMPTY)) {
    }
    LPUART_TDR = byte;
}

void board_drain(void)
{
    while (!(LPUART_ISR & UART_TX_DONE)) {
    }
}

void board_feed_watchdog(void)
{
    IWDG_KR = 0xAAAAu;
}
