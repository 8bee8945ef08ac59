#include <stdint.h>
#include <stdlib.h>

#define KEEP(pointer) __asm__ volatile("" ::"r"(pointer) : "memory")

/* At least 3,000 ticks. */
static void work(void)
{
    for (volatile int i = 0; i < 1000; i++) {
    }
}

void remembers(uint32_t *out, const uint8_t *in)
{
    static uint8_t seen[256];

    if (!seen[*in])
        work();
    seen[*in] = 1;
    *out = *in;
}

/* Its flag is initialised data, where the others' are zeroed. */
void no_input(uint32_t *out)
{
    static int first = 1;

    if (first)
        work();
    first = 0;
    *out = 1;
}

void lazy(uint32_t *out, const uint32_t *in)
{
    static int ready;

    if (!ready)
        work();
    ready = 1;
    *out = *in;
}

void reserved(uint32_t *out, const uint32_t *in)
{
    uint8_t unwritten[8000];

    KEEP(unwritten);
    *out = *in;
}

void sized_at_run_time(uint32_t *out, const uint32_t *in)
{
    uint8_t unwritten[6000 + *in % 8];

    KEEP(unwritten);
    *out = *in;
}

void leaps(uint32_t *out, const uint32_t *in)
{
    uint8_t unwritten[30000];

    KEEP(unwritten);
    *out = *in;
}

void pool(uint32_t *out, const uint32_t *in)
{
    static uint8_t bytes[4000];

    KEEP(bytes);
    *out = *in;
}

/* Never more than 3,000 bytes at once, and it writes none of them. */
void heap(uint32_t *out)
{
    void *one = malloc(1000), *other = malloc(2000);

    KEEP(one);
    KEEP(other);
    *out = one && other;
    free(other);
    free(one);
}

void greedy(uint32_t *out)
{
    void *block = malloc(4 << 20);

    KEEP(block);
    *out = block != NULL;
    free(block);
}

/* It calls back into flash, and answers with its own address. */
__attribute__((section(".ramfunc"), noinline)) static uint32_t hot(void)
{
    uint32_t ignored;

    no_input(&ignored);
    return (uint32_t)(uintptr_t)hot;
}

void in_ram(uint32_t *out)
{
    *out = hot();
}

void barrier(uint32_t *out)
{
    __asm__ volatile("dmb sy\n\tdsb sy\n\tisb\n\tyield" ::: "memory");
    *out = 1;
}

/* More instructions in a row than the emulator translates at once. */
void straight(uint32_t *out)
{
    __asm__ volatile(".rept 3000\n\tnop\n\t.endr");
    *out = 1;
}

#if defined(__aarch64__)
#define CONTROL(value) __asm__ volatile("msr pmcr_el0, %0" ::"r"((uint64_t)(value)))
#define RESET()        CONTROL(5)
#elif __ARM_ARCH_PROFILE == 'A'
#define CONTROL(value) __asm__ volatile("mcr p15, 0, %0, c9, c12, 0" ::"r"(value))
#define RESET()        CONTROL(5)
#else
#define CONTROL(value) (*(volatile uint32_t *)0xE0001000u = (value))
#define RESET()        (*(volatile uint32_t *)0xE0001004u = 0)
#endif

void pauses(uint32_t *out)
{
    CONTROL(0);
    work();
    CONTROL(1);
    *out = 1;
}

void resets(uint32_t *out)
{
    work();
    RESET();
    *out = 1;
}
