/* Comes before each of lib25519's files. */
#define CRYPTO_ALIGN(bytes) __attribute__((aligned(bytes)))

/*
 * Its Thumb-2 files end with a .section line for Linux that a 32-bit assembler refuses, since "@"
 * starts a comment there. They have no other, so the directive becomes one that does nothing.
 */
#if defined(__ASSEMBLER__) && defined(__arm__)
#define section no_section
/* clang-format off */
.macro .no_section words:vararg
.endm
/* clang-format on */
#endif
