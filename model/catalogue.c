/* The names of the built-in profiles and architectures. */
#include "model/catalogue.h"

#include "base/alloc.h"
#include "base/embedded.h"
#include "base/text.h"
#include "model/profile_record.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARCHITECTURE_FOLDER MW_PROFILE_FOLDER "architectures/"

enum { NAME_BYTES = 64, MOST_NAMES = 256, MOST_SUGGESTIONS = 4 };

bool mw_profile_built_in(size_t index, char *name, size_t name_bytes)
{
    for (const mw_embedded_file *file = mw_embedded_files; file->path; file++) {
        if (!mw_starts_with(file->path, MW_PROFILE_FOLDER))
            continue;
        const char *base = file->path + strlen(MW_PROFILE_FOLDER);
        if (!strchr(base, '/') && index-- == 0) {
            snprintf(name, name_bytes, "%.*s", (int)strcspn(base, "."), base);
            return true;
        }
    }
    return false;
}

bool mw_architecture_at(size_t index, mw_architecture *architecture)
{
    const char *table = mw_embedded_text(ARCHITECTURE_FOLDER "table.txt");
    for (const char *line = table; line && *line; line = mw_line_start(line, 2)) {
        if (!isalpha((unsigned char)*line) || index-- > 0)
            continue;
        *architecture = (mw_architecture){0};
        return sscanf(line, "%31s %31s%*[ ]%127[^\n]", architecture->name, architecture->card,
                      architecture->targets) >= 2;
    }
    return false;
}

bool mw_architecture_of(unsigned sm_arch, unsigned gfx_arch, mw_architecture *architecture)
{
    char target[NAME_BYTES], targets[sizeof architecture->targets + 2];
    snprintf(target, sizeof target, sm_arch ? " sm_%u " : " gfx%x ", sm_arch ? sm_arch : gfx_arch);
    for (size_t k = 0; mw_architecture_at(k, architecture); k++) {
        snprintf(targets, sizeof targets, " %s ", architecture->targets);
        if (strstr(targets, target))
            return true;
    }
    return false;
}

static const mw_embedded_file *file_in(const char *folder, const char *name)
{
    char path[MW_PROFILE_TEXT_BYTES];
    snprintf(path, sizeof path, "%s%s.ini", folder, name);
    for (const mw_embedded_file *file = mw_embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

const char *mw_profile_built_in_text(const char *name, const char **path)
{
    const mw_embedded_file *file = file_in(MW_PROFILE_FOLDER, name);
    mw_architecture architecture;
    for (size_t k = 0; !file && mw_architecture_at(k, &architecture); k++)
        if (strcmp(architecture.name, name) == 0)
            file = file_in(MW_PROFILE_FOLDER, architecture.card);
    if (!file)
        file = file_in(ARCHITECTURE_FOLDER, name);
    if (file)
        *path = file->path;
    return file ? file->text : NULL;
}

void mw_profile_built_in_label(const char *name, unsigned label, char text[MW_PROFILE_TEXT_BYTES])
{
    char start[NAME_BYTES];
    const int length = snprintf(start, sizeof start, "\n%s = ", mw_label_keys[label]);
    const char *path, *line = strstr(mw_profile_built_in_text(name, &path), start);
    const char *value = line ? line + length : "";
    snprintf(text, MW_PROFILE_TEXT_BYTES, "%.*s", (int)strcspn(value, "\n"), value);
}

typedef struct {
    char name[NAME_BYTES], squeezed[NAME_BYTES], description[MW_PROFILE_TEXT_BYTES];
} candidate;

/* Only letters and digits, in lower case: "RTX-4090" is "rtx4090". */
static void squeeze(const char *text, size_t length, char *out, size_t out_bytes)
{
    size_t used = 0;
    for (size_t k = 0; k < length && text[k] && used + 1 < out_bytes; k++)
        if (isalnum((unsigned char)text[k]))
            out[used++] = (char)tolower((unsigned char)text[k]);
    out[used] = '\0';
}

static size_t list_candidates(candidate *all)
{
    size_t count = 0;
    for (; count < MOST_NAMES && mw_profile_built_in(count, all[count].name, NAME_BYTES); count++) {
        char description[MW_PROFILE_TEXT_BYTES];
        mw_profile_built_in_label(all[count].name, MW_LABEL_DESCRIPTION, description);
        squeeze(description, sizeof description, all[count].description, MW_PROFILE_TEXT_BYTES);
    }
    mw_architecture architecture;
    for (size_t k = 0; count < MOST_NAMES && mw_architecture_at(k, &architecture); k++)
        snprintf(all[count++].name, NAME_BYTES, "%s", architecture.name);
    for (size_t k = 0; k < count; k++)
        squeeze(all[k].name, NAME_BYTES, all[k].squeezed, NAME_BYTES);
    return count;
}

/* "a100-80" is in "NVIDIA A100 SXM, 80 GB". */
static bool has_every_word(const candidate *c, const char *typed)
{
    for (size_t length; *typed; typed += length + (typed[length] != '\0')) {
        char word[NAME_BYTES];
        length = strcspn(typed, " -_.");
        squeeze(typed, length, word, sizeof word);
        if (!strstr(c->squeezed, word) && !strstr(c->description, word))
            return false;
    }
    return true;
}

/* The same name in other punctuation; else those with all its words; else one that it misspells. */
static size_t find_nearest(const char *typed, const candidate *all, size_t count, const char **nearest)
{
    char squeezed[NAME_BYTES];
    const char *spellings[MOST_NAMES] = {0};
    squeeze(typed, strlen(typed), squeezed, sizeof squeezed);
    if (strlen(squeezed) < 2)
        return 0;
    size_t found = 0;
    for (size_t k = 0; k < count; k++) {
        spellings[k] = all[k].squeezed;
        if (strcmp(squeezed, all[k].squeezed) == 0) {
            *nearest = all[k].name;
            return 1;
        }
        if (found < MOST_SUGGESTIONS && has_every_word(&all[k], typed))
            nearest[found++] = all[k].name;
    }
    const char *closest = found ? NULL : mw_closest_word(squeezed, spellings, count);
    for (size_t k = 0; k < count; k++)
        if (closest == spellings[k])
            nearest[found++] = all[k].name;
    return found;
}

void mw_profile_refuse_name(const char *name, mw_error *error)
{
    if (file_in(MW_PROFILE_FOLDER "fpga/", name)) {
        mw_error_set(error, false, "%s is an FPGA board: use it with 'memwall fpga'", name);
        return;
    }
    char typed[NAME_BYTES];
    snprintf(typed, sizeof typed, "%.*s",
             (int)(strlen(name) - (mw_ends_with(name, ".ini") ? strlen(".ini") : 0)), name);
    candidate *all = mw_alloc(MOST_NAMES, sizeof *all, error);
    const char *nearest[MOST_SUGGESTIONS];
    const size_t found =
        all && !strchr(name, '/') ? find_nearest(typed, all, list_candidates(all), nearest) : 0;
    mw_error_set(error, false, "'%s' is neither a file nor a built-in profile (see 'memwall profiles')",
                 name);
    for (size_t k = 0; k < found; k++)
        mw_error_set(error, false, "%s%s'%s'%s", error->message,
                     k == 0          ? "; did you mean "
                     : k + 1 < found ? ", "
                                     : " or ",
                     nearest[k], k + 1 < found ? "" : "?");
    free(all);
}
