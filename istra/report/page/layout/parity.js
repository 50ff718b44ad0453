/** Yes-or-no unknowns, in classes within which each is known to equal another, or to be its opposite. */
export class Parity {
    constructor() {
        /** @type {Map<number, [number, number]>} */
        this.parents = new Map();
    }

    /**
     * Its class, and 1 if it is the opposite of that class.
     * @param {number} key @returns {[number, number]}
     */
    find(key) {
        const path = [];
        let root = key;
        for (let up = this.parents.get(root); up; up = this.parents.get(root)) {
            path.push(up);
            root = up[0];
        }
        let opposite = 0;
        for (const up of path.reverse()) {
            opposite ^= up[1];
            up[0] = root;
            up[1] = opposite;
        }
        return [root, opposite];
    }

    /**
     * A tie that contradicts earlier ones is ignored.
     * @param {number} a @param {number} b @param {number} opposite
     */
    tie(a, b, opposite) {
        const [rootA, flipA] = this.find(a);
        const [rootB, flipB] = this.find(b);
        if (rootA !== rootB) this.parents.set(rootB, [rootA, flipA ^ flipB ^ opposite]);
    }
}
