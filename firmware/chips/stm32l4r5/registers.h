/* What the STM32L4R5's two source files share. The names are those of ST's manual, RM0432. */
#ifndef REGISTERS_H
#define REGISTERS_H

#include "hal.h"

#define RCC_AHB2RSTR REG32(0x4002102Cu)
#define RCC_AHB2ENR  REG32(0x4002104Cu)

/* Opens clock gates. A peripheral wakes two bus cycles later, which the read waits out. */
static inline void open_gates(volatile uint32_t *gates, uint32_t mask)
{
    *gates |= mask;
    (void)*gates;
    __asm__ volatile("dsb" ::: "memory");
}

/* At least this long at the board's clock, since a turn takes more than one cycle. */
static inline void wait_microseconds(unsigned microseconds)
{
    for (unsigned i = 0; i < microseconds * BOARD_CLOCK_MHZ; i++)
        __asm__ volatile("nop");
}

#endif
