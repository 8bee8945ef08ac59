/* Multiplication by public scalars, with sliding-window NAFs. Nothing here is secret. */
#ifndef CB_NIST_MULTIPLY_VARTIME_H
#define CB_NIST_MULTIPLY_VARTIME_H

#include <curvebench/nist.h>

#include "../common/wipe.h"
#include "../common/wnaf.h"
#include "backend_api.h"
#include "integers.h"
#include "multiply.h"
#include "points.h"

#define POINT_WINDOW 5

typedef struct {
    jacobian point;
    int finite;
} accumulator;

/* sum = sum + q, or sum - q for a negative digit, whatever the points. Overwrites q. */
static void accumulate_vartime(accumulator *sum, affine *q, const cb_digit *digit)
{
    jacobian *const p = &sum->point;

    if (digit->value < 0)
        field_negate(&q->y);
    if (!sum->finite) {
        from_affine(p, q);
        sum->finite = 1;
        return;
    }
    point_add_affine(p, q);
    if (field_is_zero(&p->z)) {
        sum->finite = (int)field_is_zero(&p->x);
        from_affine(p, q);
        point_double(p, 1);
    }
}

/*
 * sum = [k] point + [l] G, for k and l below 2^BITS, where `base` is base_table. It may be null if
 * l is 0, so that a program with no use for that table does not link it.
 */
static CB_NOINLINE void multiply_vartime(accumulator *sum, const uint32_t k[LIMBS],
                                         const affine *point, const uint32_t l[LIMBS],
                                         const stored_point *base)
{
    affine table[1 << (POINT_WINDOW - 2)], entry;
    cb_digit k_digits[CB_MAX_DIGITS(BITS, POINT_WINDOW)];
    cb_digit l_digits[CB_MAX_DIGITS(BITS, BASE_WINDOW)];
    const cb_digit *of_k = cb_wnaf_vartime(k_digits, k, BITS, POINT_WINDOW);
    const cb_digit *of_l = cb_wnaf_vartime(l_digits, l, BITS, BASE_WINDOW);

    field_copy(&table[0].x, &point->x);
    field_copy(&table[0].y, &point->y);
    odd_multiples(table, sizeof table / sizeof *table);
    sum->finite = 0;
    for (int position = BITS; position >= 0;) {
        if (of_k->position == position) {
            field_copy(&entry.x, &table[cb_digit_index(of_k)].x);
            field_copy(&entry.y, &table[cb_digit_index(of_k)].y);
            accumulate_vartime(sum, &entry, of_k--);
        }
        if (of_l->position == position) {
            field_load(&entry.x, base[cb_digit_index(of_l)].x);
            field_load(&entry.y, base[cb_digit_index(of_l)].y);
            accumulate_vartime(sum, &entry, of_l--);
        }

        const int next = LARGER(of_k->position, of_l->position);

        if (sum->finite && position > 0)
            point_double(&sum->point, (unsigned)(position - LARGER(next, 0)));
        position = next;
    }
}

int GLOBAL(mul_vartime)(uint8_t result[POINT_BYTES], const uint8_t k[BYTES],
                        const uint8_t point[POINT_BYTES])
{
    uint32_t scalar[LIMBS];
    affine p;
    accumulator product;

    if (!read_scalar(scalar, k) || !read_point_vartime(&p, point))
        return refuse(result, POINT_BYTES);
    multiply_vartime(&product, scalar, &p, zero, NULL);
    normalise(&product.point);
    write_point(result, &product.point.x, &product.point.y);
    return 0;
}

#endif
