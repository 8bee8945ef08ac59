/*
 * The harness as a Linux process. The kernel maps `rom`, and start-up maps the other two regions.
 * The hole below `work` catches a stack overflow.
 */
MEMORY
{
    rom  (rx) : ORIGIN = 0x00400000, LENGTH = 4M
    work (rw) : ORIGIN = 0x00A00000, LENGTH = 1M
    ram  (rw) : ORIGIN = 0x00E00000, LENGTH = 2M
}

INCLUDE sections.ld

SECTIONS
{
    .kept (NOLOAD) : { *(.kept) } > work
}

ld_work_start = ORIGIN(work);
ld_work_end = ORIGIN(work) + LENGTH(work);
ld_ram_start = ORIGIN(ram);
