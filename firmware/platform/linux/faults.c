/* Faults and the watchdog of a Linux process, which are signals, and its restart. */
#include "process.h"

enum {
    SIGNAL_ILL = 4,
    SIGNAL_TRAP = 5,
    SIGNAL_BUS = 7,
    SIGNAL_FPE = 8,
    SIGNAL_SEGV = 11,
    SIGNAL_ALRM = 14
};

/* No handler returns, so none may leave its signal blocked. */
#define WITH_CONTEXT 0x00000004ul
#define ON_OWN_STACK 0x08000000ul
#define NOT_BLOCKED  0x40000000ul
#define ITIMER_REAL  0

/* In words: within siginfo_t, and within ucontext_t. */
#define INFO_ADDRESS BY_ARCHITECTURE(2, 3)
#define CONTEXT_SP   BY_ARCHITECTURE(54, 21)
#define CONTEXT_PC   BY_ARCHITECTURE(55, 23)

_Noreturn void platform_reset(void);

/* The call's own stack may be what broke. */
static KEPT _Alignas(16) uint8_t signal_stack[65536];

static _Noreturn void restart(const char *cause)
{
    process_set_watchdog(0);
    process.reset_cause = cause;
    platform_reset();
}

void platform_restart(void)
{
    restart("software");
}

static void on_signal(int number, const uintptr_t *info, const uintptr_t *context)
{
    const uint64_t pc = context[CONTEXT_PC];
    const char *cause = number == SIGNAL_ILL ? "undefined-instruction" : "unexpected-exception";

    if (number == SIGNAL_ALRM)
        restart("watchdog");
    if (number == SIGNAL_SEGV || number == SIGNAL_BUS) {
        cause = platform_stack_exhausted(context[CONTEXT_SP]) ? "stack-overflow" : "data-abort";
        cause = info[INFO_ADDRESS] == pc ? "prefetch-abort" : cause;
    }
    harness_fault(cause, pc > UINT32_MAX ? UINT32_MAX : (uint32_t)pc, (uint32_t)number);
}

void process_catch_faults(void)
{
    static const uint8_t signals[] = {SIGNAL_ILL, SIGNAL_TRAP, SIGNAL_BUS,
                                      SIGNAL_FPE, SIGNAL_SEGV, SIGNAL_ALRM};
    const uintptr_t stack[3] = {(uintptr_t)signal_stack, 0, sizeof signal_stack};
    /* The handler, the flags, no restorer, and an empty mask of 64 bits. */
    const uintptr_t action[5] = {(uintptr_t)on_signal, WITH_CONTEXT | ON_OWN_STACK | NOT_BLOCKED};

    SYSTEM(SYS_SIGALTSTACK, stack, 0, 0);
    for (size_t i = 0; i < sizeof signals; i++)
        system_call(SYS_RT_SIGACTION, signals[i], (long)action, 0, 8, 0, 0);
}

void process_set_watchdog(long seconds)
{
    const long once[4] = {0, 0, seconds, 0};

    SYSTEM(SYS_SETITIMER, ITIMER_REAL, once, 0);
}
