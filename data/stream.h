/* Random numbers that depend only on a key: the seed, the replication and what the draw is for. */
#ifndef DATA_STREAM_H
#define DATA_STREAM_H

#include <stdint.h>

/* The key for `part` within `key`: SplitMix64's output function, so neighbouring keys are unrelated. */
static inline uint64_t stream_key(uint64_t key, uint64_t part)
{
    uint64_t z = key + (part + 1) * 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* In [0, 1), from the bits of a key that stream_key gave. */
static inline double stream_uniform(uint64_t key)
{
    return (double)(int64_t)(key >> 11) * 0x1p-53;
}

/* With mean 1, from the bits of a key that stream_key gave. */
double stream_exponential(uint64_t key);

#endif
