/* Precedence climbing over C's operators. Each function returns a node, or 0 after filling the error. */
#include "case/expression.h"

#include "base/alloc.h"
#include "base/text.h"
#include "case/graph.h"
#include "case/syntax.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *at;
    mw_scope *scope;
    mw_program *program;
    bool is_contents;
    uint64_t random_key;
    unsigned depth;
    mw_error *error;
} parser;

/* An operator or a function. */
typedef struct {
    const char *name;
    mw_opcode on_integers, on_reals;
    unsigned rank; /* an operator's precedence; a function's number of arguments */
} operation;

/* Longer names come before their prefixes. && and || have no operation, and > and >= swap their operands. */
static const operation operators[] = {
    {"||", MW_OP_NONE, MW_OP_NONE, 1},
    {"&&", MW_OP_NONE, MW_OP_NONE, 2},
    {"|", MW_OP_bit_or, MW_OP_NONE, 3},
    {"^", MW_OP_bit_xor, MW_OP_NONE, 4},
    {"&", MW_OP_bit_and, MW_OP_NONE, 5},
    {"==", MW_OP_equal, MW_OP_real_equal, 6},
    {"!=", MW_OP_not_equal, MW_OP_real_not_equal, 6},
    {"<<", MW_OP_shift_left, MW_OP_NONE, 8},
    {">>", MW_OP_shift_right, MW_OP_NONE, 8},
    {"<=", MW_OP_less_equal, MW_OP_real_less_equal, 7},
    {">=", MW_OP_less_equal, MW_OP_real_less_equal, 7},
    {"<", MW_OP_less, MW_OP_real_less, 7},
    {">", MW_OP_less, MW_OP_real_less, 7},
    {"+", MW_OP_add, MW_OP_real_add, 9},
    {"-", MW_OP_subtract, MW_OP_real_subtract, 9},
    {"*", MW_OP_multiply, MW_OP_real_multiply, 10},
    {"/", MW_OP_divide, MW_OP_real_divide, 10},
    {"%", MW_OP_remainder, MW_OP_NONE, 10},
};

static const operation functions[] = {
    {"min", MW_OP_min, MW_OP_real_min, 2},
    {"max", MW_OP_max, MW_OP_real_max, 2},
    {"abs", MW_OP_abs, MW_OP_real_abs, 1},
    {"sqrt", MW_OP_NONE, MW_OP_real_sqrt, 1},
    {"floor", MW_OP_NONE, MW_OP_floor, 1},
    {"ceil", MW_OP_NONE, MW_OP_ceil, 1},
    {"log2", MW_OP_log2, MW_OP_NONE, 1},
    {"round_up", MW_OP_round_up, MW_OP_NONE, 2},
    {"hash", MW_OP_hash, MW_OP_NONE, 1},
    {"shuffle", MW_OP_shuffle, MW_OP_NONE, 2},
    {"random", MW_OP_random, MW_OP_real_random, 1},
};

static mw_node_id parse_conditional(parser *p);

static void skip_spaces(parser *p)
{
    while (isspace((unsigned char)*p->at))
        p->at++;
}

static bool accept(parser *p, char c)
{
    skip_spaces(p);
    const bool found = *p->at == c;
    p->at += found;
    return found;
}

static bool fail_expected(parser *p, const char *what)
{
    if (!*p->at)
        return mw_fail(p->error, "expected %s at the end of the expression", what);
    return mw_fail(p->error, "expected %s before '%.30s'", what, p->at);
}

static bool is_real(const parser *p, mw_node_id id)
{
    return id && p->program->nodes[id].is_real;
}

static mw_node_id integer_node(parser *p, int64_t value)
{
    return mw_program_constant(p->program, mw_integer(value), p->error);
}

static mw_node_id as_real(parser *p, mw_node_id id)
{
    return is_real(p, id) ? id : mw_program_add(p->program, MW_OP_to_real, id, 0, 0, p->error);
}

static mw_node_id as_integer(parser *p, mw_node_id id, const char *user)
{
    if (!is_real(p, id))
        return id;
    const mw_node *node = &p->program->nodes[id];
    int64_t value;
    if (node->opcode == MW_OP_CONSTANT && mw_number_to_integer(node->constant, &value, p->error))
        return integer_node(p, value);
    return mw_fail(p->error, "'%s' needs whole numbers; floor() or ceil() gives one", user);
}

/* Converts the operands as C would. `b` is 0 for a function of one argument. */
static mw_node_id apply(parser *p, const operation *op, mw_node_id a, mw_node_id b)
{
    const bool on_reals = op->on_reals && (!op->on_integers || is_real(p, a) || is_real(p, b));
    mw_node_id operands[] = {a, b};
    for (size_t k = 0; k < (b ? 2 : 1); k++) {
        operands[k] = on_reals ? as_real(p, operands[k]) : as_integer(p, operands[k], op->name);
        if (!operands[k])
            return 0;
    }
    return mw_program_add(p->program, on_reals ? op->on_reals : op->on_integers, operands[0], operands[1], 0,
                          p->error);
}

static const operation *find_operator(const char *text)
{
    for (size_t k = 0; k < MW_COUNT(operators); k++)
        if (strncmp(text, operators[k].name, strlen(operators[k].name)) == 0)
            return &operators[k];
    return NULL;
}

/* The unary operators and C's truth are all of the form `constant OPERATOR a`. */
static mw_node_id apply_to_constant(parser *p, int64_t constant, const char *name, mw_node_id a)
{
    const mw_node_id left = a ? integer_node(p, constant) : 0;
    return left ? apply(p, find_operator(name), left, a) : 0;
}

static mw_node_id choose(parser *p, mw_node_id condition, mw_node_id a, mw_node_id b)
{
    if (is_real(p, condition))
        condition = apply_to_constant(p, 0, "!=", condition);
    if (a && b && is_real(p, a) != is_real(p, b)) {
        a = as_real(p, a);
        b = as_real(p, b);
    }
    return condition && a && b ? mw_program_add(p->program, MW_OP_SELECT, condition, a, b, p->error) : 0;
}

static mw_node_id combine(parser *p, const operation *op, mw_node_id a, mw_node_id b)
{
    if (op->on_integers)
        return op->name[0] == '>' && op->name[1] != '>' ? apply(p, op, b, a) : apply(p, op, a, b);
    const bool is_or = op->name[0] == '|';
    const mw_node_id settled = integer_node(p, is_or), second = apply_to_constant(p, 0, "!=", b);
    return is_or ? choose(p, a, settled, second) : choose(p, a, second, settled);
}

static mw_node_id apply_random(parser *p, const operation *op, mw_node_id limit)
{
    if (!p->is_contents)
        return mw_fail(p->error, "random() is only for a buffer's contents, after 'of'");
    const mw_node_id bits = mw_program_random_bits(p->program, p->random_key++, p->error);
    return bits ? mw_program_add(p->program, is_real(p, limit) ? op->on_reals : op->on_integers, bits, limit,
                                 0, p->error)
                : 0;
}

static mw_node_id parse_arguments(parser *p, const operation *op)
{
    const bool takes_more = op->on_integers == MW_OP_min || op->on_integers == MW_OP_max;
    mw_node_id result = parse_conditional(p);
    unsigned count = 1;
    for (; result && (count < op->rank || takes_more) && accept(p, ','); count++) {
        const mw_node_id next = parse_conditional(p);
        result = next ? apply(p, op, result, next) : 0;
    }
    if (!result)
        return 0;
    if (count < op->rank || accept(p, ','))
        return mw_fail(p->error, "%s() takes %s", op->name, op->rank == 1 ? "one argument" : "two arguments");
    if (!accept(p, ')'))
        return fail_expected(p, "')'");
    if (op->on_integers == MW_OP_random)
        return apply_random(p, op, result);
    const bool is_whole_already =
        !is_real(p, result) && (op->on_reals == MW_OP_floor || op->on_reals == MW_OP_ceil);
    return op->rank == 2 || is_whole_already ? result : apply(p, op, result, 0);
}

static mw_node_id parse_zipf(parser *p)
{
    if (!p->is_contents)
        return mw_fail(p->error, "zipf() is only for a buffer's contents, after 'of'");
    mw_node_id operands[2];
    for (size_t k = 0; k < MW_COUNT(operands); k++) {
        const mw_node_id operand = parse_conditional(p);
        operands[k] = !operand ? 0 : k == 0 ? as_integer(p, operand, "zipf") : as_real(p, operand);
        if (!operands[k])
            return 0;
        if (!accept(p, k == 0 ? ',' : ')'))
            return mw_fail(p->error, "zipf() takes a count and an exponent, as in zipf(n, 1.1)");
    }
    const mw_node_id bits = mw_program_random_bits(p->program, p->random_key++, p->error);
    return bits ? mw_program_add(p->program, MW_OP_ZIPF, bits, operands[0], operands[1], p->error) : 0;
}

/* The argument of sizeof() or rows(): a type, a file, or a parameter that names one. */
static char *parse_word_argument(parser *p)
{
    const char *close = mw_find_outside(p->at, ")");
    char *copy = *close ? mw_format(p->error, "%.*s", (int)(close - p->at), p->at) : NULL;
    p->at = close;
    if (!copy || !accept(p, ')')) {
        fail_expected(p, "')'");
        free(copy);
        return NULL;
    }
    const char *word = mw_unquote(copy);
    if (mw_scope_find(p->scope, word, strlen(word))) {
        const mw_variable *variable = mw_scope_use(p->scope, word, strlen(word), p->error);
        word = variable ? variable->text : NULL;
    }
    mw_graph_name graph;
    char *result =
        word && mw_graph_resolve(&word, p->scope, &graph, p->error) ? mw_format(p->error, "%s", word) : NULL;
    free(copy);
    return result;
}

/* `extent` is MW_EXTENT_COUNT for sizeof(). */
static mw_node_id parse_size_of(parser *p, mw_extent extent)
{
    char *word = parse_word_argument(p);
    if (!word)
        return 0;
    uint64_t size = 0;
    mw_type type;
    bool ok = true;
    if (extent != MW_EXTENT_COUNT)
        ok = mw_store_extent(p->scope->store, word, extent, &size, p->error);
    else if (mw_type_parse(word, &type))
        size = mw_type_bytes(type);
    else
        ok = mw_fail(p->error, "sizeof() takes an OpenCL type such as float4, not '%.60s'", word);
    free(word);
    return ok ? integer_node(p, (int64_t)size) : 0;
}

static mw_node_id parse_call(parser *p, const char *start, size_t length)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)length, start);
    if (strcmp(name, "zipf") == 0)
        return parse_zipf(p);
    if (strcmp(name, MW_POWER_LAW) == 0)
        return mw_fail(p->error, "%s() is a graph, not a number: rows() and nonzeros() give its sizes", name);
    const char *known[MW_COUNT(functions) + MW_EXTENT_COUNT + 2];
    size_t count = 0;
    for (; count <= MW_EXTENT_COUNT; count++) {
        known[count] = count < MW_EXTENT_COUNT ? mw_extent_names[count] : "sizeof";
        if (strcmp(name, known[count]) == 0)
            return parse_size_of(p, (mw_extent)count);
    }
    for (size_t k = 0; k < MW_COUNT(functions); k++) {
        known[count++] = functions[k].name;
        if (strcmp(name, functions[k].name) == 0)
            return parse_arguments(p, &functions[k]);
    }
    known[count++] = "zipf";
    (void)mw_fail(p->error, "unknown function '%s'", name);
    mw_suggest(name, known, count, p->error);
    return 0;
}

static mw_node_id parse_element(parser *p, const char *start, size_t length)
{
    char *name = mw_format(p->error, "%.*s", (int)length, start);
    const mw_contents *buffer = name ? mw_scope_buffer(p->scope, name, p->error) : NULL;
    free(name);
    mw_node_id index = buffer ? parse_conditional(p) : 0;
    if (index && !accept(p, ']'))
        return fail_expected(p, "']'");
    index = as_integer(p, index, "[]");
    return index ? mw_program_element(p->program, buffer, index, p->error) : 0;
}

static mw_node_id parse_name(parser *p, size_t length)
{
    const char *name = p->at;
    p->at += length;
    if (accept(p, '('))
        return parse_call(p, name, length);
    if (accept(p, '['))
        return parse_element(p, name, length);
    if (p->is_contents && length == 1 && *name == 'i') {
        if (mw_scope_find(p->scope, name, length))
            return mw_fail(p->error,
                           "after 'of', i is the element's index: give the parameter i another name");
        return mw_program_add(p->program, MW_OP_INDEX, 0, 0, 0, p->error);
    }
    const mw_variable *variable = mw_scope_use(p->scope, name, length, p->error);
    if (!variable)
        return 0;
    if (!variable->problem)
        return mw_program_constant(p->program, variable->number, p->error);
    p->scope->to_blame = variable;
    return mw_fail(p->error, "'%s' is used as a number, but is '%.60s': %s", variable->name, variable->text,
                   variable->problem);
}

static mw_node_id parse_number(parser *p)
{
    /* Exclusive or would make 2^20 come out as 22. */
    const bool is_power_of_two = strncmp(p->at, "2^", 2) == 0 && strspn(p->at + 2, "0123456789") == 2;
    if (is_power_of_two || (strncmp(p->at, "10^", 3) == 0 && p->at[3] >= '6' && p->at[3] <= '9'))
        return mw_fail(
            p->error,
            "^ is C's exclusive or: for a power write 1 << 20 or 1e6, or else put spaces around it");
    mw_number number;
    return mw_scan_number(&p->at, &number, p->error) ? mw_program_constant(p->program, number, p->error) : 0;
}

static mw_node_id parse_primary(parser *p)
{
    if (accept(p, '(')) {
        const mw_node_id inner = parse_conditional(p);
        return !inner || accept(p, ')') ? inner : fail_expected(p, "')'");
    }
    if (isdigit((unsigned char)p->at[*p->at == '.']))
        return parse_number(p);
    const size_t length = mw_name_length(p->at);
    return length ? parse_name(p, length) : fail_expected(p, "a number or a name");
}

static mw_node_id parse_nested(parser *p, mw_node_id (*parse)(parser *))
{
    if (p->depth == MW_MAX_EXPRESSION_DEPTH)
        return mw_fail(p->error, "the expression is nested over %d deep", MW_MAX_EXPRESSION_DEPTH);
    p->depth++;
    const mw_node_id result = parse(p);
    p->depth--;
    return result;
}

static mw_node_id parse_unary(parser *p)
{
    if (accept(p, '+'))
        return parse_nested(p, parse_unary);
    if (accept(p, '-'))
        return apply_to_constant(p, -1, "*", parse_nested(p, parse_unary));
    if (accept(p, '~'))
        return apply_to_constant(p, -1, "^", parse_nested(p, parse_unary));
    if (accept(p, '!'))
        return apply_to_constant(p, 0, "==", parse_nested(p, parse_unary));
    return parse_nested(p, parse_primary);
}

static mw_node_id parse_binary(parser *p, unsigned lowest_rank)
{
    mw_node_id left = parse_unary(p);
    while (left) {
        skip_spaces(p);
        const operation *op = find_operator(p->at);
        if (!op || op->rank < lowest_rank)
            break;
        p->at += strlen(op->name);
        const mw_node_id right = parse_binary(p, op->rank + 1);
        left = right ? combine(p, op, left, right) : 0;
    }
    return left;
}

static mw_node_id parse_conditional(parser *p)
{
    const mw_node_id condition = parse_binary(p, 1);
    if (!condition || !accept(p, '?'))
        return condition;
    const mw_node_id chosen = parse_nested(p, parse_conditional);
    if (!chosen)
        return 0;
    return accept(p, ':') ? choose(p, condition, chosen, parse_nested(p, parse_conditional))
                          : fail_expected(p, "':'");
}

static bool parse_all(parser *p)
{
    p->program->root = parse_conditional(p);
    if (!p->program->root)
        return false;
    if (accept(p, ',') || strncmp(p->at, "..", 2) == 0)
        return mw_fail(p->error,
                       "one value is needed here: sweeps go under [params], and decimals take a point");
    return !*p->at || fail_expected(p, "an operator");
}

bool mw_evaluate(const char *text, mw_scope *scope, mw_number *value, mw_error *error)
{
    mw_program program = {0};
    const bool ok = parse_all(&(parser){.at = text, .scope = scope, .program = &program, .error = error}) &&
                    mw_program_value(&program, value, error);
    mw_program_free(&program);
    return ok;
}

bool mw_evaluate_integer(const char *text, mw_scope *scope, int64_t *value, mw_error *error)
{
    mw_number number;
    return mw_evaluate(text, scope, &number, error) && mw_number_to_integer(number, value, error);
}

bool mw_compile_contents(const char *text, mw_scope *scope, uint64_t key, mw_program *program,
                         mw_error *error)
{
    return parse_all(&(parser){text, scope, program, true, key, 0, error});
}
