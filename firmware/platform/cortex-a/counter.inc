/* Reads PMCCNTR into a register. The barriers keep the reading in its place. */
.macro read_counter register
    isb
    mrc p15, 0, \register, c9, c13, 0
    isb
.endm
