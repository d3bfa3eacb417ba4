/* Which instructions are taken, with which modifiers. Anything else is refused by name. */
#include "base/alloc.h"
#include "base/text.h"
#include "trace/kernel/ptx/operations.h"

#include <stdio.h>
#include <string.h>

static void ignore(lowering *l)
{
    (void)l;
}

/* Denormals are kept even under .ftz, an .approx result is the exact one, and a root is always rounded to
 * nearest. */
#define ROUNDED " rn rz rm rp ftz sat "
#define COMPARES " eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan and or xor ftz "
#define ORDERED " weak relaxed acquire release acq_rel cta gpu sys "
#define ADDRESSED " global shared shared::cta local const param param::entry param::func "
#define CACHED " v2 v4 v8 volatile mmio nc ca cg cs lu cv wb wt L1::* L2::* "
#define COMBINES " and or xor cas exch add inc dec min max noftz v2 v4 v8 L2::* "
#define MATRIX " sync aligned row col shared shared::cta global satfinite rn m8* m16* m32* "

/* Sorted by name. Calls and branches are taken apart before this, in pieces.c. */
static const instruction_kind kinds[] = {
    {".branchtargets", ignore, NULL, NO_RESULT, "*"},
    {".nounroll", ignore, NULL, NO_RESULT, "*"},
    {"abs", mw_ptx_negate, mw_ptx_arithmetic, IS_SINGLE, " ftz "},
    {"activemask", mw_ptx_activemask, NULL, HAS_EFFECT | IS_SINGLE, ""},
    {"add", mw_ptx_add, mw_ptx_arithmetic, IS_SINGLE | DISPLACES, ROUNDED "cc "},
    {"addc", mw_ptx_add, NULL, IS_SINGLE | DISPLACES, " cc "},
    {"and", mw_ptx_logic, NULL, DISPLACES, ""},
    {"applypriority", ignore, NULL, NO_RESULT, "*"},
    {"atom", mw_ptx_atomic, NULL, HAS_EFFECT | IS_ACCESS, ORDERED ADDRESSED COMBINES},
    {"bar", mw_ptx_barrier, NULL, HAS_EFFECT | IS_ACCESS, " cta sync warp red popc and or "},
    {"barrier", mw_ptx_barrier, NULL, HAS_EFFECT | IS_ACCESS, " cta sync aligned red popc and or "},
    {"bfe", mw_ptx_bfe, NULL, IS_SINGLE, ""},
    {"bfi", mw_ptx_bfi, NULL, IS_SINGLE, ""},
    {"bfind", mw_ptx_bfind, NULL, IS_SINGLE, " shiftamt "},
    {"bmsk", mw_ptx_bmsk, NULL, IS_SINGLE, " clamp wrap "},
    {"brev", mw_ptx_count_bits, NULL, 0, ""},
    {"call", ignore, NULL, NO_RESULT, " uni "}, /* only printf is left */
    {"clz", mw_ptx_count_bits, NULL, 0, ""},
    {"cnot", mw_ptx_logic, NULL, 0, ""},
    {"copysign", mw_ptx_copysign, NULL, IS_SINGLE, ""},
    {"cos", mw_ptx_function, NULL, IS_SINGLE, " approx ftz "},
    {"cp", mw_ptx_copy, NULL, NO_RESULT | IS_ACCESS,
     " async ca cg shared shared::cta global L2::* commit_group wait_group wait_all "},
    {"createpolicy", mw_ptx_move, NULL, IS_ACCESS, "*"},
    {"cvt", mw_ptx_convert, NULL, IS_SINGLE | POINTS, ROUNDED "rna rni rzi rmi rpi relu satfinite "},
    {"cvta", mw_ptx_cvta, NULL, IS_ACCESS | POINTS, ADDRESSED "to "},
    {"discard", ignore, NULL, NO_RESULT, "*"},
    {"div", mw_ptx_divide, mw_ptx_arithmetic, HAS_EFFECT, ROUNDED "approx full "},
    {"dp2a", mw_ptx_dot, NULL, IS_SINGLE, " lo hi "},
    {"dp4a", mw_ptx_dot, NULL, IS_SINGLE, ""},
    {"ex2", mw_ptx_function, NULL, IS_SINGLE, " approx ftz "},
    {"fence", ignore, NULL, NO_RESULT, ORDERED "sc "},
    {"fma", mw_ptx_arithmetic, NULL, IS_SINGLE, ROUNDED "relu "},
    {"griddepcontrol", ignore, NULL, NO_RESULT, "*"},
    {"isspacep", mw_ptx_isspacep, NULL, IS_SINGLE, ADDRESSED},
    {"ld", mw_ptx_load, NULL, IS_ACCESS, ORDERED ADDRESSED CACHED},
    {"ldmatrix", mw_ptx_ldmatrix, NULL, HAS_EFFECT | IS_ACCESS,
     " sync aligned m8n8 x1 x2 x4 trans shared shared::cta "},
    {"ldu", mw_ptx_load, NULL, IS_ACCESS, " global v2 v4 "},
    {"lg2", mw_ptx_function, NULL, IS_SINGLE, " approx ftz "},
    {"lop3", mw_ptx_lop3, NULL, IS_SINGLE, ""},
    {"mad", mw_ptx_multiply, mw_ptx_arithmetic, IS_SINGLE | DISPLACES, ROUNDED "lo hi wide cc "},
    {"mad24", mw_ptx_multiply, NULL, IS_SINGLE | DISPLACES, " lo hi "},
    {"madc", mw_ptx_multiply, NULL, IS_SINGLE, " lo hi cc "},
    {"match", mw_ptx_match, NULL, HAS_EFFECT, " any all sync "},
    {"max", mw_ptx_extreme, mw_ptx_arithmetic, IS_SINGLE | POINTS, " ftz NaN relu "},
    {"membar", ignore, NULL, NO_RESULT, " cta gl sys "},
    {"min", mw_ptx_extreme, mw_ptx_arithmetic, IS_SINGLE | POINTS, " ftz NaN relu "},
    {"mma", mw_ptx_mma, NULL, HAS_EFFECT | IS_ACCESS, MATRIX},
    {"mov", mw_ptx_move, NULL, IS_SINGLE | POINTS, " v2 v4 "},
    {"movmatrix", mw_ptx_movmatrix, NULL, HAS_EFFECT | IS_SINGLE, " sync aligned m8n8 trans "},
    {"mul", mw_ptx_multiply, mw_ptx_arithmetic, IS_SINGLE, ROUNDED "lo hi wide "},
    {"mul24", mw_ptx_multiply, NULL, IS_SINGLE, " lo hi "},
    {"neg", mw_ptx_negate, mw_ptx_arithmetic, IS_SINGLE, " ftz "},
    {"not", mw_ptx_logic, NULL, 0, ""},
    {"or", mw_ptx_logic, NULL, DISPLACES, ""},
    {"pmevent", ignore, NULL, NO_RESULT, "*"},
    {"popc", mw_ptx_count_bits, NULL, 0, ""},
    {"prefetch", ignore, NULL, NO_RESULT, " global local L1 L2 L2::* "},
    {"prefetchu", ignore, NULL, NO_RESULT, " L1 "},
    {"prmt", mw_ptx_prmt, NULL, IS_SINGLE, ""},
    {"rcp", mw_ptx_function, NULL, IS_SINGLE, ROUNDED "approx "},
    {"red", mw_ptx_atomic, NULL, NO_RESULT | HAS_EFFECT | IS_ACCESS, ORDERED ADDRESSED COMBINES},
    {"redux", mw_ptx_redux, NULL, HAS_EFFECT, " sync add min max and or xor "},
    {"rem", mw_ptx_divide, NULL, HAS_EFFECT, ""},
    {"rsqrt", mw_ptx_function, NULL, IS_SINGLE, " approx ftz "},
    {"sad", mw_ptx_sad, NULL, IS_SINGLE, ""},
    {"selp", mw_ptx_selp, NULL, POINTS, ""},
    {"set", mw_ptx_set, NULL, IS_SINGLE, COMPARES},
    {"setp", mw_ptx_setp, NULL, IS_SINGLE, COMPARES},
    {"shf", mw_ptx_funnel, NULL, IS_SINGLE, " l r clamp wrap "},
    {"shfl", mw_ptx_shuffle, NULL, HAS_EFFECT | POINTS, " sync up down bfly idx "},
    {"shl", mw_ptx_shift, NULL, IS_SINGLE, ""},
    {"shr", mw_ptx_shift, NULL, IS_SINGLE, ""},
    {"sin", mw_ptx_function, NULL, IS_SINGLE, " approx ftz "},
    {"slct", mw_ptx_slct, NULL, POINTS, " ftz "},
    {"sqrt", mw_ptx_function, NULL, IS_SINGLE, ROUNDED "approx "},
    {"st", mw_ptx_store, NULL, NO_RESULT | IS_ACCESS, ORDERED ADDRESSED CACHED},
    {"stmatrix", mw_ptx_stmatrix, NULL, NO_RESULT | HAS_EFFECT | IS_ACCESS,
     " sync aligned m8n8 x1 x2 x4 trans shared shared::cta "},
    {"sub", mw_ptx_add, mw_ptx_arithmetic, IS_SINGLE | DISPLACES, ROUNDED "cc "},
    {"subc", mw_ptx_add, NULL, IS_SINGLE, " cc "},
    {"szext", mw_ptx_szext, NULL, IS_SINGLE, " clamp wrap "},
    {"tanh", mw_ptx_function, NULL, IS_SINGLE, " approx "},
    {"testp", mw_ptx_testp, NULL, IS_SINGLE, " finite infinite number notanumber normal subnormal "},
    {"vote", mw_ptx_vote, NULL, HAS_EFFECT | IS_SINGLE, " sync all any uni ballot "},
    {"wmma", mw_ptx_wmma, NULL, HAS_EFFECT | IS_ACCESS, MATRIX "load store mma a b c d "},
    {"xor", mw_ptx_logic, NULL, DISPLACES, ""},
};

/* What users call the instructions that have no row above, by a part of their names. */
static const struct {
    const char *part, *what;
} refusals[] = {{".bulk", "tensor and bulk copies"},
                {"tensormap", "tensor and bulk copies"},
                {"mbarrier", "asynchronous barriers"},
                {"cluster", "thread block clusters"},
                {"mapa", "thread block clusters"},
                {"wgmma", "warpgroup matrix instructions"},
                {"tcgen05", "tensor memory instructions"},
                {"fence.proxy", "proxy fences, which serve tensor copies and warpgroup matrix instructions,"},
                {".arrive", "barriers for part of a block"},
                {"nanosleep", "sleeps"},
                {"tex.", "textures"},
                {"tld4.", "textures"},
                {"txq.", "textures"},
                {"suld.", "surfaces"},
                {"sust.", "surfaces"},
                {"sured.", "surfaces"},
                {"suq.", "surfaces"}};

static size_t name_length(const char *opcode)
{
    return 1 + strcspn(opcode + 1, ".");
}

bool mw_has_opcode(const ptx_statement *statement, const char *name)
{
    const size_t length = name_length(statement->opcode);
    return strncmp(statement->opcode, name, length) == 0 && !name[length];
}

const instruction_kind *mw_kind_of(const ptx_statement *statement)
{
    const size_t length = name_length(statement->opcode);
    for (size_t low = 0, high = MW_COUNT(kinds); low < high;) {
        const size_t middle = (low + high) / 2;
        const int order = strncmp(kinds[middle].name, statement->opcode, length);
        if (order == 0 && !kinds[middle].name[length])
            return &kinds[middle];
        *(order < 0 ? &low : &high) = middle + (order < 0);
    }
    return NULL;
}

/* Each `word` starts after a dot. */
#define FOR_EACH_MODIFIER(word, length, statement)                                    \
    for (const char *(word) = (statement)->opcode + name_length((statement)->opcode); \
         *(word) && ((length) = strcspn(++(word), "."), true); (word) += (length))

bool mw_has(const lowering *l, const char *modifier)
{
    size_t length = 0;
    FOR_EACH_MODIFIER(word, length, l->statement)
    if (strncmp(word, modifier, length) == 0 && !modifier[length])
        return true;
    return false;
}

int mw_which(const lowering *l, const char *const *modifiers, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (modifiers[k] && mw_has(l, modifiers[k]))
            return (int)k;
    return -1;
}

ptx_space mw_state_space(const lowering *l)
{
    static const char *const names[] = {[PTX_GLOBAL] = ".global",
                                        [PTX_CONST] = ".const",
                                        [PTX_SHARED] = ".shared",
                                        [PTX_LOCAL] = ".local",
                                        [PTX_PARAM] = ".param"};
    for (ptx_space space = PTX_GLOBAL; space <= PTX_PARAM; space++)
        if (strstr(l->statement->opcode, names[space]))
            return space;
    return PTX_GENERIC;
}

unsigned mw_vector_length(const lowering *l)
{
    static const char *const lengths[] = {"v2", "v4", "v8"};
    return 1U << (mw_which(l, lengths, MW_COUNT(lengths)) + 1);
}

void mw_refuse(lowering *l, const char *what)
{
    const char *opcode = l->statement->opcode;
    char where[48] = "";
    for (size_t k = 0; !what && k < MW_COUNT(refusals); k++)
        what = strstr(opcode, refusals[k].part) ? refusals[k].what : NULL;
    mw_take_place(l);
    if (l->shows_ptx && l->b->place.file != 0)
        snprintf(where, sizeof where, ", on line %d of the PTX", l->statement->line);
    if (what)
        mw_ir_fail(l->b, "%.200s are not supported (%.100s%s)", what, opcode, where);
    else
        mw_ir_fail(l->b, "the PTX instruction %.100s is not supported%s", opcode, where);
}

void mw_take_statement(lowering *l, uint32_t frame_index, const ptx_statement *statement)
{
    size_t length = 0;
    l->frame = frame_index;
    l->statement = statement;
    l->kind = mw_kind_of(statement);
    l->type_count = 0;
    l->guard = 0;
    for (unsigned k = 0; k < MAX_TYPES; k++)
        l->types[k] = bits_type(32);
    FOR_EACH_MODIFIER(word, length, statement)
    if (l->type_count < MAX_TYPES && mw_ptx_type_named(word, length, &l->types[l->type_count]))
        l->type_count++;
}

/* A listed modifier that ends in * stands for all that start so. */
static bool is_listed(const char *list, const char *word, size_t length)
{
    for (const char *at = list + strspn(list, " "); *at; at += strspn(at, " ")) {
        const size_t size = strcspn(at, " *");
        if ((at[size] == '*' ? size <= length : size == length) && memcmp(at, word, size) == 0)
            return true;
        at += strcspn(at, " ");
    }
    return false;
}

static bool is_taken(const lowering *l)
{
    size_t length = 0;
    ptx_type type;
    if (!l->kind)
        return false;
    const bool takes_any_type =
        l->kind->lower == mw_ptx_convert || l->kind->lower == mw_ptx_mma || l->kind->lower == mw_ptx_wmma;
    FOR_EACH_MODIFIER(word, length, l->statement)
    {
        const bool is_type = mw_ptx_type_named(word, length, &type);
        if (is_type ? type.bits > 64 || (type.kind == PTX_OTHER && !takes_any_type)
                    : !is_listed(l->kind->modifiers, word, length))
            return false;
    }
    return true;
}

/* The instruction that stands for the cost of a statement that became several. */
static bool is_principal(const ir_instruction *instruction)
{
    const unsigned op = instruction->how.op;
    return op == OP_MUL || op == OP_FMA || op == OP_FCMP || op == OP_CLZ || (op >= OP_FTOF && op <= OP_POWER);
}

static void charge_once(ir_kernel *kernel, size_t first)
{
    ir_instruction *charged = NULL;
    for (ir_instruction *made = kernel->code + first; made < kernel->code + kernel->code_count; made++) {
        if (made->is_free || made->how.op <= OP_SEXT || made->how.op == OP_LOCAL_ID ||
            made->how.op == OP_GROUP_ID)
            continue;
        made->is_free = true;
        charged = charged && is_principal(charged) ? charged : made;
    }
    if (charged)
        charged->is_free = false;
}

void mw_lower_statement(lowering *l, bool ignores_guard)
{
    ir_builder *b = l->b;
    const size_t first = b->kernel->code_count;
    mw_take_place(l);
    if (!is_taken(l)) {
        mw_refuse(l, NULL);
        return;
    }
    if (l->statement->guard != PTX_NONE && !ignores_guard)
        l->guard = mw_read(l, &l->module->operands[l->statement->guard], bits_type(1));
    b->is_free = l->kind->traits & IS_ACCESS;
    (is_real(l->types[0]) && l->kind->lower_real ? l->kind->lower_real : l->kind->lower)(l);
    b->is_free = false;
    if (l->kind->traits & IS_SINGLE)
        charge_once(b->kernel, first);
}
