/* Paths, as text. */
#ifndef CC_PATHS_H
#define CC_PATHS_H

/* All of a path up to and including its last slash, or empty if it has none; and the rest. */
const char *folder_of(const char *path);
const char *base_name(const char *path);
const char *current_folder(void);
const char *absolute(const char *path);

#endif
