/* Multiplication modulo p = 2^255 - 19, written to be short and not to be fast. */
#include <stdint.h>

/* Sixteen limbs of radix 2^16, each below 2^17. */
typedef uint32_t element[16];

/* Brings every limb but the lowest below 2^16. What passes 2^255 comes back times 19. */
static void carry(uint64_t limb[16])
{
    for (int i = 0; i < 15; i++) {
        limb[i + 1] += limb[i] >> 16;
        limb[i] &= 0xFFFF;
    }
    limb[0] += 19 * (limb[15] >> 15);
    limb[15] &= 0x7FFF;
}

void field_mul(element r, const element a, const element b)
{
    uint64_t limb[31] = {0};

    for (int i = 0; i < 16; i++)
        for (int j = 0; j < 16; j++)
            limb[i + j] += (uint64_t)a[i] * b[j];
    for (int i = 0; i < 15; i++)
        limb[i] += 38 * limb[i + 16];
    carry(limb);
    carry(limb);
    for (int i = 0; i < 16; i++)
        r[i] = (uint32_t)limb[i];
}

void field_from_bytes(element r, const uint8_t bytes[32])
{
    for (int i = 0; i < 16; i++)
        r[i] = bytes[2 * i] | (uint32_t)bytes[2 * i + 1] << 8;
}

/* The bytes must spell the least residue. A product is below 2p, so p comes off at most once. */
void field_to_bytes(uint8_t bytes[32], const element a)
{
    uint32_t sum = 19;

    for (int i = 0; i < 15; i++)
        sum = (sum + a[i]) >> 16;
    sum = 19 * ((sum + a[15]) >> 15); /* 19 if a >= p; bit 255 is then dropped below */
    for (int i = 0; i < 16; i++) {
        sum += a[i];
        bytes[2 * i] = (uint8_t)sum;
        bytes[2 * i + 1] = (uint8_t)(sum >> 8);
        sum >>= 16;
    }
    bytes[31] &= 0x7F;
}
