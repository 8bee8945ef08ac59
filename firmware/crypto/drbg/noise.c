/*
 * Seeding from a noise source, with the health tests of SP 800-90B, 4.3 and 4.4.
 * Secret: the samples. Only the verdict on a whole batch steers a branch.
 */
#include <curvebench/drbg.h>

#include "../common/constant_time.h"
#include "../common/wipe.h"

/*
 * A sample is assumed to hold H = 1/2 bit of min-entropy, and a test may raise a false alarm with
 * probability 2^-20. So a run may not reach 1 + ceil(20 / H) equal values, and a window may not
 * hold its first value 1 + k times, where k is the least with P(X > k) <= 2^-20 for X binomial
 * with WINDOW trials of probability 2^-H. test_noise.py derives both cut-offs again.
 */
#define REPETITION_CUTOFF 41u
#define PROPORTION_CUTOFF 410u
#define WINDOW            512u

/* One batch is the start-up test. The next is the seed: 512 bits, 128 of them for the nonce. */
#define BATCH_SAMPLES 1024u
#define NONCE_SAMPLES 256u

/* The samples, the frames around them, and 256 bytes for the source. The DRBG wipes its own. */
#define STACK_BYTES (BATCH_SAMPLES + 512)

typedef struct {
    uint32_t latest, run;   /* repetition count test */
    uint32_t first, copies; /* adaptive proportion test */
} watch;

typedef struct {
    watch samples;
    /*
     * A ramp, or a flicker between two codes, passes the standard's tests, but its difference from
     * the sample before last is constant. That difference is as hard to guess as the sample, so
     * the same cut-offs hold.
     */
    watch differences;
    uint32_t last, before_last;
    uint32_t stuck, biased; /* 0 or 1 */
} health;

/* Counts stay at most 2 * BATCH_SAMPLES and rise by one, so none can pass its cut-off unseen. */
static void observe(health *tests, watch *stream, uint32_t value, size_t index)
{
    stream->run = (stream->run & cb_mask(cb_is_zero(value ^ stream->latest))) + 1;
    stream->latest = value;
    tests->stuck |= cb_is_zero(stream->run ^ REPETITION_CUTOFF);

    if (index % WINDOW == 0) {
        stream->first = value;
        stream->copies = 0;
    }
    stream->copies += cb_is_zero(value ^ stream->first);
    tests->biased |= cb_is_zero(stream->copies ^ PROPORTION_CUTOFF);
}

/* Leaves the second of two healthy batches in `samples`. */
static int collect(uint8_t samples[BATCH_SAMPLES], cb_noise_source *source, void *context)
{
    health tests = {0};

    for (int batch = 0; batch < 2; batch++) {
        /* A source that writes nothing must look stuck, and not pass on what was here before. */
        for (size_t i = 0; i < BATCH_SAMPLES; i++)
            samples[i] = 0;
        if (!source || source(context, samples, BATCH_SAMPLES) != 0)
            return CB_DRBG_NOISE_ABSENT;

        for (size_t i = 0; i < BATCH_SAMPLES; i++) {
            observe(&tests, &tests.samples, samples[i], i);
            observe(&tests, &tests.differences, (samples[i] - tests.before_last) & 0xFFu, i);
            tests.before_last = tests.last;
            tests.last = samples[i];
        }
        if (tests.stuck)
            return CB_DRBG_NOISE_STUCK;
        if (tests.biased)
            return CB_DRBG_NOISE_BIASED;
    }
    return 0;
}

static CB_NOINLINE int instantiate(cb_drbg *drbg, cb_noise_source *source, void *context,
                                   const uint8_t *personalisation, size_t personalisation_bytes)
{
    const size_t entropy_samples = BATCH_SAMPLES - NONCE_SAMPLES;
    uint8_t samples[BATCH_SAMPLES];
    const int status = collect(samples, source, context);

    if (status != 0) {
        cb_drbg_uninstantiate(drbg);
        return status;
    }
    return cb_drbg_instantiate(drbg, samples, entropy_samples, samples + entropy_samples,
                               NONCE_SAMPLES, personalisation, personalisation_bytes);
}

static CB_NOINLINE int reseed(cb_drbg *drbg, cb_noise_source *source, void *context,
                              const uint8_t *additional, size_t additional_bytes)
{
    uint8_t samples[BATCH_SAMPLES];
    const int status = collect(samples, source, context);

    if (status != 0)
        return status;
    return cb_drbg_reseed(drbg, samples, sizeof samples, additional, additional_bytes);
}

int cb_drbg_instantiate_from_noise(cb_drbg *drbg, cb_noise_source *source, void *context,
                                   const uint8_t *personalisation, size_t personalisation_bytes)
{
    const int status = instantiate(drbg, source, context, personalisation, personalisation_bytes);

    cb_wipe(STACK_BYTES);
    return status;
}

int cb_drbg_reseed_from_noise(cb_drbg *drbg, cb_noise_source *source, void *context,
                              const uint8_t *additional, size_t additional_bytes)
{
    const int status = reseed(drbg, source, context, additional, additional_bytes);

    cb_wipe(STACK_BYTES);
    return status;
}
