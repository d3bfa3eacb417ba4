/* What the finders share: questions about one site with specimens, and a tally of the sites that have an
 * issue. */
#ifndef MEMWALL_EXPLAIN_ADVICE_ISSUES_CULPRITS_H
#define MEMWALL_EXPLAIN_ADVICE_ISSUES_CULPRITS_H

#include "explain/advice/issues/finders.h"
#include "explain/code.h"

enum { MW_LARGEST_STRUCT_BYTES = 1024, MW_MOST_NAMES = 3 };

/* Whether the site has specimens, and is in that space. */
static inline bool mw_is_seen(const mw_advice_request *kernel, size_t site, mw_space space)
{
    return kernel->specimens->sites[site].count && kernel->workload->sites[site].space == space;
}

/* The buffer that such a global site uses, or one of no bytes. */
mw_buffer mw_array_of(const mw_advice_request *kernel, size_t site);
bool mw_share_an_array(const mw_advice_request *kernel, size_t a, size_t b);

/* The distance between neighbouring lanes, or 0 if it is not regular. */
uint64_t mw_stride_of(const mw_advice_request *kernel, size_t site);
bool mw_is_contiguous(const mw_advice_request *kernel, size_t site);
bool mw_is_strided(const mw_advice_request *kernel, size_t site);

/* For a strided site: MW_ISSUE_CHUNKS, MW_ISSUE_STRUCTS or MW_ISSUE_STRIDE. */
mw_issue mw_kind_of_stride(const mw_advice_request *kernel, size_t site);

/* Whether each lane walks its own run, and the runs follow one another but differ in length, as rows do in
 * CSR. */
bool mw_walks_uneven_runs(const mw_advice_request *kernel, size_t site);

/* Whether most of the groups that gave specimens, which lie far apart in the launch, touch one line. */
bool mw_is_hot(const mw_site_specimens *seen, uint64_t line_bytes);

/* Words a fix's `evidence` or `remedy` in the terms of the kernel's language. */
#define mw_say(kernel, part, ...) \
    mw_phrase(part, sizeof(part), mw_dialect_of((kernel)->workload), __VA_ARGS__)

/* A zeroed one is empty. */
typedef struct {
    double time_share, traffic;
    size_t worst; /* the site with the most traffic */
    double worst_traffic;
    unsigned name_count;
    const char *name_list[MW_MOST_NAMES];
    char names[80]; /* "a, b and c" */
} mw_culprits;

void mw_accuse(const mw_advice_request *kernel, size_t site, mw_culprits *found);

/* Whether they cost enough to be worth a prediction. If so, the fix gets the worst one's line. */
bool mw_culprits_matter(const mw_advice_request *kernel, const mw_culprits *found, mw_fix *fix);

#endif
