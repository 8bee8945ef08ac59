/* The i.MX8M's translation tables, for 4 GiB of addresses in blocks of 2 MiB. */
#include "level.h"

    .equ TABLE, 3
    .equ BLOCK, 1 | 1 << 6 | 1 << 10                // AP[1] is reserved as one; accessed
    .equ READ_ONLY, 1 << 7
    .equ NEVER_EXECUTED, 1 << 54
    .equ CACHED, BLOCK | MEMORY_CACHED << 2 | 3 << 8 // inner shareable
    .equ CODE, CACHED | READ_ONLY
    .equ DATA, CACHED | NEVER_EXECUTED
    .equ DEVICE, BLOCK | MEMORY_DEVICE << 2 | NEVER_EXECUTED

/* Leaves addresses unmapped up to `address`. */
.macro skip_to address
    .org level2 + (\address >> 21) * 8
.endm

.macro map address, attributes, displacement=0
    skip_to (\address + \displacement)
    .quad \address | \attributes
.endm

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
