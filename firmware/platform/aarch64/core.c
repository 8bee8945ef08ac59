/* AArch64: the PMU cycle counter, restart, and fault reports. */
#include "hal.h"
#include "level.h"

#define PMCR_ENABLE   1u /* written alone, which also clears the divide-by-64 bit */
#define CYCLE_COUNTER (1u << 31)
#define COUNT_AT_EL2  (1u << 27) /* with the other filter bits clear, EL3 counts too */

#define SYNCHRONOUS 0u

/* Exception classes, from the top of the syndrome. */
#define CLASS_UNKNOWN           0x00u
#define CLASS_INSTRUCTION_ABORT 0x21u
#define CLASS_PC_ALIGNMENT      0x22u
#define CLASS_DATA_ABORT        0x25u
#define CLASS_SP_ALIGNMENT      0x26u

_Noreturn void platform_reset(void);
_Noreturn void platform_exception(uint32_t kind, uintptr_t sp);

void platform_start_counter(void)
{
    __asm__ volatile("msr daifset, #15");
    SYSTEM_WRITE(pmccfiltr_el0, COUNT_AT_EL2);
    SYSTEM_WRITE(pmcr_el0, PMCR_ENABLE);
    SYSTEM_WRITE(pmcntenset_el0, CYCLE_COUNTER);
    __asm__ volatile("dsb sy\n\tisb" ::: "memory");
}

const char *platform_stop_counter(void)
{
    const bool running = SYSTEM_READ(pmcr_el0) & PMCR_ENABLE;

    SYSTEM_WRITE(pmcr_el0, 0);
    return running ? NULL : "counter-stopped";
}

/* A real reset would hand the board back to its boot loader and lose the image. */
void platform_restart(void)
{
    platform_reset();
}

static const char *cause_of(uint32_t syndrome, uintptr_t sp)
{
    switch (syndrome >> 26) {
    case CLASS_UNKNOWN:
        return "undefined-instruction";
    case CLASS_INSTRUCTION_ABORT:
    case CLASS_PC_ALIGNMENT:
        return "prefetch-abort";
    case CLASS_DATA_ABORT:
        return platform_stack_exhausted(sp) ? "stack-overflow" : "data-abort";
    case CLASS_SP_ALIGNMENT:
        return "misaligned-stack";
    default:
        return "unexpected-exception";
    }
}

/* An address beyond 32 bits is reported as the highest, so that it cannot pass for the image's. */
void platform_exception(uint32_t kind, uintptr_t sp)
{
    const uint32_t syndrome = (uint32_t)READ_AT_THIS_LEVEL(esr);
    const uint64_t pc = READ_AT_THIS_LEVEL(elr);

    harness_fault(kind == SYNCHRONOUS ? cause_of(syndrome, sp) : "unexpected-exception",
                  pc > UINT32_MAX ? UINT32_MAX : (uint32_t)pc, syndrome);
}
