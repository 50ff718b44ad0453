/* cmocka, with the headers that it needs first, and a comparison of doubles. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* cmocka's own assert_float_equal rounds to float and lets NaN pass. */
#define assert_near(actual, expected, tolerance)                                                             \
    do {                                                                                                     \
        const double got_ = (actual), wanted_ = (expected);                                                  \
        if (!(fabs(got_ - wanted_) <= (tolerance)))                                                          \
            fail_msg("%s is %.12g, not %.12g", #actual, got_, wanted_);                                      \
    } while (0)

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        const char *text_ = (text);                                                                          \
        if (!text_ || !strstr(text_, (part)))                                                                \
            fail_msg("\"%s\" is not in \"%s\"", (part), text_ ? text_ : "(null)");                           \
    } while (0)

#endif
