/* The built-in functions that need loops or barriers. They are linked in only when a kernel calls one. Having no
 * debug information, they take the line of the call. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

#define BUILT_IN __attribute__((overloadable, nodebug))

/* The group's work-items take the elements in turn. wait_group_events is a barrier. */
#define FOR_EACH_ELEMENT(k, count) \
    for (size_t k = get_local_linear_id(); k < count; k += get_local_size(0) * get_local_size(1) * get_local_size(2))

#define COPY(T, TO, FROM, to_stride, from_stride) \
    BUILT_IN event_t async_work_group_strided_copy(TO T *to, const FROM T *from, size_t count, size_t stride, \
                                                   event_t event) \
    { \
        FOR_EACH_ELEMENT(k, count) \
            to[k * to_stride] = from[k * from_stride]; \
        return event; \
    } \
    BUILT_IN event_t async_work_group_copy(TO T *to, const FROM T *from, size_t count, event_t event) \
    { \
        FOR_EACH_ELEMENT(k, count) \
            to[k] = from[k]; \
        return event; \
    }
#define COPIES(T) COPY(T, local, global, 1, stride) COPY(T, global, local, stride, 1)
#define COPIES_OF_EACH_WIDTH(T) COPIES(T) COPIES(T##2) COPIES(T##3) COPIES(T##4) COPIES(T##8) COPIES(T##16)

COPIES_OF_EACH_WIDTH(char)
COPIES_OF_EACH_WIDTH(uchar)
COPIES_OF_EACH_WIDTH(short)
COPIES_OF_EACH_WIDTH(ushort)
COPIES_OF_EACH_WIDTH(int)
COPIES_OF_EACH_WIDTH(uint)
COPIES_OF_EACH_WIDTH(long)
COPIES_OF_EACH_WIDTH(ulong)
COPIES_OF_EACH_WIDTH(half)
COPIES_OF_EACH_WIDTH(float)
COPIES_OF_EACH_WIDTH(double)

/* Local memory with a slot for each warp, which the tracer supplies. */
local void *memwall_slots(void);

#define add(x, y) ((x) + (y))

/* Each warp posts its total; then `sum` takes in those of warps `first` to `end` - 1. */
#define COLLECTIVE(T, op, name, within_warp, first, end) \
    BUILT_IN T work_group_##name##_##op(T x) \
    { \
        local T *slots = memwall_slots(); \
        const T total = sub_group_reduce_##op(x); \
        T sum = sub_group_##name##_##op(x); \
        if (get_sub_group_local_id() == 0) \
            slots[get_sub_group_id()] = total; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        if (!within_warp) \
            sum = slots[0]; \
        for (uint k = first; k < end; k++) \
            sum = op(sum, slots[k]); \
        barrier(CLK_LOCAL_MEM_FENCE); \
        return sum; \
    }
#define COLLECTIVES(T, op) \
    COLLECTIVE(T, op, reduce, false, 1, get_num_sub_groups()) \
    COLLECTIVE(T, op, scan_inclusive, true, 0, get_sub_group_id()) \
    COLLECTIVE(T, op, scan_exclusive, true, 0, get_sub_group_id())

#define GROUP_FUNCTIONS(T) \
    COLLECTIVES(T, add) \
    COLLECTIVES(T, min) \
    COLLECTIVES(T, max) \
    BUILT_IN T work_group_broadcast(T x, size_t from) \
    { \
        local T *slots = memwall_slots(); \
        if (get_local_linear_id() == from) \
            slots[0] = x; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        x = slots[0]; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        return x; \
    } \
    BUILT_IN T work_group_broadcast(T x, size_t from_x, size_t from_y) \
    { \
        return work_group_broadcast(x, from_x + get_local_size(0) * from_y); \
    } \
    BUILT_IN T work_group_broadcast(T x, size_t from_x, size_t from_y, size_t from_z) \
    { \
        return work_group_broadcast(x, from_x, from_y + get_local_size(1) * from_z); \
    }

GROUP_FUNCTIONS(int)
GROUP_FUNCTIONS(uint)
GROUP_FUNCTIONS(long)
GROUP_FUNCTIONS(ulong)
GROUP_FUNCTIONS(half)
GROUP_FUNCTIONS(float)
GROUP_FUNCTIONS(double)

BUILT_IN int work_group_all(int holds)
{
    return work_group_reduce_min(holds != 0);
}

BUILT_IN int work_group_any(int holds)
{
    return work_group_reduce_max(holds != 0);
}
