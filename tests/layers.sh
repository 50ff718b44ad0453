#!/bin/sh
# Fails if an include points up the list of layers, or if the command line reaches past the public header.
status=0
above=
for layer in istra optimize control operations elements data; do
    if [ -n "$above" ] && grep -rnE "#include \"(${above#|})/" "$layer"; then
        echo "$layer/ includes a layer above it" >&2
        status=1
    fi
    above="$above|$layer"
done
if grep -nE '#include "' istra/main.c istra/command* istra/print* | grep -vE '"istra/(istra|command|print)'; then
    echo "the command line may use only istra/istra.h" >&2
    status=1
fi
exit $status
