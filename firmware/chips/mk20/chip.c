/* Kinetis MK20DX256 with a 16 MHz crystal, and UART0 on PTB16 (RX) and PTB17 (TX). */
#include "hal.h"

#define FMC_PFB0CR   REG32(0x4001F004u)
#define SIM_SDID     REG32(0x40048024u)
#define SIM_SCGC4    REG32(0x40048034u)
#define SIM_SCGC5    REG32(0x40048038u)
#define SIM_CLKDIV1  REG32(0x40048044u)
#define PORTB_PCR16  REG32(0x4004A040u)
#define PORTB_PCR17  REG32(0x4004A044u)
#define WDOG_STCTRLH REG16(0x40052000u)
#define WDOG_TOVALH  REG16(0x40052004u)
#define WDOG_TOVALL  REG16(0x40052006u)
#define WDOG_REFRESH REG16(0x4005200Cu)
#define WDOG_PRESC   REG16(0x40052016u)
#define MCG_C1       REG8(0x40064000u)
#define MCG_C2       REG8(0x40064001u)
#define MCG_C5       REG8(0x40064004u)
#define MCG_C6       REG8(0x40064005u)
#define MCG_S        REG8(0x40064006u)
#define OSC_CR       REG8(0x40065000u)
#define UART0_BDH    REG8(0x4006A000u)
#define UART0_BDL    REG8(0x4006A001u)
#define UART0_C2     REG8(0x4006A003u)
#define UART0_S1     REG8(0x4006A004u)
#define UART0_D      REG8(0x4006A007u)
#define UART0_C4     REG8(0x4006A00Au)
#define PMC_REGSC    REG8(0x4007D002u)
#define RCM_SRS0     REG8(0x4007F000u)
#define RCM_SRS1     REG8(0x4007F001u)

#define MCG_S_OSCINIT0 0x02u
#define MCG_S_CLKST    0x0Cu
#define MCG_S_IREFST   0x10u
#define MCG_S_PLLST    0x20u
#define MCG_S_LOCK0    0x40u
#define CLKST_EXTERNAL 0x08u
#define CLKST_PLL      0x0Cu
#define UART_S1_OR     0x08u
#define UART_S1_RDRF   0x20u
#define UART_S1_TC     0x40u
#define UART_S1_TDRE   0x80u
#define PMC_ACKISO     0x08u
#define SCGC4_UART0    (1u << 10)
#define SCGC5_PORTB    (1u << 10)
#define PCR_UART       (3u << 8)
#define PCR_PULL_UP    3u

#define CRYSTAL_HZ 16000000u
#define CORE_HZ    (BOARD_CLOCK_MHZ * 1000000u)

/*
 * The PLL gives 16 MHz / PLL_DIVIDE * PLL_MULTIPLY, which is then divided for the core, the bus
 * (at most 50 MHz) and the flash (at most 25 MHz, here always 24). The FlexBus is not used, but
 * may not be faster than the bus, so it gets the same divisor.
 */
#if BOARD_CLOCK_MHZ == 24
enum {
    PLL_DIVIDE = 4,
    PLL_MULTIPLY = 24,
    CORE_DIVIDE = 4,
    BUS_DIVIDE = 4,
    FLASH_DIVIDE = 4
};
#elif BOARD_CLOCK_MHZ == 48
enum {
    PLL_DIVIDE = 4,
    PLL_MULTIPLY = 24,
    CORE_DIVIDE = 2,
    BUS_DIVIDE = 2,
    FLASH_DIVIDE = 4
};
#elif BOARD_CLOCK_MHZ == 72
enum {
    PLL_DIVIDE = 6,
    PLL_MULTIPLY = 27,
    CORE_DIVIDE = 1,
    BUS_DIVIDE = 2,
    FLASH_DIVIDE = 3
};
#else
#error "the MK20DX256 runs at 24, 48 or 72 MHz"
#endif

void board_unlock_watchdog(void);

static void wait_for_clock(uint8_t mask, uint8_t value)
{
    while ((MCG_S & mask) != value) {
    }
}

/* From the internal FLL to the crystal, to the crystal with the PLL locked, to the PLL. */
static void start_clock(void)
{
    if (PMC_REGSC & PMC_ACKISO) /* pins and oscillator stay frozen after a deep sleep */
        PMC_REGSC |= PMC_ACKISO;

    OSC_CR = 0x0A; /* 10 pF of load */
    MCG_C2 = 0x24; /* a crystal of 8 to 32 MHz */
    MCG_C1 = 0xA0; /* run from it; the FLL's reference is crystal / 512 */
    wait_for_clock(MCG_S_OSCINIT0, MCG_S_OSCINIT0);
    wait_for_clock(MCG_S_IREFST, 0);
    wait_for_clock(MCG_S_CLKST, CLKST_EXTERNAL);

    MCG_C5 = PLL_DIVIDE - 1;
    MCG_C6 = 0x40 | (PLL_MULTIPLY - 24);
    wait_for_clock(MCG_S_PLLST, MCG_S_PLLST);
    wait_for_clock(MCG_S_LOCK0, MCG_S_LOCK0);

    SIM_CLKDIV1 = (CORE_DIVIDE - 1u) << 28 | (BUS_DIVIDE - 1u) << 24 | (BUS_DIVIDE - 1u) << 20 |
                  (FLASH_DIVIDE - 1u) << 16;
    MCG_C1 = 0x20;
    wait_for_clock(MCG_S_CLKST, CLKST_PLL);
}

static void start_uart(void)
{
    /* The core clock over 16 times the baud rate, rounded to a 32nd. */
    const uint32_t divisor = (2u * CORE_HZ + BOARD_BAUD / 2u) / BOARD_BAUD;

    SIM_SCGC5 |= SCGC5_PORTB;
    SIM_SCGC4 |= SCGC4_UART0;
    PORTB_PCR16 = PCR_UART | PCR_PULL_UP;
    PORTB_PCR17 = PCR_UART;
    UART0_BDH = (uint8_t)(divisor >> 13);
    UART0_BDL = (uint8_t)(divisor >> 5);
    UART0_C4 = divisor & 31u;
    UART0_C2 = 0x0C; /* transmit and receive */
}

/* It counts the bus clock: on its 1 kHz oscillator, feeds in quick succession can be lost. */
static void start_watchdog(void)
{
    const uint32_t ticks = BOARD_WATCHDOG_SECONDS * (CORE_HZ * CORE_DIVIDE / BUS_DIVIDE);

    board_unlock_watchdog();
    WDOG_TOVALH = (uint16_t)(ticks >> 16);
    WDOG_TOVALL = (uint16_t)ticks;
    WDOG_PRESC = 0;
    WDOG_STCTRLH = 0x13; /* enabled, bus clock, updates allowed */

    /* The new settings take hold when the 256-cycle update window closes. */
    for (unsigned i = 0; i < 1024; i++)
        __asm__ volatile("nop");
}

void board_init(void)
{
    start_clock();
    start_uart();
    start_watchdog();
}

static const char *reset_cause(void)
{
    if (RCM_SRS0 & 0x82u)
        return "power";
    if (RCM_SRS0 & 0x20u)
        return "watchdog";
    if (RCM_SRS1 & 0x02u)
        return "lockup";
    return RCM_SRS1 & 0x04u ? "software" : "pin";
}

void board_describe(struct board_state *state)
{
    const uint32_t core_divide = (SIM_CLKDIV1 >> 28) + 1u;
    const uint32_t flash_divide = (SIM_CLKDIV1 >> 16 & 15u) + 1u;
    const uint32_t pll_hz = CRYSTAL_HZ * ((MCG_C6 & 31u) + 24u) / ((MCG_C5 & 31u) + 1u);

    state->chip_id = SIM_SDID;
    state->clock_hz = pll_hz / core_divide;
    state->wait_states = flash_divide / core_divide - 1u;
    state->memory_control = FMC_PFB0CR;
    state->reset_cause = reset_cause();
}

/* Reading the status and then the data also clears an overrun, which would block reception. */
int board_receive(void)
{
    return UART0_S1 & (UART_S1_RDRF | UART_S1_OR) ? UART0_D : -1;
}

void board_send(uint8_t byte)
{
    while (!(UART0_S1 & UART_S1_TDRE)) {
    }
    UART0_D = byte;
}

void board_drain(void)
{
    while (!(UART0_S1 & UART_S1_TC)) {
    }
}

/* The two keys must arrive within 20 bus cycles, so nothing may be fetched between them. */
void board_feed_watchdog(void)
{
    __asm__ volatile(".balign 8\n\tstrh %1, [%0]\n\tstrh %2, [%0]" ::"l"(&WDOG_REFRESH),
                     "l"(0xA602), "l"(0xB480)
                     : "memory");
}
