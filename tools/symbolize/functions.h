// Names the function of every frame, from the DWARF and the symbols that were matched.
#pragma once

#include "units.h"

void name_frames(struct units *units, const struct query *query);
