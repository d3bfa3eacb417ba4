/* memwall stream: the STREAM kernels, with BabelStream's flags and output. */
#include "cli/command.h"

#include "base/text.h"
#include "engine/stream.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const mw_option option_list = {"list", 0, NULL, "list the devices"};
static const mw_option option_size = {"arraysize", 's', "SIZE", "elements in each array (default: 33554432)"};
static const mw_option option_times = {"numtimes", 'n', "NUM", "rounds to run, 2 or more (default: 100)"};
static const mw_option option_float = {"float", 0, NULL, "use floats instead of doubles"};
static const mw_option option_triad = {"triad-only", 0, NULL, "run only Triad, and report the total"};
static const mw_option option_nstream = {"nstream-only", 0, NULL, "run only Nstream"};
static const mw_option option_csv = {"csv", 0, NULL, "write CSV"};
static const mw_option option_mibibytes = {"mibibytes", 0, NULL, "count in MiB instead of MB"};
static const mw_option option_host_clock = {"host-clock", 0, NULL,
                                            "time on the host, as BabelStream does, not on the device"};
static const mw_option option_cuda = {"cuda", 0, NULL, "use the CUDA kernels instead of the OpenCL ones"};
static const mw_option option_set = {"set", 0, "SECTION.KEY=VALUE", "replace a value of the profile"};

static bool list_devices(mw_error *error)
{
    mw_device_info *devices;
    size_t count;
    if (!mw_devices_list(&devices, &count, error))
        return false;
    if (count == 0) {
        fputs("No devices found.\n", stderr);
    } else {
        puts("\nDevices:");
        for (size_t k = 0; k < count; k++)
            printf("%zu: %s\n", k, devices[k].name);
        putchar('\n');
    }
    free(devices);
    return true;
}

static bool read_request(const mw_arguments *arguments, mw_stream_request *request, mw_error *error)
{
    const char *size = mw_argument(arguments, &option_size);
    double elements = 0x1p25;
    if (size && (!mw_parse_number(size, &elements, error) || elements < 1 || elements > 0x1p40 ||
                 elements != floor(elements)))
        return mw_fail_usage(error, "--arraysize takes a whole number from 1 to 2^40, not '%s'", size);
    unsigned long long rounds = 100;
    if (!mw_argument_integer(arguments, &option_times, 2, 1000000, &rounds, error))
        return false;
    *request = (mw_stream_request){.first = MW_STREAM_COPY,
                                   .last = MW_STREAM_DOT,
                                   .elements = (uint64_t)elements,
                                   .rounds = (unsigned)rounds,
                                   .is_float = mw_argument(arguments, &option_float) != NULL,
                                   .host_clock = mw_argument(arguments, &option_host_clock) != NULL,
                                   .is_cuda = mw_argument(arguments, &option_cuda) != NULL};
    for (size_t k = 0; k < arguments->given_count; k++) { /* the last one wins */
        if (arguments->given[k].option == &option_triad)
            request->first = request->last = MW_STREAM_TRIAD;
        if (arguments->given[k].option == &option_nstream)
            request->first = request->last = MW_STREAM_NSTREAM;
    }
    return true;
}

static void print_banner(const char *implementation, const mw_stream_request *request, mw_stream_style style)
{
    if (!style.csv)
        printf("memwall stream\nVersion: " MEMWALL_VERSION "\nImplementation: %s\n", implementation);
    mw_stream_write_sizes(request, style, stdout);
}

/* A card that OpenCL does not reach gets the CUDA kernels unasked. */
static bool measure(const mw_arguments *arguments, mw_stream_request *request, mw_stream_style style,
                    mw_stream_result *result, mw_error *error)
{
    if (mw_argument(arguments, &option_set))
        return mw_fail_usage(error, "--set changes a profile, so it needs --profile");
    mw_device *device =
        mw_device_open(mw_argument(arguments, &mw_option_device), request->is_cuda ? MW_RUNS_CUDA : 0, error);
    if (!device)
        return false;
    const mw_device_info *info = mw_device_describe(device);
    request->is_cuda |= !info->runs_opencl;
    const char *language = request->is_cuda ? "CUDA" : "OpenCL";
    print_banner(language, request, style);
    fprintf(style.csv ? stderr : stdout, "Using %s device %s\nDriver: %s\n", language, info->name,
            info->driver);
    fflush(stdout);
    if (!info->is_gpu)
        fputs("memwall: this device is no GPU\n", stderr);
    const bool ok = mw_stream_measure(device, request, result, error);
    mw_device_close(device);
    return ok;
}

static bool predict(const mw_arguments *arguments, const mw_stream_request *request, mw_stream_style style,
                    mw_stream_result *result, mw_error *error)
{
    if (mw_argument(arguments, &mw_option_device) || request->host_clock)
        return mw_fail_usage(error, "--profile predicts, so it goes with neither --device nor --host-clock");
    size_t count;
    const char **settings = mw_argument_list(arguments, &option_set, &count, error);
    bool ok = settings != NULL;
    for (size_t k = 0; ok && k < count; k++)
        if (settings[k][strcspn(settings[k], ".=")] != '.')
            ok = mw_fail_usage(error, "--set takes a profile's SECTION.KEY=VALUE, not '%s'", settings[k]);
    const char *profile = mw_argument(arguments, &mw_option_profile);
    ok = ok && mw_stream_predict(profile, settings, count, request, result, error);
    free((void *)settings);
    if (ok) {
        print_banner("prediction", request, style);
        fprintf(style.csv ? stderr : stdout, "Predicted for the profile %s\n", profile);
    }
    return ok;
}

static bool run(const mw_arguments *arguments, mw_error *error)
{
    if (mw_argument(arguments, &option_list))
        return list_devices(error);
    const mw_stream_style style = {.csv = mw_argument(arguments, &option_csv) != NULL,
                                   .mibibytes = mw_argument(arguments, &option_mibibytes) != NULL};
    mw_stream_request request;
    mw_stream_result result;
    if (!read_request(arguments, &request, error) ||
        !(mw_argument(arguments, &mw_option_profile) ? predict(arguments, &request, style, &result, error)
                                                     : measure(arguments, &request, style, &result, error)))
        return false;
    mw_stream_write_result(&request, &result, style, stdout);
    if (*result.warning)
        fprintf(stderr, "memwall: %s\n", result.warning);
    return true;
}

MW_COMMAND(stream, "", 0, 0, "run or predict the STREAM kernels, as BabelStream does", &option_list,
           &mw_option_device, &option_size, &option_times, &option_float, &option_triad, &option_nstream,
           &option_csv, &option_mibibytes, &option_host_clock, &option_cuda, &mw_option_profile, &option_set);
