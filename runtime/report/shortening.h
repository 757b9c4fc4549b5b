/* Shortens a table's labels where they are alike, so that what tells them apart stays. Pure. */
#ifndef PROF_REPORT_SHORTENING_H
#define PROF_REPORT_SHORTENING_H

#include "base/memory.h"

struct fitted_label {
  const char *text;
  size_t room; /* in columns */
};

/* Replaces each text that is wider than its room. Equal labels stay equal, and different ones stay
 * different, even if that takes more room. False, with nothing changed, if memory ran out. */
bool shorten_labels(struct fitted_label *labels, uint32_t count, struct scratch *scratch);

#endif
