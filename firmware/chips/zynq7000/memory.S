/* The Zynq-7000's translation table and its level 2 cache. */
    .syntax unified
    .arm

/* One-megabyte sections, mapped at their own addresses. */
    .equ UNMAPPED, 0
    .equ CACHED, 0x140E             @ write-back, write-allocate, privileged access
    .equ CODE, CACHED | 0x8000      @ read-only
    .equ DATA, CACHED | 0x10        @ never executed
    .equ DEVICE, 0x0416             @ never executed

.macro map_up_to end, attributes
    .rept \end - megabyte
    .if \attributes
    .word megabyte << 20 | \attributes
    .else
    .word 0
    .endif
    .set megabyte, megabyte + 1
    .endr
.endm

/* Its address is the same in every image, so that one image can be loaded over another. */
    .section .vectors.translation_table, "a", %progbits
    .balign 0x4000
    .global board_translation_table
board_translation_table:
    .set megabyte, 0
    map_up_to 0x001, UNMAPPED
    map_up_to 0x004, CODE           @ rom
    map_up_to 0x005, UNMAPPED       @ catches a stack overflow
    map_up_to 0x006, DATA           @ work
    map_up_to 0x007, UNMAPPED
    map_up_to 0x008, DATA           @ ram
    map_up_to 0xE00, UNMAPPED
    map_up_to 0xE01, DEVICE         @ UART
    map_up_to 0xF80, UNMAPPED
    map_up_to 0xF81, DEVICE         @ SLCR
    map_up_to 0xF8F, UNMAPPED
    map_up_to 0xF90, DEVICE         @ level 2 cache controller
    map_up_to 0x1000, UNMAPPED

/*
 * Writes back the PL310 and switches it off, if it was on, so that the table walks and uncached
 * accesses of start-up see what was loaded. board_init starts it again. Uses r0, r1 and no stack.
 */
    .section .text.board_flush_outer_cache, "ax", %progbits
    .global board_flush_outer_cache
    .type board_flush_outer_cache, %function
board_flush_outer_cache:
    ldr r0, =0xF8F02000
    ldr r1, [r0, #0x100]            @ control
    tst r1, #1
    bxeq lr
    mov r1, #0xFF
    str r1, [r0, #0x7FC]            @ clean and invalidate all eight ways
1:  ldr r1, [r0, #0x7FC]
    ands r1, r1, #0xFF
    bne 1b
    str r1, [r0, #0x730]            @ cache sync
    dsb
    str r1, [r0, #0x100]
    dsb
    bx lr
    .size board_flush_outer_cache, . - board_flush_outer_cache
