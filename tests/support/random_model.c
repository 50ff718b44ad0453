#include "tests/support/random_model.h"

#include "tests/support/random_plan.h"

/* Tables are written from patterns. `{a|b|c}` stands for one of its parts; `[20 a|b]` for one of its parts in
 * 20% of the cases, and otherwise for nothing. `@` is a later operation and `#` the number of the row. */
typedef struct {
    GRand *random;
    GString *text;
    int row, operations;
    double richness; /* scales the chances, so that some models are plain */
} Author;

/* The `|` or the closing bracket that ends the part that begins at `at`. */
static const char *end_of_part(const char *at)
{
    for (int depth = 0; *at && (depth || !strchr("|}]", *at)); at++)
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    return at;
}

static void write_pattern(Author *author, const char *pattern);

/* Gives the closing bracket. */
static const char *write_choice(Author *author, const char *at)
{
    char *first = (char *)at + 1;
    const bool wanted =
        *at == '{' || g_rand_double(author->random) * 100 < g_ascii_strtod(at + 1, &first) * author->richness;
    const char *chosen = first + (*at == '['), *end = end_of_part(chosen);
    for (int count = 2; *end == '|'; end = end_of_part(end + 1), count++)
        chosen = g_rand_int_range(author->random, 0, count) ? chosen : end + 1;
    if (wanted)
        write_pattern(author, chosen);
    return end;
}

static void write_pattern(Author *author, const char *pattern)
{
    for (const char *at = pattern, *end = end_of_part(pattern); at < end; at++) {
        if (*at == '{' || *at == '[')
            at = write_choice(author, at);
        else if (*at == '#')
            g_string_append_printf(author->text, "%d", author->row);
        else if (*at == '@')
            g_string_append_printf(
                author->text, "o%d",
                g_rand_int_range(author->random, author->row, MIN(author->row + 2, author->operations)) + 1);
        else
            g_string_append_c(author->text, *at);
    }
}

static const char *table_of(Author *author, Arena *arena, const char *pattern)
{
    write_pattern(author, pattern);
    const char *text = arena_text(arena, author->text->str);
    g_string_truncate(author->text, 0);
    return text;
}

#define TIME "{1|2|3|5|5|10|exponential(4)|integer(1; 6)}"
#define BOOLEAN "{crew|crew|loco|crane|lamp|gate|staff|staff|t1|t2|tracks|w}"
#define NEED "{" BOOLEAN "|" BOOLEAN "|" BOOLEAN "|" BOOLEAN "|tool}[20 (2)|(k)|(min(1; k))]"
#define BUNKER "{b1|b2|store}"
#define CONDITION                                                                                            \
    "{k = 1|k > 0|wagons > 2|length > 150|b1 >= 3|b2 < 6 and k < 2|free(crew) > 0|mode = fast|seen < 5|"     \
    "queue(o1) < 3|free(tracks) > 1|type = 'x'}"
#define MOVE "{tracks|tracks|tracks|t1|t2|t3|siding|siding|goal|goal|tracks(left)|t1(right)|East|West}"
#define LIGHT_RUN "{siding > here|here > t3|t1 > here(tail)|here(head) > East|West > East|East > here(right)}"
#define MATCH "[40 type|k|feeder = label|type; k]"

#define SETTINGS                                                                                             \
    "setting,value\nhorizon,{120|200|300}\nwarmup,{0|0|17|50}\ntick,{1min|1min|1s|0.001s}\nseed,{1|2|3}\n"   \
    "measured_hours,{||||0:20-1:10|0:00-0:30; 1:00-1:50}\n"                                                  \
    "[30 route_variants,{1|2|4}\n][50 speed,{25|60}\n][25 acceleration,0.3\n][25 braking,0.5\n][30 "         \
    "avoid_head_on,yes\n][20 start,2026-11-02\n][30 keep_order,{2|10}\n][30 give_way,{3|8}\n]"

#define ELEMENTS                                                                                             \
    "element,kind,count,capacity,initial,unit,holding_cost,values,groups,with,hours,area,days\n"             \
    "crew,,{1|2|3},,,,,,staff,,[20 0:10-1:00; 1:20-3:00],[30 north],[20 Mon-Fri|Sun-Mon]\n"                  \
    "loco,,{1|2|2},,,,,,{staff|},[15 lamp],,[30 south]\n"                                                    \
    "crane,,1,,,,,,{staff|},[30 gate|lamp|gate; lamp|x],,\n"                                                 \
    "lamp,,,,,,,,,,,\ngate,,,,,,,,,,[10 0:30-2:00],\n"                                                       \
    "b1,bunker,,{6|10|20|},{0|3|6},,1,,,,[10 0:20-3:00],[30 north]\n"                                        \
    "b2,bunker,,{8|15|},{0|8},,,,,,,\nore,bunker,,{100|500},{0|90},tonnes,,,,,,[30 south]\n"                 \
    "mode,multi,,,{|slow},,,fast; slow,,,,\n"

/* Three tracks between two throats, a siding behind the east throat and a line that avoids them all. */
#define LAYOUT(signal)                                                                                       \
    "piece,kind,length,right,groups,shared,one_way,speed,area,signal\n"                                      \
    "West,boundary,,w,,,,,,\nw,switch,{50|400},t1; t2; t3[50 ; bypass],,,,[20 10],," signal "\n"             \
    "t1,track,{300|600},e,tracks,{yes|},,,[30 north]," signal "\n"                                           \
    "t2,track,{200|400|},e,tracks,{yes|},[15 left|right],,," signal "\n"                                     \
    "t3,track,{450|900},{e|e|},tracks,{yes|},,[40 3|15|80],[30 south]," signal "\n"                          \
    "bypass,link,700,e,,,[30 left|right],,," signal "\n"                                                     \
    "e,switch,{50|400},x; siding,,,,,,\nx,link,{100|800},East,,,,,," signal "\n"                             \
    "siding,track,{400|800},,,{yes|},,,," signal "\nEast,boundary,,,,,,,,\n"
#define SIGNALLING "[50 route_setup,12s\n][50 route_release,6s\n][50 overlap,{50|200}\n]"

#define ATTRIBUTES                                                                                           \
    "{100|100|200|50 * integer(1; 5)|0},{0|2|4|integer(0; 6)},{0|1|2|integer(0; 2)},{x|y},{b1|b2},"          \
    "{t1|tracks|siding|East|West},T{0|1|2},{|0:20|1:10},{|crew|lamp|staff|t1},{|w|t2}\n"
#define ARRIVAL_COLUMNS                                                                                      \
    "flow,operation,label,from,at,every,count,repeat,lateness,hours,when,length,wagons,k,type,store,goal,"   \
    "feeder,departs,tool,road\n"
#define ARRIVAL                                                                                              \
    "f{0|1|2},o{0|0|1},T#,{West|West|West|East|East|East|t2|siding},{"                                       \
    "[50 0|5],{5|10|15|20|exponential(12)},[20 3|8],,[20 integer(0; 6) - 2|normal(-9; 9)],[10 0:15-2:00],|"  \
    "{0|10},,{1|2|3},{30|60},[20 integer(0; 9)],,|"                                                          \
    ",,{4|12},,,,{b1 >= 4|b2 = 0|1|mode = slow}}," ATTRIBUTES

#define OPERATION_COLUMNS                                                                                    \
    "operation,when,duration,use,hold,release,move,via,speed,take,gain,put,drop,join,after,match,cost,"      \
    "spawn,split,"                                                                                           \
    "next,set,deal,cut,priority,interrupt,earliest,due,alongside,timeout,on_timeout,claim_after,delay_"      \
    "cost\n"
#define NEEDS                                                                                                \
    "[55 " NEED "[20  for {0|2|7}][30 ; " NEED "]],[18 " NEED "],[30 " BOOLEAN "[30 ; " BOOLEAN "|; tool]],"
#define STAYING "{0|" TIME "|" TIME "|" TIME "}," NEEDS ",,,"
#define MOVING                                                                                               \
    "{|running + 1|" TIME "}," NEEDS "{" MOVE "|" MOVE "|" MOVE "|" LIGHT_RUN                                \
    "},[8 w|e|t2|road],[10 10|40|10 + 20 * k|5 + b1],"
#define TRANSFERS                                                                                            \
    "[20 " BUNKER "{|(1)|(3)|(k)}],[10 tonnes(10 * wagons)|wagons(2)],"                                      \
    "[25 " BUNKER "{|(min(wagons; 2))}|ore],[10 wagons|tonnes],"
#define MEETING "{,,,|,,,|,,,|,,,|,,,|,,,|,,,|,o{0|1}," MATCH ",}"
#define ONWARD                                                                                               \
    "[10 duration * 2],[6 @],[12 @(if(length > 60; length / 2; 0))],{@|@|@|@(40%); @|stand(50%); @}"
#define VARIANT                                                                                              \
    "{" STAYING TRANSFERS MEETING "|" STAYING TRANSFERS MEETING "|" MOVING TRANSFERS MEETING "|" MOVING      \
    ",,,,,,,|" MOVING ",,,,,,,|{" STAYING ",,,,stand,," MATCH ",|" STAYING ",,,,,,,}}" ONWARD
#define ORDERING(branches, on_timeout)                                                                       \
    "[35 1|2|k|b1|if(mode = fast; 2; 0)|wagons],[15 yes],[12 planned + 10|now + 2|departs],[20 planned + "   \
    "15]," branches ",{,|{0|10|25|25}," on_timeout "},[25 0|0|3|10],[20 0|3|k]"
#define WHOLE "[12 k = integer(0; 2)],,," ORDERING("[12 b|b; c|c; c]", "[60 @]")
#define NO_WHOLE ",,,,,,,,,,,\n"

static const char *write_operations(Author *author, Arena *arena)
{
    write_pattern(author, OPERATION_COLUMNS);
    for (author->row = 0; author->row < author->operations; author->row++) {
        write_pattern(author, "{o#,[20 " CONDITION "]," VARIANT "," WHOLE "\n"
                              "[30 o#,[50 " CONDITION "]," VARIANT "," NO_WHOLE "]}");
    }
    /* The last one leaves, or goes round again; then come the stand, its departure and the branches. */
    write_pattern(author, "o#,," TIME ",,,,{East|West|goal|},,,,,,,,,,,,,[30 o0(30%)],,[30 b1(2); b2|store],"
                          "[30 2|integer(1; 3)],,,,,,{40|},,,\n");
    author->row = 0;
    return table_of(author, arena,
                    "stand,,,,,,,,,,,,,,,,,,,,,,,[30 k|b1],,[20 now + 4],[20 planned + 20],[30 b|c],"
                    "{,|{0|20|40},[50 o2]},,\n"
                    "form,,{|" TIME "}," NEEDS "{|" MOVE "|East|West},,,,,,,stand,," MATCH
                    ",,,,{|o2},,,," ORDERING("", "") "\n"
                                                     "b,[20 wagons > 1|b1 > 2]," STAYING
                                                     ",,,,,[10 o1],,,,,[30 c],,,,[30 wagons|1],[15 yes],,,,"
                                                     "{|8},,[20 0],\n"
                                                     "c,," TIME ",[70 " NEED "],,,[20 " LIGHT_RUN
                                                     "],,,,,,,,,,,,,,,,,,,,,,{|15},,,\n");
}

#define CLOSED "{" BOOLEAN "|" BOOLEAN "|b1|e|crane(pause); w; crew(finish)|t1(pause); b2}"
#define OUTAGE                                                                                               \
    "{" CLOSED ",{20,,|,{30|exponential(40)},|{|10},,{15|exponential(30)}},|" BOOLEAN                        \
    ",,,,{10|exponential(15)}},"                                                                             \
    "{0|3|8|exponential(5)},{pause|finish},{yes|}\n"

#define POOL "{p|q|r|s}[15 (2)|(0)]"

/* Mostly bare queues, which the engine has short cuts for; some come in crowds. */
static Tables plain_model(Author *author, Arena *arena)
{
    Tables tables = {.settings = table_of(author, arena, SETTINGS)};
    tables.elements = table_of(author, arena,
                               "element,kind,count,capacity,initial,unit,holding_cost,values,groups\n"
                               "p,,{1|2|3},,,,,,\nq,,{2|5},,,,,,\nr,,2,,,,,,\ns,,{2|70},,,,,,\n");
    write_pattern(author,
                  "operation,duration,use,hold,next,priority,interrupt,timeout,claim_after,alongside\n");
    for (; author->row < author->operations; author->row++)
        write_pattern(author, "o#,{0|" TIME "|" TIME "},{|" POOL "|" POOL "|" POOL "|" POOL "; " POOL
                              "}[4 ; p for 3],[5 q],"
                              "@[10 ; @(30%)],[40 1|2],[10 yes],[10 0|9],[8 0|4],[4 b]\n"
                              "[10 o#," TIME "," POOL ",,@,,,,,\n]");
    tables.operations = table_of(author, arena, "o#,1," POOL ",,[10 o0(30%)],,,,,\nb,2," POOL ",,,,,,,\n");
    tables.arrivals = table_of(author, arena,
                               "flow,operation,at,every,count,wagons\nf,o0,,{2|5|exponential(3)},,[30 2]\n"
                               "[50 g,o{0|1},0,{3|5},,\n][25 h,o0,{0|20},,70,\n][15 f,o1,20,,70,\n]");
    tables.outages = table_of(author, arena,
                              "element,every,duration,effect,each\n"
                              "[30 {p|q},{20|exponential(30)},{2|5},{pause|finish},{yes|}\n]");
    return tables;
}

#define CALL(place, time, platforms)                                                                         \
    "L#," place ",[70 " time "]," time " + {0|2|5},[40 " platforms                                           \
    "],[50 0|1|exponential(1)],[25 yes],[20 crew|lamp]\n"

/* Trains with calls on a single line. It has the loops A and B, and the halt H between them. */
static Tables line_model(Author *author, Arena *arena)
{
    Tables tables = {.settings = table_of(author, arena, SETTINGS),
                     .elements = "element,count\ncrew,2\nlamp,1\n"};
    tables.layout =
        table_of(author, arena,
                 "piece,kind,length,right,groups\nWest,boundary,,w,\nw,link,500,A1; A2,\n"
                 "A1,track,400,ah,A\nA2,track,{200|400},ah,A\nah,link,{500|1500},H,\nH,track,300,hb,\n"
                 "hb,link,{500|1000},B1; B2,\nB1,track,400,e,B\nB2,track,400,e,B\ne,link,500,East,\n"
                 "East,boundary,,,\n");
    write_pattern(author, "train,place,arrival,departure,platform,dwell,pass,tool\n");
    for (author->row = 0; author->row < author->operations; author->row++)
        write_pattern(author,
                      "{[70 L#,West,,0:0#,,,,\n]" CALL("A", "0:10 + #", "1|2; 1") CALL("H", "0:15 + #", "H")
                          CALL("B", "0:20 + #",
                               "2|1; 2") "[70 L#,East,0:35,,,,,\n]|"
                                         "[70 L#,East,,0:1#,,,,\n]" CALL("B", "0:20 + #", "1|2; 1")
                                             CALL("H", "0:25 + #", "H")
                                                 CALL("A", "0:30 + #", "2|1; 2") "[70 L#,West,0:45,,,,,\n]}");
    tables.calls = table_of(author, arena, "");
    tables.arrivals = table_of(author, arena,
                               "flow,operation,label,every,lateness,length,k\n"
                               "f0,run,L0,{|30|45},[60 exponential(8)],{100|300},1\n"
                               "f1,run,*,{|60|90},[60 normal(2; 4)],{0|100|200},0\n");
    tables.operations =
        table_of(author, arena,
                 "operation,move,use,duration,earliest,due,priority,claim_after,next\n"
                 "run,next_place,[20 next_tool],[30 running + 1],departure,departure,[60 k],[15 5],"
                 "{stop|run(pass); stop}\nstop,,[50 tool],dwell,,arrival,,,run\n");
    tables.outages = table_of(author, arena, "element,every,duration\n[40 {H|A1|hb},exponential(60),8\n]");
    return tables;
}

static Tables unplanned_model(Arena *arena, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    Author author = {random, text, 0, g_rand_int_range(random, 2, 7), g_rand_double_range(random, 0.2, 1.4)};
    if (seed % 10 == 3)
        return line_model(&author, arena);
    if (seed % 5 == 4)
        return plain_model(&author, arena);
    const bool signalled = seed % 3 == 1;
    Tables tables = {.settings = table_of(&author, arena, signalled ? SETTINGS SIGNALLING : SETTINGS)};
    tables.elements = table_of(&author, arena, ELEMENTS);
    tables.layout = table_of(&author, arena, signalled ? LAYOUT("{|left|right|both|both}") : LAYOUT(""));
    tables.operations = write_operations(&author, arena);
    write_pattern(&author, ARRIVAL_COLUMNS);
    for (const int rows = g_rand_int_range(random, 1, 5); author.row < rows; author.row++)
        write_pattern(&author, ARRIVAL);
    tables.arrivals = table_of(&author, arena, "[60 out,form,D#,,{10|30},{10|25},,,,,," ATTRIBUTES "]");
    if (seed % 10 == 6) {
        write_pattern(&author, "log,o0,L1,West,0:20,,{1|2},,[50 normal(0; 9)],,," ATTRIBUTES
                               "log,o0,L2,East,1d 0:05,,,,,,," ATTRIBUTES);
        tables.arrivals = arena_printf(arena, "%s%s", tables.arrivals, table_of(&author, arena, ""));
        tables.settings =
            arena_printf(arena, "%sresample,%d%%\n", tables.settings, 50 + (int)(seed % 7) * 40);
    }
    tables.outages = table_of(&author, arena,
                              "element,at,every,uptime,runtime,duration,effect,each\n"
                              "[50 " OUTAGE "][40 " OUTAGE "][30 " OUTAGE "]");
    tables.information = table_of(&author, arena,
                                  "element,source,reports,every,delay,distortion,loss,reconcile\n"
                                  "seen,{b1|b1 + b2|crew},{state|change},[30 7],[60 " TIME "],"
                                  "[30 uniform(0.5; 1.5)],[30 20%],[30 3]\n");
    tables.situations =
        table_of(&author, arena,
                 "control,situation,when,after,decision,delay,loss,error\n"
                 "mode,busy,{seen > 4|b1 > 3|queue(o0) > 1},[20 o0],fast,[50 " TIME "],[20 30%],\n"
                 "mode,calm,,[20 o1],slow,[50 2],,[20 30%]\n");
    return tables;
}

Tables random_model(Arena *arena, uint32_t seed)
{
    const Tables tables = unplanned_model(arena, seed);
    return seed % 7 == 2 ? with_random_plan(arena, tables, seed) : tables;
}

/* Rows with the same cell in `column` keep their order; -1 is no column. */
static const char *shuffle_rows(Arena *arena, GRand *random, const char *text, int column)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const int count = (int)g_strv_length(lines) - 1;
    const char **keys = ARENA_NEW(arena, const char *, count);
    for (int i = 1; i < count; i++) {
        g_auto(GStrv) cells = g_strsplit(lines[i], ",", -1);
        keys[i] =
            column >= 0 && *cells[column] ? arena_text(arena, cells[column]) : arena_printf(arena, "%d", i);
    }
    g_autoptr(GString) shuffled = g_string_new(lines[0]);
    for (int left = count - 1; left > 0;) {
        const char *key = keys[g_rand_int_range(random, 1, count)];
        int first = 1;
        while (key && g_strcmp0(keys[first], key) != 0)
            first++;
        if (!key)
            continue;
        g_string_append_printf(shuffled, "\n%s", lines[first]);
        keys[first] = NULL;
        left--;
    }
    return arena_printf(arena, "%s\n", shuffled->str);
}

Tables random_model_shuffled(Arena *arena, Tables tables, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    tables.elements = shuffle_rows(arena, random, tables.elements, tables.calls ? -1 : 8);
    tables.calls = tables.calls ? shuffle_rows(arena, random, tables.calls, 0) : NULL;
    tables.layout = tables.layout ? shuffle_rows(arena, random, tables.layout, 4) : NULL;
    tables.operations = shuffle_rows(arena, random, tables.operations, 0);
    tables.arrivals = shuffle_rows(arena, random, tables.arrivals, -1);
    tables.outages = shuffle_rows(arena, random, tables.outages, -1);
    return tables;
}

void for_each_seed(uint32_t count, void (*check)(Arena *arena, uint32_t seed))
{
    const char *given = g_getenv("ISTRA_SEEDS");
    char *rest = NULL;
    const uint32_t first = given ? (uint32_t)g_ascii_strtoull(given, &rest, 10) : 0;
    const uint32_t last = given ? (uint32_t)g_ascii_strtoull(rest, NULL, 10) : count - 1;
    for (uint32_t seed = first; seed <= last; seed++) {
        if (given)
            g_printerr("seed %u\n", seed);
        Arena *arena = arena_new();
        check(arena, seed);
        arena_free(arena);
    }
}
