/* What measure.c and call.S share. */
#ifndef TIMED_CALL_H
#define TIMED_CALL_H

#include "hal.h"

/* call.S reads and writes these fields. */
struct timed_call {
    void (*entry)(void);
    uintptr_t arguments[CALL_ARGUMENT_WORDS];
    uintptr_t harness_sp, final_sp;
    uintptr_t saved[CALL_SAVED_WORDS];
    uintptr_t start, stop;
    int32_t status;
};

extern struct timed_call platform_timed_call;

void platform_call(void);
void platform_empty(void);
void platform_spin(void);

#endif
