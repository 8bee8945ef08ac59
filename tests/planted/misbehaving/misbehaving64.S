/* misbehaving.S in AArch64. */
#ifdef __aarch64__
.macro function name
    .global \name
    .type \name, %function
\name:
.endm

function undefined
    nop
    udf #0

function wild_store
    mov x2, #0x70000000
    str x2, [x2]
    ret

function wild_jump
    mov x2, #0x30000000
    br x2

function overrun
    ldrb w2, [x0, #4]
    mvn w2, w2
    strb w2, [x0, #4]
    ret

function underrun
    str w0, [x0, #-4]
    ret

function scribble
    ldr w2, [x1]
    mvn w2, w2
    str w2, [x1]
    ret

/* Only the upper half changes, here and in the next. */
function clobber_core
    eor x27, x27, #1 << 40
    ret

function clobber_fpu
    mov v10.s[1], w0
    ret

function clobber_sp
    sub sp, sp, #16
    ret

function fill_stack
    ldr w2, [x1] /* how far down it writes */
    sub x2, sp, x2
    str x2, [x2]
    ret

function recurse
    stp x29, x30, [sp, #-16]!
    bl recurse
    ldp x29, x30, [sp], #16
    ret

function hang
    b hang

function frame
    sub sp, sp, #400
    ldr w2, [x1]
    str w2, [sp]
    str w2, [x0]
    add sp, sp, #400
    ret

function spin
    mov w2, #1000
1:  subs w2, w2, #1
    b.ne 1b
    str w2, [x0]
    ret
#endif
