// The replication that is shown, job by job: what each was doing when, and why it waited.
import {excerpt, inventory} from "./data.js";
import {textWidth} from "./dom.js";
import {groupBy} from "./lists.js";
import {fitText} from "./names.js";
import {clock, HOUR, lasting, listed, moment} from "./words.js";

/** @type {Excerpt} */
export const period = excerpt || {
    replication: 0,
    from: 0,
    to: 0,
    omitted: 0,
    jobs: [],
    steps: [],
    spells: [],
    readings: [],
    lineups: [],
    runs: [],
    timetables: [],
};

/** The report of a timetable's conflicts shows the plan in place of a replication. */
export const isPlan = period.replication === 0;
export const periodName = isPlan ? "the timetable" : `replication ${period.replication}`;

/** What is still under way when the window closes ends just after it. */
export const OPEN_END = period.to + 1e-9 * Math.max(period.to, 1);

/** @param {Step} step @returns {Phase[]} */
function phasesOf(step) {
    if (inventory.operations[step.operation].stand) return []; // to stand until another job joins it is no delay
    const end = step.end === null ? OPEN_END : step.end;
    const start = step.start === null ? end : step.start;
    const working = step.move ? "move" : "work";
    /** @type {[number, Phase["state"], Blame?][]} */
    const changes = [[step.ready, "wait"]];
    step.blames.filter(blame => blame[0] < start).forEach(blame => changes.push([blame[0], "wait", blame]));
    changes.push([start, working]);
    for (const blame of step.blames.filter(it => it[0] >= start))
        changes.push(blame[1].length ? [blame[0], "wait", blame] : [blame[0], working]);
    return changes
        .map(([from, state, blame], i) => ({from, to: (changes[i + 1] || [end])[0], state, step, blame}))
        .filter(phase => phase.to > phase.from);
}

/**
 * Gives each job of a replication its branches, steps, phases and spells. Call it once for each.
 * @param {Excerpt} history @returns {Map<number, Job>}
 */
export function linkJobs(history) {
    const linked = new Map(
        history.jobs.map(job => [job.id, Object.assign(job, {steps: [], phases: [], spells: [], branches: []})])
    );
    const byId = (/** @type {number} */ id) => /** @type {Job} */ (linked.get(id));
    for (const job of history.jobs.filter(it => linked.has(it.parent))) byId(job.parent).branches.push(job);
    for (const step of history.steps) {
        byId(step.job).steps.push(step);
        byId(step.job).phases.push(...phasesOf(step));
    }
    for (const spell of history.spells.sort((a, b) => a.from - b.from)) {
        spell.to = spell.to === null ? OPEN_END : spell.to;
        if (spell.job) byId(spell.job).spells.push(spell);
    }
    return linked;
}

const jobs = linkJobs(period);

/** @param {number} id */
export function jobOf(id) {
    return /** @type {Job} */ (jobs.get(id));
}

/** @param {{from: number, to: number}} span */
export function isShown({from, to}) {
    return to > from && to > period.from && from < period.to;
}

export const occupations = period.spells.filter(spell => spell.job && isShown(spell));
export const outages = period.spells.filter(spell => !spell.job && isShown(spell));
export const phases = period.jobs.flatMap(job => job.phases).filter(isShown);

/**
 * The tracks at which moves end.
 * @param {Step[]} steps
 */
export function stopsOf(steps) {
    return new Set(
        steps
            .flatMap(({move}) => (move && !move[2] ? move[1].slice(-1) : []))
            .filter(piece => inventory.pieces[piece].kind === "track")
    );
}

export const stops = stopsOf(period.steps);

const readings = groupBy(period.readings, reading => 2 * reading.element + reading.situation);

/** @param {number} element @param {"value" | "truth" | "situation"} what @returns {Point[]} */
export function seriesOf(element, what = "value") {
    return (readings.get(2 * element + Number(what === "situation")) || []).map(reading => [
        reading.time,
        what === "truth" ? reading.truth : reading.value,
    ]);
}

/**
 * How many of the spans cover each moment.
 * @param {{from: number, to: number}[]} spans @returns {Point[]}
 */
export function profileOf(spans) {
    const changes = spans
        .flatMap(({from, to}) => [
            [from, 1],
            [to, -1],
        ])
        .sort((a, b) => a[0] - b[0]);
    /** @type {Point[]} */
    const profile = [];
    let count = 0;
    changes.forEach(([time, change], i) => {
        count += change;
        if (i + 1 === changes.length || changes[i + 1][0] > time) profile.push([time, count]);
    });
    return profile;
}

/**
 * The job itself, or the one whose branch it is.
 * @param {Job} job @returns {Job}
 */
export function trainOf(job) {
    return jobs.has(job.parent) ? trainOf(jobOf(job.parent)) : job;
}

const labelled = groupBy(
    period.jobs.filter(job => !job.parent && (job.spells.length || job.phases.length)),
    job => job.label
);

/**
 * Its label, with a number if others share it; or else its flow and its number in that.
 * @param {Job} job
 */
export function jobName(job) {
    const {id, label, flow, serial} = trainOf(job);
    if (label) return (labelled.get(label) || []).length > 1 ? `${label} #${id}` : label;
    return `${inventory.flows[flow] || "job"} ${serial || ""}`.trim();
}

/** @param {Job} job */
function lastWord(job) {
    return jobName(job).replace(/^.* /, "");
}

const byLastWord = groupBy([...labelled.values()].flat(), lastWord);

/**
 * What to call a job where there is little room: the whole name, and then less of it.
 * @param {Job} job @param {number} room
 */
export function shortJobName(job, room, size = 12) {
    const name = jobName(job);
    if (textWidth(name, size) <= room) return name;
    const {label, serial} = trainOf(job);
    const tag = label ? (byLastWord.get(lastWord(job)) || []).length === 1 && lastWord(job) : String(serial || "");
    const short = tag && (!label || room < 7 * size) ? tag : room > 4 * size && fitText(name, room, size);
    return short && textWidth(short, size) <= room ? short : "";
}

/** @param {{operation: number}} step */
export function operationName(step) {
    return inventory.operations[step.operation].name;
}

/** @param {Blame} blame */
export function blameWords([, elements, other]) {
    const names = listed(elements.map(element => inventory.elements[element].name));
    return jobs.has(other) ? `${names} (${jobName(jobOf(other))} is in the way)` : names;
}

/** @param {{from: number, to: number}} span */
export function spanWords({from, to}) {
    const brief = to - from < HOUR / 6;
    if (to === OPEN_END) return `from ${moment(from, brief)}, and still so at the end of the chart`;
    return `${moment(from, brief)} to ${to - from < 20 * HOUR ? clock(to, brief) : moment(to)} (${lasting(to - from)})`;
}

/** @param {Phase} phase */
export function phaseWords({state, step, blame, from}) {
    if (state !== "wait") return operationName(step);
    const paused = step.start !== null && from >= step.start;
    if (paused && blame) return `“${operationName(step)}” is held up by ${blameWords(blame)}`;
    return `Waits${blame ? ` for ${blameWords(blame)}` : ""} to start “${operationName(step)}”`;
}

/** @param {{from: number, to: number}[]} spans */
export function timeIn(spans) {
    return spans.reduce((sum, span) => sum + span.to - span.from, 0);
}

/**
 * The reasons for a step's waits, the longest first.
 * @param {Phase[]} waits
 */
export function reasonWords(waits, most = 6) {
    const reasons = [...groupBy(waits, ({blame}) => (blame ? blameWords(blame) : ""))]
        .filter(([reason]) => reason)
        .map(([reason, own]) => ({reason, time: timeIn(own)}))
        .sort((a, b) => b.time - a.time);
    const named = reasons
        .slice(0, most)
        .map(({reason, time}) => (reasons[1] ? `${reason} (${lasting(time)})` : reason));
    return [...named, ...(reasons.length > most ? [`${reasons.length - most} more`] : [])].join("; ");
}

const byEnd = d3.bisector((/** @type {Phase} */ phase) => phase.to);

/** @param {Job} job @param {number} from @param {number} to */
export function phasesBetween(job, from, to) {
    const found = [];
    for (let i = byEnd.right(job.phases, from); i < job.phases.length && job.phases[i].from < to; i++)
        found.push(job.phases[i]);
    return found;
}
