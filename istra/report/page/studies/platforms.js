// The platform chart before and with a plan. Both show the same replication, with the same rows and the same clock.
import {deepFillColour, fillColour, PALE} from "../colours.js";
import {excerptBefore, inventory} from "../data.js";
import {html} from "../dom.js";
import {controls, exhibit, note} from "../exhibit.js";
import {isShown, jobName, linkJobs, operationName, period, phasesBetween, spanWords, stopsOf} from "../jobs.js";
import {groupBy} from "../lists.js";
import {firstView, keyChart} from "../plan/chart.js";
import {extend, inTrackOrder, MOST_QUEUE_LANES, withLanes} from "../plan/rows.js";
import {HATCHED, LEFT, RIGHT, Sheet} from "../plan/sheet.js";
import {pointerIn} from "../plot.js";
import {TimeView} from "../time-view.js";
import {withTooltip} from "../tooltip.js";
import {listed} from "../words.js";
import {ZOOM_HINT} from "../zoom.js";

const MOST_ROWS = 20;
const [UNPLANNED, PLANNED] = [0, 2]; // These are indices of colours.

/** @typedef {{title: string, history: Excerpt, jobs: Map<number, Job>}} PlanSide */

/**
 * The tracks at which trains stop, or with no layout all elements. Of many, those that are held for longest at a time.
 * @param {PlanSide[]} sides
 */
function chartElements(sides) {
    const stops = stopsOf(sides.flatMap(side => side.history.steps));
    const spells = sides
        .flatMap(side => side.history.spells)
        .filter(it => it.job && isShown(it) && (!stops.size || stops.has(inventory.elements[it.element].piece)));
    const usual = [...groupBy(spells, spell => spell.element)].map(([element, own]) => ({
        element,
        time: d3.mean(own, (/** @type {Spell} */ it) => it.to - it.from),
    }));
    const kept = usual.sort((a, b) => b.time - a.time).slice(0, MOST_ROWS);
    return {elements: inTrackOrder(kept.map(it => it.element).sort((a, b) => a - b)), count: usual.length};
}

/**
 * A row for each element, and one for the waits that none of those shows.
 * @param {PlanSide} side @param {number[]} elements @returns {Row[]}
 */
function rowsOf({title, history, jobs}, elements) {
    const spells = groupBy(history.spells.filter(isShown), spell => spell.element);
    const rows = elements.map(element => {
        const {name} = inventory.elements[element];
        const own = spells.get(element) || [];
        const bars = own.flatMap(({job: id, from, to}) => {
            const job = jobs.get(id);
            return job ? [{from, to, job, lane: 0, where: name, phases: phasesBetween(job, from, to)}] : [];
        });
        return withLanes({group: title, name, named: true, bars, outages: own.filter(it => !it.job)});
    });
    const covered = new Set(rows.flatMap(row => row.bars).flatMap(bar => bar.phases));
    /** @type {Bar[]} */
    const bars = [];
    for (const job of history.jobs)
        for (const phase of job.phases.filter(it => it.state === "wait" && isShown(it) && !covered.has(it)))
            extend(bars, {from: phase.from, to: phase.to, job, lane: 0, where: "", phases: [phase]});
    const waiting = {group: title, name: "waiting elsewhere", named: true, bars, outages: []};
    return [...rows, withLanes(waiting, MOST_QUEUE_LANES)];
}

/** @param {ReturnType<Sheet["find"]>} found */
function describe(found) {
    if (!found || !found.bar) return [];
    const {bar, time} = found;
    const phase = bar.phases.find(it => it.from <= time && time < it.to);
    const lines = [jobName(bar.job), spanWords(bar)];
    if (!phase) return lines;
    const causes = phase.blame ? phase.blame[1].map(element => inventory.elements[element].name) : [];
    const doing = `${phase.state === "wait" ? "Waits at " : ""}“${operationName(phase.step)}”`;
    return [...lines, `${doing}${causes.length ? ` for ${listed(causes)}` : ""}: ${spanWords(phase)}`];
}

/** @param {Set<string>} planned the trains that have a row in the plan */
export function platformExhibit(planned) {
    if (!excerptBefore || !(period.to > period.from)) return undefined;
    /** @type {PlanSide[]} */
    const sides = [
        {title: "Before", history: excerptBefore, jobs: linkJobs(excerptBefore)},
        {title: "With the plan", history: period, jobs: new Map(period.jobs.map(job => [job.id, job]))},
    ];
    const {elements, count} = chartElements(sides);
    if (!elements.length) return undefined;
    const sheets = sides.map(side => new Sheet(rowsOf(side, elements)));
    const colourIn = (/** @type {PlanSide} */ side) => (/** @type {Phase} */ phase) => {
        const {label, flow} = /** @type {Job} */ (side.jobs.get(phase.step.job));
        return planned.has(label || inventory.flows[flow]) ? PLANNED : UNPLANNED;
    };
    /** @type {TimeView} */
    const view = new TimeView(firstView(sheets[1].rows), [LEFT, RIGHT], () =>
        sheets.forEach((sheet, i) =>
            sheet.draw({x: view.x, colourIndex: colourIn(sides[i]), followed: undefined, deadlock: false})
        )
    );
    const charts = sheets.map(sheet =>
        withTooltip(sheet.element, event => describe(sheet.find(pointerIn(sheet.element, event), view.x)))
    );
    view.attach(sheets.map(sheet => sheet.element));
    const figure = exhibit(
        [`The platform chart of replication ${period.replication}, before and with the plan: `, view.caption],
        controls(view.controls()),
        keyChart([
            [fillColour(PLANNED), "has a row in the plan"],
            [fillColour(UNPLANNED), "has none"],
            [deepFillColour(UNPLANNED), "darker: moving"],
            [HATCHED, "waiting"],
            [PALE, "standing"],
        ]),
        html("div", {id: "platform-chart"}, charts),
        note(
            count > elements.length && `These are the ${elements.length} of ${count} that are held for longest. `,
            html("span", {class: "on-screen"}, ZOOM_HINT)
        )
    );
    figure.classList.add("long");
    return figure;
}
