// Turns pieces with two sides into a graph that runs from left to right: junctions, and stretches between them.
import {groupBy} from "../lists.js";
import {Parity} from "./parity.js";

/**
 * @typedef {{a: number, sideA: number, b: number, sideB: number}} Contact
 * @typedef {{from: Junction, to: Junction, part: number, line: Point[]}} Arc a piece, or -1 for the gap between two
 * @typedef {{kind: string, part: number, ins: Arc[], outs: Arc[]}} Junction
 * @typedef {{from: number, to: number, arcs: Arc[]}} Stretch
 * @typedef {{kind: string, part: number, ins: number[], outs: number[]}} Node its stretches, in the tables' order
 * @typedef {{nodes: Node[], stretches: Stretch[]}} Network
 * @typedef {{contact: Contact, legs: {arc: Arc, backward: boolean}[]}} Passage the way from piece a to piece b
 */

/**
 * Every place where two pieces touch, once.
 * @param {Part[]} parts
 */
export function contactsOf(parts) {
    /** @type {Contact[]} */
    const contacts = [];
    /** @param {number} of @param {number} to */
    const sidesFacing = (of, to) => [0, 1].filter(side => parts[of].sides[side].includes(to));
    parts.forEach((part, a) => {
        for (const b of new Set(part.sides.flat().filter(other => other > a))) {
            const mine = sidesFacing(a, b);
            const theirs = sidesFacing(b, a);
            for (const sideA of mine)
                for (const sideB of theirs.filter(side => mine.length + theirs.length < 4 || side !== sideA))
                    contacts.push({a, sideA, b, sideB});
        }
    });
    return contacts;
}

/**
 * 1 for each piece that is to be drawn with its left side to the right. Where a loop turns trains round, the
 * conflict is left to its longest link.
 * @param {Part[]} parts @param {Contact[]} contacts
 */
function chooseTurned(parts, contacts) {
    const parity = new Parity();
    const links = (/** @type {Contact} */ {a, b}) => Number(parts[a].kind === "link" || parts[b].kind === "link");
    const size = (/** @type {Contact} */ {a, b}) => parts[a].length + parts[b].length;
    for (const contact of contacts.slice().sort((p, q) => links(p) - links(q) || size(p) - size(q)))
        parity.tie(contact.a, contact.b, Number(contact.sideA === contact.sideB));
    const found = parts.map((_, part) => parity.find(part));
    const votes = parts.map(() => 0);
    for (const [root, opposite] of found) votes[root] += opposite ? 1 : -1;
    return found.map(([root, opposite]) => opposite ^ Number(votes[root] > 0));
}

/**
 * The contacts that close a ring, among those that lead from a to b.
 * @param {number} count @param {Contact[]} onward
 */
function findReturns(count, onward) {
    const leaving = Array.from({length: count}, () => /** @type {Contact[]} */ ([]));
    onward.forEach(contact => leaving[contact.a].push(contact));
    const entered = new Set(onward.map(contact => contact.b));
    const NEW = 0,
        OPEN = 1,
        DONE = 2;
    const state = leaving.map(() => NEW);
    const returns = new Set();
    for (const start of [...state.keys()].sort((p, q) => Number(entered.has(p)) - Number(entered.has(q)))) {
        for (const path = state[start] === NEW ? [start] : []; path.length;) {
            const part = path[path.length - 1];
            const contact = leaving[part].shift();
            state[part] = contact ? OPEN : DONE;
            if (!contact) path.pop();
            else if (state[contact.b] === OPEN) returns.add(contact);
            else if (state[contact.b] === NEW) path.push(contact.b);
        }
    }
    return returns;
}

export class Wiring {
    /** @param {Part[]} parts */
    constructor(parts) {
        this.parts = parts;
        /** @type {Junction[]} */
        this.junctions = [];
        /** @type {Passage[]} */
        this.passages = [];
        const contacts = contactsOf(parts);
        this.turned = chooseTurned(parts, contacts);
        this.ends = parts.map((_, part) => this.addPart(part));
        const onward = [];
        for (const contact of contacts) {
            const {a, sideA, b, sideB} = contact;
            const rightward = sideA ^ this.turned[a];
            if (rightward === (sideB ^ this.turned[b])) this.addTurn(contact, rightward);
            else onward.push(rightward ? contact : {a: b, sideA: sideB, b: a, sideB: sideA});
        }
        const returns = findReturns(parts.length, onward);
        returns.forEach(contact => this.addReturn(contact));
        this.addOnward(onward.filter(contact => !returns.has(contact)));
        this.junctions.filter(junction => junction.kind === "crossing").forEach(it => this.pairLegs(it));
    }

    /** @param {string} kind @param {number} part */
    junction(kind, part = -1) {
        /** @type {Junction} */
        const junction = {kind, part, ins: [], outs: []};
        this.junctions.push(junction);
        return junction;
    }

    /** @param {Junction} from @param {Junction} to */
    leg(from, to, backward = false, part = -1) {
        /** @type {Arc} */
        const arc = {from, to, part, line: []};
        from.outs.push(arc);
        to.ins.push(arc);
        return {arc, backward};
    }

    /**
     * A boundary, or a switch at which ways part, is a point. Anything else has two ends.
     * @param {number} part
     */
    addPart(part) {
        const {kind, sides} = this.parts[part];
        const forks = (kind === "switch" || kind === "crossing") && sides.some(side => side.length > 1);
        if (kind === "boundary" || forks) {
            const point = this.junction(kind, part);
            return [point, point];
        }
        const ends = [this.junction("end"), this.junction("end")];
        this.leg(ends[0], ends[1], false, part);
        return ends;
    }

    /**
     * Two right ends, or two left ends, meet in a bend.
     * @param {Contact} contact @param {number} side
     */
    addTurn(contact, side) {
        const bend = this.junction("bend");
        const [a, b] = [this.ends[contact.a][side], this.ends[contact.b][side]];
        const legs = side ? [this.leg(a, bend), this.leg(b, bend, true)] : [this.leg(bend, a, true), this.leg(bend, b)];
        this.passages.push({contact, legs});
    }

    /** @param {Contact} contact */
    addReturn(contact) {
        const [left, right] = [this.junction("bend"), this.junction("bend")];
        const legs = [
            this.leg(this.ends[contact.a][1], right),
            this.leg(left, right, true),
            this.leg(left, this.ends[contact.b][0]),
        ];
        this.passages.push({contact, legs});
    }

    /**
     * Pieces that all lead to the same several pieces do so through one hub.
     * @param {Contact[]} onward
     */
    addOnward(onward) {
        const fans = [...groupBy(onward, contact => contact.a).values()];
        for (const alike of groupBy(fans, fan =>
            fan
                .map(contact => contact.b)
                .sort()
                .join()
        ).values()) {
            const scissors = alike.length * alike[0].length === 4 && this.parts[alike[0][0].a].kind === "switch";
            const hub = alike.length > 1 && alike[0].length > 1 && !scissors ? this.junction("end") : null;
            const fromHub = new Map(hub ? alike[0].map(({b}) => [b, [this.leg(hub, this.ends[b][0])]]) : []);
            for (const fan of alike) {
                const start = this.ends[fan[0].a][1];
                const toHub = hub && this.leg(start, hub);
                for (const contact of fan) {
                    const first = toHub || this.leg(start, this.ends[contact.b][0]);
                    this.passages.push({contact, legs: [first, ...(fromHub.get(contact.b) || [])]});
                }
            }
        }
    }

    /**
     * Puts a crossing's arcs in the order of its neighbours: the n-th in goes with the n-th out.
     * @param {Junction} at
     */
    pairLegs(at) {
        const neighbours = this.parts[at.part].sides.flat();
        const position = new Map();
        for (const {contact, legs} of this.passages) {
            if (contact.a === at.part) position.set(legs[0].arc, neighbours.indexOf(contact.b));
            if (contact.b === at.part) position.set(legs[legs.length - 1].arc, neighbours.indexOf(contact.a));
        }
        for (const arcs of [at.ins, at.outs]) arcs.sort((p, q) => position.get(p) - position.get(q));
    }

    /**
     * One network for each connected part of the layout.
     * @returns {Network[]}
     */
    networks() {
        const joined = new Parity();
        const numbers = new Map(this.junctions.map((junction, number) => [junction, number]));
        const numberOf = (/** @type {Junction} */ junction) => numbers.get(junction) || 0;
        for (const arc of this.junctions.flatMap(junction => junction.outs))
            joined.tie(numberOf(arc.from), numberOf(arc.to), 0);
        return [...groupBy(this.junctions, it => joined.find(numberOf(it))[0]).values()].map(contract);
    }
}

/**
 * Joins arcs that merely follow one another into stretches.
 * @param {Junction[]} junctions @returns {Network}
 */
function contract(junctions) {
    const kept = junctions.filter(it => it.kind !== "end" || it.ins.length !== 1 || it.outs.length !== 1);
    const numbers = new Map(kept.map((junction, number) => [junction, number]));
    /** @type {Stretch[]} */
    const stretches = [];
    const stretchOf = new Map();
    kept.forEach((junction, from) =>
        junction.outs.forEach(first => {
            const arcs = [first];
            while (!numbers.has(arcs[arcs.length - 1].to)) arcs.push(arcs[arcs.length - 1].to.outs[0]);
            arcs.forEach(arc => stretchOf.set(arc, stretches.length));
            stretches.push({from, to: numbers.get(arcs[arcs.length - 1].to) || 0, arcs});
        })
    );
    const nodes = kept.map(({kind, part, ins, outs}) => ({
        kind,
        part,
        ins: ins.map(arc => stretchOf.get(arc)),
        outs: outs.map(arc => stretchOf.get(arc)),
    }));
    return {nodes, stretches};
}
