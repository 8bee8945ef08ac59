/* A process reads the counter with a system call, so counter.c does it, around the whole call. */
.macro read_counter register
.endm
