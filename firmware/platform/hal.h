/* What a board and an architecture give the harness, and the two calls they make into it. */
#ifndef HAL_H
#define HAL_H

/* Layout of struct timed_call, shared with call.S. */
#define CALL_WORD           __SIZEOF_POINTER__
#define CALL_ARGUMENT_WORDS 8
#define CALL_ENTRY          0
#define CALL_ARGUMENTS      CALL_WORD
#define CALL_HARNESS_SP     (9 * CALL_WORD)
#define CALL_FINAL_SP       (10 * CALL_WORD)
#define CALL_SAVED          (11 * CALL_WORD)
#define CALL_START          (CALL_SAVED + CALL_SAVED_WORDS * CALL_WORD)
#define CALL_STOP           (CALL_START + CALL_WORD)
#define CALL_STATUS         (CALL_STOP + CALL_WORD)
#ifdef __aarch64__
#define CALL_SAVED_WORDS 19 /* x19 to x29, then d8 to d15 */
#define CALL_FRAME_BYTES 0
#else
#define CALL_SAVED_WORDS 24 /* r4 to r11, then s16 to s31 */
#define CALL_FRAME_BYTES 24 /* four stacked arguments, the first counter reading, padding */
#endif

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REG8(address)  (*(volatile uint8_t *)(uintptr_t)(address))
#define REG16(address) (*(volatile uint16_t *)(uintptr_t)(address))
#define REG32(address) (*(volatile uint32_t *)(uintptr_t)(address))

/* ---- Each board provides these. ---- */

#define BOARD_BAUD             115200u
#define BOARD_WATCHDOG_SECONDS 6u

/* Read back from the chip's registers, not assumed from the build. */
struct board_state {
    uint32_t chip_id;
    uint32_t clock_hz;
    uint32_t wait_states;
    uint32_t memory_control; /* the register that switches caches and prefetch */
    const char *reset_cause; /* "power", "watchdog", "software", "lockup" or "pin" */
};

/* Starts the clocks, the UART and, where the board has a usable one, the watchdog. */
void board_init(void);
void board_describe(struct board_state *state);
/* The next received byte, or -1 when there is none. */
int board_receive(void);
void board_send(uint8_t byte);
/* Returns once the last byte has left the pin. */
void board_drain(void);
void board_feed_watchdog(void);
/* Resets the chip, which returns it to its boot loader. Only where BOARD_REBOOTS is defined. */
_Noreturn void board_reboot(void);

enum board_noise {
    BOARD_NOISE_READ,
    BOARD_NOISE_NONE,   /* the board has no source */
    BOARD_NOISE_TIMEOUT /* it has one, which does not answer */
};

/* The low byte of each of `count` raw readings. The source is off again afterwards. */
enum board_noise board_read_noise(uint8_t *samples, size_t count);

/* ---- Each architecture provides these. ---- */

/* Turns every interrupt source off and lets the cycle counter run. */
void platform_start_counter(void);
/* Stops the counter. Returns null if it ran undisturbed, and otherwise a protocol error code. */
const char *platform_stop_counter(void);
/* Starts the firmware again with fresh RAM contents. */
_Noreturn void platform_restart(void);

/* ---- Shared by the architectures. ---- */

struct measurement {
    int32_t status;            /* what the function left in r0 or w0 */
    uint32_t count;            /* counter ticks, less those of an empty call */
    const char *counter_error; /* why the count cannot be true, as a protocol error code, or null */
    const char *clobbered;     /* the first callee-saved register that changed, or null */
    bool stack_overflow;
};

/* Calls entry(arguments...) on a stack of its own. It leaves the caches nearly as they are. */
void platform_measure(struct measurement *result, void (*entry)(void),
                      const uintptr_t arguments[CALL_ARGUMENT_WORDS]);
/* Whether a short loop advances the counter. */
bool platform_counter_moves(void);

/* Fills that stack with a pattern, which shows how much of it later calls write. */
void platform_paint_stack(void);
/* The deepest write since then, in bytes below the stack pointer at entry. */
uint32_t platform_stack_peak(void);
/* Whether a write has come near the end of that stack. */
bool platform_stack_overflowed(void);
/* Whether a stack pointer has run off its end. */
bool platform_stack_exhausted(uintptr_t sp);

/* Empties and paints the heap. */
void platform_clear_heap(void);
/* sbrk, for the implementations. To run out is a fault, since a call cut short looks fast. */
void *platform_grow_heap(ptrdiff_t bytes);
/* The highest write since the heap was cleared, in bytes from its start. */
uint32_t platform_heap_peak(void);

/* Gives the implementations' static data and the heap the contents that they have at boot. */
void platform_reset_units(void);
/* Fills .data and .bss, then runs harness_main. */
_Noreturn void platform_enter_c(void);

/* ---- The harness provides these. ---- */

_Noreturn void harness_main(void);
/* `status` is the architecture's fault status register. */
_Noreturn void harness_fault(const char *cause, uint32_t pc, uint32_t status);

/* ---- The linker script provides these, as addresses. ---- */

extern const uint8_t ld_image_start[], ld_image_end[];
extern uint32_t ld_call_stack_bottom[], ld_call_stack_top[];
extern uint32_t ld_heap_start[], ld_heap_end[];

#endif
#endif
