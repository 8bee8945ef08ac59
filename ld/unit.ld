/*
 * Gathers one implementation, with its own copy of any C library routine, into one block.
 * The alignment covers a whole set of the flash caches, so the block's timing does not depend on
 * what else is in the image.
 */
SECTIONS
{
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .eh_frame) }
    .operations 0 : { KEEP(*(.operations)) }
    .ram_code 0 : { INCLUDE ram_code.ld }
    .unit 0 : ALIGN(64) {
        INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_EXECINSTR & !SHF_WRITE) *(*)
        INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *(*)
    }
    .unit_bss 0 : { *(.bss .bss.* COMMON) }
    .unit_data 0 : { INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_WRITE) *(*) }
}
