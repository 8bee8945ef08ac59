/* The sections in which vendors' headers and linker scripts ask for code to run from RAM. */
INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *(
    .[Rr][Aa][Mm]* [Rr][Aa][Mm]* .fast* .time_critical* CodeQuickAccess
    .[Ii][Tt][Cc][Mm]* .[Tt][Cc][Mm]* .[Cc][Cc][Mm]*
)
/* Code among the data, or with "ram" in a name that is not .text and a function's name. */
INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_EXECINSTR) *(.data* .[!t]*[Rr][Aa][Mm]*)
INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_WRITE & SHF_EXECINSTR) *(*)
