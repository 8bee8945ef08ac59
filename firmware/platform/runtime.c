/* The C environment: initialised data, zeroed data, then the harness. */
#include "hal.h"

/* The implementations' share of each section comes last. */
extern const uint32_t ld_data_load[];
extern uint32_t ld_data_start[], ld_unit_data_start[], ld_data_end[];
extern uint32_t ld_bss_start[], ld_unit_bss_start[], ld_bss_end[];

static uint32_t words_between(const uint32_t *start, const uint32_t *end)
{
    return ((uintptr_t)end - (uintptr_t)start) / 4u;
}

static void initialise_from(uint32_t *data, uint32_t *bss)
{
    const uint32_t *initial = ld_data_load + words_between(ld_data_start, data);

    for (uint32_t i = 0; i < words_between(data, ld_data_end); i++)
        data[i] = initial[i];
    for (uint32_t i = 0; i < words_between(bss, ld_bss_end); i++)
        bss[i] = 0;
}

void platform_reset_units(void)
{
    initialise_from(ld_unit_data_start, ld_unit_bss_start);
    platform_clear_heap();
}

void platform_enter_c(void)
{
    initialise_from(ld_data_start, ld_bss_start);
    harness_main();
}
