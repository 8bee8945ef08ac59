#include <stdint.h>

#define AT(type, address) (*(volatile type *)(uintptr_t)(address))
#define DWT_CYCCNT        AT(uint32_t, 0xE0001004u)

struct write {
    uint32_t address, bytes, value;
};

void peek(uint32_t *value, const uint32_t *address)
{
    *value = AT(uint32_t, *address);
}

void poke(const struct write writes[8])
{
    for (const struct write *write = writes; write < writes + 8; write++) {
        if (write->bytes == 1)
            AT(uint8_t, write->address) = (uint8_t)write->value;
        else if (write->bytes == 2)
            AT(uint16_t, write->address) = (uint16_t)write->value;
        else if (write->bytes == 4)
            AT(uint32_t, write->address) = write->value;
    }
}

/* How often it has been called. */
void count(uint32_t *calls)
{
    static uint32_t so_far;

    *calls = ++so_far;
}

/* What the DWT counts over a short loop while some bits of a register are clear. */
void ticks_without(uint32_t *ticks, const uint32_t address_and_bits[2])
{
    const uint32_t before = AT(uint32_t, address_and_bits[0]);

    AT(uint32_t, address_and_bits[0]) = before & ~address_and_bits[1];
    const uint32_t start = DWT_CYCCNT;
    for (int i = 0; i < 100; i++)
        __asm__ volatile("nop");
    *ticks = DWT_CYCCNT - start;
    AT(uint32_t, address_and_bits[0]) = before;
}
