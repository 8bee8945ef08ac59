#ifndef __aarch64__
    .syntax unified
    .thumb

.macro function name
    .balign 4
    .global \name
    .type \name, %function
\name:
.endm

function undefined
    nop
    udf #0

function wild_store
    mov r2, #0x70000000
    str r2, [r2]
    bx lr

function wild_jump
    ldr r2, =0x30000001
    bx r2

function overrun
    ldrb r2, [r0, #4]
    mvns r2, r2
    strb r2, [r0, #4]
    bx lr

function underrun
    str r0, [r0, #-4]
    bx lr

function scribble
    ldr r2, [r1]
    mvns r2, r2
    str r2, [r1]
    bx lr

function clobber_core
    adds r7, #1
    bx lr

function clobber_fpu
#ifdef __ARM_FP
    vmov s21, r0
#endif
    bx lr

function clobber_sp
    sub sp, #8
    bx lr

/* Uses the whole stack and no more, so nothing faults. */
function fill_stack
    ldr r2, [r1] /* how far down it writes */
    sub r2, sp, r2
    str r2, [r2]
    bx lr

function recurse
    push {r4, lr}
    bl recurse
    pop {r4, pc}

/* The long body lets an emulated watchdog expire soon. */
function hang
    .rept 200
    nop
    .endr
    b hang

/* A frame of 400 bytes. Copies the input. */
function frame
    sub sp, #400
    ldr r2, [r1]
    str r2, [sp]
    str r2, [r0]
    add sp, #400
    bx lr

/* 2 + 2 * 1000 instructions before the return. */
function spin
    movw r2, #1000
1:  subs r2, #1
    bne 1b
    str r2, [r0]
    bx lr
#endif
