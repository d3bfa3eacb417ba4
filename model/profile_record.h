/* What the files that read, scale and write profiles share. Others use model/profile.h. */
#ifndef MEMWALL_MODEL_PROFILE_RECORD_H
#define MEMWALL_MODEL_PROFILE_RECORD_H

#include "model/profile_keys.h"

#define MW_PROFILE_FOLDER "model/profiles/"

/* How the sources of values from a parent start. */
#define MW_INHERITED "inherited"
#define MW_SCALED "scaled"

enum { MW_PROFILE_FORMAT = 5, MW_PROFILE_TEXT_BYTES = 256, MW_PROFILE_LIST_BYTES = 4096 };
enum {
    MW_LABEL_NAME,
    MW_LABEL_DEVICE,
    MW_LABEL_DESCRIPTION,
    MW_LABEL_CAUTION,
    MW_LABEL_CHECKED,
    MW_LABEL_COUNT
};
enum { MW_LIST_EXTENSIONS, MW_LIST_MACROS, MW_LIST_COUNT };

extern const char *const mw_label_keys[MW_LABEL_COUNT], *const mw_list_keys[MW_LIST_COUNT];

struct mw_profile {
    mw_hardware hardware;
    char labels[MW_LABEL_COUNT][MW_PROFILE_TEXT_BYTES];
    char lists[MW_LIST_COUNT][MW_PROFILE_LIST_BYTES];
    char list_sources[MW_LIST_COUNT][MW_PROFILE_TEXT_BYTES];
    bool gives_list[MW_LIST_COUNT];
    char sources[MW_PROFILE_KEY_COUNT][MW_PROFILE_TEXT_BYTES];
    int lines[MW_PROFILE_KEY_COUNT]; /* in its own file; 0 for a value that the file does not give */
    int inherits_line;
    bool has_parent;
};

const mw_key *mw_profile_key(const char *name, mw_error *error);
bool mw_profile_record_text(mw_profile *profile, const char *key, const char *text, const char *source,
                            mw_error *error);

/* The text of the built-in profile or architecture, and its path for messages; NULL if there is none. */
const char *mw_profile_built_in_text(const char *name, const char **path);
/* A label that a built-in profile states itself, or "". Far quicker than opening the profile. */
void mw_profile_built_in_label(const char *name, unsigned label, char text[MW_PROFILE_TEXT_BYTES]);
/* Says that `name` is no file and no built-in profile, and which ones are near. */
void mw_profile_refuse_name(const char *name, mw_error *error);

/* The text of a built-in profile or a file. `path` is then its path, or `input` itself. */
char *mw_profile_read(const char *input, const char **path, mw_error *error);
/* What to open for `inherits = name` in the file at `path`. */
char *mw_profile_parent_input(const char *name, const char *path, mw_error *error);

/* Fills in all that the child's file does not give. */
void mw_profile_inherit(mw_profile *child, const mw_profile *parent);

#endif
