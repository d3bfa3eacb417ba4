/* The devices of every back end as one list, and each call passed to the back end that it is for. */
#include "base/alloc.h"
#include "measure/back_end.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef MEMWALL_HAS_OPENCL
#define OPENCL (&mw_opencl_back_end)
#else
#define OPENCL NULL
#endif

/* Users name devices by number, so a new back end goes last. */
static const struct {
    const mw_back_end *back_end; /* NULL if it was not built */
    const char *why_missing;
} back_ends[] = {
    {OPENCL, "this memwall was built without OpenCL, so it cannot measure. Install the ICD loader (Debian or "
             "Ubuntu: apt-get install ocl-icd-opencl-dev) and build with -DMEMWALL_OPENCL=ON"},
};

enum { MAX_DEVICES = 64 };

/* A GPU left alone for longer may have lowered its clocks. */
static const double idle_seconds = 0.1;

typedef struct {
    mw_device_info devices[MAX_DEVICES];
    size_t count, firsts[MW_COUNT(back_ends)]; /* where each back end's devices start */
} device_list;

/* With no device, `absence` holds the first back end's reason. */
static void find_devices(device_list *list, mw_error *absence)
{
    list->count = 0;
    for (size_t k = 0; k < MW_COUNT(back_ends); k++) {
        mw_error ignored, *reason = k == 0 ? absence : &ignored;
        list->firsts[k] = list->count;
        if (back_ends[k].back_end)
            list->count +=
                back_ends[k].back_end->list(list->devices + list->count, MAX_DEVICES - list->count, reason);
        else
            mw_error_set(reason, false, "%s", back_ends[k].why_missing);
    }
}

bool mw_devices_list(mw_device_info **devices, size_t *count, mw_error *error)
{
    device_list list;
    find_devices(&list, error);
    *count = list.count;
    *devices = mw_alloc(list.count, sizeof **devices, error);
    return *devices && memcpy(*devices, list.devices, list.count * sizeof **devices);
}

/* The first GPU that matches, else the first device that does. A number of three digits or more is part of a
 * name, like "5700". */
static bool choose(const device_list *list, const char *choice, size_t *chosen, mw_error *error)
{
    const size_t digits = strspn(choice, "0123456789");
    const bool is_index = digits > 0 && digits < 3 && !choice[digits];
    char names[1024] = "";
    *chosen = list->count;
    for (size_t k = 0; k < list->count; k++) {
        const mw_device_info *info = &list->devices[k];
        const bool matches = is_index ? k == strtoul(choice, NULL, 10)
                                      : strcasestr(info->name, choice) || strcasestr(info->platform, choice);
        if (matches && (info->is_gpu || *chosen == list->count))
            *chosen = k;
        if (matches && info->is_gpu)
            break;
        snprintf(names + strlen(names), sizeof names - strlen(names), "\n  %zu: %s", k, info->name);
    }
    return *chosen < list->count ||
           mw_fail(error, "there is no device '%s'; the devices are:%s", choice, names);
}

mw_device *mw_device_open(const char *choice, mw_error *error)
{
    device_list list;
    size_t chosen, owner = MW_COUNT(back_ends) - 1;
    find_devices(&list, error);
    if (list.count == 0 || !choose(&list, choice ? choice : "", &chosen, error))
        return NULL;
    while (owner > 0 && list.firsts[owner] > chosen)
        owner--;
    return back_ends[owner].back_end->open(chosen - list.firsts[owner], error);
}

void mw_device_close(mw_device *device)
{
    if (device)
        device->back_end->close(device);
}

const mw_device_info *mw_device_describe(const mw_device *device)
{
    return &device->info;
}

bool mw_device_is_disturbed(const mw_device *device)
{
    return device->last_release_time > device->last_launch_time ||
           mw_clock_seconds() - device->last_launch_time > idle_seconds;
}

mw_prepared *mw_prepare(mw_device *device, const mw_launch *launch, mw_error *error)
{
    return device->back_end->prepare(device, launch, NULL, error);
}

mw_prepared *mw_prepare_sharing(const mw_prepared *lender, const mw_launch *launch, mw_error *error)
{
    return lender->device->back_end->prepare(lender->device, launch, lender, error);
}

void mw_prepared_free(mw_prepared *prepared)
{
    if (prepared)
        prepared->device->back_end->release(prepared);
}

bool mw_prepared_run(mw_prepared *prepared, mw_launch_times *times, mw_error *error)
{
    mw_launch_times unwanted;
    return prepared->device->back_end->run(prepared, times ? times : &unwanted, error);
}

bool mw_prepared_run_plain(mw_prepared *prepared, const char *result_name, void *out, mw_error *error)
{
    return prepared->device->back_end->run_plain(prepared, result_name, out, error);
}

bool mw_prepared_read(const mw_prepared *prepared, const char *name, uint64_t offset, size_t bytes, void *out,
                      mw_error *error)
{
    return prepared->device->back_end->read(prepared, name, offset, bytes, out, error);
}
