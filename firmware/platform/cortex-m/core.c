/* Cortex-M: the DWT cycle counter, restart, and fault reports. */
#include "hal.h"

#define SYST_CSR   REG32(0xE000E010u)
#define SYST_RVR   REG32(0xE000E014u)
#define SYST_CVR   REG32(0xE000E018u)
#define NVIC_ICER  0xE000E180u
#define SCB_AIRCR  REG32(0xE000ED0Cu)
#define SCB_CFSR   REG32(0xE000ED28u)
#define DEMCR      REG32(0xE000EDFCu)
#define DWT_CTRL   REG32(0xE0001000u)
#define DWT_CYCCNT REG32(0xE0001004u)

#define AIRCR_RESET_REQUEST 0x05FA0004u
#define CFSR_STACKING_ERROR 0x00001010u
#define DEMCR_TRCENA        (1u << 24)
#define DWT_CYCCNTENA       1u
#define SYST_ON_CORE_CLOCK  5u /* and without its interrupt */
#define SYST_MASK           0x00FFFFFFu

/* By how much two readings of the pair of counters may disagree. */
#define SKEW_TOLERANCE 4u

#define FRAME_PC 6

_Noreturn void platform_exception(const uint32_t *frame, uint32_t number);

static uint32_t skew_at_start;

/*
 * SysTick is the cycle counter's witness. It counts the same clock down, so their sum stays the
 * same, in 24 bits, unless one of them is paused or set. The loads lie in one line of flash,
 * and a spare one comes first, so that nothing can delay the last two.
 */
static uint32_t skew(void)
{
    uint32_t up, down;

    __asm__ volatile(".balign 8\n\tldr.n %0, [%2]\n\tldr.n %0, [%2]\n\tldr.n %1, [%3]"
                     : "=&l"(up), "=&l"(down)
                     : "l"(&DWT_CYCCNT), "l"(&SYST_CVR)
                     : "memory");
    return up + down;
}

/* Interrupts are off at their sources. PRIMASK would also hide which fault was raised. */
void platform_start_counter(void)
{
    SYST_RVR = SYST_MASK;
    SYST_CVR = 0;
    SYST_CSR = SYST_ON_CORE_CLOCK;
    for (unsigned bank = 0; bank < 3; bank++)
        REG32(NVIC_ICER + 4u * bank) = 0xFFFFFFFFu;
    DEMCR |= DEMCR_TRCENA; /* without it the DWT runs only while a debugger is attached */
    __asm__ volatile("dsb\n\tisb" ::: "memory");
    DWT_CTRL |= DWT_CYCCNTENA;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
    skew_at_start = skew();
}

const char *platform_stop_counter(void)
{
    const uint32_t control = DWT_CTRL;
    const uint32_t drift = (skew() - skew_at_start + SKEW_TOLERANCE) & SYST_MASK;

    DWT_CTRL = control & ~DWT_CYCCNTENA;
    SYST_CSR = 0;
    if (!(control & DWT_CYCCNTENA) || !(DEMCR & DEMCR_TRCENA))
        return "counter-stopped";
    return drift <= 2u * SKEW_TOLERANCE ? NULL : "counter-disturbed";
}

void platform_restart(void)
{
    __asm__ volatile("dsb" ::: "memory");
    SCB_AIRCR = AIRCR_RESET_REQUEST;
    for (;;)
        __asm__ volatile("dsb");
}

void platform_exception(const uint32_t *frame, uint32_t number)
{
    static const char *const causes[] = {"nmi", "hard-fault", "memory-fault", "bus-fault",
                                         "usage-fault"};
    const uint32_t status = SCB_CFSR;

    /* In these two cases the frame may not exist, and reading it would lock the core up. */
    if (platform_stack_exhausted((uintptr_t)frame))
        harness_fault("stack-overflow", 0, status);
    if (status & CFSR_STACKING_ERROR)
        harness_fault("bad-stack-pointer", 0, status);
    harness_fault(number - 2u < 5u ? causes[number - 2u] : "unexpected-exception", frame[FRAME_PC],
                  status);
}
