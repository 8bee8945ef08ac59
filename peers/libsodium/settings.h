/* What libsodium's configure script finds out about GCC on these cores. */
#define CONFIGURED           1
#define NATIVE_LITTLE_ENDIAN 1
#define HAVE_INLINE_ASM      1
#define HAVE_WEAK_SYMBOLS    1
#define HAVE_C_VARARRAYS     1

#ifdef __SIZEOF_INT128__
#define HAVE_TI_MODE 1
#endif
