/* What passes between an agent and memwall over their socket. Both come from one build and run on one
 * machine, so structures are sent as they lie in memory. */
#ifndef MEMWALL_MEASURE_CAPTURE_WIRE_H
#define MEMWALL_MEASURE_CAPTURE_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MW_FOLDER_VARIABLE "MEMWALL_CAPTURE_FOLDER" /* holds the socket */
#define MW_CUPTI_VARIABLE "MEMWALL_CAPTURE_CUPTI"

typedef enum {
    /* From an agent. After a launch it answers requests, until it is told to proceed. */
    MW_WIRE_LAUNCH,  /* mw_wire_launch, entry, obstacle, device, and the arguments */
    MW_WIRE_RAN,     /* seconds */
    MW_WIRE_REFUSED, /* by the driver */
    MW_WIRE_COPIED,  /* mw_wire_copy */
    MW_WIRE_WARNING, /* a text */
    MW_WIRE_ANSWER,
    MW_WIRE_FAILURE, /* a text, in place of an answer */

    /* From memwall. */
    MW_WIRE_READ,     /* mw_wire_copy; the answer is the bare bytes */
    MW_WIRE_VARIABLE, /* a name; the answer is a bare mw_place */
    MW_WIRE_CODE,     /* the answer is directory, options, file, Triton's cache, and then each image */
    MW_WIRE_PROCEED
} mw_wire_kind;

typedef struct {
    uint64_t kind, bytes;
} mw_wire_header;

/* An mw_pointer as its own process knows it. The first three fields together name the allocation. */
typedef struct {
    uint64_t handle; /* a cl_mem, or the first address */
    uint64_t serial; /* tells apart those that had the same handle */
    uint64_t bytes;
    uint64_t offset, placement;
} mw_place;

typedef struct {
    mw_place start;
    uint64_t bytes, kind; /* the second is an mw_copy_kind */
} mw_wire_copy;

typedef struct {
    uint64_t code; /* its serial in the process, or 0 if it is unknown */
    uint64_t is_cuda, dimensions, global[3], offset[3], local[3], shared_bytes;
} mw_wire_launch;

/* Its name, its type's name, its value and an array of mw_wire_pointer follow it. */
typedef struct {
    uint64_t kind, bytes;
} mw_wire_arg;

typedef struct {
    uint64_t at;
    mw_place to;
} mw_wire_pointer;

/* A list of fields, each of any length. A zeroed message is empty. */
typedef struct {
    char *data;
    size_t bytes, capacity, taken;
    bool is_broken; /* memory ran out, or a field that was taken is not there */
} mw_message;

void mw_message_put(mw_message *message, const void *field, size_t bytes);
void mw_message_put_text(mw_message *message, const char *text); /* NULL is sent as "" */

/* The next field, which is aligned and has a NUL after it. `bytes` may be NULL. */
const void *mw_message_take(mw_message *message, size_t *bytes);
/* Copies the next field, which must be of this size. */
bool mw_message_take_into(mw_message *message, void *out, size_t bytes);
bool mw_message_has_more(const mw_message *message);

/* These are false once the other side has gone. */
bool mw_wire_send_bytes(int socket, mw_wire_kind kind, const void *data, size_t bytes);
bool mw_wire_send_field(int socket, mw_wire_kind kind, const void *field, size_t bytes);
bool mw_wire_receive_bytes(int socket, void *out, size_t bytes);
bool mw_wire_receive_body(int socket, size_t bytes, mw_message *message);
bool mw_wire_receive(int socket, mw_wire_kind *kind, mw_message *message);

/* A socket that is bound or connected to the one in the folder, or -1 with errno set. */
int mw_wire_open(const char *folder, bool is_server);

#endif
