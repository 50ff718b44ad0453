/* Hints for the compiler. They change the speed of the program and never its results. */
#ifndef DATA_BASE_COMPILER_H
#define DATA_BASE_COMPILER_H

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* HOT marks the few functions that every event passes through. They are always inlined. */
#define HOT static inline __attribute__((always_inline))

/* NOT_INLINED marks a function that few events reach. It is never inlined, so that its caller stays small. */
#define NOT_INLINED __attribute__((noinline))

/* Data that different threads write should lie at least this many bytes apart. */
enum { CACHE_LINE = 64 };

#endif
