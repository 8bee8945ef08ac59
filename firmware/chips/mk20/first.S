/* What the MK20DX256 needs before any C runs. */
    .syntax unified
    .thumb

/*
 * The flash configuration field, which the chip reads at reset. FSEC = 0xFE leaves it unsecured
 * and mass erase allowed. Other values can lock it for good. FOPT = 0xF9 boots at full speed
 * with NMI and EzPort off, so that a low level on pin 33 cannot keep the firmware from starting.
 */
    .section .flash_configuration, "a", %progbits
    .global board_flash_configuration
board_flash_configuration:
    .fill 8, 1, 0xFF                @ backdoor key
    .fill 4, 1, 0xFF                @ FPROT: no region protected
    .byte 0xFE                      @ FSEC
    .byte 0xF9                      @ FOPT
    .byte 0xFF, 0xFF                @ FEPROT, FDPROT

/*
 * void board_unlock_watchdog(void): lets the watchdog's registers be written for 256 bus cycles.
 * The two keys must arrive within 20 bus cycles, and the next write at least one cycle later.
 */
    .section .text.board_first, "ax", %progbits
    .global board_unlock_watchdog
    .type board_unlock_watchdog, %function
board_unlock_watchdog:
    ldr r0, =0x40052000
    movw r1, #0xC520
    movw r2, #0xD928
    strh r1, [r0, #0x0E]
    strh r2, [r0, #0x0E]
    nop
    nop
    bx lr
    .size board_unlock_watchdog, . - board_unlock_watchdog

/*
 * The watchdog runs from reset and must be dealt with at once. It stays open to later updates, and
 * on the bus clock: on its 1 kHz oscillator this update would take 3 ms, and overlap the next.
 */
    .global board_first
    .type board_first, %function
board_first:
    mov r3, lr
    bl board_unlock_watchdog
    movs r1, #0x12                  @ STCTRLH: ALLOWUPDATE, bus clock, disabled
    strh r1, [r0]
    bx r3
    .size board_first, . - board_first
