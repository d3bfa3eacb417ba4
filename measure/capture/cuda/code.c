/* Keeps a module's images until memwall asks for them, which is only if one of its kernels is launched. */
#include "measure/capture/cuda/injection.h"

#include "base/alloc.h"
#include "measure/capture/image.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    mw_image image;
    char *copy; /* or NULL */
} held_image;

struct mw_injected_code {
    uint64_t serial;
    char *directory, *file, *triton_cache; /* any may be NULL */
    held_image *images;
    size_t count, capacity;
};

/* As it is now: PyTorch's compiler moves it while the program runs. */
static char *find_triton_cache(void)
{
    mw_error ignored;
    const char *chosen = getenv("TRITON_CACHE_DIR"), *home = getenv("TRITON_HOME");
    home = home ? home : getenv("HOME");
    char *path = chosen ? strdup(chosen) : mw_format(&ignored, "%s/.triton/cache", home ? home : "");
    char *whole = path ? realpath(path, NULL) : NULL;
    free(path);
    return whole;
}

mw_injected_code *mw_injected_code_new(void)
{
    mw_injected_code *code = malloc(sizeof *code);
    if (code)
        *code = (mw_injected_code){.serial = mw_agent_next_serial(), .directory = getcwd(NULL, 0)};
    return code;
}

static void hold(mw_injected_code *code, mw_image image, char *copy)
{
    mw_error ignored;
    if (!mw_grow(code->images, code->capacity, code->count, &ignored)) {
        free(copy);
        return;
    }
    code->images[code->count++] = (held_image){image, copy};
    if (mw_image_is_cubin(image) && !code->triton_cache)
        code->triton_cache = find_triton_cache();
}

void mw_injected_code_add(mw_injected_code *code, const void *image, size_t bytes, bool is_lasting)
{
    char *copy = code && !is_lasting ? malloc(bytes) : NULL;
    if (copy)
        hold(code, (mw_image){memcpy(copy, image, bytes), bytes}, copy);
    else if (code && is_lasting)
        hold(code, (mw_image){image, bytes}, NULL);
}

void mw_injected_code_add_file(mw_injected_code *code, const char *path)
{
    FILE *file = code ? fopen(path, "rbe") : NULL;
    if (!file)
        return;
    struct stat status;
    char *copy = fstat(fileno(file), &status) == 0 ? malloc((size_t)status.st_size) : NULL;
    if (copy)
        hold(code, (mw_image){copy, fread(copy, 1, (size_t)status.st_size, file)}, copy);
    fclose(file);
    free(code->file);
    code->file = realpath(path, NULL);
}

/* The record itself stays, since other handles may still lead to it. */
void mw_injected_code_drop_images(mw_injected_code *code)
{
    if (!code)
        return;
    for (size_t k = 0; k < code->count; k++)
        free(code->images[k].copy);
    free(code->images);
    free(code->directory);
    free(code->file);
    free(code->triton_cache);
    *code = (mw_injected_code){.serial = code->serial};
}

uint64_t mw_injected_code_serial(const mw_injected_code *code)
{
    return code ? code->serial : 0;
}

void mw_injected_code_put(const mw_injected_code *code, unsigned architecture, mw_message *answer)
{
    mw_message_put_text(answer, code->directory);
    mw_message_put_text(answer, NULL);
    mw_message_put_text(answer, code->file);
    mw_message_put_text(answer, code->triton_cache);
    for (size_t k = 0; k < code->count; k++) {
        const mw_image image = mw_image_narrow(code->images[k].image, architecture);
        mw_message_put(answer, image.data, image.bytes);
    }
}
