#include "operations/lowering/lowering.h"

#include "operations/lowering/parts.h"

void operations_lower(ModelSpec *spec, Arena *arena)
{
    const Operations *all = &spec->operations;
    for (Operation *operation = all->items; operation < all->items + all->count; operation++) {
        lower_visit(operation, spec, arena);
        for (int i = 0; i < operation->variant_count; i++) {
            lower_start(&operation->variants[i], spec, arena);
            lower_end(&operation->variants[i], operation, spec, arena);
        }
    }
    find_heirs(spec);
}
