/* One Cortex-A core as a debugger sees it: debug registers, and memory behind a write-back cache.
 */
#ifndef CORE_H
#define CORE_H

#include <stdbool.h>
#include <stdint.h>

#define ROM_BYTES 0x400000u

struct core_setup {
    bool aarch64;
    uint32_t debug_base;
    uint32_t rom;
    uint32_t pc;
    bool image_running; /* then its translation table is in force, and not the boot loader's */
    uint32_t level2_sets;
};

void core_start(const struct core_setup *setup);
/* An access on the debug bus. */
uint32_t core_read(uint32_t address);
void core_write(uint32_t address, uint32_t value);
/* Prints `key=value` words, and writes what has reached memory to the file. */
void core_report(const char *memory_file);

#endif
