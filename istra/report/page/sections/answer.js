// The answer first: a few sentences, the headline figures, and whatever should make the reader careful.
import {delayMetric, figureOf, findings, hasCosts, inventory, meanOf, ranked, shown} from "../data.js";
import {html} from "../dom.js";
import {estimate, estimateWithUnit, note} from "../exhibit.js";
import {counted, lasting, listed, metricWords, percent, typeset, unitWords} from "../words.js";

const MOST_WARNINGS = 12;

/** @param {Child[]} text */
export function sentence(...text) {
    return html("p", {}, text);
}

/** @param {Child} text */
export function strong(text) {
    return html("strong", {}, text);
}

/** @param {string} heading @param {Child} value @param {Child} below */
export function tile(heading, value, below) {
    return html("div", {}, html("span", {}, heading), strong(value), below);
}

/** @param {string} heading @param {Figure | undefined} figure */
function figureTile(heading, figure, below = "") {
    return figure && tile(heading, estimate(figure), [unitWords(figure.unit), below].filter(Boolean).join(" "));
}

/**
 * How many finish, of the flows that are not spawned on the way.
 * @param {Design} design
 */
function arrivingFlows(design) {
    const arriving = new Set(inventory.entries.map(entry => inventory.flows[entry.flow]));
    return ranked("flow", "finished", design).filter(({name}) => arriving.has(name));
}

/** The figures that a study is judged by, those that the design has. */
export function headlines(design = shown) {
    const [unit] = ranked("unit", "left", design);
    const [flow] = arrivingFlows(design).filter(({name}) => meanOf("flow", name, "time_mean", design) > 0);
    const [worst] = ranked("operation", delayMetric(design), design);
    const [late] = ranked("operation", "late_share", design);
    /** @type {[string, Figure | undefined][]} */
    const candidates = [
        ["Total cost", hasCosts(design) ? figureOf("model", "", "objective", design) : undefined],
        ["Total delay", figureOf("model", "", "delay", design)],
        [`Mean dwell of ${unit && unit.name}`, unit && figureOf("unit", unit.name, "dwell_mean", design)],
        [`Late at “${late && late.name}”`, late],
        [
            `Mean wait at “${worst && worst.name}”`,
            worst && worst.mean > 0 ? figureOf("operation", worst.name, "wait_mean", design) : undefined,
        ],
        [`Time in the model: ${flow && flow.name}`, flow && figureOf("flow", flow.name, "time_mean", design)],
    ];
    return candidates.flatMap(([heading, figure]) => (figure ? [{heading, figure}] : [])).slice(0, 5);
}

/** Who causes the delay, and how it comes about. */
export function causeSentence(opening = "The") {
    if (!shown.roots.length)
        return (
            Boolean(figureOf("model", "", "delay")) &&
            !meanOf("model", "", "delay") &&
            sentence("Nothing is ever kept waiting.")
        );
    const metric = delayMetric();
    const share = (/** @type {string} */ name) =>
        meanOf("element", name, `root_${metric}`) / meanOf("model", "", metric);
    const [first, ...rest] = shown.roots;
    const others = rest
        .slice(0, 2)
        .filter(({name}) => share(name) >= 0.05)
        .map(({name}) => `${name} (${percent(share(name))})`);
    return sentence(
        strong(`${opening} main cause of delay is ${first.name}`),
        `: ${percent(share(first.name))} of the ${metricWords(metric)} `,
        "traces back to it",
        others.length > 0 && `, followed by ${listed(others)}`,
        ". ",
        typeset(first.chain)
    );
}

function trafficSentence() {
    const busiest = arrivingFlows(shown)
        .filter(figure => figure.mean > 0)
        .slice(0, 3);
    const [worst] = ranked("operation", delayMetric()).filter(
        figure => figure.mean > 0 && figureOf("operation", figure.name, "wait_mean")
    );
    return sentence(
        busiest.length
            ? [
                  `In ${lasting(shown.horizon)} the model completes `,
                  busiest.map((figure, i) => [
                      i ? (i + 1 < busiest.length ? ", " : " and ") : "",
                      estimate(figure),
                      i ? "" : " jobs",
                      ` of “${figure.name}”`,
                  ]),
                  ". ",
              ]
            : `No job finishes in ${lasting(shown.horizon)}. `,
        worst && [
            `Delay weighs most at “${worst.name}”, where the mean wait is `,
            estimateWithUnit(figureOf("operation", worst.name, "wait_mean")),
            ".",
        ]
    );
}

/** @typedef {{sentences: Child, tiles: Child}} Answer */

/** @returns {Answer} */
export function runAnswer() {
    return {
        sentences: [causeSentence(), shown.replications > 0 && trafficSentence()],
        tiles: headlines().map(({heading, figure}) =>
            figureTile(heading, figure, figure.metric === "delay" ? `in ${lasting(shown.horizon)}` : "")
        ),
    };
}

/** @returns {Answer} */
export function checkAnswer() {
    const [busiest] = ranked("element", "utilisation");
    const size = [
        counted(inventory.operations.length, "operation"),
        counted(inventory.flows.length, "flow"),
        ...(inventory.pieces.length ? [`${counted(inventory.pieces.length, "piece")} of layout`] : []),
    ];
    return {
        tiles: null,
        sentences: [
            sentence(
                strong("The tables hold no error"),
                findings.messages.length > 0 && `, but give ${counted(findings.messages.length, "warning")}`,
                `. They describe ${listed(size)}. Nothing has been simulated.`
            ),
            busiest &&
                sentence(`The heaviest load that the tables show is on ${busiest.name}: `, estimate(busiest), "."),
        ],
    };
}

function gravestSentence() {
    if (shown.deadlocked) {
        return sentence(
            strong(`The model locks up in ${shown.deadlocked} of ${counted(shown.replications, "replication")}`),
            ", so its figures do not describe a working station."
        );
    }
    if (findings.status === "interrupted")
        return sentence(strong("The experiment was interrupted"), ". These are the results that it had by then.");
    return (
        shown.figures.some(figure => figure.drifting) &&
        sentence(
            strong("The model does not settle"),
            ". Something keeps growing, so the figures marked * would grow with a longer run."
        )
    );
}

function warnings() {
    const {messages} = findings;
    const list = (/** @type {typeof messages} */ some) =>
        html(
            "ul",
            {},
            some.map(({text}) => html("li", {}, text))
        );
    return (
        messages.length > 0 &&
        html(
            "div",
            {class: `warnings${messages.some(message => message.error) ? " grave" : ""}`},
            strong(messages.length > 1 ? "Warnings" : "Warning"),
            list(messages.slice(0, MOST_WARNINGS)),
            messages.length > MOST_WARNINGS &&
                html("details", {open: ""}, html("summary", {}, "The rest"), list(messages.slice(MOST_WARNINGS)))
        )
    );
}

/** @param {Answer} answer @returns {import("../exhibit.js").Section} */
export function answerSection({sentences, tiles}) {
    const intervals =
        shown.replications > 1
            ? `Figures are means of ${shown.replications} replications, ± the half-width of a 95% interval.`
            : "Figures are of one replication, so they have no intervals: another could differ widely.";
    return {
        id: "answer",
        title: "The answer",
        content: [
            html("div", {class: "lead"}, gravestSentence(), sentences),
            tiles && [
                html("div", {class: "tiles"}, tiles),
                note(
                    intervals,
                    shown.figures.some(figure => figure.drifting) && " Those marked * depend on the length of the run."
                ),
            ],
            warnings(),
        ],
    };
}
