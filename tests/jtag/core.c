/*
 * It runs only the instructions that OpenOCD feeds to a halted core, and exits on any other.
 * The ARMv7 core is a Cortex-A9 and the ARMv8 core a Cortex-A53 at EL2, with MMU and caches on.
 */
#include "core.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIDR = 0x000,
    DTRRX = 0x080,
    ITR = 0x084,
    DSCR = 0x088,
    DTRTX = 0x08C,
    DRCR = 0x090,
    PRSR = 0x314,
    CTI_PULSE = 0x1001C
};

#define DSCR_FAST_V7  (2u << 20)
#define DSCR_FAST_V8  (1u << 20)
#define DSCR_MODE     (3u << 20)
#define DSCR_ABORT    (1u << 6)
#define DSCR_DONE     (1u << 24)
#define DSCR_TX_FULL  (1u << 29 | 1u << 26)
#define DSCR_WRITABLE 0x0030E000u
#define PSR_THUMB     (1u << 5)
#define ALIAS         0x1000000u /* where a running AArch64 image maps its code again, writable */

/* System registers and operations, as their bits in MCR and in MSR. */
#define CP15(op1, n, m, op2)     ((op1) << 21 | (n) << 16 | (op2) << 5 | (m))
#define SYS(op0, op1, n, m, op2) ((op0) << 19 | (op1) << 16 | (n) << 12 | (m) << 8 | (op2) << 5)

#define CCSIDR(sets, ways, log2_line) (((sets)-1u) << 13 | ((ways)-1u) << 3 | ((log2_line)-4u))

static struct core_setup chip;
static uint8_t cache[ROM_BYTES], memory[ROM_BYTES];
static uint64_t r[32], pc;
static uint32_t psr, dscr, dtrrx, dtrtx, latched, dacr, csselr, lines_cleaned;
static bool halted, restarted, stale_code;

static _Noreturn void unknown(uint32_t instruction)
{
    fprintf(stderr, "the mock does not know the instruction %08x\n", instruction);
    exit(1);
}

void core_start(const struct core_setup *setup)
{
    chip = *setup;
    pc = chip.pc;
    psr = chip.aarch64 ? 0x3C9u : 0x1D3u | PSR_THUMB;
    dacr = 1;
    memset(cache, 0xA5, sizeof cache);
    memset(memory, 0xA5, sizeof memory);
}

/* A store through r0, which then moves on. */
static void store(uint32_t value, unsigned bytes)
{
    const bool aliased = chip.image_running && chip.aarch64;
    const bool writable = !chip.image_running || chip.aarch64 || (dacr & 3u) == 3u;
    const uint64_t offset = r[0] - chip.rom - (aliased ? ALIAS : 0u);

    if (!writable || offset > ROM_BYTES - bytes)
        dscr |= DSCR_ABORT;
    if (dscr & DSCR_ABORT)
        return;
    for (unsigned i = 0; i < bytes; i++)
        cache[offset + i] = (uint8_t)(value >> 8 * i);
    r[0] += bytes;
    lines_cleaned = 0;
    stale_code = true;
}

static uint32_t cache_geometry(void)
{
    if (!chip.aarch64)
        return CCSIDR(256u, 4u, 5u);
    return csselr < 2u ? CCSIDR(128u, 4u, 6u) : CCSIDR(chip.level2_sets, 16u, 6u);
}

/* Stores reach memory once as many lines have been cleaned as the caches have. */
static void clean_line(void)
{
    if (++lines_cleaned == (chip.aarch64 ? 128u * 4u + chip.level2_sets * 16u : 256u * 4u))
        memcpy(memory, cache, sizeof memory);
}

static void send(uint32_t value)
{
    dtrtx = value;
    dscr |= DSCR_TX_FULL;
}

static uint32_t read_cp15(uint32_t name)
{
    switch (name) {
    case CP15(0, 0, 0, 1): /* CTR */
        return 0x83338003u;
    case CP15(0, 0, 0, 5): /* MPIDR */
        return 0x80000000u;
    case CP15(1, 0, 0, 0):
        return cache_geometry();
    case CP15(1, 0, 0, 1): /* CLIDR */
        return 0x09200003u;
    case CP15(0, 1, 0, 0): /* SCTLR */
        return 0x08C5187Du;
    case CP15(0, 3, 0, 0):
        return dacr;
    default:
        return 0;
    }
}

static void write_cp15(uint32_t name, uint32_t value)
{
    if (name == CP15(0, 3, 0, 0))
        dacr = value;
    else if (name == CP15(0, 7, 14, 2))
        clean_line();
    else if (name == CP15(0, 7, 5, 0))
        stale_code = memcmp(memory, cache, sizeof memory) != 0;
}

static void run_a32(uint32_t instruction)
{
    const unsigned t = instruction >> 12 & 15u;
    const uint32_t rest = instruction & ~0xF000u;

    if (rest == 0xEE100E15u) /* mrc, from the debugger */
        r[t] = dtrrx;
    else if (rest == 0xEE000E15u) /* mcr, to the debugger */
        send((uint32_t)r[t]);
    else if ((instruction & 0xFF100F10u) == 0xEE100F10u)
        r[t] = read_cp15(instruction & 0x00EF00EFu);
    else if ((instruction & 0xFF100F10u) == 0xEE000F10u)
        write_cp15(instruction & 0x00EF00EFu, (uint32_t)r[t]);
    else if (instruction == 0xECA05E01u) /* stc, from the debugger */
        store(dtrrx, 4);
    else if (instruction == 0xE4C01001u) /* strb r1, [r0], #1 */
        store((uint32_t)r[1], 1);
    else if (instruction == 0xE0C010B2u) /* strh r1, [r0], #2 */
        store((uint32_t)r[1], 2);
    else if (instruction == 0xE1A0000Fu) /* mov r0, pc */
        r[0] = pc + (psr & PSR_THUMB ? 4u : 8u);
    else if (instruction == 0xE1A0F000u) /* mov pc, r0 */
        pc = r[0];
    else if (instruction == 0xE12FFF10u) /* bx r0 */
        psr = (psr & ~PSR_THUMB) | (r[0] & 1u ? PSR_THUMB : 0u);
    else if ((instruction & ~0x400000u) == 0xE10F0000u) /* mrs r0, cpsr or spsr */
        r[0] = psr;
    else if (instruction == 0xE12FF000u) /* msr cpsr, r0 */
        psr = ((uint32_t)r[0] & ~PSR_THUMB) | (psr & PSR_THUMB);
    else
        unknown(instruction);
}

static uint64_t read_system(uint32_t name)
{
    switch (name) {
    case SYS(2, 3, 0, 4, 0):
        return (uint64_t)dtrtx << 32 | dtrrx;
    case SYS(2, 3, 0, 5, 0):
        return dtrrx;
    case SYS(3, 3, 4, 5, 0):
        return psr;
    case SYS(3, 3, 4, 5, 1):
        return pc;
    case SYS(3, 3, 0, 0, 1): /* CTR */
        return 0x84448004u;
    case SYS(3, 0, 0, 0, 5): /* MPIDR */
        return 0x80000000u;
    case SYS(3, 1, 0, 0, 0):
        return cache_geometry();
    case SYS(3, 1, 0, 0, 1): /* CLIDR */
        return 0x0A200023u;
    case SYS(3, 4, 1, 0, 0): /* SCTLR_EL2 */
        return 0x30C51835u;
    default:
        return 0;
    }
}

static void write_system(uint32_t name, uint64_t value)
{
    if (name == SYS(2, 3, 0, 4, 0))
        dtrrx = (uint32_t)(value >> 32);
    if (name == SYS(2, 3, 0, 4, 0) || name == SYS(2, 3, 0, 5, 0))
        send((uint32_t)value);
    else if (name == SYS(3, 3, 4, 5, 0))
        psr = (uint32_t)value;
    else if (name == SYS(3, 3, 4, 5, 1))
        pc = value;
    else if (name == SYS(3, 2, 0, 0, 0))
        csselr = (uint32_t)value;
    else if (name == SYS(1, 0, 7, 14, 2))
        clean_line();
}

static void run_a64(uint32_t instruction)
{
    const unsigned t = instruction & 31u;

    if ((instruction & 0xFFE00000u) == 0xD5200000u)
        r[t] = read_system(instruction & 0x1FFFE0u);
    else if ((instruction & 0xFFE00000u) == 0xD5000000u) /* barriers too */
        write_system(instruction & 0x1FFFE0u, r[t]);
    else if (instruction == 0x38001401u) /* strb w1, [x0], #1 */
        store((uint32_t)r[1], 1);
    else if (instruction == 0x78002401u) /* strh w1, [x0], #2 */
        store((uint32_t)r[1], 2);
    else if (instruction == 0x910003E0u) /* mov x0, sp */
        r[0] = r[31];
    else
        unknown(instruction);
}

static void run(uint32_t instruction)
{
    if (halted)
        (chip.aarch64 ? run_a64 : run_a32)(instruction);
}

static void halt_or_restart(uint32_t request)
{
    restarted |= halted && (request & 2u);
    halted = (request & 1u) || (halted && !(request & 2u));
}

static uint32_t status(void)
{
    if (chip.aarch64) /* AArch64 at every level, and now at EL2 */
        return dscr | 0x3C00u | (halted ? DSCR_DONE | 0x213u : 2u);
    return dscr | DSCR_DONE | (halted ? 3u : 2u);
}

uint32_t core_read(uint32_t address)
{
    switch (address - chip.debug_base) {
    case DIDR:
        return 0x35137030u;
    case DTRRX:
        return dtrrx;
    case DSCR:
        return status();
    case DTRTX:
        dscr &= ~DSCR_TX_FULL;
        return dtrtx;
    case PRSR:
        return 1u | (halted ? 1u << 4 : 0u) | (restarted ? 1u << 11 : 0u);
    default:
        return 0;
    }
}

void core_write(uint32_t address, uint32_t value)
{
    const bool fast = (dscr & DSCR_MODE) == (chip.aarch64 ? DSCR_FAST_V8 : DSCR_FAST_V7);

    switch (address - chip.debug_base) {
    case DTRRX:
        dtrrx = value;
        if (fast && chip.aarch64)
            store(value, 4);
        else if (fast)
            run(latched);
        break;
    case DTRTX:
        dtrtx = value;
        break;
    case ITR:
        latched = value;
        if (!fast)
            run(value);
        break;
    case DSCR:
        dscr = (dscr & ~DSCR_WRITABLE) | (value & DSCR_WRITABLE);
        break;
    case DRCR:
        dscr &= value & 4u ? ~DSCR_ABORT : ~0u;
        halt_or_restart(chip.aarch64 ? 0u : value);
        break;
    case CTI_PULSE:
        halt_or_restart(chip.aarch64 ? value : 0u);
        break;
    }
}

void core_report(const char *memory_file)
{
    FILE *file = fopen(memory_file, "wb");

    if (!file || fwrite(memory, sizeof memory, 1, file) != 1 || fclose(file) != 0) {
        perror(memory_file);
        exit(1);
    }
    printf("resumed=%d pc=%llu psr=%u stale_code=%d\n", restarted && !halted,
           (unsigned long long)pc, psr, stale_code);
}
