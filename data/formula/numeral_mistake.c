/* Cells that would be misread as numbers: dates, error values, and times written another way. */
#include "data/formula/numeral.h"
#include "data/table/date_cell.h"

#include "data/formula/clock.h"
#include "data/formula/numeral_digits.h"
#include "data/table/hash_mark.h"

/* Three numbers with one mark between them. Since `600/12/30` is a formula too, a year has to show. */
static bool is_numeric_date(const char *text, bool time_of_day)
{
    const size_t first = digits_at(text);
    const char mark = text[first];
    if (!first || !mark || !strchr("-/.", mark))
        return false;
    const char *middle = text + first + 1;
    const size_t second = digits_at(middle);
    if (second < 1 || second > 2 || middle[second] != mark)
        return false;
    const char *last = middle + second + 1;
    const size_t third = digits_at(last);
    const char *rest = text_skip_spaces(last + third + (last[third] == 'T'));
    const bool timed = digits_at(rest) && rest[digits_at(rest)] == ':';
    if (!third || (*rest && !timed))
        return false;
    const double year = first == 4 ? whole_number(text, 4) : whole_number(last, third);
    const bool year_shows = year >= 1899 && year <= 2100 && (first <= 2 || (third == 2 && mark != '/'));
    return timed || time_of_day || mark == '.' || year_shows;
}

/* `20-Jun` and `Jun-20`, which a spreadsheet makes of `6-20`. */
static bool is_month_date(Loader *loader, const char *text)
{
    static const char *const months[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                         "jul", "aug", "sep", "oct", "nov", "dec"};
    const char *word = text + strspn(text, DIGITS "-. ");
    if (strspn(word, DIGITS "-. ") || strlen(word) < 3 || word[3 + strspn(word + 3, DIGITS "-. ")] ||
        !strpbrk(text, DIGITS))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(months); i++) {
        if (past_word(word, months[i]) && !g_ascii_isdigit(word[3]))
            return !names_lookup(loader->names, SPACE_OPERAND, months[i]);
    }
    return false;
}

/* A plain number with a point or a comma in it, or two with a hyphen between. */
typedef struct {
    bool found;
    bool could_be_time; /* hours below 48; and minutes below 60, with any last zero dropped */
    char mark;
    int hours, minutes, decimals;
} DottedNumber;

static DottedNumber read_dotted(const char *text)
{
    const size_t whole = digits_at(text);
    const char mark = text[whole];
    if (!whole || !mark || !strchr(".,-", mark))
        return (DottedNumber){0};
    const char *fraction = text + whole + 1;
    const size_t decimals = digits_at(fraction);
    if (!decimals || fraction[decimals])
        return (DottedNumber){0};
    if (whole > 2 || decimals > 2)
        return (DottedNumber){.found = true};
    const int hours = (int)whole_number(text, whole);
    const int minutes = (int)whole_number(fraction, decimals) * (decimals == 1 ? 10 : 1);
    return (DottedNumber){true, hours < 48 && minutes < 60, mark, hours, minutes, (int)decimals};
}

/* The minutes of the day, if the text is a whole number such as `620` or `1435`; otherwise -1. */
static int read_compact_time(const char *text)
{
    const size_t digits = digits_at(text);
    if (digits < 1 || digits > 4 || text[digits])
        return -1;
    const int number = (int)whole_number(text, digits);
    return number <= 2400 && number % 100 < 60 ? number / 100 * 60 + number % 100 : -1;
}

/* A spreadsheet drops the zero of `0620`. The column still shows what it is: no number in it ends in 60 to
 * 99, as four in ten plain numbers do. A number above 1440 is further evidence, as a day has no more minutes.
 */
static bool holds_compact_times(const Loader *loader, Table table, const char *column)
{
    enum { HOURS_MIN = 3, ENDINGS_MIN = 3, TIMES_MIN = 12, TIMES_PAST_A_DAY_MIN = 6, DAY_MINUTES = 1440 };
    bool seen[DAY_MINUTES + 1] = {false};
    uint64_t hours = 0, endings = 0;
    int times = 0;
    for (int i = 0; i < table.count; i++) {
        const char *text = row_cell(&table.rows[i], column).text;
        const int time = read_compact_time(text);
        if (time < 0 && *text)
            return false;
        if (time < 60 || time % 60 == 0 || seen[time])
            continue;
        seen[time] = true;
        times++;
        hours |= (uint64_t)1 << time / 60;
        endings |= (uint64_t)1 << time % 60;
    }
    const bool past_a_day = hours >> 15 && loader->unit_seconds >= 60;
    return __builtin_popcountll(hours) >= HOURS_MIN && __builtin_popcountll(endings) >= ENDINGS_MIN &&
           times >= (past_a_day ? TIMES_PAST_A_DAY_MIN : TIMES_MIN);
}

unsigned formula_time_column(const Loader *loader, Table table, const char *column)
{
    if (holds_compact_times(loader, table, column))
        return FORMULA_TIME_OF_DAY | FORMULA_COMPACT_TIMES;
    int odd_count = 0, latest = 0;
    bool has_clock = false, has_hundredths = false, has_fives = false;
    for (int i = 0; i < table.count; i++) {
        const char *text = row_cell(&table.rows[i], column).text;
        const DottedNumber dotted = read_dotted(text);
        if (dotted.found && !dotted.could_be_time)
            return FORMULA_TIME_OF_DAY | FORMULA_PLAIN_TIMES;
        const bool odd = dotted.found && dotted.minutes % 25 != 0;
        odd_count += odd;
        latest = MAX(latest, dotted.hours);
        has_clock = has_clock || text[digits_at(text)] == ':';
        has_hundredths = has_hundredths || (odd && dotted.decimals == 2);
        has_fives = has_fives || (odd && dotted.decimals == 2 && dotted.minutes % 5 == 0);
    }
    /* Timetables favour whole fives of minutes; hundredths of a minute have no reason to. */
    const bool has_minutes = has_fives || (has_clock && has_hundredths);
    /* Decimal hours are common, so a model in hours needs more evidence. A column that stays below 4 is not
     * taken for a timetable. */
    const bool dotted =
        latest >= 4 && (loader->unit_seconds > 60 ? odd_count >= 6 : odd_count >= 3 || has_minutes);
    return FORMULA_TIME_OF_DAY | (dotted ? FORMULA_DOTTED_TIMES : 0);
}

/* Nobody counts a timetable in minutes from midnight, so a few numbers such as `1401` are evidence enough.
 * Round ones such as `600` and `605` may come from a program. */
unsigned formula_timetable_column(const Loader *loader, Table table, const char *column)
{
    enum { FIRST_TRAIN = 4 * 60 };
    bool all_compact = loader->unit_seconds >= 60, has_odd = false;
    for (int i = 0; all_compact && i < table.count; i++) {
        const char *text = row_cell(&table.rows[i], column).text;
        const int time = read_compact_time(text);
        all_compact = !*text || time >= FIRST_TRAIN;
        has_odd |= time > 0 && time % 5;
    }
    return formula_time_column(loader, table, column) | (all_compact && has_odd ? FORMULA_COMPACT_TIMES : 0);
}

/* Finds times such as `6-20`, `6.20` and `06.25`. The first is unlikely to be a subtraction, and a plain
 * number is not written with a needless zero. */
static const char *misspelt_time(Loader *loader, const char *text, unsigned allowed)
{
    const DottedNumber time = read_dotted(text);
    if (!time.could_be_time)
        return NULL;
    const bool padded =
        (time.minutes % 10 == 0 && time.hours + time.minutes > 0) || (text[0] == '0' && digits_at(text) == 2);
    const bool suspect =
        time.decimals == 2 && (time.mark == '-' || (padded && !(allowed & FORMULA_PLAIN_TIMES)));
    if (!suspect && !(allowed & FORMULA_DOTTED_TIMES))
        return NULL;
    return arena_printf(loader->arena, "\"%s\" looks like a time of day: write %d:%02d%s", text, time.hours,
                        time.minutes, time.mark == '-' ? "" : ", or give the number a unit (s, min, h)");
}

/* Working timetables write 6:20 as `0620`. No number has that zero; without it, the column must tell. */
static const char *four_digit_time(Loader *loader, const char *text, unsigned allowed)
{
    const int time = read_compact_time(text);
    const bool padded = text[0] == '0' && strlen(text) == 4;
    if (time < 60 || !(padded || allowed & FORMULA_COMPACT_TIMES))
        return NULL;
    return arena_printf(loader->arena, "\"%s\" looks like a time of day: write %d:%02d%s", text, time / 60,
                        time % 60, padded ? "" : ", or give the number a unit (s, min, h)");
}

/* `5-10`, `5-10 min` and `6:20-6:25` give a span, and `6:20/6:25` an arrival and a departure. No one means
 * the difference or the quotient. */
static const char *two_values(Loader *loader, const char *text, bool time_of_day)
{
    if (!digits_at(text) || (!strpbrk(text, "-/") && !strstr(text, "\u2013")))
        return NULL;
    const Numeral from = numeral_read(loader, text, COMMA_DOUBTFUL);
    const char *mark = text_skip_spaces(from.end);
    const size_t size = *mark == '-' || *mark == '/' ? 1 : g_str_has_prefix(mark, "\u2013") ? 3 : 0;
    const char *second = text_skip_spaces(mark + size);
    if (from.fault || !size || !digits_at(second))
        return NULL;
    const Numeral to = numeral_read(loader, second, COMMA_DOUBTFUL);
    if (to.fault || *to.end)
        return NULL;
    const bool clocks = text[digits_at(text)] == ':' && second[digits_at(second)] == ':';
    /* In `5-10 min` the unit belongs to both numbers. */
    const bool shared_unit = g_ascii_isdigit(from.end[-1]) && !g_ascii_isdigit(to.end[-1]);
    const bool rising =
        from.value < to.value || (shared_unit && g_ascii_strtod(text, NULL) < g_ascii_strtod(second, NULL));
    const bool overnight = (from.value - to.value) * loader->unit_seconds > DAY_SECONDS / 2.0;
    if (*mark == '/' ? !clocks || !(rising || time_of_day)
                     : !rising && !(clocks && time_of_day && overnight && mark == from.end))
        return NULL;
    const char *first = text_trimmed(loader->arena, text, mark);
    return arena_printf(loader->arena,
                        "\"%s\" looks like two values, and the cell takes one: for any between them, write "
                        "uniform(%s; %s)",
                        text_excerpt(loader->arena, text), text_excerpt(loader->arena, first),
                        text_excerpt(loader->arena, second));
}

/* A spreadsheet keeps 6:20 as 0.263888889 of a day, and saves that if the cell has lost its format. */
static const char *day_fraction(Loader *loader, const char *text)
{
    if (loader->unit_seconds > 60 || (text[0] != '0' && text[0] != '1') || (text[1] != '.' && text[1] != ','))
        return NULL;
    const size_t decimals = digits_at(text + 2);
    if (decimals < 6 || decimals > 20 || text[2 + decimals])
        return NULL;
    const double minutes =
        1440 * (text[0] - '0' + whole_number(text + 2, decimals) / pow(10, (double)decimals));
    const int nearest = (int)lround(minutes);
    if (!nearest || fabs(minutes - nearest) > 1440 / pow(10, (double)MIN(decimals, 12)))
        return NULL;
    return arena_printf(loader->arena,
                        "\"%s\" looks like the time %d:%02d saved as a fraction of a day: format "
                        "the column as a time, or give the number a unit (s, min, h, d)",
                        text, nearest / 60, nearest % 60);
}

static bool is_accounting_negative(const char *text)
{
    return *text == '(' && g_ascii_isdigit(text[1]) &&
           strcmp(text + 1 + strspn(text + 1, DIGITS "., %"), ")") == 0;
}

static bool is_placeholder(const Loader *loader, const char *text)
{
    if (g_ascii_strcasecmp(text, "n/a") == 0)
        return !names_lookup(loader->names, SPACE_OPERAND, "n") ||
               !names_lookup(loader->names, SPACE_OPERAND, "a");
    return strcmp(text, "-") == 0 || strcmp(text, "\u2013") == 0 || strcmp(text, "\u2014") == 0;
}

const char *numeral_mistake(Loader *loader, const char *text, unsigned allowed)
{
    const bool time_of_day = allowed & FORMULA_TIME_OF_DAY;
    if (is_spreadsheet_error(text))
        return spreadsheet_error_advice(loader->arena, text);
    if (is_accounting_negative(text))
        return arena_printf(loader->arena,
                            "\"%s\" is how accounts write a negative number: write it with a minus sign, or "
                            "without parentheses",
                            text_excerpt(loader->arena, text));
    if (is_placeholder(loader, text))
        return arena_printf(loader->arena, "\"%s\" is no value: leave the cell empty instead", text);
    if (is_date(text) && strchr(text, ':'))
        return arena_printf(loader->arena, "\"%s\" is a date, and %s", text_excerpt(loader->arena, text),
                            loader->calendar.dated
                                ? "dates stand only in columns of times and in the attributes of arrivals"
                                : "the model has no day 0 to count it from: give the setting `start`");
    if (is_numeric_date(text, time_of_day) || is_month_date(loader, text))
        return arena_printf(
            loader->arena,
            "\"%s\" looks like a date, which a spreadsheet may have made of a time "
            "or a number: format the column as text and type it again, as 6:20, 25:10 or 1.5%s",
            text_excerpt(loader->arena, text),
            time_of_day && is_date(text) ? ". If it is meant as a date, give the setting `start`" : "");
    const char *mistake = NULL;
    if (time_of_day) {
        mistake = misspelt_time(loader, text, allowed);
        mistake = mistake ? mistake : four_digit_time(loader, text, allowed);
        mistake = mistake ? mistake : day_fraction(loader, text);
    }
    return mistake ? mistake : two_values(loader, text, time_of_day);
}
