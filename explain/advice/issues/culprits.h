/* What the finders share: questions about one site with specimens, and a tally of the sites that have an
 * issue. */
#ifndef MEMWALL_EXPLAIN_ADVICE_ISSUES_CULPRITS_H
#define MEMWALL_EXPLAIN_ADVICE_ISSUES_CULPRITS_H

#include "explain/advice/issues/finders.h"
#include "explain/code.h"
#include "model/timing/resources.h"

enum { MW_LARGEST_STRUCT_BYTES = 1024, MW_VECTOR_BYTES = 16, MW_MOST_NAMES = 3 };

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

/* Whether each warp that makes the access makes it several times. */
static inline bool mw_is_looped(const mw_advice_request *kernel, size_t site)
{
    return kernel->specimens->sites[site].count > kernel->specimens->sites[site].groups;
}

/* Whether the site's array gets an access of this kind in this launch. */
bool mw_array_has(const mw_advice_request *kernel, size_t site, mw_access access);

/* The share of the time for which a resource is busy. */
static inline double mw_busy_share(const mw_advice_request *kernel, mw_resource resource)
{
    return kernel->prediction->resources[resource].busy_seconds / kernel->prediction->seconds;
}

/* Whether DRAM is so busy that making the same accesses in another way cannot help. */
bool mw_is_saturated(const mw_advice_request *kernel);

static inline double mw_warp_count(const mw_workload *workload)
{
    return (double)workload->group_count * workload->group_warps;
}

/* Whether a loop's trips must stay in order: it chases pointers, or stores a running result. */
bool mw_has_serial_loop(const mw_workload *workload);

/* The groups that the device runs at once, if the launch has so many. */
double mw_wave_groups(const mw_advice_request *kernel);

/* Makes room for an array after the kernel's own, and returns its address. */
uint64_t mw_add_local_array(const mw_advice_request *kernel, mw_change *change, uint64_t bytes);

/* Starts a launch like the kernel's. It takes `source`, which may be NULL for the original text. */
mw_launch *mw_vary_launch(const mw_advice_request *kernel, mw_change *change, char *source);

static inline uint64_t mw_common_divisor(uint64_t a, uint64_t b)
{
    for (uint64_t rest; b; a = b, b = rest)
        rest = a % b;
    return a;
}

/* The site with the largest share of the time. */
size_t mw_costliest_site(const mw_advice_request *kernel);

/* For a strided site: MW_ISSUE_CHUNKS, MW_ISSUE_STRUCTS or MW_ISSUE_STRIDE. */
mw_issue mw_kind_of_stride(const mw_advice_request *kernel, size_t site);

/* Whether each lane walks its own run, and the runs follow one another but differ in length, as rows do in
 * CSR. */
bool mw_walks_uneven_runs(const mw_advice_request *kernel, size_t site);

/* Whether most of the groups that gave specimens, which lie far apart in the launch, touch one line. */
bool mw_is_hot(const mw_site_specimens *seen, uint64_t line_bytes);

/* Whether it is an atomic whose order does not matter, and whose result is not used. The second also asks
 * that nothing else reads its array, which may then be kept in parts. */
bool mw_is_reduction(const mw_advice_request *kernel, size_t site);
bool mw_is_only_reduced(const mw_advice_request *kernel, size_t site);
const char *mw_atomic_word(const mw_site *site); /* for mw_show */

/* Words a fix's `evidence` or `remedy` in the terms of the kernel's language. */
#define mw_say(kernel, part, ...) \
    mw_phrase(part, sizeof(part), mw_dialect_of((kernel)->workload), __VA_ARGS__)

/* Writes a fix's `example`. In the result of the format, $array, $index and $type stand for the site's, and
 * such words as $id and $barrier for the language's: see example.c. */
void mw_show(const mw_advice_request *kernel, size_t site, mw_fix *fix, const char *format, ...)
    MW_PRINTF(4, 5);

/* A zeroed one is empty. */
typedef struct {
    double time_share, traffic;
    size_t worst; /* the site with the most traffic */
    double worst_traffic;
    unsigned name_count;
    char name_list[MW_MOST_NAMES][24];
    char names[80]; /* "a, b and c" */
} mw_culprits;

void mw_accuse(const mw_advice_request *kernel, size_t site, mw_culprits *found);

/* Whether they cost enough to be worth a prediction. If so, the fix gets the worst one's line. */
bool mw_culprits_matter(const mw_advice_request *kernel, const mw_culprits *found, mw_fix *fix);

#endif
