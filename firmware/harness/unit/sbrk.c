/*
 * Linked into each implementation, where it connects the C library's malloc to the harness's heap.
 * Everything is weak: an implementation may bring its own sbrk, and is also linked without a
 * harness.
 */
#include <stddef.h>

__attribute__((weak)) void *platform_grow_heap(ptrdiff_t bytes);

/* The collector looks for this name, to learn whether an operation has a heap. */
void *cb_unit_sbrk(ptrdiff_t bytes)
{
    return platform_grow_heap(bytes);
}

#ifdef __aarch64__
void *sbrk(ptrdiff_t bytes) __attribute__((weak, alias("cb_unit_sbrk"))); /* for picolibc */
#else
void *_sbrk(ptrdiff_t bytes) __attribute__((weak, alias("cb_unit_sbrk"))); /* for newlib */
#endif
