#include "data/formula/clock_text.h"

#include <inttypes.h>
#include <stdio.h>

static char *put_two_digits(char *to, unsigned value, char after)
{
    to[0] = (char)('0' + value / 10);
    to[1] = (char)('0' + value % 10);
    to[2] = after;
    return to + 3;
}

static int put_day(const Clock *clock, int64_t day, ClockText *into)
{
    enum { LATEST_DAY = 1 << 30 };
    if (clock->calendar.dated)
        return snprintf(into->text, sizeof into->text, "%.10s ",
                        date_text(clock->calendar.start + (int)(day < LATEST_DAY ? day : LATEST_DAY)).text);
    return day ? snprintf(into->text, sizeof into->text, "day %" PRId64 " ", day) : 0;
}

const char *clock_text(const Clock *clock, Tick time, ClockText *into)
{
    const int64_t seconds = time < 0 ? 0 : (int64_t)(clock_time(clock, time) * clock->unit_seconds + 1e-6);
    const int64_t day = seconds / DAY_SECONDS;
    if (day != into->day || !into->text[0]) {
        into->day = day;
        into->day_length = put_day(clock, day, into);
    }
    const unsigned second = (unsigned)(seconds % DAY_SECONDS), hour = second / 3600;
    char *to = into->text + into->day_length;
    if (hour >= 10 || clock->calendar.dated)
        *to++ = (char)('0' + hour / 10);
    *to++ = (char)('0' + hour % 10);
    *to++ = ':';
    put_two_digits(put_two_digits(to, second / 60 % 60, ':'), second % 60, '\0');
    return into->text;
}
