/* How the compiler comes to read rewritten text under the names of the user's files.
 *
 * The launcher makes a temporary folder, with a folder in it for each source file that has changes.
 * That holds the new text of the source and of its headers. Folders and files are named by the
 * identity of the file that they stand for, so no spelling of a path matters. */
#ifndef PROFREWRITE_OVERLAY_H
#define PROFREWRITE_OVERLAY_H

#define OVERLAY_VARIABLE "PROFREWRITE_OVERLAY"
#define OVERLAY_LIBRARY "libprofrewrite-overlay.so"

/* Takes the device and the inode, as uintmax_t. */
#define OVERLAY_IDENTITY "%ju-%ju"

/* In a source's folder if the user asked for any of it to be profiled. A source also has changes if
 * it only makes calls that the runtime must hear of. */
#define OVERLAY_ASKED "asked"

/* In a source's folder: FILE:LINE: on a line for each line whose columns have moved. FILE has no
 * folder. */
#define OVERLAY_MOVED "moved"

/* Made in a source's folder when the compiler opens that source. */
#define OVERLAY_USED "used"

/* A source's folder may hold warnings whose names begin so, each for code that Clang skipped. That
 * code opens its warning if it is compiled, which adds a second name, with the suffix. */
#define OVERLAY_UNSEEN "profrewrite-unseen-"
#define OVERLAY_COMPILED ".compiled"

#endif
