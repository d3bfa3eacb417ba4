/* What each name stands for, in nested scopes. */
#include "base/hash.h"
#include "cuda/ptx/parser.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static uint64_t key_of(const char *name, size_t length, bool is_numbered)
{
    uint64_t key = is_numbered;
    mw_hash_bytes(&key, name, length);
    return key;
}

void mw_ptx_declare(parser *p, token name, ptx_operand meaning)
{
    if (!mw_ptx_room(p, &p->symbols, &p->symbol_capacity, p->symbol_count + 1, sizeof(symbol)))
        return;
    const uint64_t key = key_of(name.text, name.length, meaning.count > 0);
    p->symbols[p->symbol_count++] = (symbol){key, meaning, mw_id_map_get(&p->symbol_of_key, key)};
    if (!mw_id_map_put(&p->symbol_of_key, key, p->symbol_count, p->error))
        mw_ptx_fail(p, "out of memory");
}

ptx_operand mw_ptx_look_up(const parser *p, token name)
{
    const size_t plain = mw_id_map_get(&p->symbol_of_key, key_of(name.text, name.length, false));
    size_t stem = name.length;
    while (stem > 0 && isdigit((unsigned char)name.text[stem - 1]))
        stem--;
    const uint64_t number = stem < name.length ? strtoull(name.text + stem, NULL, 10) : UINT64_MAX;
    size_t numbered = mw_id_map_get(&p->symbol_of_key, key_of(name.text, stem, true));
    for (unsigned k = 0; k < PTX_MAX_NESTING && numbered > plain; k++) {
        const symbol *found = &p->symbols[numbered - 1];
        if (number < found->meaning.count)
            return (ptx_operand){.kind = PTX_REGISTER,
                                 .index = found->meaning.index + (uint32_t)number,
                                 .bits = found->meaning.bits};
        numbered = found->hidden;
    }
    /* A later label in this scope may hide an outer one, so labels wait until their scope closes. */
    return plain && p->symbols[plain - 1].meaning.kind != PTX_LABEL ? p->symbols[plain - 1].meaning
                                                                    : (ptx_operand){.kind = PTX_NAME};
}

void mw_ptx_close_scope(parser *p, size_t first_symbol, size_t first_operand)
{
    for (size_t k = first_operand; !p->failed && k < p->module->operand_count; k++) {
        ptx_operand *use = &p->module->operands[k];
        const size_t found =
            use->kind == PTX_NAME
                ? mw_id_map_get(&p->symbol_of_key, key_of(use->name, strlen(use->name), false))
                : 0;
        if (found > first_symbol && p->symbols[found - 1].meaning.kind == PTX_LABEL)
            *use = p->symbols[found - 1].meaning;
    }
    while (p->symbol_count > first_symbol) {
        const symbol *gone = &p->symbols[--p->symbol_count];
        mw_id_map_remove(&p->symbol_of_key, gone->key);
        if (gone->hidden && !mw_id_map_put(&p->symbol_of_key, gone->key, gone->hidden, p->error))
            mw_ptx_fail(p, "out of memory");
    }
}
