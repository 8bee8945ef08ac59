/* void differ(uint32_t *result, const uint32_t a[8], const uint32_t b[8]): zero only if a == b. */
    .syntax unified
    .thumb

    .section .text.differ, "ax", %progbits
    .balign 4
    .global differ
    .type differ, %function
differ:
    push {r4, lr}
    movs r3, #0
    .rept 8
    ldr r4, [r1], #4
    ldr lr, [r2], #4
    eors r4, lr
    orr r3, r3, r4
    .endr
    str r3, [r0]
    pop {r4, pc}
    .size differ, . - differ
