/* One walk serves both ways. A struct goes as it lies in memory, and is followed by what it points to. When
 * it is read back, a pointer says only whether there was something, until the walk replaces it. */
#include "trace/kernel/stored.h"

#include "base/alloc.h"
#include "base/document.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *out;      /* when packing */
    const char *in; /* when unpacking */
    bool failed;
    mw_error *error;
} stream;

static void move(stream *s, void *data, size_t bytes)
{
    if (!s->in) {
        fwrite(data, 1, bytes, s->out);
    } else if (!s->failed) {
        memcpy(data, s->in, bytes);
        s->in += bytes;
    }
}

/* `pointer` is the address of a pointer. Returns whether that then leads to something. */
static bool move_block(stream *s, void *pointer, size_t bytes)
{
    void *block;
    memcpy(&block, pointer, sizeof block);
    if (block && s->in) {
        block = s->failed ? NULL : mw_alloc(bytes, 1, s->error);
        s->failed = !block;
        memcpy(pointer, &block, sizeof block);
    }
    if (block)
        move(s, block, bytes);
    return block;
}

#define MOVE_ARRAY(s, array, count) \
    ((count) = move_block(s, (void *)&(array), (count) * sizeof *(array)) ? (count) : 0)

static void move_text(stream *s, char **text)
{
    if (*text)
        move_block(s, (void *)text, strlen(s->in ? s->in : *text) + 1);
}

static void move_kernel(stream *s, ir_kernel *kernel)
{
    move_text(s, &kernel->name);
    MOVE_ARRAY(s, kernel->code, kernel->code_count);
    MOVE_ARRAY(s, kernel->blocks, kernel->block_count);
    MOVE_ARRAY(s, kernel->moves, kernel->move_count);
    MOVE_ARRAY(s, kernel->relocations, kernel->relocation_count);
    MOVE_ARRAY(s, kernel->regions, kernel->region_count);
    for (size_t k = 0; k < kernel->region_count; k++) {
        ir_region *region = &kernel->regions[k];
        move_text(s, &region->name);
        move_block(s, (void *)&region->initial, region->bytes);
    }
    MOVE_ARRAY(s, kernel->parameters, kernel->parameter_count);
    for (size_t k = 0; k < kernel->parameter_count; k++) {
        ir_parameter *parameter = &kernel->parameters[k];
        move_text(s, &parameter->name);
        move_text(s, &parameter->type_name);
        MOVE_ARRAY(s, parameter->fields, parameter->field_count);
    }
    MOVE_ARRAY(s, kernel->files, kernel->file_count);
    for (size_t k = 0; k < kernel->file_count; k++)
        move_text(s, &kernel->files[k]);
}

static void move_compiled(stream *s, mw_compiled *compiled)
{
    move(s, compiled, sizeof *compiled);
    if (move_block(s, (void *)&compiled->kernel, sizeof *compiled->kernel))
        move_kernel(s, compiled->kernel);
    if (move_block(s, (void *)&compiled->listing, sizeof *compiled->listing))
        MOVE_ARRAY(s, compiled->listing->code, compiled->listing->count);
}

static void discard(mw_compiled *compiled)
{
    mw_ir_free(compiled->kernel);
    mw_listing_free(compiled->listing);
    *compiled = (mw_compiled){0};
}

bool mw_compiled_pack(mw_compiled *compiled, mw_product *product, mw_error *error)
{
    mw_document packed;
    if (mw_document_open(&packed, error)) {
        move_compiled(&(stream){.out = packed.out}, compiled);
        product->bytes = (size_t)ftell(packed.out);
        product->data = mw_document_finish(&packed, true, error);
    }
    discard(compiled);
    return product->data;
}

bool mw_compiled_from_cache(const mw_recipe *recipe, void *job, mw_compiled *result, mw_error *error)
{
    char *packed = mw_cached(recipe, job, NULL, error);
    if (!packed)
        return false;
    stream s = {.in = packed, .error = error};
    move_compiled(&s, result);
    free(packed);
    if (s.failed)
        discard(result);
    return !s.failed;
}
