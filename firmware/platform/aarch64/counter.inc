/* Reads PMCCNTR_EL0 into a register. The barriers keep the reading in its place. */
.macro read_counter register
    isb
    mrs \register, pmccntr_el0
    isb
.endm
