/* Text files built into the program, so that it runs from any directory: kernels/, model/profiles/,
 * plots/assets/ and the .cl files that the sources use. */
#ifndef MEMWALL_BASE_EMBEDDED_H
#define MEMWALL_BASE_EMBEDDED_H

typedef struct {
    const char *path; /* from the project's root: "kernels/banks.ini" */
    const char *text;
} mw_embedded_file;

/* Sorted by path; the last entry's path is NULL. */
extern const mw_embedded_file mw_embedded_files[];

/* The file's text, or NULL if there is no such file. */
const char *mw_embedded_text(const char *path);

#endif
