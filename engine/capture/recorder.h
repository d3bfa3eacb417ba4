/* What the parts of a capture share. recorder.c tells how they fit together. */
#ifndef MEMWALL_ENGINE_CAPTURE_RECORDER_H
#define MEMWALL_ENGINE_CAPTURE_RECORDER_H

#include "base/id_map.h"
#include "base/names.h"
#include "case/parsed.h"
#include "engine/capture/capture.h"
#include "measure/capture/watch.h"
#include "trace/kernel/tracer.h"

#include <stdio.h>

/* The files of the folder, and the room that they take. */
typedef struct {
    const mw_capture_request *request;
    mw_names names;  /* that are taken */
    mw_id_map saved; /* from a hash of a file's bytes to 1 + the number of its name */
    uint64_t bytes;
} mw_vault;

/* vault.c. Names are relative to the folder, and last as long as the vault. */
const char *mw_vault_new_name(mw_vault *vault, const char *folder, const char *stem, const char *ending,
                              mw_error *error);
/* Under a new name, unless a file with these bytes is there. It fails if the disk's cap would be passed. */
const char *mw_vault_keep(mw_vault *vault, const char *folder, const char *stem, const char *ending,
                          const void *data, size_t bytes, mw_error *error);
bool mw_vault_write(mw_vault *vault, const char *name, const void *data, size_t bytes, mw_error *error);
void mw_vault_release(mw_vault *vault);

/* headers.c: saves an OpenCL program with the headers that it includes. Sets *options to those that are left
 * without -I, which the caller frees. */
const char *mw_keep_opencl_source(mw_vault *vault, const mw_seen_code *code, const char *stem, char **options,
                                  mw_error *error);

/* One line of a case's [args]: an argument, a member of one, or a variable of the module. */
typedef struct {
    char *name;
    mw_arg_kind kind;
    size_t arg, at, bytes; /* where its value is in a launch */
    mw_type type;          /* of a value, or of a buffer's elements; no components if unknown */
    bool is_variable, is_null;
    mw_arg_use use;
} mw_slot;

/* An entry of one program, whose pointers are in the same places in each launch. */
typedef struct {
    char *name;       /* as its author would write it */
    char *entry;      /* as its code has it */
    const char *file; /* in the vault; NULL until a launch is stored */
    char *options;
    bool is_cuda;
    mw_slot *slots;
    size_t slot_count;
    bool is_analysed; /* otherwise every argument is taken to steer */
} mw_seen_kernel;

/* slots.c */
bool mw_find_slots(mw_seen_kernel *kernel, const mw_seen_launch *seen, mw_launcher_process *process,
                   mw_error *error);
/* Sets pointers[k] for each slot; its allocation is 0 unless it is a buffer. */
bool mw_find_pointers(const mw_seen_kernel *kernel, const mw_seen_launch *seen, mw_launcher_process *process,
                      mw_pointer *pointers, mw_error *error);
void mw_seen_kernel_release(mw_seen_kernel *kernel);

/* What a launch touches through one pointer. The ends count from it, plus MW_REACH_ORIGIN. */
typedef struct {
    mw_footprint footprint; /* a density of 0 if the sample met no access */
    unsigned width_bytes;   /* of the narrowest access */
} mw_reach;

#define MW_REACH_ORIGIN (UINT64_C(1) << 48)

/* The offset in its allocation of one end of a reach, or of that allocation's end if it lies beyond. */
static inline uint64_t mw_reached_offset(const mw_pointer *pointer, uint64_t reached)
{
    const uint64_t place = pointer->offset + reached, most = pointer->allocation_bytes;
    return place < MW_REACH_ORIGIN ? 0 : place - MW_REACH_ORIGIN < most ? place - MW_REACH_ORIGIN : most;
}

/* A part of an allocation that becomes a buffer of the case. */
typedef struct {
    mw_pointer start;
    uint64_t bytes;
    size_t first_slot, users;
    mw_type type;
    bool steers, indexes;
    uint8_t *data;     /* its contents, if it steers */
    size_t data_bytes; /* fewer than `bytes` for a sample: MW_SAMPLE_PIECES pieces, evenly spread */
    const char *file;  /* that holds them */
} mw_part;

enum { MW_SAMPLE_PIECES = 256 };

/* One launch, while it is being described. */
typedef struct {
    const mw_seen_kernel *kernel;
    const mw_seen_launch *seen;
    mw_pointer pointers[MW_MAX_ARGS];
    mw_part parts[MW_MAX_ARGS];
    size_t part_of[MW_MAX_ARGS], part_count;
} mw_layout;

/* layout.c. For a survey each pointer has a part of its own. Otherwise pointers whose reaches overlap share
 * one; `reaches` is NULL if they are unknown. */
void mw_lay_out_apart(mw_layout *layout, uint64_t most_buffer_bytes);
void mw_lay_out(mw_layout *layout, const mw_reach *reaches);
bool mw_read_parts(mw_layout *layout, mw_launcher_process *process, uint64_t most_buffer_bytes,
                   mw_error *error);
uint64_t mw_layout_hash(const mw_layout *layout); /* of the pointers' places, and of the contents */
void mw_layout_drop_contents(mw_layout *layout);

/* case_text.c. The first is all but what came before the launch. */
char *mw_write_case(const mw_layout *layout, mw_error *error);
void mw_print_part_name(const mw_layout *layout, size_t part, FILE *out);

/* survey.c: asks the tracer, through a draft of the case. The first sets each slot's `use`. */
bool mw_find_slot_uses(mw_tracer *tracer, const char *directory, mw_seen_kernel *kernel, mw_layout *layout,
                       mw_error *error);
bool mw_find_reaches(mw_tracer *tracer, const char *directory, mw_layout *layout, mw_reach *reaches,
                     mw_error *error);

/* recent.c: what the program has touched lately, without what it has since touched again. */
typedef struct {
    uint64_t allocation;
    mw_footprint footprint; /* its ends are offsets */
    const char *cause;
} mw_touch;

enum { MW_MOST_TOUCHES = 512 };

typedef struct {
    mw_touch touches[MW_MOST_TOUCHES];
    size_t count;
    unsigned step;
} mw_recent;

/* `cause` must last. The caller raises `step` before each launch or copy. */
void mw_recent_add(mw_recent *recent, mw_touch touch);

/* The lines of [history] for a launch with this layout, or "" if none of its data has been touched. */
char *mw_write_history(const mw_recent *recent, const mw_layout *layout, mw_error *error);

#endif
