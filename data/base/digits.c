#include "data/base/digits.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static const uint64_t POWERS[] = {1,           10,           100,           1000,          10000,
                                  100000,      1000000,      10000000,      100000000,     1000000000,
                                  10000000000, 100000000000, 1000000000000, 10000000000000};

/* Writes exactly `count` digits, with leading zeros. */
static char *put_digits(char *to, uint64_t value, int count)
{
    int at = count;
    for (; at >= 2; at -= 2, value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        to[at - 2] = (char)('0' + pair / 10);
        to[at - 1] = (char)('0' + pair % 10);
    }
    if (at)
        to[0] = (char)('0' + value);
    return to + count;
}

static int digit_count(uint64_t value)
{
    int count = 1;
    for (uint64_t next = 10; count < 19 && value >= next; next *= 10)
        count++;
    return count;
}

char *digits_of_integer(char *to, int64_t value)
{
    const uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (value < 0)
        *to++ = '-';
    return put_digits(to, size, digit_count(size));
}

static char *digits_by_printf(char *to, double value)
{
    return to + strlen(g_ascii_formatd(to, DIGITS_ROOM, "%.10g", value));
}

/* printf is left with the numbers that need an exponent. */
char *digits_of_number(char *to, double value)
{
    const double size = fabs(value);
    if (value != 0 && !(size >= 1e-4 && size < 9e9))
        return digits_by_printf(to, value);
    int64_t whole = (int64_t)size;
    if ((double)whole == size)
        return digits_of_integer(to, (int64_t)value);
    int decimals = whole ? 10 - digit_count((uint64_t)whole) : 10;
    while (!whole && decimals < 13 && size * (double)(int64_t)POWERS[decimals] < 1e9)
        decimals++;
    const int64_t scale = (int64_t)POWERS[decimals];
    const double scaled = size * (double)scale;
    int64_t rounded = (int64_t)(scaled + 0.5);
    /* If the product is exactly a half, its own rounding error decides. A true half goes to the even number.
     */
    if ((double)rounded - scaled == 0.5) {
        const double error = fma(size, (double)scale, -scaled);
        rounded -= error < 0 || (error == 0 && rounded % 2);
    }
    whole += rounded >= (whole + 1) * scale;
    if (value < 0)
        *to++ = '-';
    to = digits_of_integer(to, whole);
    if (rounded == whole * scale)
        return to;
    *to++ = '.';
    to = put_digits(to, (uint64_t)(rounded - whole * scale), decimals);
    while (to[-1] == '0')
        to--;
    return to;
}
