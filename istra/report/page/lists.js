/** Orders names as people do: track 9 before track 10. */
export const byName = new Intl.Collator("en", {numeric: true}).compare;

/** @template T, K @param {T[]} items @param {(item: T) => K} keyOf */
export function groupBy(items, keyOf) {
    /** @type {Map<K, T[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        const group = groups.get(key) || [];
        group.push(item);
        groups.set(key, group);
    }
    return groups;
}
