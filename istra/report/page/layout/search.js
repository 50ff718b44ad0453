// Looks for the levels with the least clutter. The effort is counted, not timed, so a layout is always drawn alike.
import {byName} from "../lists.js";
import {clutterOf, levelsOf} from "./levels.js";
import {solveRanks} from "./ranks.js";
import {isDiamond, Sweep} from "./sweep.js";

/**
 * @typedef {import("./network.js").Network} Network
 * @typedef {import("./levels.js").Demand} Demand
 * @typedef {import("./levels.js").Problem} Problem
 * @typedef {import("./sweep.js").Choice} Choice
 */

/** Whole numbers below a limit, from a fixed seed. */
function dice() {
    let state = 1;
    return (/** @type {number} */ limit) => (state = (state * 48271) % 2147483647) % limit;
}

/** @param {Network} network @param {number[]} lengths of the stretches */
function orderNodes({nodes, stretches}, lengths) {
    const x = solveRanks(
        nodes.length,
        stretches.map(({from, to}, stretch) => ({
            from,
            to,
            gap: lengths[stretch],
            weight: lengths[stretch] > 2 ? 1 : 3,
        }))
    );
    return [...nodes.keys()].sort((a, b) => x[a] - x[b] || nodes[a].outs.length - nodes[b].outs.length);
}

/**
 * Through lines run straight, and tracks rather than the switches that lead to them.
 * @param {Network} network @param {Demand[]} demands
 */
function firstChoices({nodes, stretches}, demands) {
    const claim = (/** @type {number} */ stretch) => {
        const {from, to} = stretches[stretch];
        const crossover = demands[stretch].short && nodes[from].outs.length > 1 && nodes[to].ins.length > 1;
        const toDiamond = isDiamond(nodes[from]) || isDiamond(nodes[to]);
        return (
            4 * Number(demands[stretch].main) +
            2 * Number(!demands[stretch].short) -
            Number(crossover) -
            Number(toDiamond)
        );
    };
    const straightest = (/** @type {number[]} */ fan) =>
        fan.reduce((a, b) => (claim(b) > claim(a) ? b : a), fan.length ? fan[0] : -1);
    return nodes.map(node => {
        const pair = [0, 1].find(i => isDiamond(node) && !(demands[node.ins[i]].short && demands[node.outs[i]].short));
        if (pair !== undefined) return {straightIn: node.ins[pair], straightOut: node.outs[pair], option: 0};
        if (isDiamond(node) || node.kind === "bend") return {straightIn: -1, straightOut: -1, option: 0};
        return {straightIn: straightest(node.ins), straightOut: straightest(node.outs), option: 0};
    });
}

/** @param {Network} network @param {Choice[]} choices @param {(limit: number) => number} roll */
function vary({nodes, stretches}, choices, roll) {
    const varied = choices.slice();
    let at = roll(nodes.length);
    for (let changes = 1 + roll(3); changes > 0; changes--) {
        const {kind, ins, outs} = nodes[at];
        const choice = (varied[at] = {...varied[at]});
        if (roll(2) && ins.length < outs.length + Number(outs.length > 1)) {
            choice.option = roll(12);
        } else if (isDiamond(nodes[at])) {
            const pair = roll(3);
            [choice.straightIn, choice.straightOut] = pair < 2 ? [ins[pair], outs[pair]] : [-1, -1];
        } else if (kind !== "bend") {
            choice.straightIn = ins.length ? ins[roll(ins.length)] : -1;
            choice.straightOut = outs.length ? outs[roll(outs.length)] : -1;
        }
        const {from, to} = stretches[[...ins, ...outs][roll(ins.length + outs.length)]];
        at = from + to - at;
    }
    return varied;
}

/** @param {Problem} problem @param {Choice[]} choices */
function attempt(problem, choices) {
    const levels = levelsOf(problem, choices);
    return {problem, levels, clutter: clutterOf(problem, levels)};
}

/**
 * A siding may be too long for the space between two lines, so while something crosses, other lengths are tried.
 * @param {Network} network @param {Demand[]} demands @param {number} effort
 */
function untangle(network, demands, effort) {
    const {nodes, stretches} = network;
    const roll = dice();
    const choices = firstChoices(network, demands);
    const deadEnd = stretches.map(({from, to}) =>
        [from, to].some(end => nodes[end].ins.length + nodes[end].outs.length === 1)
    );
    const tracks = [...demands.keys()]
        .filter(it => demands[it].track)
        .sort((a, b) => byName(demands[a].track, demands[b].track));
    const tryLengths = (/** @type {(run: number, stretch: number) => number} */ length) => {
        const order = orderNodes(
            network,
            demands.map(({run}, stretch) => length(Math.ceil(run) + 2, stretch))
        );
        return attempt({sweep: new Sweep(network, order), demands, tracks}, choices);
    };
    let best = tryLengths(run => run);
    const rounds = Math.min(30, 1 + effort / best.problem.sweep.work / 20);
    for (let round = 0; round < rounds && best.levels.crossings; round++) {
        const next = tryLengths((run, stretch) => (deadEnd[stretch] ? 1 : run + 2 + (round ? roll(20) : 0)));
        best = next.levels.crossings < best.levels.crossings ? next : best;
    }
    return best;
}

/** @param {Network} network @param {Demand[]} demands @param {number} effort about a million a second */
export function searchLevels(network, demands, effort) {
    const roll = dice();
    let best = untangle(network, demands, effort);
    const rounds = Math.min(40 * (network.nodes.length - 2), effort / best.problem.sweep.work);
    for (let round = 0, current = best; round < rounds; round++) {
        const next = attempt(best.problem, vary(network, current.levels.choices, roll));
        if (next.clutter <= current.clutter + 0.5 * (1 - round / rounds)) current = next;
        if (next.clutter < best.clutter - 1e-9) best = next;
    }
    return best;
}
