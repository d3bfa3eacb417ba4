/* Inside libmemwall: what a study was told. */
#ifndef MEMWALL_API_STUDY_H
#define MEMWALL_API_STUDY_H

#include "api/memwall.h"
#include "engine/study/study.h"

/* Copies, with a NULL after the last unless there are none. */
typedef struct {
    const char **items;
    size_t count, capacity;
} mw_api_texts;

typedef struct {
    const char *label; /* or NULL */
    mw_case_line *lines;
    size_t line_count, line_capacity;
} mw_api_input;

struct memwall_study {
    mw_api_texts names; /* of the inputs */
    mw_api_input *inputs;
    size_t input_capacity;
    mw_memory_file *files;
    size_t file_count, file_capacity;
    mw_api_texts settings, constraints, profiles;
    const char *device;
    double timeout_seconds;
    mw_api_texts others; /* that the rest points to */
};

#endif
