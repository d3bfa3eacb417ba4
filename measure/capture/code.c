/* Fetches a program's or a module's text from its process, when one of its kernels is first launched. */
#include "measure/capture/parent.h"

#include "base/alloc.h"
#include "measure/capture/image.h"

#include <stdlib.h>
#include <string.h>

/* Takes the text, which may be NULL. */
static bool add_part(mw_watched_code *code, bool is_cuda, char *text, mw_error *error)
{
    if (!mw_grow(code->parts, code->part_capacity, code->part_count, error)) {
        free(text);
        return false;
    }
    code->parts[code->part_count++] = (mw_seen_code){is_cuda, text, code->options, code->directory};
    return true;
}

static bool fetch(mw_launcher_process *process, bool is_cuda, const char *entry, mw_watched_code *code,
                  mw_error *error)
{
    mw_message *answer = &process->answer;
    if (!mw_launcher_ask(process, MW_WIRE_CODE, error))
        return false;
    code->directory = mw_format(error, "%s", (const char *)mw_message_take(answer, NULL));
    code->options = mw_format(error, "%s", (const char *)mw_message_take(answer, NULL));
    if (!code->directory || !code->options)
        return false;
    const char *file = mw_message_take(answer, NULL), *triton_cache = mw_message_take(answer, NULL);
    while (mw_message_has_more(answer)) {
        mw_image image;
        image.data = mw_message_take(answer, &image.bytes);
        char *text = mw_image_is_cubin(image) ? mw_ptx_beside_cubin(image, entry, file, triton_cache) : NULL;
        if (!text)
            text = is_cuda ? mw_image_ptx(image) : strdup(image.data);
        if (text && !add_part(code, is_cuda, text, error))
            return false;
    }
    return code->part_count || add_part(code, is_cuda, NULL, error);
}

static bool has_entry(const char *ptx, const char *entry)
{
    const size_t length = strlen(entry);
    for (const char *at = ptx; at && (at = strstr(at, ".entry"));) {
        at += strlen(".entry");
        at += strspn(at, " \t\r\n");
        if (strncmp(at, entry, length) == 0 && strchr("( \t\r\n", at[length]))
            return true;
    }
    return false;
}

static const mw_seen_code *part_with(const mw_watched_code *code, const char *entry,
                                     const mw_seen_code *otherwise)
{
    for (size_t k = 0; k < code->part_count; k++)
        if (code->part_count == 1 || has_entry(code->parts[k].text, entry))
            return &code->parts[k];
    return otherwise;
}

const mw_seen_code *mw_launcher_code(mw_launcher_process *process, const mw_wire_launch *launch,
                                     const char *entry, mw_error *error)
{
    static const mw_seen_code unknown[] = {{false, NULL, "", ""}, {true, NULL, "", ""}};
    mw_watch_state *watch = process->watch;
    if (!launch->code)
        return &unknown[launch->is_cuda != 0];
    uint64_t number = mw_id_map_get(&process->codes, launch->code);
    if (!number) {
        if (!mw_grow(watch->codes, watch->code_capacity, watch->code_count, error))
            return NULL;
        number = ++watch->code_count;
        if (!fetch(process, launch->is_cuda, entry, &watch->codes[number - 1], error) ||
            !mw_id_map_put(&process->codes, launch->code, number, error))
            return NULL;
    }
    return part_with(&watch->codes[number - 1], entry, &unknown[true]);
}

void mw_watched_code_free(mw_watched_code *code)
{
    for (size_t k = 0; k < code->part_count; k++)
        free((char *)code->parts[k].text);
    free(code->parts);
    free(code->options);
    free(code->directory);
}
