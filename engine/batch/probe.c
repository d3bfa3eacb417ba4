/* Asks a worker what a device is. */
#include "engine/batch/batch.h"

#include "base/json.h"
#include "engine/batch/workers.h"

json_t *mw_device_json(const mw_device_info *info)
{
    return json_pack("{s:o, s:o, s:o, s:o, s:b}", "name", mw_json_string(info->name), "vendor",
                     mw_json_string(info->vendor), "platform", mw_json_string(info->platform), "driver",
                     mw_json_string(info->driver), "is_gpu", info->is_gpu);
}

static json_t *describe(void *context, size_t task, mw_error *error)
{
    (void)task;
    const mw_target *target = context;
    mw_device *device = mw_device_open(target->device_choice, target->languages, error);
    if (!device)
        return NULL;
    json_t *reply = mw_device_json(mw_device_describe(device));
    mw_device_close(device);
    return reply;
}

static bool take_reply(void *context, size_t task, json_t *reply, mw_error *error)
{
    (void)task;
    mw_device_info *info = &((mw_target *)context)->device;
    if (*mw_json_text(reply, "failure"))
        return mw_fail(error, "cannot open the device: %s", mw_json_text(reply, "failure"));
    *info = (mw_device_info){.is_gpu = json_is_true(json_object_get(reply, "is_gpu"))};
    snprintf(info->name, sizeof info->name, "%s", mw_json_text(reply, "name"));
    snprintf(info->vendor, sizeof info->vendor, "%s", mw_json_text(reply, "vendor"));
    snprintf(info->platform, sizeof info->platform, "%s", mw_json_text(reply, "platform"));
    snprintf(info->driver, sizeof info->driver, "%s", mw_json_text(reply, "driver"));
    return true;
}

bool mw_batch_probe(mw_target *target, mw_error *error)
{
    const mw_workers workers = {
        .work = describe, .finish = take_reply, .context = target, .task_count = 1, .timeout_seconds = 120};
    return mw_workers_run(&workers, error);
}
