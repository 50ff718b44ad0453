#include "control/setting.h"

#include "control/choice.h"
#include "data/base/text.h"
#include "data/table/list.h"

#include <glib.h>
#include <string.h>

/* The cells of all settings of all parts of a model, while they are gathered. */
typedef struct {
    Model *model;
    Loader *loader;
    int part_count;
    GHashTable *parts; /* This gives the part of each component, by the key of its name. */
    Cell *cells;       /* Each part has one for each setting. Its text is NULL while it is not given. */
} SettingCells;

static const Column *setting_named(Loader *loader, const char *name)
{
    EACH_COLUMN(setting, SETTING_LIST)
    if (strcmp(setting->name, heading_key(loader->arena, name)) == 0)
        return setting;
    return NULL;
}

static Cell *cell_of(const SettingCells *all, int part, const Column *setting)
{
    return &all->cells[part * SETTING_LIST.count + (setting - SETTING_LIST.items)];
}

/* Where a name such as `speed` or `yard.speed` is kept, or NULL. */
static Cell *cell_named(const SettingCells *all, Cell name)
{
    Arena *arena = all->loader->arena;
    const char *dot = strrchr(name.text, '.');
    const Column *setting = setting_named(all->loader, dot ? dot + 1 : name.text);
    if (!setting || !dot)
        return setting ? cell_of(all, instance_part(name.instance), setting) : NULL;
    g_autofree char *prefix = g_strndup(name.text, (size_t)(dot - name.text));
    const char *component = instance_qualify(arena, name.instance, SPACE_FLOW, prefix);
    const int part = GPOINTER_TO_INT(g_hash_table_lookup(all->parts, heading_key(arena, component)));
    return part && setting->owner == OWNER_COMPONENT ? cell_of(all, part, setting) : NULL;
}

static Suggestion nearest_setting(const char *name)
{
    Suggestion suggestion = {.wanted = name};
    EACH_COLUMN(setting, SETTING_LIST)
    suggestion_offer(&suggestion, setting->name);
    return suggestion;
}

Cell override_cell(const Override *override)
{
    return (Cell){.text = override->value, .place = {"--set", 0, override->name}};
}

void settings_read_time_unit(Model *model, Loader *loader)
{
    static const char *const UNITS[] = {"min", "s", "h", "d"};
    static const double SECONDS[] = {60, 1, 3600, DAY_SECONDS};
    const Column *setting = column_named(&SETTING_LIST, "time_unit");
    Cell cell = assembly_time_unit(loader->assembly);
    for (int i = 0; i < model->override_count; i++)
        if (setting_named(loader, model->overrides[i].name) == setting)
            cell = override_cell(&model->overrides[i]);
    const int unit = cell_choice(loader, cell, setting->words);
    model->time_unit = UNITS[unit];
    loader->unit_seconds = SECONDS[unit];
    const Cell report = settings_top_cell(model, loader, "report_unit");
    const int report_unit = cell_given(report) ? cell_choice(loader, report, setting->words) : unit;
    model->report_unit = UNITS[report_unit];
    model->report_scale = SECONDS[unit] / SECONDS[report_unit];
}

Cell settings_top_cell(const Model *model, Loader *loader, const char *name)
{
    const Column *setting = column_named(&SETTING_LIST, name);
    const Table table = assembly_table(loader->assembly, &SETTINGS_TABLE.format);
    Cell cell = {.text = ""};
    for (int i = 0; i < table.count && !cell_given(cell); i++)
        if (setting_named(loader, row_cell(&table.rows[i], "setting").text) == setting)
            cell = row_cell(&table.rows[i], "value");
    /* A parameter of the same name takes the override. */
    for (int i = 0; i < model->override_count; i++)
        if (setting_named(loader, model->overrides[i].name) == setting &&
            !names_find(loader, (Cell){.text = name}, SYMBOL_PARAMETER))
            cell = override_cell(&model->overrides[i]);
    return cell;
}

void settings_keep_calendar(Model *model, Loader *loader)
{
    const ModelCalendar calendar = model->spec.clock.calendar = loader->calendar;
    const int days = calendar.arrival_days > 1 ? calendar.arrival_days : calendar.weekly ? WEEK_DAYS : 1;
    const Cell horizon = {.text = arena_printf(loader->arena, "%dd", days),
                          .place = {"settings.csv", 0, "horizon"}};
    if (days > 1)
        model->defaults.horizon = column_parse(loader, column_named(&SETTING_LIST, "horizon"), horizon);
}

/* The rows of a model come before those of its components, so the first value is the outermost. */
static void gather_row(SettingCells *all, const Row *row)
{
    Loader *loader = all->loader;
    const Cell name = row_cell(row, "setting"), value = row_cell(row, "value");
    Cell *cell = cell_named(all, name);
    if (!cell) {
        const Suggestion suggestion = nearest_setting(name.text);
        diagnose_error(loader->diagnostics, name.place, "no setting \"%s\"%s", name.text,
                       suggestion_text(loader->arena, &suggestion));
    } else if (cell->text && cell->instance == name.instance) {
        diagnose_error(loader->diagnostics, name.place, "\"%s\" is already set on line %d", name.text,
                       cell->place.line);
    } else if (!cell->text && cell_given(value)) {
        *cell = value;
    }
}

static void gather_override(SettingCells *all, const Override *override)
{
    Loader *loader = all->loader;
    const Cell name = {.text = override->name};
    const Column *setting = setting_named(loader, override->name);
    const bool is_parameter = names_find(loader, name, SYMBOL_PARAMETER);
    Cell *cell = cell_named(all, name);
    if (!*override->value)
        diagnose_error(loader->diagnostics, override_cell(override).place, "has no value");
    /* A parameter `speed`, of a conveyor say, has nothing to do with the speed of trains. */
    if (cell && (!is_parameter || (setting && setting->owner == OWNER_EXPERIMENT)))
        *cell = override_cell(override);
    if (cell || is_parameter)
        return;
    Suggestion suggestion = nearest_setting(override->name);
    for (int i = 0; i < all->model->parameter_count; i++)
        suggestion_offer(&suggestion, all->model->parameters[i].name);
    diagnose_error(loader->diagnostics, (Place){.file = "--set"}, "no parameter or setting \"%s\"%s",
                   override->name, suggestion_text(loader->arena, &suggestion));
}

/* A user may expect a value to hold in the whole model, when it holds only in some of it or not at all. */
static void warn_of_unused(const SettingCells *all, const Column *setting)
{
    Loader *loader = all->loader;
    const Cell *top = cell_of(all, 0, setting);
    for (int part = 1; part < all->part_count; part++) {
        const Cell *own = cell_of(all, part, setting);
        const char *name = assembly_instance_name(loader->assembly, part - 1);
        if (!own->text)
            continue;
        if (setting->owner == OWNER_COMPONENT && top->text && !top->place.line && own->place.line) {
            diagnose_warning(loader->diagnostics, top->place,
                             "does not reach \"%s\", which has its own; to change that too, set %s.%s", name,
                             name, setting->name);
            return;
        }
        if (setting == column_named(&SETTING_LIST, "horizon") && !top->text &&
            strcmp(own->text, setting->otherwise) != 0) {
            diagnose_warning(loader->diagnostics, own->place,
                             "this horizon counts only when the component runs alone. The whole model gives "
                             "none, so it is measured for %s; give it one in its own settings.csv",
                             setting->otherwise);
            return;
        }
    }
}

static Formula parse_setting(Loader *loader, const Column *setting, Cell cell)
{
    const bool is_word = cell.text && setting->words && g_ascii_strcasecmp(cell.text, setting->words) == 0;
    return !cell.text || is_word ? (Formula){0} : column_parse(loader, setting, cell);
}

static Cell cell_or_default(const SettingCells *all, const char *name)
{
    const Column *setting = column_named(&SETTING_LIST, name);
    const Cell *cell = cell_of(all, 0, setting);
    return cell->text ? *cell
                      : (Cell){.text = setting->otherwise ?: "", .place = {"settings.csv", 0, setting->name}};
}

static void read_tolerances(Tolerances *tolerances, Loader *loader, Cell cell)
{
    const List list = list_split(loader, cell);
    if (list.count > TOLERANCE_LIMIT)
        diagnose_error(loader->diagnostics, cell.place, "has more than %d tolerances", TOLERANCE_LIMIT);
    for (int i = 0; i < MIN(list.count, TOLERANCE_LIMIT); i++) {
        if (g_strv_contains(tolerances->names, list.items[i].text))
            continue;
        tolerances->names[tolerances->count] = list.items[i].text;
        tolerances->given[tolerances->count++] = formula_parse(loader, list.items[i], 0, 0);
    }
}

static void read_measured_hours(Model *model, Loader *loader, Cell cell)
{
    model->spec.measured_hours_cell = cell;
    model->spec.measured_hours = hours_read(loader, cell, 0);
    if (cell_given(cell))
        diagnose_warning(loader->diagnostics, cell.place, "all figures are for %s of each day only",
                         cell.text);
}

void settings_read(Model *model, Loader *loader)
{
    const int count = assembly_instance_count(loader->assembly) + 1;
    g_autoptr(GHashTable) parts = g_hash_table_new(g_str_hash, g_str_equal);
    Cell *cells = ARENA_NEW(loader->arena, Cell, count * SETTING_LIST.count);
    SettingCells all = {model, loader, count, parts, cells};
    model->settings = ARENA_NEW(loader->arena, Settings, count);
    for (int part = 1; part < count; part++) {
        const char *name = assembly_instance_name(loader->assembly, part - 1);
        g_hash_table_insert(parts, (char *)heading_key(loader->arena, name), GINT_TO_POINTER(part));
        model->settings[part].parent = assembly_parent_part(loader->assembly, part);
    }
    const Table table = assembly_table(loader->assembly, &SETTINGS_TABLE.format);
    for (int i = 0; i < table.count; i++)
        gather_row(&all, &table.rows[i]);
    for (int i = 0; i < model->override_count; i++)
        gather_override(&all, &model->overrides[i]);
    model->warmup_given = cell_of(&all, 0, column_named(&SETTING_LIST, "warmup"))->text;
    model->promises_cell = cell_or_default(&all, "promises");
    read_tolerances(&model->spec.tolerances, loader, cell_or_default(&all, "punctuality"));
    read_measured_hours(model, loader, cell_or_default(&all, "measured_hours"));
    int field = 0;
    EACH_COLUMN(setting, SETTING_LIST)
    {
        if (!setting->has_field)
            continue;
        const Cell otherwise = {.text = setting->otherwise, .place = {"settings.csv", 0, setting->name}};
        model->defaults.formulas[field] = parse_setting(loader, setting, otherwise);
        for (int part = 0; part < (setting->owner == OWNER_EXPERIMENT ? 1 : count); part++)
            model->settings[part].formulas[field] =
                parse_setting(loader, setting, *cell_of(&all, part, setting));
        warn_of_unused(&all, setting);
        field++;
    }
}

double literal_read(Loader *loader, Cell cell, double otherwise)
{
    const Formula formula = formula_parse(loader, cell, FORMULA_LITERAL, 0);
    Binder binder = {loader->arena, loader->diagnostics, NULL};
    return formula_constant(&formula, &binder, otherwise);
}
