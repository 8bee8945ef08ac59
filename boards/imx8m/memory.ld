/*
 * i.MX8M EVK: a few megabytes near the bottom of its DDR, clear of U-Boot, which moves itself to
 * the top, and of the trusted firmware, which is in on-chip RAM at 0x910000.
 * firmware/chips/imx8m/memory.S maps these regions and leaves holes between them.
 */
MEMORY
{
    rom  (rx) : ORIGIN = 0x40400000, LENGTH = 4M
    work (rw) : ORIGIN = 0x40A00000, LENGTH = 2M
    ram  (rw) : ORIGIN = 0x40E00000, LENGTH = 2M
}

INCLUDE sections.ld
