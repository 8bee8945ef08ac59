/* The measured call's stack and heap. Both are painted, so that their use can be seen. */
#include "hal.h"

#define PAINT 0xC5A17E3Du
/* A write this near the bottom of the stack counts as an overflow. */
#define STACK_GUARD_WORDS 64u

static size_t heap_bytes, most_heap_bytes; /* handed out now, and at most */

static void paint(volatile uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = PAINT;
}

/* Of the lowest `words` words of the stack, how many lie below the deepest write. */
static size_t untouched(size_t words)
{
    const volatile uint32_t *stack = ld_call_stack_bottom;
    size_t count = 0;

    while (count < words && stack[count] == PAINT)
        count++;
    return count;
}

static size_t stack_words(void)
{
    return ((uintptr_t)ld_call_stack_top - CALL_FRAME_BYTES - (uintptr_t)ld_call_stack_bottom) / 4u;
}

void platform_paint_stack(void)
{
    paint(ld_call_stack_bottom, stack_words());
}

uint32_t platform_stack_peak(void)
{
    return 4u * (stack_words() - untouched(stack_words()));
}

bool platform_stack_overflowed(void)
{
    return untouched(STACK_GUARD_WORDS) < STACK_GUARD_WORDS;
}

bool platform_stack_exhausted(uintptr_t sp)
{
    return sp < (uintptr_t)ld_call_stack_bottom + 4u * STACK_GUARD_WORDS;
}

static size_t heap_capacity(void)
{
    return (uintptr_t)ld_heap_end - (uintptr_t)ld_heap_start;
}

void platform_clear_heap(void)
{
    static bool painted;

    paint(ld_heap_start, ((painted ? most_heap_bytes : heap_capacity()) + 3u) / 4u);
    painted = true;
    heap_bytes = most_heap_bytes = 0;
}

void *platform_grow_heap(ptrdiff_t bytes)
{
    const size_t before = heap_bytes, after = before + (size_t)bytes;

    if (after > heap_capacity()) /* also if it shrinks below nothing */
        harness_fault("heap-exhausted", 0, 0);
    heap_bytes = after;
    most_heap_bytes = after > most_heap_bytes ? after : most_heap_bytes;
    return (uint8_t *)ld_heap_start + before;
}

/*
 * Not what was handed out, since newlib takes whole pages. It writes a header behind its last
 * block, and picolibc clears each block, so a block counts even if its owner never writes it.
 */
uint32_t platform_heap_peak(void)
{
    const volatile uint32_t *heap = ld_heap_start;
    size_t words = (most_heap_bytes + 3u) / 4u;

    while (words > 0 && heap[words - 1u] == PAINT)
        words--;
    return 4u * words;
}
