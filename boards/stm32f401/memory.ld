/* STM32F401VC: 256 KiB of flash, and 64 KiB of SRAM in one bank. */
MEMORY
{
    rom  (rx) : ORIGIN = 0x08000000, LENGTH = 256K
    work (rw) : ORIGIN = 0x20000000, LENGTH = 32K
    ram  (rw) : ORIGIN = 0x20008000, LENGTH = 32K
}

INCLUDE sections.ld
