/* One measured call: counter ticks, and whether the calling convention held. */
#include <stddef.h>

#include "timed_call.h"

#define EMPTY_CALL_SAMPLES 8u

#ifdef __ARM_FP
#define SAVED_REGISTERS CALL_SAVED_WORDS
#else
#define SAVED_REGISTERS 8u
#endif

struct timed_call platform_timed_call;

#define AT(field, offset) _Static_assert(offsetof(struct timed_call, field) == (offset), #field)
AT(entry, CALL_ENTRY);
AT(arguments, CALL_ARGUMENTS);
AT(status, CALL_STATUS);
AT(start, CALL_START);
AT(stop, CALL_STOP);
AT(harness_sp, CALL_HARNESS_SP);
AT(final_sp, CALL_FINAL_SP);
AT(saved, CALL_SAVED);

static const char saved_names[CALL_SAVED_WORDS][4] = {
#ifdef __aarch64__
    "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28",
    "x29", "d8",  "d9",  "d10", "d11", "d12", "d13", "d14", "d15",
#else
    "r4",  "r5",  "r6",  "r7",  "r8",  "r9",  "r10", "r11", "s16", "s17", "s18", "s19",
    "s20", "s21", "s22", "s23", "s24", "s25", "s26", "s27", "s28", "s29", "s30", "s31",
#endif
};

static uintptr_t sentinel(unsigned index)
{
    return (uintptr_t)0x7F4A7C159E3779B9u * (index + 1u);
}

/* Ticks from one counter reading to the next. Unsigned subtraction is right as it passes zero. */
static uintptr_t timed(void (*entry)(void), const char **counter_error)
{
    struct timed_call *call = &platform_timed_call;

    call->entry = entry;
    for (unsigned i = 0; i < SAVED_REGISTERS; i++)
        call->saved[i] = sentinel(i);
    board_feed_watchdog();
    platform_start_counter();
    platform_call();
    *counter_error = platform_stop_counter();
    return call->stop - call->start;
}

static const char *first_clobbered(void)
{
    const uintptr_t entry_sp = (uintptr_t)ld_call_stack_top - CALL_FRAME_BYTES;

    for (unsigned i = 0; i < SAVED_REGISTERS; i++)
        if (platform_timed_call.saved[i] != sentinel(i))
            return saved_names[i];
    return platform_timed_call.final_sp == entry_sp ? NULL : "sp";
}

/* The least of several, since caches and a branch predictor can only add to it. */
static uintptr_t empty_call_ticks(void)
{
    static uintptr_t least = UINTPTR_MAX;
    static unsigned samples;
    const char *error;

    for (; samples < EMPTY_CALL_SAMPLES; samples++) {
        const uintptr_t ticks = timed(platform_empty, &error);

        least = ticks < least ? ticks : least;
    }
    return least;
}

void platform_measure(struct measurement *result, void (*entry)(void),
                      const uintptr_t arguments[CALL_ARGUMENT_WORDS])
{
    const uintptr_t overhead = empty_call_ticks();

    for (unsigned i = 0; i < CALL_ARGUMENT_WORDS; i++)
        platform_timed_call.arguments[i] = arguments[i];

    const uintptr_t ticks = timed(entry, &result->counter_error);

    result->count = (uint32_t)(ticks - overhead);
    if (!result->counter_error && ticks < overhead)
        result->counter_error = "counter-negative";
    if (!result->counter_error && result->count != ticks - overhead) /* with a 64-bit counter */
        result->counter_error = "counter-wrapped";
    result->status = platform_timed_call.status;
    result->clobbered = first_clobbered();
    result->stack_overflow = platform_stack_overflowed();
}

__attribute__((weak)) bool platform_counter_moves(void)
{
    const uintptr_t turns[CALL_ARGUMENT_WORDS] = {1000};
    struct measurement loop;

    platform_measure(&loop, platform_spin, turns);
    return !loop.counter_error && loop.count >= turns[0] && loop.count < 100u * turns[0];
}
