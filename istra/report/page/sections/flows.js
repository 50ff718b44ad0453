import {ACCENT, fillColour, WAITING} from "../colours.js";
import {figureOf, meanOf, ranked, shown} from "../data.js";
import {svg} from "../dom.js";
import {cellBar, estimate, exhibit, legend, note, reach, table} from "../exhibit.js";
import {CENTRED, label} from "../plot.js";
import {axisWords, capitalised, metricWords, percent} from "../words.js";
import {courseExhibits} from "./course.js";

const DWELL_PARTS = [
    {metric: "dwell_working", words: "working", fill: fillColour(0), ink: undefined},
    {metric: "dwell_waiting", words: "waiting", fill: WAITING, ink: "#fff"},
    {metric: "dwell_stored", words: "stored", fill: fillColour(2), ink: undefined},
];

/** @param {Figure} dwell */
function dwellBar({scope, name, mean}, width = 440) {
    let left = 0;
    return svg(
        "svg",
        {width, "height": 22, "font-size": 11.5},
        DWELL_PARTS.map(({metric, fill, ink}) => {
            const share = meanOf(scope, name, metric) / mean || 0;
            left += share * width;
            return [
                svg("rect", {x: left - share * width, width: share * width, height: 22, fill}),
                share > 0.07 && label(left - (share * width) / 2, 15, percent(share), {...CENTRED, fill: ink}),
            ];
        })
    );
}

function dwellExhibit() {
    const dwells = ranked("unit", "dwell_mean");
    return (
        dwells.length > 0 &&
        exhibit(
            `${percent(meanOf("unit", dwells[0].name, "dwell_waiting") / dwells[0].mean || 0)} ` +
                `of the dwell of ${dwells[0].name} is spent waiting`,
            legend(DWELL_PARTS.map(part => [part.fill, part.words])),
            table(
                [
                    "",
                    "",
                    `>${axisWords("Mean dwell", shown.timeUnit)}`,
                    ...DWELL_PARTS.map(part => `>${capitalised(part.words)}`),
                ],
                dwells,
                dwell => [
                    dwell.name,
                    dwellBar(dwell),
                    estimate(dwell),
                    ...DWELL_PARTS.map(it => estimate(figureOf("unit", dwell.name, it.metric))),
                ]
            )
        )
    );
}

/**
 * A table of one scope, ranked by a metric that is also drawn. Columns that no row has are left out.
 * @param {{title: string, noun: string, scope: string, by: string, metrics: string[], most?: number,
 *     remark?: string, all?: boolean}} plan
 */
function scopeExhibit({title, noun, scope, by, metrics, most = 10, remark, all}) {
    const rows = ranked(scope, by).filter(figure => all || figure.mean > 0);
    const columns = metrics.flatMap(metric =>
        ranked(scope, metric)
            .slice(0, 1)
            .filter(figure => figure.mean > 0)
    );
    const headings = [rows[0], ...columns]
        .filter(Boolean)
        .map(it => `>${axisWords(capitalised(metricWords(it.metric)), it.unit)}`);
    return (
        rows.length > 0 &&
        exhibit(
            title,
            table(
                [noun, "", ...headings],
                rows,
                figure => [
                    figure.name,
                    cellBar(figure, reach(rows.slice(0, most)), ACCENT, 140),
                    estimate(figure),
                    ...columns.map(({metric}) => estimate(figureOf(scope, figure.name, metric))),
                ],
                most
            ),
            remark && note(remark)
        )
    );
}

/** @returns {import("../exhibit.js").Section | undefined} */
export function flowsSection() {
    const content = [
        dwellExhibit(),
        scopeExhibit({
            title: "Traffic by flow",
            noun: "Flow",
            scope: "flow",
            by: "arrived",
            metrics: ["finished", "lost", "in_system_mean", "time_mean", "time_max"],
        }),
        scopeExhibit({
            title: "The operations that are delayed most",
            noun: "Operation",
            scope: "operation",
            by: "delay",
            metrics: ["started", "wait_mean", "wait_p95", "queue_mean", "timed_out"],
        }),
        scopeExhibit({
            title: "Areas",
            noun: "Area",
            scope: "area",
            by: "delay",
            metrics: ["root_delay", "utilisation", "dwell_mean"],
        }),
        scopeExhibit({
            title: "Components",
            noun: "Component",
            scope: "component",
            by: "delay",
            metrics: ["delay_caused", "root_delay"],
        }),
        courseExhibits(),
        scopeExhibit({
            title: "Punctuality by operation",
            noun: "Operation",
            scope: "operation",
            by: "late_share",
            all: true,
            metrics: ["late_mean", "started"],
            remark: "Late is any start after the time due. The mean counts those on time as 0.",
        }),
        scopeExhibit({
            title: "The least punctual trains",
            noun: "Train",
            scope: "train",
            by: "late_mean",
            metrics: ["late_share", "delay"],
        }),
    ]
        .flat()
        .filter(Boolean);
    return content.length && shown.replications ? {id: "flows", title: "Flows", content} : undefined;
}
