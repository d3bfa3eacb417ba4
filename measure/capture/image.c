/* Sizes images, and chooses among a fatbin's entries. The CUDA agent uses this too. */
#include "measure/capture/image.h"

#include <elf.h>
#include <string.h>

typedef struct {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t bytes; /* of the entries */
} fatbin_header;

static const char fatbin_magic[] = "\x50\xed\x55\xba";

/* A library's cubins are large, and are built without their PTX. */
static const uint64_t most_cubin_bytes = 1 << 20;

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t cubin_bytes(const char *start)
{
    Elf64_Ehdr elf;
    memcpy(&elf, start, sizeof elf);
    size_t end = larger(elf.e_shoff + (size_t)elf.e_shnum * elf.e_shentsize,
                        elf.e_phoff + (size_t)elf.e_phnum * elf.e_phentsize);
    for (size_t k = 0; k < elf.e_shnum; k++) {
        Elf64_Shdr section;
        memcpy(&section, start + elf.e_shoff + k * elf.e_shentsize, sizeof section);
        if (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_STRTAB)
            end = larger(end, section.sh_offset + section.sh_size);
    }
    return end;
}

mw_image mw_image_at(const void *start)
{
    if (strncmp(start, fatbin_magic, strlen(fatbin_magic)) == 0) {
        fatbin_header header;
        memcpy(&header, start, sizeof header);
        return (mw_image){start, header.header_bytes + header.bytes};
    }
    return (mw_image){start, strncmp(start, ELFMAG, SELFMAG) == 0 ? cubin_bytes(start) : strlen(start)};
}

bool mw_image_is_cubin(mw_image image)
{
    return image.bytes >= sizeof(Elf64_Ehdr) && memcmp(image.data, ELFMAG, SELFMAG) == 0;
}

/* 0 if the device cannot run it. Any PTX beats any cubin, and the newer beats the older. */
static unsigned merit(const mw_fatbin_entry *entry, unsigned architecture)
{
    const bool is_ptx = entry->kind == MW_FATBIN_PTX;
    const bool is_special = entry->flags & (MW_FATBIN_ONE_ARCHITECTURE | MW_FATBIN_ONE_FAMILY);
    if (entry->architecture > architecture ||
        (entry->flags & MW_FATBIN_ONE_ARCHITECTURE && entry->architecture != architecture) ||
        ((is_special || !is_ptx) && entry->architecture / 10 != architecture / 10) ||
        (!is_ptx && (entry->kind != MW_FATBIN_CUBIN || entry->bytes > most_cubin_bytes)))
        return 0;
    return (unsigned)is_ptx << 16 | entry->architecture << 1 | is_special;
}

mw_image mw_image_narrow(mw_image image, unsigned architecture)
{
    fatbin_header header;
    if (image.bytes < sizeof header || memcmp(image.data, fatbin_magic, strlen(fatbin_magic)) != 0)
        return image;
    memcpy(&header, image.data, sizeof header);
    mw_image best = {"", 0};
    unsigned best_merit = 0;
    mw_fatbin_entry entry;
    for (size_t at = header.header_bytes; at + sizeof entry <= image.bytes;
         at += entry.header_bytes + entry.bytes) {
        memcpy(&entry, image.data + at, sizeof entry);
        const size_t left = image.bytes - at;
        if (entry.header_bytes < sizeof entry || entry.header_bytes > left ||
            entry.bytes > left - entry.header_bytes)
            break;
        if (merit(&entry, architecture) > best_merit) {
            best_merit = merit(&entry, architecture);
            best = (mw_image){image.data + at, entry.header_bytes + entry.bytes};
        }
    }
    return best;
}
