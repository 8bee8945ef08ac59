/* The sections in which vendors' headers and linker scripts ask for code to run from RAM. */
INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *(
    .[Rr][Aa][Mm]* [Rr][Aa][Mm]* .sram* .iram* .code_ram* .code_in_ram*
    .fastrun* .time_critical* .itcm* .ccm*
)
INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_WRITE & SHF_EXECINSTR) *(*)
