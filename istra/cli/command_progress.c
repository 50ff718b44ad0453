/* What the user sees of a long experiment. */
#include "istra/cli/command.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { QUIET_MICROSECONDS = 400000, REDRAW_MICROSECONDS = 100000, BAR_CELLS = 24 };

static void append_bar(GString *line, double fraction, double seconds)
{
    for (int cell = 0; cell < BAR_CELLS; cell++)
        g_string_append(line, cell < (int)(fraction * BAR_CELLS) ? "█" : "░");
    g_string_append_printf(line, " %3.0f%%  ", floor(100 * fraction));
    const double left = seconds * (1 - fraction) / fraction;
    if (left < 90)
        g_string_append_printf(line, "%.0f s left  ", ceil(left));
    else if (left < 90 * 60)
        g_string_append_printf(line, "%.0f min left  ", left / 60);
    else if (isfinite(left))
        g_string_append_printf(line, "%.1f h left  ", left / 3600);
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void session_progress(Session *session, double fraction, const char *text)
{
    const gint64 now = g_get_monotonic_time();
    if (!session->started)
        session->started = now;
    if (now - session->started < QUIET_MICROSECONDS || now - session->drawn < REDRAW_MICROSECONDS ||
        !isatty(STDERR_FILENO))
        return;
    session->drawn = now;
    const double seconds = (double)(now - session->started) / G_USEC_PER_SEC;
    g_autoptr(GString) line = g_string_new(NULL);
    if (fraction >= 0)
        append_bar(line, fmin(fraction, 1), seconds);
    else
        g_string_printf(line, "%.0f s  ", seconds);
    g_string_append(line, text ? text : "");
    /* The line must fit the terminal, because a line that wraps cannot be drawn again in its place. */
    const char *end = line->str;
    for (int room = terminal_columns() - 2; *end && room > 0; end = g_utf8_next_char(end))
        room -= g_unichar_iswide(g_utf8_get_char(end)) ? 2 : 1;
    fprintf(stderr, "\r%.*s\033[K", (int)(end - line->str), line->str);
}

void session_progress_end(Session *session)
{
    if (session->drawn)
        fputs("\r\033[K", stderr);
    session->drawn = 0;
}
