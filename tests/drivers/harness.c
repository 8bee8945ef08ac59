/* A board for the request loop on the host: its UART is standard input and output. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hal.h"
#include "operation.h"

/* out[i] = key[i] + the sum of the message's bytes. */
static void sum(uint8_t *out, const uint8_t *key, const uint8_t *message, size_t length)
{
    unsigned total = 0;

    for (size_t i = 0; i < length; i++)
        total += message[i];
    for (size_t i = 0; i < 4; i++)
        out[i] = (uint8_t)(key[i] + total);
}

static const struct argument arguments[] = {
    {.flags = ARGUMENT_OUT, .bytes = 4},
    {.flags = ARGUMENT_IN, .bytes = 4},
    {.flags = ARGUMENT_IN | ARGUMENT_VARIABLE, .bytes = 4608},
};

/* The test's flags point the linker script's symbols at this section. */
__attribute__((used, section("operations"))) static const struct operation operation = {
    .implementation = "host",
    .name = "sum",
    .argument_count = 3,
    .arguments = arguments,
    .known_inputs = "00010203 0101",
    .known_outputs = "02030405",
};

void platform_measure(struct measurement *result, void (*entry)(void), const uintptr_t words[8])
{
    (void)entry;
    *result = (struct measurement){0};
    sum((uint8_t *)words[0], (uint8_t *)words[1], (uint8_t *)words[2], words[3]);
}

uint32_t platform_stack_peak(void)
{
    return 0;
}

uint32_t platform_heap_peak(void)
{
    return 0;
}

int board_receive(void)
{
    const int byte = getchar();

    if (byte == EOF)
        exit(0);
    return byte;
}

void board_send(uint8_t byte)
{
    putchar(byte);
}

void board_describe(struct board_state *state)
{
    *state = (struct board_state){.reset_cause = "power"};
}

enum board_noise board_read_noise(uint8_t *samples, size_t count)
{
    for (size_t i = 0; i < count; i++)
        samples[i] = (uint8_t)rand();
    return BOARD_NOISE_READ;
}

bool platform_counter_moves(void)
{
    return true;
}

void platform_restart(void)
{
    abort(); /* no request may lead here */
}

void platform_paint_stack(void)
{
}
void platform_clear_heap(void)
{
}
void platform_reset_units(void)
{
}
void board_init(void)
{
}
void board_drain(void)
{
}
void board_feed_watchdog(void)
{
}

int main(void)
{
    harness_main();
}
