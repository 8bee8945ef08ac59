/* The BCM2837's translation tables. */
#include "tables.inc"

    .section .vectors.translation_table, "a", %progbits
    .balign 0x1000
level2:
    map 0x00000000, CODE                            // rom
    map 0x00200000, CODE
    map 0x00600000, DATA                            // work; the hole below catches a stack overflow
    map 0x00A00000, DATA                            // ram
    map 0x3F000000, DEVICE                          // mailbox, watchdog
    map 0x3F200000, DEVICE                          // pins, UART
    skip_to 0x40000000

    .global board_translation_table
board_translation_table:
    .quad level2 + TABLE, 0, 0, 0
