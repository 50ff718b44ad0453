/* The containers of a run, the clock, and the state of elements. */
#include "tests/support/simulation.h"

#include "data/base/map.h"
#include "elements/boolean.h"
#include "operations/engine/agenda.h"

static void test_a_map_agrees_with_a_plain_array(void **state)
{
    (void)state;
    enum { KEYS = 500 };
    Guard guard = {0};
    Map map;
    int plain[KEYS] = {0};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    map_init(&map, &guard, sizeof(int));
    for (int step = 0; step < 50000; step++) {
        const int at = g_rand_int_range(random, 0, KEYS);
        const uint64_t key = (uint64_t)(at / 20) << 32 | (uint64_t)(at % 20);
        const int *found = map_find(&map, key);
        assert_int_equal(found ? *found : 0, plain[at]);
        if (found && g_rand_boolean(random)) {
            map_remove(&map, key);
            plain[at] = 0;
        } else {
            assert_int_equal(++*(int *)map_obtain(&map, key), ++plain[at]);
        }
    }
    MapEntries entries = {0};
    map_sorted(&map, &entries);
    for (int at = 0, listed = 0; at < KEYS; at++)
        if (plain[at])
            assert_int_equal(*(int *)entries.items[listed++].record, plain[at]);
    assert_in_range(map.records.made, 1, KEYS);
    guard_release_all(&guard);
}

static void test_a_pool_hands_out_the_same_records_after_a_reset(void **state)
{
    (void)state;
    Guard guard = {0};
    Pool pool;
    void *records[300];
    pool_init(&pool, &guard, 12);
    for (int i = 0; i < 300; i++)
        records[i] = memset(pool_take(&pool), i, 12);
    pool_give(&pool, records[7]);
    assert_ptr_equal(pool_take(&pool), records[7]);
    assert_int_equal(((unsigned char *)pool_at(&pool, 200))[11], 200);
    pool_reset(&pool);
    for (int i = 0; i < 300; i++)
        assert_ptr_equal(pool_take(&pool), records[i]);
    guard_release_all(&guard);
}

static void test_a_stack_that_cannot_grow_fails_its_guard_with_a_message(void **state)
{
    (void)state;
    Guard *guard = g_new0(Guard, 1);
    guard->diagnostics = diagnostics_new();
    if (!setjmp(guard->exit)) {
        int capacity = INT32_MAX / 2 + 1;
        guard_double(guard, guard_alloc(guard, 8), &capacity, 8);
    }
    assert_int_equal(diagnostics_error_count(guard->diagnostics), 1);
    assert_contains(diagnostics_at(guard->diagnostics, 0)->message, "out of memory");
    guard_release_all(guard);
    diagnostics_free(guard->diagnostics);
    g_free(guard);
}

static void test_an_arena_keeps_what_it_was_given(void **state)
{
    (void)state;
    Arena *arena = arena_new();
    Indices numbers = {0};
    for (int i = 0; i < 20000; i++) {
        indices_add(arena, &numbers, i);
        assert_int_equal(*ARENA_NEW(arena, char, i % 50 + 1), 0);
    }
    for (int i = 0; i < 20000; i++)
        assert_int_equal(numbers.items[i], i);
    arena_free(arena);
}

/* The subject of each event is its own place in the order. */
static void check_agenda(Agenda *agenda, int crowd)
{
    enum { END = 2000 };
    static char places[END][EVENT_KIND_COUNT];
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    agenda_reset(agenda, END);
    int due = 0;
    Tick now = 0;
    const char *last = &places[0][0];
    do {
        for (int more = g_rand_int_range(random, 2 * (due < crowd), 3); more > 0; more--) {
            const Tick time = now + g_rand_int_range(random, 1, 30);
            const int kind = g_rand_int_range(random, 0, EVENT_KIND_COUNT);
            agenda_add(agenda, time, (EventKind)kind, time < END ? &places[time][kind] : NULL);
            due += time < END;
        }
        now = agenda_next(agenda);
        const Event foreseen = agenda_foresee(agenda), event = agenda_take(agenda);
        assert_ptr_equal(event.subject, &places[now][event.kind]);
        assert_ptr_equal(event.subject, foreseen.subject);
        assert_true((const char *)event.subject >= last);
        last = event.subject;
    } while (--due);
    assert_true(agenda_next(agenda) >= END);
}

static void test_the_agenda_gives_events_by_time_and_kind(void **state)
{
    (void)state;
    Guard guard = {0};
    Agenda agenda;
    agenda_init(&agenda, &guard);
    check_agenda(&agenda, 5 * EVENT_SLOTS_IN_KEY);
    check_agenda(&agenda, 50);
    guard_release_all(&guard);
}

static void test_the_clock_rounds_halves_up_and_caps_what_is_endless(void **state)
{
    (void)state;
    const Clock clock = {.unit_seconds = 60, .tick = 0.1, .per_unit = 10, .day = 14400};
    assert_int_equal(clock_span(&clock, 0.35), 4);
    assert_int_equal(clock_span(&clock, -3), 0);
    assert_int_equal(clock_span(&clock, 1e300), TICK_NEVER);
    assert_int_equal(clock_ticks(&clock, -0.35), -3);
}

static Simulation *depot(void)
{
    return simulation_begin((Tables){.settings = "setting,value\n"
                                                 "tick,1min\n",
                                     .elements = "element,kind,count,capacity,groups,hours\n"
                                                 "crew,,70,,staff,22:00-2:00; 1:00-6:00\n"
                                                 "yard,bunker,,10\n",
                                     .arrivals = "flow,operation\n"
                                                 "f,go\n",
                                     .operations = "operation\n"
                                                   "go\n"});
}

static void test_members_are_free_occupied_or_out_of_service(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = depot();
    const int crew = simulation_index(s, SPACE_OPERAND, "crew"),
              staff = simulation_index(s, SPACE_OPERAND, "staff");
    Guard guard = {0};
    State it;
    state_init(&it, &guard, &s->design->spec.elements, s->design->spec.change_id_count);
    state_reset(&it);
    for (int i = 0; i < 66; i++)
        boolean_occupy(&it, crew, boolean_first_free(&it, crew));
    assert_true(boolean_outage(&it, crew, 3, 1));
    assert_false(boolean_outage(&it, crew, 3, 1));
    boolean_vacate(&it, crew, 3);
    assert_false(boolean_outage(&it, crew, 3, -1));
    assert_int_equal(boolean_first_free(&it, crew), 66);
    assert_near(it.values[value_slot(staff)], 65, 0);
    assert_near(it.values[free_slot(staff)], 4, 0);
    assert_true(boolean_outage(&it, crew, 3, -1));
    assert_int_equal(boolean_first_free(&it, crew), 3);
    guard_release_all(&guard);
}

/* Open from 22:00 to 6:00, which is 480 minutes a day. */
static void test_hours_merge_and_wrap_round_midnight(void **state)
{
    (void)state;
    g_autoptr(Simulation) s = depot();
    const ModelSpec *spec = &s->design->spec;
    const Hours *hours = &spec->elements.items[simulation_index(s, SPACE_OPERAND, "crew")].hours;
    Tick change;
    assert_int_equal(hours->open, 480);
    assert_false(hours_open_at(hours, 360, &change));
    assert_int_equal(change, 1320);
    assert_int_equal(hours_later(hours, 300, 60), 1320);
    assert_int_equal(hours_later(hours, 720, 480 + 130), 2 * 1440 + 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_map_agrees_with_a_plain_array),
        cmocka_unit_test(test_a_pool_hands_out_the_same_records_after_a_reset),
        cmocka_unit_test(test_a_stack_that_cannot_grow_fails_its_guard_with_a_message),
        cmocka_unit_test(test_an_arena_keeps_what_it_was_given),
        cmocka_unit_test(test_the_agenda_gives_events_by_time_and_kind),
        cmocka_unit_test(test_the_clock_rounds_halves_up_and_caps_what_is_endless),
        cmocka_unit_test(test_members_are_free_occupied_or_out_of_service),
        cmocka_unit_test(test_hours_merge_and_wrap_round_midnight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
