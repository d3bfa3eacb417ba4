/* Leads each statement back to the line that the user wrote. */
#include "base/alloc.h"
#include "base/files.h"
#include "cuda/tools.h"
#include "trace/kernel/ptx/lowering.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_library(const char *path)
{
    return mw_cuda_is_system_header(path) || strstr(path, "/site-packages/") ||
           strstr(path, "/dist-packages/");
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* A saved .ptx file has often moved since it was made, with its source beside it or without. In the second
 * case its own lines say more than the numbers of lines that cannot be shown. */
static uint32_t find_file(lowering *l, const char *path)
{
    const char *own = l->b->kernel->files[0];
    if (strcmp(path, own) == 0)
        return l->shows_ptx ? IR_NONE : 0;
    if (is_library(path))
        return IR_NONE;
    if (!l->shows_ptx && !is_file(path) && strcmp(mw_file_name_of(path), mw_file_name_of(own)) == 0)
        return 0; /* a driver's PTX, from the machine that measured it */
    if (!l->shows_ptx || (*path == '/' && is_file(path)))
        return is_file(path) ? mw_ir_file(l->b, path, strlen(path)) : IR_NONE;
    char *beside =
        mw_format(l->b->error, "%.*s%s", (int)(mw_file_name_of(own) - own), own, mw_file_name_of(path));
    const uint32_t index =
        succeeded(l, beside) && is_file(beside) ? mw_ir_file(l->b, beside, strlen(beside)) : IR_NONE;
    free(beside);
    return index;
}

void mw_find_files(lowering *l)
{
    l->files = mw_alloc(l->module->file_count, sizeof *l->files, l->b->error);
    for (size_t k = 0; succeeded(l, l->files) && k < l->module->file_count; k++)
        l->files[k] = find_file(l, l->module->files[k].path);
}

/* The innermost of the inlined lines that is the user's. */
static bool find_line(const lowering *l, uint32_t index, ir_place *place)
{
    for (; index != PTX_NONE; index = l->module->locations[index].inlined_at) {
        const ptx_location *at = &l->module->locations[index];
        size_t k = 0;
        while (k < l->module->file_count && l->module->files[k].number != at->file)
            k++;
        if (k < l->module->file_count && l->files[k] != IR_NONE && at->line > 0) {
            *place = (ir_place){.file = l->files[k], .line = at->line, .column = at->column};
            return true;
        }
    }
    return false;
}

/* A statement that optimisation left without a line keeps the previous one's. */
void mw_take_place(lowering *l)
{
    ir_place *place = &l->b->place;
    bool found = find_line(l, l->statement->location, place);
    for (const frame *f = &l->frames[l->frame]; !found && f->call; f = &l->frames[f->caller])
        found = find_line(l, f->call->location, place);
    if (!found && place->statement == 0)
        find_line(l, l->entry->location, place);
    if (!found && l->shows_ptx && place->file == 0)
        *place = (ir_place){.line = l->statement->line};
    place->statement = (uint32_t)(l->statement - l->module->statements) + 1;
    place->frame = l->frame;
}
