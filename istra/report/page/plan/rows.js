// What stands down the side of the plan-chart, and the bars of each row.
import {inventory, pieceName} from "../data.js";
import {
    isShown,
    jobOf,
    occupations,
    operationName,
    outages,
    period,
    phasesBetween,
    profileOf,
    seriesOf,
    stops,
} from "../jobs.js";
import {byName, groupBy} from "../lists.js";
import {Parity} from "../layout/parity.js";

const {elements, pieces, operations} = inventory;
const LONG_LINK = 120;
const FEW_MEMBERS = 6;
const MOST_LANES = 24;
export const MOST_QUEUE_LANES = 6;

const occupationsOf = groupBy(occupations, spell => spell.element);
const outagesOf = groupBy(outages, spell => spell.element);

/**
 * An element taken `for` a time goes its own way; any other shows what its job is doing.
 * @param {Spell} spell @returns {Bar}
 */
function barOf({element, operation, job: id, from, to}) {
    const job = jobOf(id);
    const {name, groups} = elements[element];
    const timed = operation >= 0 && operations[operation].timed.some(need => need === element || groups.includes(need));
    const step = {
        job: id,
        operation,
        ready: from,
        due: null,
        length: 0,
        start: from,
        end: to,
        duration: 0,
        blames: [],
        move: null,
        piece: -1,
    };
    return {
        from,
        to,
        job,
        lane: 0,
        where: name,
        phases: timed ? [{from, to, state: "work", step}] : phasesBetween(job, from, to),
    };
}

/**
 * A train that stands on a track shows the work that its branches do on it.
 * @param {Spell} spell
 */
function trackBarOf(spell) {
    const bar = barOf(spell);
    const beside = bar.job.branches.flatMap(branch => phasesBetween(branch, bar.from, bar.to));
    bar.phases.push(
        ...beside.filter((phase, i) =>
            [...bar.phases, ...beside.slice(0, i)].every(it => it.to <= phase.from || it.from >= phase.to)
        )
    );
    return bar;
}

/**
 * A job that takes a member again as it lets go of it has one bar.
 * @param {Spell[]} spells of one member
 */
function unbrokenBars(spells) {
    /** @type {Bar[]} */
    const bars = [];
    spells.map(barOf).forEach(bar => extend(bars, bar));
    return bars;
}

/**
 * Adds a bar, or lengthens the last one if the same job goes straight on.
 * @param {Bar[]} bars @param {Bar} bar
 */
export function extend(bars, bar) {
    const last = bars[bars.length - 1];
    if (last && last.job === bar.job && last.to === bar.from)
        Object.assign(last, {to: bar.to}).phases.push(...bar.phases);
    else bars.push(bar);
}

/**
 * Puts each bar in the first lane that is free, and gives the number of lanes.
 * @param {Bar[]} bars
 */
function assignLanes(bars) {
    /** @type {number[]} */
    const busyUntil = [];
    for (const bar of bars.sort((a, b) => a.from - b.from)) {
        const free = busyUntil.findIndex(time => time <= bar.from);
        bar.lane = free < 0 ? Math.min(busyUntil.length, MOST_LANES) : free;
        busyUntil[bar.lane] = bar.to;
    }
    return Math.max(busyUntil.length, 1);
}

/**
 * Bars too many for lanes are drawn as their number.
 * @param {Pick<Row, "group" | "name" | "bars" | "outages" | "named">} row @returns {Row}
 */
export function withLanes(row, mostLanes = MOST_LANES, lanes = assignLanes(row.bars)) {
    if (lanes > mostLanes) {
        const profile = profileOf(row.bars);
        return {
            ...row,
            lanes: 1,
            laneHeight: 0,
            height: 34,
            profile,
            ceiling: d3.max(profile, (/** @type {Point} */ it) => it[1]),
        };
    }
    const laneHeight = row.named && lanes < 5 ? 26 : lanes < 2 || row.named ? 16 : lanes < 4 ? 8 : 5;
    return {...row, named: laneHeight > 20, lanes, laneHeight, height: lanes * laneHeight + 3};
}

/** @param {number} element */
function isUsed(element) {
    return occupationsOf.has(element) || outagesOf.has(element);
}

/** In a large layout, only tracks on which something stands or is out of service; the rest count as lines. */
function standingTracks() {
    const tracks = pieces.filter(piece => piece.kind === "track" && piece.built);
    const stoodOn = (/** @type {Spell} */ spell) => barOf(spell).phases.some(phase => phase.state !== "move");
    return tracks
        .map(piece => piece.element)
        .filter(
            element =>
                tracks.length <= 30 ||
                outagesOf.has(element) ||
                stops.has(elements[element].piece) ||
                (occupationsOf.get(element) || []).some(stoodOn)
        );
}

const tracks = new Set(standingTracks());

/** @param {string} name */
const familyOf = name => name.replace(/\d.*/, "");

/**
 * Numbered tracks go by number. Others, such as the stations of a line, stay in the order of the table.
 * @param {number[]} group
 */
export function inTrackOrder(group) {
    return [...groupBy(group, element => familyOf(elements[element].name)).values()].flatMap(family =>
        family.sort((a, b) => byName(elements[a].name, elements[b].name))
    );
}

function trackRows() {
    const groups = groupBy([...tracks], element => elements[element].area || elements[element].groups[0]);
    return [...groups.values()].flatMap(group =>
        inTrackOrder(group).map(element =>
            withLanes({
                group: "Tracks",
                name: elements[element].name,
                named: isUsed(element),
                bars: (occupationsOf.get(element) || []).map(trackBarOf),
                outages: outagesOf.get(element) || [],
            })
        )
    );
}

/** Switches that adjoin make one throat, unless the layout names areas. A long link is a line of its own. */
function throats() {
    const inThroat = pieces.map(
        ({kind, length}) => kind === "switch" || kind === "crossing" || (kind === "link" && length < LONG_LINK)
    );
    const joined = new Parity();
    pieces.forEach(({sides}, a) => sides.flat().forEach(b => inThroat[a] && inThroat[b] && joined.tie(a, b, 0)));
    const used = [...pieces.keys()].filter(
        piece => !tracks.has(pieces[piece].element) && isUsed(pieces[piece].element)
    );
    const groups = groupBy(
        used,
        piece => (inThroat[piece] && elements[pieces[piece].element].area) || joined.find(piece)[0]
    );
    return [...groups].map(([area, members]) => {
        const switches = members.filter(piece => pieces[piece].kind !== "link");
        const families = groupBy((switches.length ? switches : members).map(pieceName), familyOf);
        const names = [...families.values()].reduce((a, b) => (b.length > a.length ? b : a)).sort(byName);
        const range = names.length > 1 ? `${names[0]} – ${names[names.length - 1]}` : names[0];
        return {name: typeof area === "string" ? area : range, members: members.map(piece => pieces[piece].element)};
    });
}

/** @param {boolean} everySwitch */
function throatRows(everySwitch) {
    const single = (/** @type {number} */ element) => ({name: elements[element].name, members: [element]});
    return (everySwitch ? throats().flatMap(throat => throat.members.map(single)) : throats()).map(
        ({name, members}) => {
            const routes = groupBy(
                members.flatMap(element => occupationsOf.get(element) || []),
                it => `${it.job} ${it.from}`
            );
            const bars = [...routes.values()].map(route => ({
                ...barOf(route.reduce((a, b) => (b.to > a.to ? b : a))),
                where: name,
            }));
            return {
                ...withLanes({
                    group: "Throats and lines",
                    name,
                    bars,
                    outages: members.flatMap(it => outagesOf.get(it) || []),
                }),
                minor: true,
            };
        }
    );
}

/** @param {Item} pool @param {number} element */
function poolRows({name, count, firstMember}, element) {
    const group = pieces.length ? "Locomotives, crews and other resources" : "Resources";
    const spells = occupationsOf.get(element) || [];
    const closed = outagesOf.get(element) || [];
    if (count > FEW_MEMBERS) {
        const bars = spells.map(spell => ({...barOf(spell), lane: spell.member - firstMember}));
        const lanes = bars.reduce((most, bar) => Math.max(most, bar.lane + 1), 1);
        const inLanes = closed
            .map(spell => ({...spell, lane: spell.member - firstMember}))
            .filter(it => it.lane < lanes);
        return [withLanes({group, name: `${name} (${count})`, bars, outages: inLanes}, MOST_LANES, lanes)];
    }
    return Array.from({length: count}, (_, i) => {
        const own = (/** @type {Spell} */ spell) => spell.member === firstMember + i;
        return withLanes({
            group,
            name: count > 1 ? `${name} ${i + 1}` : name,
            bars: unbrokenBars(spells.filter(own)),
            outages: closed.filter(own),
            named: !pieces.length && spells.some(own),
        });
    });
}

/**
 * The phases of one kind that no other row would show, by operation.
 * @param {string} group @param {(phase: Phase) => boolean} wanted @param {(spell: Spell) => boolean} shows
 */
function looseRows(group, wanted, shows) {
    const loose = period.jobs.flatMap(job => {
        const covered = new Set(job.spells.filter(shows).flatMap(spell => phasesBetween(job, spell.from, spell.to)));
        return job.phases.filter(phase => wanted(phase) && isShown(phase) && !covered.has(phase));
    });
    return [...groupBy(loose, phase => phase.step.operation)]
        .sort((a, b) => a[0] - b[0])
        .map(([, own]) => {
            /** @type {Bar[]} */
            const bars = [];
            own.forEach(it =>
                extend(bars, {from: it.from, to: it.to, job: jobOf(it.step.job), lane: 0, phases: [it], where: ""})
            );
            return withLanes({group, name: operationName(own[0].step), bars, outages: []}, MOST_QUEUE_LANES);
        });
}

/** @param {Item} bunker @param {number} element @returns {Row} */
function bunkerRow({name, capacity, unit}, element) {
    const profile = seriesOf(element);
    const ceiling = capacity || d3.max(profile, (/** @type {Point} */ point) => point[1]) || 1;
    const closed = outagesOf.get(element) || [];
    return {
        group: "Stocks",
        name,
        bars: [],
        outages: closed,
        lanes: 1,
        laneHeight: 0,
        height: 28,
        profile,
        ceiling,
        unit,
    };
}

/** @param {boolean} everySwitch @returns {Row[]} */
export function planRows(everySwitch) {
    const isTrack = (/** @type {Spell} */ {element}) => tracks.has(element);
    return [
        ...trackRows(),
        ...throatRows(everySwitch),
        ...elements.flatMap((it, element) => (it.kind === "boolean" && it.piece < 0 ? poolRows(it, element) : [])),
        ...looseRows(
            "Other work",
            phase => phase.state !== "wait",
            () => true
        ),
        ...looseRows("Waiting to start", phase => phase.state === "wait", isTrack),
        ...elements.flatMap((it, element) => (it.kind === "bunker" ? [bunkerRow(it, element)] : [])),
    ];
}
