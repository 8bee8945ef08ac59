/*
 * MK20DX256: 256 KiB of flash, and two 32 KiB SRAM banks that meet at 0x20000000. An access that
 * spans them faults, so each is a region. The measured call works in the upper bank, which is on
 * the system bus and so does not compete with instruction fetches.
 */
MEMORY
{
    rom  (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    ram  (rw) : ORIGIN = 0x1FFF8000, LENGTH = 32K
    work (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}

INCLUDE sections.ld
