MEMORY
{
    rom  (rx) : ORIGIN = 0x40400000, LENGTH = 2M
    work (rw) : ORIGIN = 0x40A00000, LENGTH = 1M
    ram  (rw) : ORIGIN = 0x40E00000, LENGTH = 1M
}

INCLUDE sections.ld
