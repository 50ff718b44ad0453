// One train in words: at a point of the plan-chart, and from its arrival to its end.
import {inventory, pieceName} from "../data.js";
import {table} from "../exhibit.js";
import {blameWords, jobName, jobOf, operationName, period, phaseWords, spanWords, trainOf} from "../jobs.js";
import {groupBy} from "../lists.js";
import {valueAt} from "../plot.js";
import {clock, lasting, moment, number} from "../words.js";

const MOST_STEPS = 100;

/** @param {Step} step */
function routeWords({move}) {
    return move
        ? `${move[2] ? "light run, " : ""}${pieceName(move[0])} → ${pieceName(move[1][move[1].length - 1])}`
        : "";
}

/** @param {Step} step */
function latenessWords({due, start}) {
    return due !== null && start !== null && start > due ? `started ${lasting(start - due)} late` : "";
}

/** @param {Bar} bar @param {number} time */
function barLines(bar, time) {
    const inside = Math.min(Math.max(time, bar.from), bar.to);
    const phase = bar.phases.find(it => it.from <= inside && inside <= it.to);
    const heading = [jobName(bar.job), bar.where].filter(Boolean).join(" · ");
    if (!phase) return [heading, "Stands, with nothing due", spanWords(bar)];
    const {step} = phase;
    const wholeWait = step.start !== null && phase.to <= step.start && step.start - step.ready > phase.to - phase.from;
    return [
        heading,
        phaseWords(phase),
        phase.state === "move" && routeWords(step),
        spanWords(phase),
        wholeWait && `The whole wait: ${lasting(Number(step.start) - step.ready)}`,
        latenessWords(step),
    ];
}

/** @param {ReturnType<import("./sheet.js").Sheet["find"]>} found @returns {import("../tooltip.js").Lines} */
export function describePoint(found) {
    if (!found) return [];
    const {row, time, bar, outage} = found;
    const level = row.profile
        ? [`${row.name}: ${number(valueAt(row.profile, time))} ${row.unit || ""}`, moment(time)]
        : [];
    const closed = outage ? [`${inventory.elements[outage.element].name} is out of service`, spanWords(outage)] : [];
    return [...level, ...(bar ? barLines(bar, time) : []), ...closed];
}

/**
 * The reasons for a step's waits, the longest first.
 * @param {Phase[]} waits
 */
function reasonWords(waits) {
    return [...groupBy(waits, ({blame}) => (blame ? blameWords(blame) : ""))]
        .filter(([reason]) => reason)
        .map(([reason, own]) => ({reason, time: timeIn(own)}))
        .sort((a, b) => b.time - a.time)
        .map(({reason, time}, _, all) => (all.length > 1 ? `${reason} (${lasting(time)})` : reason))
        .join("; ");
}

/** @param {Phase[]} phases */
function timeIn(phases) {
    return phases.reduce((sum, phase) => sum + phase.to - phase.from, 0);
}

/** @param {Job} train @param {number} from where the view begins */
export function journeyTable(train, from) {
    const all = period.jobs
        .filter(job => trainOf(job) === train)
        .flatMap(job => job.steps)
        .sort((a, b) => a.ready - b.ready);
    // A job in a closed loop has thousands.
    const steps =
        all.length > MOST_STEPS ? all.filter(step => step.end === null || step.end >= from).slice(0, MOST_STEPS) : all;
    const headings = [`${jobName(train)}: operation`, ">Ready", ">Start", ">End", ">Waited", "For", "Remarks"];
    return table(
        headings,
        steps,
        step => {
            const waits = jobOf(step.job).phases.filter(phase => phase.step === step && phase.state === "wait");
            const timedOut = step.start === null && step.end !== null ? "timed out" : "";
            return [
                operationName(step),
                moment(step.ready),
                ...[step.start, step.end].map(it => (it === null ? "–" : clock(it))),
                waits.length ? lasting(timeIn(waits)) : "",
                reasonWords(waits),
                [routeWords(step), latenessWords(step), timedOut].filter(Boolean).join("; "),
            ];
        },
        MOST_STEPS
    );
}
