/*
 * Raspberry Pi 3: the image starts where the boot firmware puts kernel8.img. U-Boot has moved itself
 * to the top of RAM before it loads anything here.
 * firmware/chips/bcm2837/memory.S maps these regions and leaves holes between them.
 */
MEMORY
{
    rom  (rx) : ORIGIN = 0x00080000, LENGTH = 4M - 512K
    work (rw) : ORIGIN = 0x00600000, LENGTH = 2M
    ram  (rw) : ORIGIN = 0x00A00000, LENGTH = 2M
}

INCLUDE sections.ld
