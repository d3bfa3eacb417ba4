/* Gets the PTX out of an image. */
#include "measure/capture/image.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/text.h"

#include <dirent.h>
#include <elf.h>
#include <limits.h>
#include <lz4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { TRITON_NAME_LENGTH = 150 }; /* it cuts a kernel's name to this for its files */

static char *as_ptx(char *text)
{
    if (text && strstr(text, ".version") && strstr(text, ".target"))
        return text;
    free(text);
    return NULL;
}

/* Empty if it is not within the cubin. */
static mw_image section_at(mw_image cubin, const Elf64_Ehdr *elf, size_t index, Elf64_Shdr *section)
{
    *section = (Elf64_Shdr){0};
    if (elf->e_shoff < cubin.bytes && index < (cubin.bytes - elf->e_shoff) / sizeof *section)
        memcpy(section, cubin.data + elf->e_shoff + index * sizeof *section, sizeof *section);
    return section->sh_offset <= cubin.bytes && section->sh_size <= cubin.bytes - section->sh_offset
               ? (mw_image){cubin.data + section->sh_offset, section->sh_size}
               : (mw_image){"", 0};
}

/* ptxas keeps it, with a NUL after each line, when it is asked for line information. */
static char *ptx_in_cubin(mw_image cubin)
{
    static const char name[] = ".nv_debug_ptx_txt";
    Elf64_Ehdr elf;
    Elf64_Shdr section;
    memcpy(&elf, cubin.data, sizeof elf);
    const mw_image names = section_at(cubin, &elf, elf.e_shstrndx, &section);
    for (size_t k = 0; k < elf.e_shnum; k++) {
        const mw_image lines = section_at(cubin, &elf, k, &section);
        if (section.sh_name + sizeof name > names.bytes ||
            memcmp(names.data + section.sh_name, name, sizeof name) != 0)
            continue;
        char *text = calloc(lines.bytes + 1, 1);
        for (size_t at = 0; text && at < lines.bytes; at++)
            text[at] = (char)(lines.data[at] ? lines.data[at] : '\n');
        return as_ptx(text);
    }
    return NULL;
}

static char *ptx_in_plain(mw_image image)
{
    return mw_image_is_cubin(image) ? ptx_in_cubin(image) : as_ptx(strndup(image.data, image.bytes));
}

static char *ptx_in_packed(const mw_fatbin_entry *entry, const char *packed)
{
    const size_t bytes = entry->unpacked_bytes;
    char *plain = entry->packed_bytes <= entry->bytes && bytes < INT_MAX ? malloc(bytes + 1) : NULL;
    const bool ok = plain && (entry->flags & MW_FATBIN_ZSTD
                                  ? ZSTD_decompress(plain, bytes, packed, entry->packed_bytes) == bytes
                                  : LZ4_decompress_safe(packed, plain, (int)entry->packed_bytes,
                                                        (int)bytes) == (int)bytes);
    char *text = ok ? ptx_in_plain((mw_image){plain, bytes}) : NULL;
    free(plain);
    return text;
}

char *mw_image_ptx(mw_image image)
{
    mw_fatbin_entry entry = {0};
    if (image.bytes >= sizeof entry)
        memcpy(&entry, image.data, sizeof entry);
    if (entry.kind != MW_FATBIN_PTX && entry.kind != MW_FATBIN_CUBIN)
        return ptx_in_plain(image);
    if (entry.header_bytes > image.bytes || entry.bytes > image.bytes - entry.header_bytes)
        return NULL;
    const mw_image body = {image.data + entry.header_bytes, entry.bytes};
    return entry.flags & (MW_FATBIN_LZ4 | MW_FATBIN_ZSTD) ? ptx_in_packed(&entry, body.data)
                                                          : ptx_in_plain(body);
}

/* STEM.ptx, if STEM.cubin is this cubin. */
static char *ptx_of_twin(mw_image cubin, const char *stem)
{
    mw_error ignored;
    size_t bytes = 0;
    char path[PATH_MAX + sizeof ".cubin"];
    snprintf(path, sizeof path, "%s.cubin", stem);
    char *twin = mw_path_exists(path) ? mw_read_file(path, &bytes, &ignored) : NULL;
    const bool is_same = twin && bytes >= cubin.bytes && memcmp(twin, cubin.data, cubin.bytes) == 0;
    free(twin);
    snprintf(path, sizeof path, "%s.ptx", stem);
    return is_same ? as_ptx(mw_read_file(path, NULL, &ignored)) : NULL;
}

char *mw_ptx_beside_cubin(mw_image cubin, const char *entry, const char *file, const char *triton_cache)
{
    char stem[PATH_MAX], *text = NULL;
    if (mw_ends_with(file, ".cubin")) {
        snprintf(stem, sizeof stem, "%.*s", (int)(strrchr(file, '.') - file), file);
        text = ptx_of_twin(cubin, stem);
    }
    DIR *cache = text ? NULL : opendir(triton_cache);
    if (!cache)
        return text;
    for (const struct dirent *folder; !text && (folder = readdir(cache));)
        if (snprintf(stem, sizeof stem, "%s/%s/%.*s", triton_cache, folder->d_name, TRITON_NAME_LENGTH,
                     entry) < PATH_MAX)
            text = ptx_of_twin(cubin, stem);
    closedir(cache);
    return text;
}
