/*
 * cb_edwards_select: backend_api.h has the contract. NEON scans the entries' sums and differences,
 * and the integer unit their products, loading in the second cycle of each VBIT. Every entry up to
 * the index replaces the choice so far.
 */
#include "../comb.h"

    .syntax unified
    .thumb
    .fpu neon

/* Four limbs for NEON and two of the product, which lie `ahead` of r1 once it has moved on. */
.macro scan chosen, low, high, ahead
    vld1.32 {d0, d1}, [r1:64]!
    vbit    \chosen, q0, q1
    ldrd    r12, lr, [r1, #\ahead]
    sel     \low, r12, \low
    sel     \high, lr, \high
.endm

/* Where the masks in d2 and lr are set, exchanges two limbs of the sum and the difference, and
 * negates two of the product. */
.macro negate sum, difference, low, high
    vmov    d0, \sum
    vbit    \sum, \difference, d2
    vbit    \difference, d0, d2
    eor     \low, \low, lr
    eor     \high, \high, lr
    sub     \low, \low, lr
    sub     \high, \high, lr
.endm

    .section .text.cb_edwards_select, "ax", %progbits
    .balign 4
    .global cb_edwards_select
    .type cb_edwards_select, %function
cb_edwards_select:
    push    {r0, r3-r11, lr}
    mvn     r2, r2                  @ negative until the entries are past the index
    .rept CB_COMB_SCANNED
    asr     r12, r2, #31
    add     r2, r2, #1
    vdup.32 q1, r12
    uadd8   r12, r12, r12
    scan    q8, r0, r3, 64
    scan    q9, r4, r5, 56
    scan    q10, r6, r7, 48
    scan    q11, r8, r9, 40
    scan    q12, r10, r11, 32
    add     r1, r1, #40
    .endr

    pop     {r1, lr}
    rsb     lr, lr, #0
    vdup.32 d2, lr
    negate  d16, d21, r0, r3
    negate  d17, d22, r4, r5
    negate  d18, d23, r6, r7
    negate  d19, d24, r8, r9
    negate  d20, d25, r10, r11
    strd    r0, r3, [r1, #80]
    strd    r4, r5, [r1, #88]
    strd    r6, r7, [r1, #96]
    strd    r8, r9, [r1, #104]
    strd    r10, r11, [r1, #112]
    vstm    r1, {d16-d25}
    pop     {r4-r11, pc}
    .size cb_edwards_select, . - cb_edwards_select
