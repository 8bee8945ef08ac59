/* r = a b mod p, for p = 2^61 - 1. Each is two words, and below 2^62. r may be a or b. */
    .syntax unified
    .thumb

    .global p61_mul
    .type p61_mul, %function
p61_mul:
    push    {r4-r7, lr}
    ldm     r1, {r3, r4}
    ldm     r2, {r5, r6}

    @ The product is r1, r2, r7 and r12.
    umull   r1, r2, r3, r5
    mov     r7, #0
    mov     r12, #0
    umaal   r2, r7, r3, r6
    umaal   r2, r12, r4, r5
    umaal   r7, r12, r4, r6

    @ 2^64 = 8. The upper half is below 2^60, so eight times it fits two words.
    mov     r3, #8
    mov     r4, #0
    umaal   r1, r4, r7, r3
    umaal   r2, r4, r12, r3

    @ 2^61 = 1
    lsl     r4, r4, #3
    orr     r4, r4, r2, lsr #29
    bic     r2, r2, #0xe0000000
    adds    r1, r1, r4
    adc     r2, r2, #0
    strd    r1, r2, [r0]
    pop     {r4-r7, pc}
    .size p61_mul, . - p61_mul
