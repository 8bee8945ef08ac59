/* The core's cycle counter, through perf_event_open. Without it there is no count at all. */
#include "process.h"
#include "timed_call.h"

#define FORMAT_TIME_RUNNING 2u
#define PINNED              (1u << 2) /* never shared with other events, and so never scaled */
#define EXCLUDE_KERNEL      (1u << 5)
#define EXCLUDE_HYPERVISOR  (1u << 6)

#define NOT_PERMITTED (-1)
#define INVALID       (-22)
#define NOT_SUPPORTED (-95)

#define SPIN_TURNS     1000u
#define CLOCK_TURNS    4000000u
#define CLOCK_WINDOWS  16u
#define CLOCK_STEP_MHZ 10u

/* The first version of struct perf_event_attr. Type 0 with config 0 is the hardware's cycles. */
struct event {
    uint32_t type, size;
    uint64_t config, sample_period, sample_type, read_format, flags, unused[2];
};

struct reading {
    uint64_t cycles, nanoseconds;
};

static struct reading at_start;
static bool started;

/* Naming the core picks its own counter on a chip with two kinds of core. */
static long open_cycles(uint32_t flags)
{
    const struct event event = {
        .size = sizeof event, .read_format = FORMAT_TIME_RUNNING, .flags = PINNED | flags};

    return system_call(SYS_PERF_EVENT_OPEN, (long)&event, 0, (long)process.cpu, -1, 0, 0);
}

/* A pinned event that has lost its counter reads as empty. */
static bool read_counter(struct reading *reading)
{
    return SYSTEM(SYS_READ, process.counter, reading, sizeof *reading) == sizeof *reading;
}

/* The clock that the governor gives a busy core; 0 if there is no governor. */
static uint32_t governed_mhz(void)
{
    char path[64] = "/sys/devices/system/cpu/cpu", text[16] = {0}, *end = path;
    uint32_t kilohertz = 0;

    while (*end)
        end++;
    for (uint32_t power = 1000; power > 0; power /= 10u)
        if (process.cpu >= power || power == 1)
            *end++ = (char)('0' + process.cpu / power % 10u);
    for (const char *rest = "/cpufreq/scaling_max_freq"; *rest; rest++)
        *end++ = *rest;

    const long file = SYSTEM(SYS_OPENAT, -1, path, 0);

    SYSTEM(SYS_READ, file, text, sizeof text - 1u);
    SYSTEM(SYS_CLOSE, file, 0, 0);
    for (const char *digit = text; *digit >= '0' && *digit <= '9'; digit++)
        kilohertz = 10u * kilohertz + (uint32_t)(*digit - '0');
    return (kilohertz + 500u) / 1000u;
}

/* The best of several windows, since an interrupt takes time and is not counted. */
static uint32_t measured_mhz(void)
{
    uint32_t best = 0;
    struct reading before, after;

    for (unsigned window = 0; window < CLOCK_WINDOWS && read_counter(&before); window++) {
        for (unsigned turn = 0; turn < CLOCK_TURNS; turn++)
            __asm__ volatile("");
        if (!read_counter(&after))
            return 0;

        const uint32_t microseconds = (uint32_t)(after.nanoseconds - before.nanoseconds) / 1000u;
        const uint32_t mhz = (uint32_t)(after.cycles - before.cycles) / (microseconds + 1u);

        best = mhz > best ? mhz : best;
    }
    return (best + CLOCK_STEP_MHZ / 2u) / CLOCK_STEP_MHZ * CLOCK_STEP_MHZ;
}

/* The Cortex-A8 and A9 cannot leave the kernel out, and kernels have said so in three ways. */
void process_open_counter(void)
{
    const long first = open_cycles(EXCLUDE_KERNEL | EXCLUDE_HYPERVISOR);

    process.counts_kernel = first == NOT_SUPPORTED || first == INVALID || first == NOT_PERMITTED;
    process.counter = process.counts_kernel ? open_cycles(0) : first;

    const uint32_t governed = governed_mhz(), mhz = governed ? governed : measured_mhz();

    process.clock_hz = mhz <= UINT32_MAX / 1000000u ? mhz * 1000000u : UINT32_MAX;
}

void platform_start_counter(void)
{
    process_set_watchdog(BOARD_WATCHDOG_SECONDS);
    started = read_counter(&at_start);
}

/* With no counter every count is 0, and `hello` says that it is stuck. */
const char *platform_stop_counter(void)
{
    struct reading now;
    const bool counted = read_counter(&now) && started;
    const uint64_t cycles = counted ? now.cycles - at_start.cycles : 0;

    process_set_watchdog(0);
    platform_timed_call.start = 0;
    platform_timed_call.stop = (uintptr_t)cycles;
    if (!counted && process.counter >= 0)
        return "counter-stopped";
    return cycles > UINT32_MAX ? "counter-wrapped" : NULL;
}

/* An out-of-order core hides some of the loop, and an interrupt may lengthen any one try. */
bool platform_counter_moves(void)
{
    const uintptr_t turns[CALL_ARGUMENT_WORDS] = {SPIN_TURNS};
    struct measurement loop;

    for (unsigned tries = 0; tries < 4; tries++) {
        platform_measure(&loop, platform_spin, turns);
        if (!loop.counter_error && loop.count >= SPIN_TURNS / 4u && loop.count < 100u * SPIN_TURNS)
            return true;
    }
    return false;
}
