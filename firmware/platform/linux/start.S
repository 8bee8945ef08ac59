/* Start-up and system calls of a Linux process that has no C library behind it. */
#ifdef __aarch64__

    .section .vectors, "ax", %progbits
    bl process_set_up               // the first instruction of the image, on the kernel's stack
    .global platform_reset
    .type platform_reset, %function
platform_reset:
    msr fpcr, xzr
    ldr x0, =ld_harness_stack_top
    mov sp, x0
    b platform_enter_c

/* long system_call(number, a, b, c, d, e, f) */
    .global system_call
    .type system_call, %function
system_call:
    mov x8, x0
    mov x0, x1
    mov x1, x2
    mov x2, x3
    mov x3, x4
    mov x4, x5
    mov x5, x6
    svc #0
    ret

#else

    .syntax unified
    .arm
    .section .vectors, "ax", %progbits
    blx process_set_up              @ the first instruction of the image, on the kernel's stack
    .global platform_reset
    .type platform_reset, %function
platform_reset:
    ldr sp, =ld_harness_stack_top
    ldr r0, =platform_enter_c
    bx r0

    .global system_call
    .type system_call, %function
system_call:
    mov r12, sp
    push {r4, r5, r7, lr}
    mov r7, r0
    mov r0, r1
    mov r1, r2
    mov r2, r3
    ldm r12, {r3-r5}
    svc #0
    pop {r4, r5, r7, pc}

#endif
