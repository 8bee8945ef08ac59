/*
 * ZedBoard: a few megabytes near the bottom of its 512 MiB of DDR, clear of a boot loader, which
 * lives at the top.
 * firmware/chips/zynq7000/memory.S maps these regions and leaves holes between them.
 */
MEMORY
{
    rom  (rx) : ORIGIN = 0x00100000, LENGTH = 3M
    work (rw) : ORIGIN = 0x00500000, LENGTH = 1M
    ram  (rw) : ORIGIN = 0x00700000, LENGTH = 1M
}

INCLUDE sections.ld
