#!/bin/sh
# Usage: seed.sh CORPUS. Puts each example, and a few formulas, in the form that fuzz_model.c reads.
set -eu
mkdir -p "$1"
for model in data/models/*/; do
    (cd "$model" && find . -name istra-out -prune -o -name '*.csv' -printf '\f%P\n' -exec cat {} \;) \
        > "$1/$(basename "$model")"
done
n=0
for formula in "if(mode = rush and not crew; 6:30; 2,5min) ^ -n" "10 <= wagons < 9 000 or kind = 'a'" \
    "discrete(1; 5%; empirical(seen); 95%) * pert(1; 2; 3h)" "bowl(min(free([bowl]), queue(hump))); hump"; do
    n=$((n + 1))
    printf %s "$formula" > "$1/formula$n"
done
