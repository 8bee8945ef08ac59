/* What p256-m asks of Mbed TLS. */
#include <stddef.h>
#include <stdint.h>

void mbedtls_platform_zeroize(void *buffer, size_t bytes);
int psa_generate_random(uint8_t *output, size_t bytes);
