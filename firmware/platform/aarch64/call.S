/*
 * void platform_call(void)
 *
 * The AArch64 form of ../call.S: runs the call that `platform_timed_call` describes between two
 * readings of the counter, and trusts no register afterwards.
 */
#include <counter.inc>
#include "hal.h"

.macro address_of register, symbol
    adrp \register, \symbol
    add \register, \register, #:lo12:\symbol
.endm

/* Loads or stores the callee-saved registers, in the order of `saved`. */
.macro each_saved pair, single, base, offset
    \pair x19, x20, [\base, #\offset]
    \pair x21, x22, [\base, #\offset + 16]
    \pair x23, x24, [\base, #\offset + 32]
    \pair x25, x26, [\base, #\offset + 48]
    \pair x27, x28, [\base, #\offset + 64]
    \single x29, [\base, #\offset + 80]
    \pair d8, d9, [\base, #\offset + 88]
    \pair d10, d11, [\base, #\offset + 104]
    \pair d12, d13, [\base, #\offset + 120]
    \pair d14, d15, [\base, #\offset + 136]
.endm

    .equ HARNESS_FRAME, 8 * CALL_SAVED_WORDS + 8

    .section .text.platform_call, "ax", %progbits
    .balign 16
    .global platform_call
    .type platform_call, %function
platform_call:
    str x30, [sp, #-HARNESS_FRAME]!
    each_saved stp, str, sp, 8
    address_of x9, platform_timed_call
    mov x0, sp
    str x0, [x9, #CALL_HARNESS_SP]
    address_of x0, ld_call_stack_top
    sub sp, x0, #CALL_FRAME_BYTES

    each_saved ldp, ldr, x9, CALL_SAVED
    ldp x0, x1, [x9, #CALL_ARGUMENTS]
    ldp x2, x3, [x9, #CALL_ARGUMENTS + 16]
    ldp x4, x5, [x9, #CALL_ARGUMENTS + 32]
    ldp x6, x7, [x9, #CALL_ARGUMENTS + 48]
    ldr x10, [x9, #CALL_ENTRY]

    read_counter x11
    str x11, [x9, #CALL_START]
    blr x10
    .global platform_call_return
platform_call_return:
    read_counter x1

    address_of x9, platform_timed_call
    str w0, [x9, #CALL_STATUS]
    str x1, [x9, #CALL_STOP]
    mov x0, sp
    str x0, [x9, #CALL_FINAL_SP]
    each_saved stp, str, x9, CALL_SAVED
    ldr x0, [x9, #CALL_HARNESS_SP]
    mov sp, x0
    each_saved ldp, ldr, sp, 8
    ldr x30, [sp], #HARNESS_FRAME
    ret
    .size platform_call, . - platform_call

/* void platform_empty(void): the call whose cost is subtracted from every other. */
    .global platform_empty
    .type platform_empty, %function
platform_empty:
    ret
    .size platform_empty, . - platform_empty

/* void platform_spin(uint32_t turns): two instructions a turn. */
    .global platform_spin
    .type platform_spin, %function
platform_spin:
    subs w0, w0, #1
    b.ne platform_spin
    ret
    .size platform_spin, . - platform_spin
