// The day's plan: what it gains, its rows, and who has which track before and after.
import {fillColour} from "../colours.js";
import {excerpt, excerptBefore, findings, inventory} from "../data.js";
import {svg, textWidth} from "../dom.js";
import {exhibit, note, table} from "../exhibit.js";
import {verdictSentences} from "../sections/answer.js";
import {clock} from "../words.js";
import {changeTiles, differenceExhibit, mainDifferences, rootShiftExhibit} from "./contrast.js";

const WIDTH = 900;
const ROW = 20;
const MOST_ROWS = 40;
const TIME_MARKS = 6;

/** @type {Record<string, string>} */
const HEADINGS = {
    train: "Train",
    operation: "Operation",
    call: "Call",
    variant: "Variant",
    track: "Track",
    via: "Via",
    gives_way_to: "Gives way to",
    gives_way_at: "Until it starts",
    gives_way_call: "At its call",
    hold: "Longest hold",
};

/**
 * The members that trains hold for longest, in the order of the model. With a layout, these are tracks.
 * @param {Spell[]} spells @param {number} end
 */
function chartRows(spells, end) {
    const tracks = new Set(inventory.pieces.filter(it => it.kind === "track").map(it => it.element));
    /** @type {Map<number, {spell: Spell, longest: number}>} */
    const members = new Map();
    for (const spell of spells.filter(it => it.job && (!tracks.size || tracks.has(it.element)))) {
        const longest = (spell.to === null ? end : spell.to) - spell.from;
        if (longest > (members.get(spell.member) || {longest: 0}).longest) members.set(spell.member, {spell, longest});
    }
    return [...members.values()]
        .sort((a, b) => b.longest - a.longest)
        .slice(0, MOST_ROWS)
        .map(it => it.spell)
        .sort((a, b) => a.member - b.member);
}

/** @param {Excerpt} day @param {Spell[]} rows @param {number} from @param {number} to */
function platformChart(day, rows, from, to) {
    const names = rows.map(it => inventory.elements[it.element].name);
    const left = Math.min(200, Math.max(...names.map(name => textWidth(name)))) + 20;
    const x = (/** @type {number} */ time) =>
        left + ((Math.min(Math.max(time, from), to) - from) / (to - from)) * (WIDTH - left - 25);
    const places = new Map(rows.map((it, i) => [it.member, i * ROW]));
    const jobs = new Map(day.jobs.map(job => [job.id, job]));
    const bars = day.spells.flatMap(spell => {
        const [y, job] = [places.get(spell.member), jobs.get(spell.job)];
        if (y === undefined || !job) return [];
        const name = job.label || inventory.flows[job.flow];
        const width = x(spell.to === null ? to : spell.to) - x(spell.from);
        const shape = {x: x(spell.from), y: y + 2, width, height: ROW - 4, fill: fillColour(job.flow), stroke: "#fff"};
        return [
            svg("rect", shape, svg("title", {}, `${name}, from ${clock(spell.from)}`)),
            width > textWidth(name) + 4 && svg("text", {x: shape.x + 2, y: y + 14, "font-size": 12}, name),
        ];
    });
    const bottom = rows.length * ROW;
    const times = Array.from({length: TIME_MARKS + 1}, (_, i) => from + ((to - from) * i) / TIME_MARKS);
    return svg(
        "svg",
        {viewBox: `0 0 ${WIDTH} ${bottom + ROW}`, width: "100%", role: "img", "aria-label": "Platform chart"},
        times.map(time => [
            svg("line", {x1: x(time), x2: x(time), y1: 0, y2: bottom, stroke: "#ddd"}),
            svg("text", {x: x(time), y: bottom + 14, "font-size": 12, "text-anchor": "middle"}, clock(time)),
        ]),
        names.map((name, i) => svg("text", {x: 0, y: i * ROW + 14, "font-size": 12}, name)),
        bars
    );
}

/** Both charts have the same rows and times, and show the same replication. */
function platformExhibits() {
    if (!excerpt || !excerptBefore) return [];
    const spells = [...excerptBefore.spells, ...excerpt.spells].filter(it => it.job);
    const end = Math.min(excerpt.to, excerptBefore.to);
    const from = Math.max(
        excerpt.from,
        spells.reduce((first, it) => Math.min(first, it.from), end)
    );
    const to = Math.min(
        end,
        spells.reduce((last, it) => Math.max(last, it.to === null ? end : it.to), from)
    );
    const rows = chartRows(spells, end);
    if (!rows.length || !(to > from)) return [];
    return [
        exhibit("The platform chart before", platformChart(excerptBefore, rows, from, to)),
        exhibit("The platform chart with the plan", platformChart(excerpt, rows, from, to)),
    ];
}

/** @returns {import("./study.js").Study} */
export function planStudy() {
    /** @type {Record<string, string | number | null>[]} */
    const rows = findings.summary.plan;
    const columns = Object.keys(HEADINGS).filter(column => rows.some(row => row[column] !== null));
    const headings = columns.map(column => HEADINGS[column]);
    const pair = {designs: findings.designs, names: ["A", "B"]};
    const cellsOf = (/** @type {typeof rows[0]} */ row) => columns.map(column => String(row[column] || ""));
    return {
        answer: {tiles: changeTiles(pair), sentences: [verdictSentences()]},
        section: {
            id: "study",
            title: "The day's plan",
            content: [
                note("A is the model as it was, and B is the model with its plan."),
                rows.length > 0 && exhibit("The plan", table(headings, rows, cellsOf)),
                platformExhibits(),
                differenceExhibit("The main figures", pair, mainDifferences(pair)),
                rootShiftExhibit(pair),
            ],
        },
    };
}
