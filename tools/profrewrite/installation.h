/* Finds profrewrite's other files from the place of this one, so that the tree can be moved. */
#ifndef PROFREWRITE_INSTALLATION_H
#define PROFREWRITE_INSTALLATION_H

/* `name` is relative to the folder that holds bin, include and lib. */
char *installed(const char *name);

#endif
