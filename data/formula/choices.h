/* A parameter with choices stands for the name that it has chosen, wherever a name or a word is expected. */
#ifndef DATA_FORMULA_CHOICES_H
#define DATA_FORMULA_CHOICES_H

#include "data/formula/names.h"

/* The position of a text in the list, from 0, whatever its letter case and quotes; -1 if it is not there. */
int choices_find(const List *choices, const char *text);

/* The same for the choices of a parameter, but -1 comes with an error that lists them. */
int choices_resolve(const Symbol *parameter, Cell cell, Diagnostics *diagnostics);

/* The name that the parameter has chosen, as if it were written in `cell`. */
Cell choices_put(Symbol *parameter, Cell cell);

/* The same if the cell names a parameter with choices. Otherwise it is the cell itself. */
Cell choices_apply(Loader *loader, Cell cell);

/* As cell_flag, but the cell may name a parameter with choices. */
bool choices_flag(Loader *loader, Cell cell);

#endif
