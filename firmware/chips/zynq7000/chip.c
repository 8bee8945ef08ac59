/* Zynq-7000 with UART1. Clocks, DDR, pins and baud rate are the boot loader's. */
#include "board.h"
#include "hal.h"

#define UART1_CONTROL REG32(0xE0001000u)
#define UART1_STATUS  REG32(0xE000102Cu)
#define UART1_FIFO    REG32(0xE0001030u)
#define SLCR_LOCK     REG32(0xF8000004u)
#define SLCR_UNLOCK   REG32(0xF8000008u)
#define ARM_PLL_CTRL  0xF8000100u /* followed by the DDR and I/O PLLs */
#define ARM_CLK_CTRL  REG32(0xF8000120u)
#define PSS_IDCODE    REG32(0xF8000530u)
#define SLCR_L2C_RAM  REG32(0xF8000A1Cu)
#define L2_CONTROL    REG32(0xF8F02100u)
#define L2_AUXILIARY  REG32(0xF8F02104u)
#define L2_TAG_RAM    REG32(0xF8F02108u)
#define L2_DATA_RAM   REG32(0xF8F0210Cu)
#define L2_INT_CLEAR  REG32(0xF8F02220u)
#define L2_SYNC       REG32(0xF8F02730u)
#define L2_INVALIDATE REG32(0xF8F0277Cu)
#define L2_LOCKDOWN   0xF8F02900u /* for data and for code, of each of eight masters */

#define UART_ENABLE_BOTH 0x14u
#define UART_RX_EMPTY    (1u << 1)
#define UART_TX_EMPTY    (1u << 3)
#define UART_TX_FULL     (1u << 4)
#define UART_TX_ACTIVE   (1u << 11)

/*
 * U-Boot leaves the PL310 off, and start-up has switched it off otherwise, which is the only state
 * in which it can be configured. The settings are those of Xilinx's stand-alone start-up code.
 */
static void start_level2_cache(void)
{
    SLCR_UNLOCK = 0xDF0Du;
    SLCR_L2C_RAM = 0x00020202u; /* the value after reset can corrupt data (Xilinx AR 54190) */
    SLCR_LOCK = 0x767Bu;
    __asm__ volatile("dsb" ::: "memory");

    L2_AUXILIARY = 0x72360000u; /* eight ways of 64 KiB, parity, prefetch of code and data */
    L2_TAG_RAM = 0x111u;        /* two cycles each to set up, read and write */
    L2_DATA_RAM = 0x121u;       /* three to read */
    for (unsigned i = 0; i < 16; i++)
        REG32(L2_LOCKDOWN + 4u * i) = 0;

    L2_INVALIDATE = 0xFFu;
    while (L2_INVALIDATE & 0xFFu) {
    }
    L2_SYNC = 0;
    L2_INT_CLEAR = 0x1FFu;
    L2_CONTROL = 1;
    __asm__ volatile("dsb" ::: "memory");
}

void board_init(void)
{
    start_level2_cache();
    UART1_CONTROL = UART_ENABLE_BOTH;
}

void board_describe(struct board_state *state)
{
    const uint32_t clock = ARM_CLK_CTRL;
    const uint32_t source = clock >> 4 & 3u; /* 0 and 1: ARM PLL; 2: DDR PLL; 3: I/O PLL */
    const uint32_t pll = REG32(ARM_PLL_CTRL + 4u * (source < 2u ? 0u : source - 1u));

    state->chip_id = PSS_IDCODE;
    state->clock_hz = BOARD_REFERENCE_HZ * (pll >> 12 & 0x7Fu) / (clock >> 8 & 0x3Fu);
    state->wait_states = 0;
    state->memory_control = L2_CONTROL;
    state->reset_cause = "software";
}

int board_receive(void)
{
    return UART1_STATUS & UART_RX_EMPTY ? -1 : (int)(UART1_FIFO & 0xFFu);
}

void board_send(uint8_t byte)
{
    while (UART1_STATUS & UART_TX_FULL) {
    }
    UART1_FIFO = byte;
}

void board_drain(void)
{
    while ((UART1_STATUS & (UART_TX_EMPTY | UART_TX_ACTIVE)) != UART_TX_EMPTY) {
    }
}

/* A watchdog reset would lose the image. After a hang the collector loads it again instead. */
void board_feed_watchdog(void)
{
}
