// Which stretch lies above which. The nodes are passed from left to right, with the stretches under way kept in
// order from top to bottom. To cross nothing, all stretches of a node must lie on one side of each that passes it;
// those equations are solved first, so that a fork is taken the way that a later merge needs.
import {Parity} from "./parity.js";

/** @typedef {import("./network.js").Network} Network */

/**
 * What the search may vary at a node: the legs that run straight through it (-1 for none), and which of several
 * equally good places its new stretches take.
 * @typedef {{straightIn: number, straightOut: number, option: number}} Choice
 */

export class Sweep {
    /** @param {Network} network @param {number[]} order of the nodes, from left to right */
    constructor(network, order) {
        this.network = network;
        this.order = order;
        this.parity = new Parity();
        /** @type {Map<number, [number, number]>} */
        this.classes = new Map();
        this.work = 0;
        const passing = new Set();
        for (const {ins, outs} of order.map(node => network.nodes[node])) {
            ins.forEach(stretch => passing.delete(stretch));
            const [first, ...others] = [...ins, ...outs];
            for (const passer of passing) others.forEach(other => this.equate(first, passer, other, passer));
            outs.forEach(stretch => passing.add(stretch));
            this.work += 10 + passing.size;
        }
        for (const {ins, outs} of network.nodes.filter(isDiamond)) this.equate(ins[0], ins[1], outs[1], outs[0]);
    }

    /** @param {number} a @param {number} b */
    key(a, b) {
        return Math.min(a, b) * this.network.stretches.length + Math.max(a, b);
    }

    /**
     * a is above b exactly if c is above d.
     * @param {number} a @param {number} b @param {number} c @param {number} d
     */
    equate(a, b, c, d) {
        this.parity.tie(this.key(a, b), this.key(c, d), Number(a > b) ^ Number(c > d));
    }

    /**
     * The class of "a is above b", and the value of that class which makes it so.
     * @param {number} a @param {number} b
     */
    above(a, b) {
        const key = this.key(a, b);
        const found = this.classes.get(key) || this.parity.find(key);
        this.classes.set(key, found);
        return [found[0], found[1] ^ Number(a < b)];
    }

    /**
     * Puts a stretch into the column where it breaks the fewest equations, and settles those that were open.
     * @param {number[]} column @param {number} stretch @param {Map<number, number>} settled @param {number} option
     */
    insert(column, stretch, settled, option) {
        const facts = column.map(other => this.above(stretch, other));
        const change = new Array(column.length + 1).fill(0);
        const lastOfClass = new Map();
        facts.forEach(([key, value], i) => {
            const earlier = lastOfClass.get(key);
            if (settled.has(key)) {
                change[i + 1] += settled.get(key) === value ? 1 : -1;
            } else if (earlier !== undefined) {
                const together = facts[earlier][1] === value ? 1 : -1;
                change[earlier + 1] += together;
                change[i + 1] -= together;
            }
            lastOfClass.set(key, i);
        });
        let broken = 0;
        const costs = change.map(step => (broken += step));
        const least = Math.min(...costs);
        const places = [...costs.keys()].filter(place => costs[place] === least);
        const place = places[(option + places.length - 1) % places.length];
        facts.forEach(([key, value], i) => settled.has(key) || settled.set(key, value ^ Number(i < place)));
        column.splice(place, 0, stretch);
    }

    /**
     * Gives the pairs that are ever neighbours, each node's legs from top to bottom, and the number of crossings.
     * Unless told otherwise, a fork turns off the way that the last one did, which makes ladders, or else outward.
     * @param {Choice[]} choices
     */
    pass(choices) {
        const settled = new Map();
        /** @type {number[]} */
        const column = [];
        /** @type {[number, number][]} */
        const neighbours = [];
        const legs = choices.map(() => ({ins: /** @type {number[]} */ ([]), outs: /** @type {number[]} */ ([])}));
        /** @type {Map<number, boolean>} */
        const rising = new Map();
        let crossings = 0;
        for (const node of this.order) {
            const {ins, outs} = this.network.nodes[node];
            const {straightIn, straightOut, option} = choices[node];
            if (!ins.length && !outs.length) continue;
            const entering = ins.length ? ins : [Math.max(straightOut, outs[0])];
            if (!ins.length) this.insert(column, entering[0], settled, option);
            const places = entering.map(stretch => column.indexOf(stretch)).sort((a, b) => a - b);
            const anchor = straightIn < 0 ? places[0] : column.indexOf(straightIn);
            crossings += places[places.length - 1] - places[0] + 1 - places.length;
            legs[node].ins = ins.length ? places.map(place => column[place]) : [];
            const fan = legs[node].outs;
            const outward = 2 * anchor + 1 < column.length;
            const upward = (option + Number(rising.has(straightIn) ? rising.get(straightIn) : outward)) % 2;
            for (const stretch of straightOut < 0 ? outs : new Set([straightOut, ...outs]))
                this.insert(fan, stretch, settled, upward);
            fan.forEach((stretch, i) => stretch === straightOut || rising.set(stretch, i < fan.indexOf(straightOut)));
            for (const place of places.slice().reverse()) column.splice(place, 1, ...(place === anchor ? fan : []));
            const last = Math.min(places[places.length - 1] + fan.length, column.length - 1);
            for (let i = Math.max(places[0], 1); i <= last; i++) neighbours.push([column[i - 1], column[i]]);
        }
        return {neighbours, legs, crossings};
    }
}

/** @param {import("./network.js").Node} node */
export function isDiamond(node) {
    return node.kind === "crossing" && node.ins.length === 2 && node.outs.length === 2;
}
