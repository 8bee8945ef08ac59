/* ARMv7-A: the PMU cycle counter, restart, and fault reports. */
#include "hal.h"

#define CP15_READ(register, value)  __asm__ volatile("mrc p15, 0, %0, " register : "=r"(value))
#define CP15_WRITE(register, value) __asm__ volatile("mcr p15, 0, %0, " register ::"r"(value))

#define DFSR       "c5, c0, 0"
#define IFSR       "c5, c0, 1"
#define PMCR       "c9, c12, 0"
#define PMCNTENSET "c9, c12, 1"
#define PMOVSR     "c9, c12, 3"

#define PMCR_ENABLE   1u
#define PMCR_ZERO     4u /* sets the cycle counter to zero */
#define CYCLE_COUNTER (1u << 31)

#define PSR_THUMB (1u << 5)

#define VECTOR_UNDEFINED      1u
#define VECTOR_PREFETCH_ABORT 3u
#define VECTOR_DATA_ABORT     4u

_Noreturn void platform_reset(void);
_Noreturn void platform_exception(uint32_t vector, uint32_t spsr, uint32_t link, uintptr_t sp);

/* It starts from zero, so it overflows only in a call that it cannot count. */
void platform_start_counter(void)
{
    __asm__ volatile("cpsid if");
    CP15_WRITE(PMCR, PMCR_ENABLE | PMCR_ZERO); /* which also clears the divide-by-64 bit */
    CP15_WRITE(PMCNTENSET, CYCLE_COUNTER);
    __asm__ volatile("isb");
    CP15_WRITE(PMOVSR, CYCLE_COUNTER);
    __asm__ volatile("dsb\n\tisb" ::: "memory");
}

const char *platform_stop_counter(void)
{
    uint32_t control, overflows;

    CP15_READ(PMCR, control);
    CP15_WRITE(PMCR, 0u);
    CP15_READ(PMOVSR, overflows);
    if (!(control & PMCR_ENABLE))
        return "counter-stopped";
    return overflows & CYCLE_COUNTER ? "counter-wrapped" : NULL;
}

/* A real reset would hand the board back to its boot loader and lose the image. */
void platform_restart(void)
{
    platform_reset();
}

void platform_exception(uint32_t vector, uint32_t spsr, uint32_t link, uintptr_t sp)
{
    uint32_t status = 0;

    switch (vector) {
    case VECTOR_UNDEFINED:
        harness_fault("undefined-instruction", link - (spsr & PSR_THUMB ? 2u : 4u), status);
    case VECTOR_PREFETCH_ABORT:
        CP15_READ(IFSR, status);
        harness_fault("prefetch-abort", link - 4u, status);
    case VECTOR_DATA_ABORT:
        CP15_READ(DFSR, status);
        harness_fault(platform_stack_exhausted(sp) ? "stack-overflow" : "data-abort", link - 8u,
                      status);
    default:
        harness_fault("unexpected-exception", link, status);
    }
}
