// The height of every node and stretch, in half rows, and how well the result would read.
// Stretches that run straight through nodes form one horizontal line. A crossover takes no row of its own.
import {Parity} from "./parity.js";
import {solveRanks} from "./ranks.js";

/**
 * @typedef {import("./sweep.js").Choice} Choice
 * @typedef {{run: number, short: boolean, main: boolean, track: string}} Demand what a stretch asks for
 * @typedef {{sweep: import("./sweep.js").Sweep, demands: Demand[], tracks: number[]}} Problem
 * `tracks` are the stretches that hold one, in the order of its name.
 * @typedef {ReturnType<typeof levelsOf>} Levels
 */

/** @param {Problem} problem @param {Choice[]} choices */
export function levelsOf({sweep, demands}, choices) {
    const {nodes, stretches} = sweep.network;
    const {neighbours, legs, crossings} = sweep.pass(choices);
    const {count, ofNode, ofStretch} = numberLines(sweep.network, choices);
    const thin = stretches.map(
        ({from, to}, stretch) =>
            demands[stretch].short && choices[from].straightOut !== stretch && choices[to].straightIn !== stretch
    );
    const meet = (/** @type {number} */ a, /** @type {number} */ b) =>
        stretches[a].from === stretches[b].from || stretches[a].to === stretches[b].to;
    const rules = neighbours.map(([a, b]) => {
        const gap = thin[a] && thin[b] ? Number(!meet(a, b)) : 2 - Number(thin[a] || thin[b]);
        return {from: ofStretch[a], to: ofStretch[b], gap, weight: 0};
    });
    legs.forEach(({ins, outs}, node) => {
        for (const fan of [ins, outs]) {
            const straight = fan === ins ? choices[node].straightIn : choices[node].straightOut;
            const middle = straight < 0 ? 0.5 : fan.indexOf(straight);
            fan.forEach((stretch, place) => {
                const ends = [ofStretch[stretch], ofNode[node]];
                const [from, to] = place < middle ? ends : ends.reverse();
                const gap = Number(!thin[stretch] || nodes[node].kind !== "crossing");
                if (place !== middle) rules.push({from, to, gap, weight: demands[stretch].short ? 2 : 1});
            });
        }
    });
    const ranks = solveRanks(count, rules);
    return {
        choices,
        crossings,
        thin,
        node: ofNode.map(line => ranks[line]),
        stretch: ofStretch.map(line => ranks[line]),
    };
}

/** @param {import("./network.js").Network} network @param {Choice[]} choices */
function numberLines({nodes, stretches}, choices) {
    const lines = new Parity();
    choices.forEach(({straightIn, straightOut}, node) =>
        [straightIn, straightOut].forEach(stretch => stretch < 0 || lines.tie(stretch, stretches.length + node, 0))
    );
    const numbers = new Map();
    const numberOf = (/** @type {number} */ key) => {
        const [line] = lines.find(key);
        return /** @type {number} */ (
            numbers.set(line, numbers.has(line) ? numbers.get(line) : numbers.size).get(line)
        );
    };
    const ofStretch = stretches.map((_, stretch) => numberOf(stretch));
    const ofNode = nodes.map((_, node) => numberOf(stretches.length + node));
    return {count: numbers.size, ofNode, ofStretch};
}

/**
 * How far a stretch falls after its first node, and before its last.
 * @param {Problem} problem @param {Levels} levels @param {number} stretch
 */
export function dropsOf({sweep}, levels, stretch) {
    const {from, to} = sweep.network.stretches[stretch];
    return [levels.stretch[stretch] - levels.node[from], levels.node[to] - levels.stretch[stretch]];
}

/**
 * Whether a stretch can be one unbroken diagonal: a crossover, or the step from one switch of a ladder to the next.
 * @param {Problem} problem @param {Levels} levels @param {number} stretch
 */
export function isDiagonal(problem, levels, stretch) {
    const {nodes, stretches} = problem.sweep.network;
    const {from, to} = stretches[stretch];
    const [first, last] = dropsOf(problem, levels, stretch);
    if (!problem.demands[stretch].short) return false;
    if (levels.thin[stretch]) return first * last >= 0;
    return (
        nodes[to].outs.some(next => first * dropsOf(problem, levels, next)[0] > 0) ||
        nodes[from].ins.some(previous => last * dropsOf(problem, levels, previous)[1] > 0)
    );
}

/**
 * Crossings count most; then corners, above all in through lines; then long diagonals.
 * @param {Problem} problem @param {Levels} levels
 */
export function clutterOf(problem, levels) {
    const {nodes, stretches} = problem.sweep.network;
    let clutter = 30 * levels.crossings + 0.1 * levels.stretch.reduce((a, b) => Math.max(a, b), 0);
    problem.demands.forEach(({short, main}, stretch) => {
        const corner = isDiagonal(problem, levels, stretch) ? 0.1 : short ? 1.3 : 1;
        for (const drop of dropsOf(problem, levels, stretch).filter(Boolean))
            clutter += corner + 0.12 * Math.abs(drop) + (main ? 1.2 : 0);
    });
    // A line runs straight through a passing loop.
    for (const {outs} of nodes.filter(node => node.outs.length === 2)) {
        const [first, second] = outs.map(stretch => stretches[stretch].to);
        clutter += first === second && levels.node[first] !== levels.node[stretches[outs[0]].from] ? 0.1 : 0;
    }
    // Tracks are numbered in the order in which they lie, more often than not.
    const steps = problem.tracks.slice(1).map((track, i) => levels.stretch[track] - levels.stretch[problem.tracks[i]]);
    clutter += 0.08 * steps.filter((step, i) => step * steps[i - 1] < 0).length;
    // A double slip reads best as an X.
    for (const {ins, outs} of nodes.filter(node => node.ins.length === 2 && node.outs.length === 2)) {
        const fall = (/** @type {number[]} */ fan, /** @type {number} */ end) =>
            dropsOf(problem, levels, fan[0])[end] + dropsOf(problem, levels, fan[1])[end];
        clutter += fall(ins, 1) * fall(outs, 0) < 0 ? 0.5 : 0;
    }
    return clutter;
}
