#include "tests/support/diagnosis.h"

#include "tests/support/sources.h"
#include "tests/support/test.h"

#include <glib.h>

Design *diagnosis_design(Sheets sheets)
{
    const char *const files[][2] = {
        {"arrivals.csv", sheets.arrivals}, {"operations.csv", sheets.operations},
        {"elements.csv", sheets.elements}, {"settings.csv", sheets.settings},
        {"layout.csv", sheets.layout},     {"parameters.csv", sheets.parameters},
        {"outages.csv", sheets.outages},   {"situations.csv", sheets.situations},
    };
    Source *source = source_new();
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        if (files[i][1])
            source_add(source, files[i][0], files[i][1]);
    }
    Diagnostics *diagnostics = diagnostics_new();
    const Model *model = model_load(source, NULL, 0, diagnostics);
    Design *design = model ? design_bind(model, NULL, diagnostics) : NULL;
    diagnosis_expect(diagnostics, "");
    diagnostics_free(diagnostics);
    source_free(source);
    return design;
}

void diagnosis_free(Design *design)
{
    Model *model = (Model *)design->model;
    design_free(design);
    model_free(model);
}

void diagnosis_expect(const Diagnostics *diagnostics, const char *expected)
{
    g_autofree char *lines = diagnostics_lines(diagnostics);
    g_auto(GStrv) parts = g_strsplit(expected, "|", -1);
    for (char **part = parts; *part; part++)
        assert_contains(lines, *part);
    if ((int)g_strv_length(parts) != diagnostics_count(diagnostics))
        fail_msg("expected \"%s\", but got:\n%s", expected, lines);
}
