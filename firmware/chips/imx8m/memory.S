/* The i.MX8M's translation tables. */
#include "tables.inc"

/* Their addresses are the same in every image, so that one image can be loaded over another. */
    .section .vectors.translation_table, "a", %progbits
    .balign 0x1000
level2:
    map 0x30200000, DEVICE                          // watchdog, PLLs, clock controller
    map 0x30800000, DEVICE                          // UART
    map 0x40400000, CODE                            // rom
    map 0x40600000, CODE
    map 0x40A00000, DATA                            // work; the hole below catches a stack overflow
    map 0x40E00000, DATA                            // ram
    map 0x40400000, DATA, 0x1000000                 // rom again, for openocd.cfg to write to
    map 0x40600000, DATA, 0x1000000
    skip_to 0x80000000

    .global board_translation_table
board_translation_table:
    .quad level2 + TABLE, level2 + 0x1000 + TABLE, 0, 0
