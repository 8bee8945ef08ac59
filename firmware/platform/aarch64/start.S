/*
 * AArch64 start-up and vectors, entered from a boot loader or a debugger at EL2 or EL3.
 * The MMU and caches may be on or off, provided that this image is mapped at its own address.
 * Data is only ever accessed through the cache, so only the image itself needs writing back.
 */
#include "level.h"

    .equ SCTLR_RESERVED, 0x30C50830 // the bits that must be one, the same at both levels
    .equ SCTLR_M, 1 << 0            // MMU
    .equ SCTLR_C, 1 << 2            // data cache
    .equ SCTLR_SA, 1 << 3           // a misaligned stack pointer faults
    .equ SCTLR_I, 1 << 12           // instruction cache
    .equ TCR_RESERVED, 1 << 31 | 1 << 23
    .equ TCR_CACHED_WALKS, 3 << 12 | 1 << 10 | 1 << 8
    .equ TCR_4_GIB, 32              // in 4 KiB granules, so the walk starts at level 1
    .equ MAIR, 0x00 << 8 * MEMORY_DEVICE | 0xFF << 8 * MEMORY_CACHED
    .equ CPTR_EL2_RESERVED, 0x33FF
    .equ CPUECTLR_SMPEN, 1 << 6

.macro constant register, value
    movz \register, #(\value) & 0xFFFF
    movk \register, #(\value) >> 16, lsl #16
.endm

.macro address_of register, symbol
    adrp \register, \symbol
    add \register, \register, #:lo12:\symbol
.endm

/* Replaces whatever translation was in force at this level with the board's. */
.macro take_over el
    adr x0, vectors
    msr vbar_\el, x0
    constant x1, (SCTLR_RESERVED | SCTLR_I)
    msr sctlr_\el, x1
    isb
    mov x0, #MAIR
    msr mair_\el, x0
    constant x0, (TCR_RESERVED | TCR_CACHED_WALKS | TCR_4_GIB)
    msr tcr_\el, x0
    address_of x0, board_translation_table
    msr ttbr0_\el, x0
    isb
    .ifc \el, el2
    tlbi alle2
    .else
    tlbi alle3
    .endif
    dsb sy
    isb
    constant x1, (SCTLR_RESERVED | SCTLR_I | SCTLR_M | SCTLR_C | SCTLR_SA)
    msr sctlr_\el, x1
    isb
.endm

    .section .vectors, "ax", %progbits
    .balign 0x800
    .global platform_reset
    .type platform_reset, %function
platform_reset:
    // Up to the barrier every image is the same, so it is no matter whose copy is cached.
    msr daifset, #15
    msr spsel, #1
    ic iallu
    dsb sy
    isb

#ifdef BOARD_MAY_START_EVERY_CORE
    mrs x0, mpidr_el1
    tst x0, #0xFF
    b.ne halt
#endif

    // Write the image back, since some of it is about to be fetched with the MMU off.
    mrs x0, ctr_el0
    ubfx x0, x0, #16, #4
    mov x2, #4
    lsl x2, x2, x0                  // bytes in a line
    adr x0, platform_reset
    address_of x1, ld_image_end
1:  dc civac, x0
    add x0, x0, x2
    cmp x0, x1
    b.lo 1b
    dsb sy
    ic iallu
    dsb sy
    isb

    mrs x0, CurrentEL
    cmp x0, #CURRENT_EL2
    b.eq at_el2
    b.hi at_el3
halt:
    wfi                             // EL1 is not supported
    b halt

at_el3:
    // A Cortex-A53 must join the coherent cluster before its caches go on. For an entry at EL2
    // the trusted firmware has done so.
    mrs x0, S3_1_C15_C2_1           // CPUECTLR_EL1
    orr x0, x0, #CPUECTLR_SMPEN
    msr S3_1_C15_C2_1, x0
    msr cptr_el3, xzr               // floating point and SIMD do not trap
    take_over el3
    b 1f

at_el2:
    mov x0, #CPTR_EL2_RESERVED
    msr cptr_el2, x0
    take_over el2

1:  msr fpcr, xzr
    address_of x0, ld_harness_stack_top
    mov sp, x0
    b platform_enter_c
    .size platform_reset, . - platform_reset

/* platform_exception(kind, interrupted sp), on a stack of its own. */
    .balign 0x800
vectors:
    .rept 4
    .irp kind, 0, 1, 2, 3           // synchronous, IRQ, FIQ, SError
    .balign 0x80
    mov w0, #\kind
    mov x1, sp
    address_of x2, ld_fault_stack_top
    mov sp, x2
    b platform_exception
    .endr
    .endr
