/* Everything is mapped at its own address: devices below 1 GiB, and RAM above. */
    .section .vectors.translation_table, "a", %progbits
    .global board_translation_table
#ifdef __aarch64__
#include "tables.inc"
    .balign 0x1000
board_translation_table:
    .quad DEVICE, 0x40000000 | CACHED, 0, 0
#else
    .balign 0x4000
board_translation_table:
    .set megabyte, 0
    .rept 0x1000
    .if megabyte < 0x400
    .word megabyte << 20 | 0x0416
    .else
    .word megabyte << 20 | 0x140E
    .endif
    .set megabyte, megabyte + 1
    .endr

    .text
    .arm
    .global board_flush_outer_cache
    .type board_flush_outer_cache, %function
board_flush_outer_cache:
    bx lr
#endif
