/* What the files on memwall's side of the socket share. */
#ifndef MEMWALL_MEASURE_CAPTURE_PARENT_H
#define MEMWALL_MEASURE_CAPTURE_PARENT_H

#include "base/id_map.h"
#include "base/names.h"
#include "measure/capture/watch.h"
#include "measure/capture/wire.h"

#include <sys/types.h>

/* An OpenCL program or a CUDA module. One that was linked can have several texts. */
typedef struct {
    mw_seen_code *parts; /* at least one */
    size_t part_count, part_capacity;
    char *options, *directory;
} mw_watched_code;

/* What outlasts any one process. */
typedef struct {
    const mw_watcher *watcher;
    uint64_t allocation_count;
    mw_watched_code *codes;
    size_t code_count, code_capacity;
    mw_names warnings;
    bool has_heard_launch;
} mw_watch_state;

typedef struct {
    uint64_t allocation;
    mw_place place;
} mw_readable;

/* One agent's connection. */
struct mw_launcher_process {
    mw_watch_state *watch;
    int socket;
    bool has_gone, is_running; /* a launch, that is */
    size_t ticket;
    mw_id_map allocations, codes; /* from the agent's names to the watch's numbers */
    mw_readable *readable;        /* what this launch points into */
    size_t readable_count, readable_capacity;
    mw_message message, answer;
};

/* process.c. Serving handles one message, and is false when the process has gone. */
bool mw_launcher_serve(mw_launcher_process *process);
void mw_launcher_close(mw_launcher_process *process);
void mw_watch_warn(mw_watch_state *watch, const char *message);

/* requests.c. An answer is left in process->answer. */
bool mw_launcher_ask(mw_launcher_process *process, mw_wire_kind kind, mw_error *error);
bool mw_launcher_name_place(mw_launcher_process *process, const mw_place *place, bool is_readable,
                            mw_pointer *pointer, mw_error *error);

/* code.c */
const mw_seen_code *mw_launcher_code(mw_launcher_process *process, const mw_wire_launch *launch,
                                     const char *entry, mw_error *error);
void mw_watched_code_free(mw_watched_code *code);

/* environment.c: the folder with the socket and the agents, and the variables that lead to them. */
enum { MW_AGENT_COUNT = 2 };
typedef struct {
    char *folder;
    int listener, memory_files[MW_AGENT_COUNT];
    char *deaf_loader; /* OpenCL's, if it ignores layers and there is no other */
    char **variables;  /* ends with NULL */
    size_t count, capacity;
} mw_watch_environment;

bool mw_watch_environment_open(mw_watch_environment *environment, mw_watch_state *watch, mw_error *error);
void mw_watch_environment_close(mw_watch_environment *environment);

/* loader.c: the usual one if it ignores layers, and one of the system's that does not. Either may be NULL. */
#define MW_OPENCL_LOADER "libOpenCL.so.1"
char *mw_loader_that_ignores_layers(void);
char *mw_loader_that_takes_layers(void);

/* Makes a folder of .icd files, for ocl-icd, with the drivers that Khronos' loader would find, in its order.
 */
bool mw_list_drivers_in(const char *folder, mw_error *error);

/* program.c. From its start until mw_program_leave, signals that would end memwall go to the program. */
bool mw_program_start(const char *const *argv, char *const *variables, mw_error *error);
bool mw_program_has_ended(bool may_wait, int *wait_status);
bool mw_program_was_interrupted(void);
void mw_program_leave(void);

/* The agents' shared objects, which the build embeds. */
extern const unsigned char mw_opencl_agent[], mw_cuda_agent[];
extern const size_t mw_opencl_agent_bytes, mw_cuda_agent_bytes;

#endif
