/* A Linux process in place of a board: its memory, its core, and standard input and output. */
#include "process.h"

#include "wire.h"

#define READ_WRITE          3
#define PRIVATE_FIXED_BLANK 0x32
#define INTERRUPTED         (-4)
#define WORD_BITS           (8u * sizeof(long))
#define MAX_CPUS            1024u
#define PIPE_BUFFER_BYTES   1024u

extern uint8_t ld_work_start[], ld_work_end[], ld_ram_start[];

KEPT struct process process;

static uint8_t input[PIPE_BUFFER_BYTES], output[PIPE_BUFFER_BYTES];
static size_t input_length, input_taken, output_length;

static _Noreturn void leave(int status)
{
    for (;;)
        SYSTEM(SYS_EXIT_GROUP, status, 0, 0);
}

static _Noreturn void give_up(const char *why)
{
    size_t length = 0;

    while (why[length++] != '\n') {
    }
    SYSTEM(SYS_WRITE, 2, why, length);
    leave(1);
}

static void map(const void *start, const void *end)
{
    const long address = (long)start, bytes = (long)end - address;

    if (system_call(SYS_MMAP, address, bytes, READ_WRITE, PRIVATE_FIXED_BLANK, -1, 0) != address)
        give_up("the harness cannot map its memory\n");
}

/* To the last core that it may use, which is a big one on most chips with two kinds. */
static void pin(void)
{
    unsigned long allowed[MAX_CPUS / WORD_BITS] = {0}, chosen[MAX_CPUS / WORD_BITS] = {0};

    SYSTEM(SYS_SCHED_GETAFFINITY, 0, sizeof allowed, allowed);
    for (uint32_t cpu = 0; cpu < MAX_CPUS; cpu++)
        if (allowed[cpu / WORD_BITS] >> cpu % WORD_BITS & 1u)
            process.cpu = cpu;
    chosen[process.cpu / WORD_BITS] = 1ul << process.cpu % WORD_BITS;
    if (SYSTEM(SYS_SCHED_SETAFFINITY, 0, sizeof chosen, chosen) < 0)
        give_up("the harness cannot keep to one core\n");
}

void process_set_up(void)
{
    map(ld_work_start, ld_work_end);
    map(ld_ram_start, ld_heap_end);
    process.reset_cause = "power";
    pin();
    process_open_counter();
    process_catch_faults();
}

void board_init(void)
{
    wire_begin(0, "info");
    wire_decimal("cpu", process.cpu);
    if (process.counter < 0)
        wire_decimal("errno", (uint32_t)-process.counter);
    else
        wire_text("kernel_cycles", process.counts_kernel ? "included" : "excluded");
    wire_end();
}

void board_describe(struct board_state *state)
{
    *state = (struct board_state){.clock_hz = process.clock_hz, .reset_cause = process.reset_cause};
}

/* It waits, and the end of the input ends the process. */
int board_receive(void)
{
    if (input_taken == input_length) {
        const long got = SYSTEM(SYS_READ, 0, input, sizeof input);

        if (got == INTERRUPTED)
            return -1;
        if (got <= 0)
            leave(got < 0);
        input_length = (size_t)got;
        input_taken = 0;
    }
    return input[input_taken++];
}

void board_send(uint8_t byte)
{
    output[output_length++] = byte;
    if (byte == '\n' || output_length == sizeof output)
        board_drain();
}

void board_drain(void)
{
    for (size_t sent = 0; sent < output_length;) {
        const long put = SYSTEM(SYS_WRITE, 1, output + sent, output_length - sent);

        if (put < 0 && put != INTERRUPTED)
            leave(1);
        sent += put < 0 ? 0 : (size_t)put;
    }
    output_length = 0;
}

/* The watchdog runs only during a call. */
void board_feed_watchdog(void)
{
}
