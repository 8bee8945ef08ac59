/*
 * Calls any function of this program by its name, so that the library can run under sanitizers.
 *
 * A request is the name, the buffers' misalignment, the number of arguments and then each of them:
 *     n VALUE       a number
 *     f NAME        a function's address
 *     s INDEX       the same as an earlier argument
 *     b SIZE BYTES  a buffer, which ends where its allocation does, or is null if it is empty
 * The answer is a line with the status, and then the bytes of each buffer.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_WORDS 8

/* As in the harness, a function ignores the words that it does not take. */
typedef int any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                         uintptr_t, uintptr_t);

/* The program ends with its input. */
static const char *read_word(void)
{
    static char word[64];

    if (scanf("%63s%*c", word) != 1)
        exit(0);
    return word;
}

static size_t read_number(void)
{
    return strtoull(read_word(), NULL, 10);
}

static uintptr_t read_function(void)
{
    return (uintptr_t)dlsym(RTLD_DEFAULT, read_word());
}

static uintptr_t read_buffer(size_t size, size_t misalign)
{
    uint8_t *const buffer = size ? (uint8_t *)malloc(misalign + size) + misalign : NULL;

    if (size && fread(buffer, size, 1, stdin) != 1)
        exit(2);
    return (uintptr_t)buffer;
}

int main(void)
{
    for (;;) {
        any_function *const function = (any_function *)read_function();
        const size_t misalign = read_number(), count = read_number();
        uintptr_t w[MAX_WORDS] = {0};
        size_t sizes[MAX_WORDS] = {0};

        for (size_t i = 0; i < count; i++) {
            const char kind = *read_word();

            if (kind == 'n')
                w[i] = read_number();
            else if (kind == 'f')
                w[i] = read_function();
            else if (kind == 's')
                w[i] = w[read_number()];
            else
                w[i] = read_buffer(sizes[i] = read_number(), misalign);
        }
        printf("%u\n", (unsigned)function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]));
        for (size_t i = 0; i < count; i++) {
            if (sizes[i]) {
                fwrite((void *)w[i], sizes[i], 1, stdout);
                free((void *)(w[i] - misalign));
            }
        }
        fflush(stdout);
    }
}
