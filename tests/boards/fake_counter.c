/*
 * Stands between the harness and qemu-user, which has no perf_event_open, and plays the kernel's
 * part. A call takes 5,000 cycles more than an empty one.
 *   REFUSAL        the errno with which an event that leaves the kernel out is refused, or 0
 *   LOST_AFTER     how many readings succeed
 */
#include "process.h"
#include "timed_call.h"

#define COUNTER 1000

long __real_system_call(long number, long a, long b, long c, long d, long e, long f);

static KEPT uint64_t cycles, readings;

/* In words of 32 bits: the type, the size, the config, the format and the flags. */
static long open_event(const uint32_t *event, long pid, long cpu)
{
    const bool cycles_pinned = event[0] == 0 && event[1] == 64 && event[2] == 0 && event[10] & 4u;

    if (!cycles_pinned || event[8] != 2 || pid != 0 || cpu != (long)process.cpu)
        return -2;
    return REFUSAL && event[10] & 32u ? -REFUSAL : COUNTER;
}

/* The clock is 2 GHz. */
static long read_event(uint64_t *reading)
{
    const bool works = platform_timed_call.entry && platform_timed_call.entry != platform_empty;

    cycles += 2000000u + 5000u * works;
    reading[0] = cycles;
    reading[1] = cycles / 2u;
    return ++readings > LOST_AFTER ? 0 : 16;
}

long __wrap_system_call(long number, long a, long b, long c, long d, long e, long f)
{
    if (number == SYS_PERF_EVENT_OPEN)
        return open_event((const uint32_t *)a, b, c);
    if (number == SYS_READ && a == COUNTER)
        return read_event((uint64_t *)b);
    return number == SYS_OPENAT ? -2 : __real_system_call(number, a, b, c, d, e, f);
}
