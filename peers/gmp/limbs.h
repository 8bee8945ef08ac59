/* The operands of GMP's loops. A loop's cycles per limb are the slope between two lengths. */
#include <stdint.h>

#ifdef LONG
#define LIMBS 576
#else
#define LIMBS 192
#endif

static _Alignas(32) uint32_t r[576 + 8], u[576 + 8], v[576 + 8];

#define LOOP(name, function, ...)                                                                  \
    void function();                                                                               \
    void peer_##name(void)                                                                         \
    {                                                                                              \
        function(__VA_ARGS__);                                                                     \
    }
