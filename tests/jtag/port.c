/*
 * A JTAG port for OpenOCD's remote_bitbang adapter: the TAPs, a debug port and its access ports.
 * It shows what OpenOCD does with a script, not what a chip does.
 *
 *     port zynq7000|imx8m PC LEVEL2_SETS MEMORY_FILE
 *
 * Standard input is a listening socket. After one connection it reports what it saw.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core.h"

/* The instruction register's states follow the data register's, in the same order. */
enum state {
    RESET,
    IDLE,
    SELECT,
    CAPTURE,
    SHIFT,
    EXIT1,
    PAUSE,
    EXIT2,
    UPDATE,
    IR = UPDATE + 1 - SELECT
};

enum {
    DPACC = 0xA,
    APACC = 0xB,
    IDCODE = 0xE
};

struct tap {
    unsigned instruction_bits;
    uint32_t id;
    uint32_t instruction;
    uint64_t shifted;
    unsigned length;
};

/* From TDI to TDO. The Zynq's programmable logic comes after the debug port. */
static struct tap taps[2] = {{.instruction_bits = 4}, {.instruction_bits = 6, .id = 0x23727093u}};
static unsigned tap_count, state;
static uint32_t result, control, selected, csw[2], tar[2];
static unsigned long long clocks, round_trips;

/* Port 0 is the system bus, which reads as zeros here, and port 1 the debug bus. */
static uint32_t access_port(unsigned port, unsigned offset, bool read, uint32_t value)
{
    if (port > 1)
        return 0;
    if (offset == 0xFC)
        return port ? 0x24770002u : 0x44770001u;
    if (offset < 8) {
        uint32_t *target = offset ? &tar[port] : &csw[port];

        return *target = read ? *target : value;
    }
    if (port == 0 || offset > 0x1C)
        return 0;

    const uint32_t address = offset == 0x0C ? tar[1] : (tar[1] & ~15u) | (offset & 15u);

    if (offset == 0x0C && (csw[1] & 0x30u))
        tar[1] += 4;
    if (read)
        return core_read(address);
    core_write(address, value);
    return 0;
}

static void transact(const struct tap *tap)
{
    const bool read = tap->shifted & 1u;
    const unsigned offset = (tap->shifted & 6u) << 1;
    const uint32_t value = (uint32_t)(tap->shifted >> 3);

    if (tap->instruction == APACC)
        result = access_port(selected >> 24, (selected & 0xF0u) | offset, read, value);
    else if (read) /* a request for power is granted at once */
        result = offset == 4 ? control | (control & 0x50000000u) << 1 : 0u;
    else if (offset == 4)
        control = value & 0x50000001u;
    else if (offset == 8)
        selected = value;
}

static void load(struct tap *tap, uint64_t value, unsigned length)
{
    tap->shifted = value;
    tap->length = length;
}

/* Returns the bit that leaves for the next TAP. */
static bool clock_tap(struct tap *tap, bool in)
{
    const bool out = tap->shifted & 1u;
    const bool accessing = tap == taps && (tap->instruction == DPACC || tap->instruction == APACC);

    if (state == RESET)
        tap->instruction = IDCODE;
    else if (state == SHIFT || state == SHIFT + IR)
        tap->shifted = tap->shifted >> 1 | (uint64_t)in << (tap->length - 1);
    else if (state == CAPTURE + IR)
        load(tap, 1, tap->instruction_bits);
    else if (state == UPDATE + IR)
        tap->instruction = (uint32_t)tap->shifted;
    else if (state == CAPTURE && accessing)
        load(tap, (uint64_t)result << 3 | 2u, 35);
    else if (state == CAPTURE && tap->instruction == IDCODE)
        load(tap, tap->id, 32);
    else if (state == CAPTURE)
        load(tap, 0, 1);
    else if (state == UPDATE && accessing)
        transact(tap);
    return out;
}

static unsigned next_state(bool tms)
{
    static const unsigned after[][2] = {
        [RESET] = {IDLE, RESET},    [IDLE] = {IDLE, SELECT},   [SELECT] = {CAPTURE, SELECT + IR},
        [CAPTURE] = {SHIFT, EXIT1}, [SHIFT] = {SHIFT, EXIT1},  [EXIT1] = {PAUSE, UPDATE},
        [PAUSE] = {PAUSE, EXIT2},   [EXIT2] = {SHIFT, UPDATE}, [UPDATE] = {IDLE, SELECT},
    };

    if (state <= UPDATE)
        return after[state][tms];
    if (state == SELECT + IR && tms)
        return RESET;
    return after[state - IR][tms] + (state == UPDATE + IR ? 0 : IR);
}

/* The pins are TCK, TMS and TDI, from the highest bit down. */
static void drive(unsigned pins)
{
    static unsigned before;

    if (pins & ~before & 4u) {
        bool bit = pins & 1u;

        for (unsigned i = 0; i < tap_count; i++)
            bit = clock_tap(&taps[i], bit);
        state = next_state(pins & 2u);
        clocks++;
    }
    before = pins;
}

static void serve(int connection)
{
    static char commands[1 << 16], answers[sizeof commands];
    ssize_t count;

    while ((count = read(connection, commands, sizeof commands)) > 0) {
        size_t answered = 0;

        for (const char *c = commands; c < commands + count; c++) {
            if (*c >= '0' && *c <= '7')
                drive((unsigned)(*c - '0'));
            else if (*c == 'R')
                answers[answered++] = taps[tap_count - 1].shifted & 1u ? '1' : '0';
            else if (*c == 'B') /* the lamp goes on for each batch, which a probe gets over USB */
                round_trips++;
        }
        if (answered && send(connection, answers, answered, MSG_NOSIGNAL) < 0)
            return;
    }
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;

    const bool aarch64 = strcmp(argv[1], "imx8m") == 0;
    const uint32_t rom = aarch64 ? 0x40400000u : 0x00100000u;
    const uint32_t pc = (uint32_t)strtoul(argv[2], NULL, 0);

    core_start(&(struct core_setup){
        .aarch64 = aarch64,
        .debug_base = aarch64 ? 0x80410000u : 0x80090000u,
        .rom = rom,
        .pc = pc,
        .image_running = pc - rom < 0x1000000u, /* a boot loader lives far above */
        .level2_sets = (uint32_t)strtoul(argv[3], NULL, 0),
    });
    taps[0].id = aarch64 ? 0x5BA00477u : 0x4BA00477u;
    tap_count = aarch64 ? 1 : 2;
    serve(accept(STDIN_FILENO, NULL, NULL));
    printf("clocks=%llu round_trips=%llu ", clocks, round_trips);
    core_report(argv[4]);
    return 0;
}
