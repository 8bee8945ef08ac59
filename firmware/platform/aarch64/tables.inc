/* For a chip's translation tables, which map 4 GiB in blocks of 2 MiB from the label `level2`. */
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
