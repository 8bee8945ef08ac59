/* The Linux system calls that the harness makes, and what it keeps across a restart. */
#ifndef PROCESS_H
#define PROCESS_H

#include "hal.h"

#ifdef __aarch64__
#define BY_ARCHITECTURE(aarch64, armv7) (aarch64)
#else
#define BY_ARCHITECTURE(aarch64, armv7) (armv7)
#endif

#define SYS_READ              BY_ARCHITECTURE(63, 3)
#define SYS_WRITE             BY_ARCHITECTURE(64, 4)
#define SYS_OPENAT            BY_ARCHITECTURE(56, 322)
#define SYS_CLOSE             BY_ARCHITECTURE(57, 6)
#define SYS_EXIT_GROUP        BY_ARCHITECTURE(94, 248)
#define SYS_MMAP              BY_ARCHITECTURE(222, 192)
#define SYS_RT_SIGACTION      BY_ARCHITECTURE(134, 174)
#define SYS_SIGALTSTACK       BY_ARCHITECTURE(132, 186)
#define SYS_SETITIMER         BY_ARCHITECTURE(103, 104)
#define SYS_SCHED_SETAFFINITY BY_ARCHITECTURE(122, 241)
#define SYS_SCHED_GETAFFINITY BY_ARCHITECTURE(123, 242)
#define SYS_PERF_EVENT_OPEN   BY_ARCHITECTURE(241, 364)

/* Returns a negated errno on failure. */
long system_call(long number, long a, long b, long c, long d, long e, long f);

#define SYSTEM(number, a, b, c) system_call(number, (long)(a), (long)(b), (long)(c), 0, 0, 0)

/* For data that start-up does not clear. */
#define KEPT __attribute__((section(".kept")))

struct process {
    uint32_t cpu;
    long counter; /* its file descriptor, or a negated errno */
    bool counts_kernel;
    uint32_t clock_hz;
    const char *reset_cause;
};

extern struct process process;

/* Runs once, before there is any writable data. */
void process_set_up(void);
void process_open_counter(void);
void process_catch_faults(void);
/* Restarts the harness after this much time. 0 calls that off. */
void process_set_watchdog(long seconds);

#endif
