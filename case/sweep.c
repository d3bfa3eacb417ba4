#include "case/sweep.h"

#include "base/alloc.h"
#include "base/text.h"
#include "case/expression.h"
#include "case/graph.h"
#include "case/syntax.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool mw_sweep_param_parse(mw_sweep_param *param, const char *text, bool quoted, mw_error *error)
{
    char *rest = param->storage = mw_format(error, "%s", text);
    if (!rest)
        return false;
    param->is_list = *mw_find_outside(text, ",");
    for (size_t capacity = 0; rest;) {
        char *typed;
        if (!mw_next_item(&rest, &typed, error) || !mw_grow(param->items, capacity, param->item_count, error))
            return false;
        mw_sweep_item *item = &param->items[param->item_count++];
        item->range.count = 1;
        item->is_range = mw_value_range_split(typed, false, &item->range);
        item->text = item->is_range ? typed : mw_unquote(typed);
        item->quoted = quoted || item->text != typed;
        param->is_list |= item->is_range;
    }
    return true;
}

void mw_sweep_param_free(mw_sweep_param *param)
{
    free(param->storage);
    free(param->items);
}

void mw_sweep_free(mw_sweep *sweep)
{
    for (size_t k = 0; k < sweep->count; k++)
        mw_sweep_param_free(&sweep->params[k]);
    for (size_t k = 0; k < sweep->constraint_count; k++)
        free(sweep->constraints[k].expression);
    free(sweep->params);
    free(sweep->constraints);
    free(sweep->kept);
}

bool mw_sweep_constrain(mw_sweep *sweep, const char *expression, int line, mw_error *error)
{
    if (!mw_grow(sweep->constraints, sweep->constraint_capacity, sweep->constraint_count, error))
        return false;
    char *copy = mw_format(error, "%s", expression);
    if (copy)
        sweep->constraints[sweep->constraint_count++] = (mw_constraint){copy, line, 0};
    return copy != NULL;
}

void mw_sweep_locate(const mw_sweep *sweep, const mw_scope *scope, int line, const char *key, mw_error *error)
{
    if (scope && scope->to_blame)
        line = scope->to_blame->line;
    else
        mw_error_set(error, false, "%s: %s", key, error->message);
    if (line == 0)
        mw_error_set(error, true, "in your settings: %s", error->message);
    mw_error_locate(error, sweep->path, line);
}

static bool set_number(mw_variable *variable, mw_number number, mw_error *error)
{
    variable->number = number;
    if (number.is_integer)
        variable->text = mw_format(error, "%" PRId64, number.integer);
    else
        variable->text = mw_format(error, "%s", mw_number_text(number.real).text);
    return variable->text != NULL;
}

static bool set_word(mw_variable *variable, const char *word, const char *problem, mw_error *error)
{
    variable->problem = mw_format(error, "%s", problem);
    variable->text = variable->problem ? mw_format(error, "%s", word) : NULL;
    return variable->text != NULL;
}

/* What is no expression may be meant as a word: a type, a file, a kernel's name or a build option. */
static bool may_be_word(const char *text, const mw_scope *scope)
{
    if (mw_has_file_name(text) && !*mw_find_outside(text, "(*+"))
        return true;
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_-=", text[length])))
        length++;
    return scope->met_unknown_name && !text[length] && !isdigit((unsigned char)*text);
}

static bool set_graph(mw_variable *variable, const char *text, mw_scope *scope, mw_error *error)
{
    mw_graph_name name;
    return mw_graph_resolve(&text, scope, &name, error) &&
           set_word(variable, text, "rows() and nonzeros() give a graph's sizes", error);
}

static bool evaluate_value(const mw_sweep_item *item, mw_scope *scope, mw_variable *variable, mw_error *error)
{
    char *text = mw_scope_paste(scope, item->text, error);
    if (!text)
        return false;
    const mw_variable *other = mw_scope_find(scope, text, strlen(text));
    mw_number number;
    bool ok;
    scope->met_unknown_name = false;
    if (other && other->problem) {
        scope->used_varying |= other->varies;
        ok = set_word(variable, other->text, other->problem, error);
    } else if (mw_is_power_law(text)) {
        ok = set_graph(variable, text, scope, error);
    } else if (mw_evaluate(text, scope, &number, error)) {
        ok = set_number(variable, number, error);
    } else {
        ok = (item->quoted || may_be_word(text, scope)) && set_word(variable, text, error->message, error);
    }
    if (ok)
        scope->to_blame = NULL;
    free(text);
    return ok;
}

/* Leaves in *choice the position within the item. */
static const mw_sweep_item *find_item(const mw_sweep_param *param, size_t *choice)
{
    const mw_sweep_item *item = param->items;
    for (; *choice >= item->range.count; item++)
        *choice -= item->range.count;
    return item;
}

static bool evaluate_param(const mw_sweep_param *param, size_t choice, mw_scope *scope, mw_variable *variable,
                           mw_error *error)
{
    const mw_sweep_item *item = find_item(param, &choice);
    scope->used_varying = false;
    if (param->holds_words)
        return set_word(variable, item->text, "it is a name", error);
    if (!item->is_range) {
        const bool ok = evaluate_value(item, scope, variable, error);
        variable->varies = scope->used_varying || param->count > 1;
        return ok;
    }
    variable->varies = param->count > 1;
    return set_number(variable, mw_value_range_at(&item->range, choice), error);
}

static bool evaluate_bound(const char *text, mw_scope *scope, int64_t *value, mw_error *error)
{
    scope->used_varying = false;
    char *pasted = mw_scope_paste(scope, text, error);
    const bool ok = pasted && mw_evaluate_integer(pasted, scope, value, error);
    free(pasted);
    return ok && (!scope->used_varying ||
                  mw_fail(error, "a range's ends and step cannot depend on a swept parameter"));
}

static bool plan_range(mw_value_range *range, mw_scope *scope, mw_error *error)
{
    int64_t first, last, step = 1;
    return evaluate_bound(range->first_text, scope, &first, error) &&
           evaluate_bound(range->last_text, scope, &last, error) &&
           (!range->step_text || evaluate_bound(range->step_text, scope, &step, error)) &&
           mw_value_range_plan(range, mw_integer(first), mw_integer(last), mw_integer(step), error);
}

static bool plan_param(mw_sweep *sweep, mw_sweep_param *param, mw_scope *scope, mw_error *error)
{
    param->count = 0;
    for (size_t k = 0; k < param->item_count; k++) {
        if (param->items[k].is_range && !plan_range(&param->items[k].range, scope, error))
            return false;
        param->count += param->items[k].range.count;
    }
    if (param->count > MW_MAX_POINTS / sweep->combination_count)
        return mw_fail(error, "the sweep has too many points: the limit is %d", MW_MAX_POINTS);
    sweep->combination_count *= param->count;
    return true;
}

static bool open_scope(const mw_sweep *sweep, mw_scope *scope, mw_error *error)
{
    *scope =
        (mw_scope){.variables = mw_alloc(sweep->count, sizeof(mw_variable), error), .store = sweep->store};
    if (!scope->variables)
        return false;
    for (; scope->count < sweep->count; scope->count++)
        scope->variables[scope->count] =
            (mw_variable){.name = sweep->params[scope->count].name, .line = sweep->params[scope->count].line};
    return true;
}

static size_t last_with_range(const mw_sweep *sweep)
{
    size_t last = 0;
    for (size_t p = 0; p < sweep->count; p++)
        for (size_t k = 0; k < sweep->params[p].item_count; k++)
            last = sweep->params[p].items[k].is_range ? p : last;
    return last;
}

/* Which of its values a parameter has in a combination. The first parameter varies slowest. */
static size_t choice_in(const mw_sweep *sweep, size_t combination, size_t param)
{
    for (size_t later = param + 1; later < sweep->count; later++)
        combination /= sweep->params[later].count;
    return combination % sweep->params[param].count;
}

static size_t combination_of(const mw_sweep *sweep, size_t point)
{
    return sweep->kept && point < sweep->point_count ? sweep->kept[point] : point;
}

/* Sets *broken to the first constraint that does not hold, or to their number. */
static bool test_constraints(const mw_sweep *sweep, mw_scope *scope, size_t *broken, mw_error *error)
{
    for (*broken = 0; *broken < sweep->constraint_count; ++*broken) {
        const mw_constraint *constraint = &sweep->constraints[*broken];
        char *pasted = mw_scope_paste(scope, constraint->expression, error);
        mw_number value;
        const bool ok = pasted && mw_evaluate(pasted, scope, &value, error);
        free(pasted);
        if (!ok) {
            mw_sweep_locate(sweep, NULL, constraint->line, constraint->expression, error);
            return false;
        }
        if (value.real == 0)
            break;
    }
    return true;
}

/* A constraint may guard a parameter, as `b > 0` does `n / b`, so one that fails does not end this. */
static bool evaluate_what_can_be(const mw_sweep *sweep, size_t combination, mw_scope *scope)
{
    bool is_whole = true;
    mw_error ignored;
    for (size_t p = 0; p < sweep->count; p++)
        is_whole &= evaluate_param(&sweep->params[p], choice_in(sweep, combination, p), scope,
                                   &scope->variables[p], &ignored);
    return is_whole;
}

/* A point at which a constraint has no value is kept, and fails when it is used. If that is so wherever the
 * constraint is reached, the constraint itself is wrong. */
static bool apply_constraints(mw_sweep *sweep, mw_error *error)
{
    free(sweep->kept);
    sweep->point_count = 0;
    if (!(sweep->kept = mw_alloc(sweep->combination_count, sizeof *sweep->kept, error)))
        return false;
    for (size_t k = 0; k < sweep->constraint_count; k++)
        sweep->constraints[k].left_out = 0;
    size_t evaluated = 0; /* the most constraints that had a value at one point */
    size_t faulty = 0;    /* 1 + the last that had none though all parameters did */
    for (size_t combination = 0; combination < sweep->combination_count; combination++) {
        mw_scope scope;
        mw_error cause;
        size_t broken;
        if (!open_scope(sweep, &scope, error))
            return false;
        const bool is_whole = evaluate_what_can_be(sweep, combination, &scope);
        const bool is_tested = test_constraints(sweep, &scope, &broken, &cause);
        mw_scope_free(&scope);
        if (is_tested && broken < sweep->constraint_count)
            sweep->constraints[broken].left_out++;
        else
            sweep->kept[sweep->point_count++] = combination;
        evaluated = broken + is_tested > evaluated ? broken + is_tested : evaluated;
        if (!is_tested && is_whole && broken >= faulty) {
            faulty = broken + 1;
            *error = cause;
        }
    }
    return faulty <= evaluated;
}

bool mw_sweep_plan(mw_sweep *sweep, mw_error *error)
{
    /* Only what a range might use is evaluated now: --set may yet replace the rest. */
    const size_t needed = last_with_range(sweep);
    mw_scope scope;
    bool ok = open_scope(sweep, &scope, error);
    sweep->combination_count = 1;
    for (size_t p = 0; ok && p < sweep->count; p++) {
        mw_sweep_param *param = &sweep->params[p];
        ok = plan_param(sweep, param, &scope, error) &&
             (p >= needed || evaluate_param(param, 0, &scope, &scope.variables[p], error));
        if (!ok)
            mw_sweep_locate(sweep, &scope, param->line, param->name, error);
    }
    mw_scope_free(&scope);
    sweep->point_count = sweep->combination_count;
    return ok && (sweep->constraint_count == 0 || apply_constraints(sweep, error));
}

bool mw_sweep_point(const mw_sweep *sweep, size_t point, mw_scope *scope, mw_error *error)
{
    if (!open_scope(sweep, scope, error))
        return false;
    if (point >= sweep->point_count)
        return mw_fail_at(error, sweep->path, 0, "there is no point %zu among %zu", point,
                          sweep->point_count);
    for (size_t p = 0; p < sweep->count; p++) {
        const mw_sweep_param *param = &sweep->params[p];
        const size_t choice = choice_in(sweep, combination_of(sweep, point), p);
        if (!evaluate_param(param, choice, scope, &scope->variables[p], error)) {
            mw_sweep_locate(sweep, scope, param->line, param->name, error);
            return false;
        }
    }
    size_t broken;
    return test_constraints(sweep, scope, &broken, error);
}

char *mw_sweep_label(const mw_sweep *sweep, size_t point, mw_error *error)
{
    mw_scope scope;
    char *label = open_scope(sweep, &scope, error) ? mw_alloc(1, 1, error) : NULL;
    for (size_t p = 0; label && p < sweep->count; p++) {
        const mw_sweep_param *param = &sweep->params[p];
        size_t choice = choice_in(sweep, combination_of(sweep, point), p);
        mw_error ignored;
        const bool has_value = evaluate_param(param, choice, &scope, &scope.variables[p], &ignored);
        if (!param->is_list && !param->swept_in_file)
            continue;
        char *shorter = label;
        label = mw_format(error, "%s%s%s=%s", shorter, *shorter ? " " : "", param->name,
                          has_value ? scope.variables[p].text : find_item(param, &choice)->text);
        free(shorter);
    }
    mw_scope_free(&scope);
    return label;
}
