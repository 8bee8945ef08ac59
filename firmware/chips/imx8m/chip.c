/* i.MX8M Quad with UART1. Clocks, DDR, pins and baud rate are the boot loader's. */
#include "hal.h"
#include "level.h"

#define WDOG1_SERVICE   REG16(0x30280002u)
#define ARM_PLL_CFG0    REG32(0x30360028u)
#define ARM_PLL_CFG1    REG32(0x3036002Cu)
#define DIGPROG         REG32(0x3036006Cu)
#define FRAC_PLLOUT_DIV REG32(0x30360078u)
#define A53_CLOCK_ROOT  REG32(0x30388000u)
#define CORE_SEL_CFG    REG32(0x30389880u)
#define UART1_RECEIVE   REG32(0x30860000u)
#define UART1_TRANSMIT  REG32(0x30860040u)
#define UART1_CONTROL1  REG32(0x30860080u)
#define UART1_CONTROL2  REG32(0x30860084u)
#define UART1_STATUS2   REG32(0x30860098u)
#define UART1_TEST      REG32(0x308600B4u)

#define UART_ENABLE      1u
#define UART_ENABLE_BOTH 0x6u
#define UART_RX_READY    1u
#define UART_TX_DONE     (1u << 3)
#define UART_TX_FULL     (1u << 4)

#define PLL_BYPASS    (1u << 14)
#define CORE_FROM_PLL (1u << 24)

#define MHZ 1000000u

void board_init(void)
{
    UART1_CONTROL2 |= UART_ENABLE_BOTH;
    UART1_CONTROL1 = UART_ENABLE;
}

static uint32_t arm_pll_hz(void)
{
    const uint32_t dividers = ARM_PLL_CFG0, feedback = ARM_PLL_CFG1;
    const uint64_t reference = (dividers >> 16 & 3u) == 0 ? 25 * MHZ : 27 * MHZ;
    const uint64_t factor = ((feedback & 0x7Fu) + 1u) << 24 | (feedback >> 7 & 0xFFFFFFu);

    if (dividers & PLL_BYPASS)
        return (uint32_t)reference;

    const uint64_t oscillator = 8 * reference * factor / ((dividers >> 5 & 0x3Fu) + 1u) >> 24;

    return (uint32_t)(oscillator / (2u * ((dividers & 0x1Fu) + 1u)) /
                      ((FRAC_PLLOUT_DIV >> 20 & 7u) + 1u));
}

/* 0 if the core runs from the audio PLL or system PLL 3, whose rates are not fixed. */
static uint32_t core_hz(void)
{
    const uint32_t pll = arm_pll_hz(), root = A53_CLOCK_ROOT;
    const uint32_t sources[8] = {25 * MHZ, pll, 500 * MHZ, 1000 * MHZ, 800 * MHZ, 400 * MHZ};

    return CORE_SEL_CFG & CORE_FROM_PLL ? pll : sources[root >> 24 & 7u] / ((root & 7u) + 1u);
}

void board_describe(struct board_state *state)
{
    state->chip_id = DIGPROG;
    state->clock_hz = core_hz();
    state->wait_states = 0;
    state->memory_control = (uint32_t)READ_AT_THIS_LEVEL(sctlr);
    state->reset_cause = "software";
}

int board_receive(void)
{
    return UART1_STATUS2 & UART_RX_READY ? (int)(UART1_RECEIVE & 0xFFu) : -1;
}

void board_send(uint8_t byte)
{
    while (UART1_TEST & UART_TX_FULL) {
    }
    UART1_TRANSMIT = byte;
}

void board_drain(void)
{
    while (!(UART1_STATUS2 & UART_TX_DONE)) {
    }
}

/* The firmware never starts WDOG1, but U-Boot may have, and nothing can stop it again. */
void board_feed_watchdog(void)
{
    WDOG1_SERVICE = 0x5555u;
    WDOG1_SERVICE = 0xAAAAu;
}
