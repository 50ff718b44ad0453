// Whole-number positions on one axis, by the network simplex method. It places both columns and rows.

/** @typedef {{from: number, to: number, gap: number, weight: number}} Rule */

/**
 * Positions that keep `to` at least `gap` beyond `from`, with the least weighted sum of those distances.
 * The rules must form no cycle.
 * @param {number} count @param {Rule[]} given @returns {number[]}
 */
export function solveRanks(count, given) {
    const tree = new TightTree(count, given);
    // Every tree is a valid answer, so the limit costs at worst some slack.
    for (let node = 0, idle = 0, pivots = 0; idle < count && pivots < 8 * count; node = (node + 1) % count) {
        idle++;
        if (tree.improve(node)) {
            idle = 0;
            pivots++;
        }
    }
    const ranks = tree.rank.slice(0, count);
    const least = ranks.reduce((a, b) => Math.min(a, b), Infinity);
    return ranks.map(rank => rank - least);
}

/** A spanning tree of rules that have no slack. Its root is an extra node that comes before all. */
class TightTree {
    /** @param {number} count @param {Rule[]} given */
    constructor(count, given) {
        this.root = count;
        /** @type {Rule[]} the rule that joins each node to its parent */
        this.tie = Array.from({length: count}, (_, to) => ({from: count, to, gap: 0, weight: 0}));
        this.rules = given.concat(this.tie);
        /** @type {number[]} */
        this.rank = new Array(count + 1).fill(0);
        /** @type {number[]} what it would cost to move each subtree on by one */
        this.slope = new Array(count + 1).fill(0);
        this.side = new Int8Array(count + 1);
        for (const rule of given) {
            this.slope[rule.to] += rule.weight;
            this.slope[rule.from] -= rule.weight;
        }
        for (const node of this.pushApart(given).reverse()) this.slope[this.parent(node)] += this.slope[node];
    }

    /**
     * Puts every node as early as it may be, and gives them in that order.
     * @param {Rule[]} given
     */
    pushApart(given) {
        const leaving = this.tie.map(() => /** @type {Rule[]} */ ([]));
        const awaited = this.tie.map(() => 0);
        for (const rule of given) {
            leaving[rule.from].push(rule);
            awaited[rule.to]++;
        }
        const order = [...awaited.keys()].filter(node => !awaited[node]);
        for (const node of order) {
            for (const rule of leaving[node]) {
                if (this.slack(rule) <= 0) {
                    this.rank[rule.to] = this.rank[node] + rule.gap;
                    this.tie[rule.to] = rule;
                }
                if (!--awaited[rule.to]) order.push(rule.to);
            }
        }
        return order;
    }

    /** @param {Rule} rule */
    slack(rule) {
        return this.rank[rule.to] - this.rank[rule.from] - rule.gap;
    }

    /** @param {number} node */
    parent(node) {
        return this.tie[node].from + this.tie[node].to - node;
    }

    /**
     * Sets `side` to 1 in the subtree of `top`, and to -1 elsewhere.
     * @param {number} top
     */
    markSubtree(top) {
        const side = this.side.fill(0);
        side[top] = 1;
        side[this.root] = -1;
        for (let node = 0; node < this.root; node++) {
            let known = node;
            while (!side[known]) known = this.parent(known);
            for (let next = node; !side[next]; next = this.parent(next)) side[next] = side[known];
        }
    }

    /**
     * Moves a subtree away from its parent until a rule stops it, if that pays.
     * @param {number} top
     */
    improve(top) {
        const way = this.tie[top].to === top ? 1 : -1;
        if (this.slope[top] * way >= 0) return false;
        this.markSubtree(top);
        let stop = this.tie[top];
        let room = Infinity;
        for (const rule of this.rules) {
            if (this.side[rule.from] === way && this.side[rule.to] === -way && this.slack(rule) < room) {
                stop = rule;
                room = this.slack(rule);
            }
        }
        for (let node = 0; node < this.root; node++) this.rank[node] += this.side[node] > 0 ? way * room : 0;
        this.rehang(top, way > 0 ? stop.from : stop.to, stop);
        return true;
    }

    /**
     * Hangs the subtree of `top` by its node `hook`.
     * @param {number} top @param {number} hook @param {Rule} rule
     */
    rehang(top, hook, rule) {
        const whole = this.slope[top];
        this.addAbove(top, -whole);
        for (let node = hook, tie = rule, below = 0, done = false; !done;) {
            const parent = this.parent(node);
            [this.tie[node], tie] = [tie, this.tie[node]];
            [this.slope[node], below] = [whole - below, this.slope[node]];
            done = node === top;
            node = parent;
        }
        this.addAbove(hook, whole);
    }

    /** @param {number} start @param {number} change */
    addAbove(start, change) {
        for (let node = this.parent(start); node !== this.root; node = this.parent(node)) this.slope[node] += change;
    }
}
