/* The parser's state, shared by its files. After a failure every token is the end of the text, so loops stop
 * and callers check `failed` once. */
#ifndef MEMWALL_CUDA_PTX_PARSER_H
#define MEMWALL_CUDA_PTX_PARSER_H

#include "base/id_map.h"
#include "cuda/ptx/ptx.h"

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_DIRECTIVE, TOKEN_NUMBER, TOKEN_STRING, TOKEN_MARK } token_kind;

typedef struct {
    token_kind kind;
    const char *text;
    size_t length;
    int line;
} token;

typedef struct {
    uint64_t key;
    ptx_operand meaning; /* its `count` is not 0 for numbered registers, such as %r<9> */
    size_t hidden;       /* 1 + the symbol of the same name in an outer scope, or 0 */
} symbol;

typedef struct {
    ptx_module *module;
    const char *cursor;
    int line;
    token next;
    size_t string_bytes, initial_bytes;
    size_t variable_capacity, function_capacity, statement_capacity, operand_capacity, location_capacity,
        file_capacity;

    symbol *symbols;
    size_t symbol_count, symbol_capacity;
    mw_id_map symbol_of_key, location_of_key;
    uint32_t function, location;

    bool failed;
    mw_error *error;
} parser;

/* tokens.c */
void mw_ptx_fail(parser *p, const char *format, ...) MW_PRINTF(2, 3);
void mw_ptx_unexpected(parser *p, const char *wanted);
token mw_ptx_take(parser *p);
bool mw_ptx_is(const parser *p, const char *text);
bool mw_ptx_accept(parser *p, const char *text);
void mw_ptx_expect(parser *p, const char *text);
void mw_ptx_skip_past(parser *p, const char *text);
const char *mw_ptx_keep(parser *p, token t); /* at most once for each token */
ptx_operand mw_ptx_number(parser *p);
uint64_t mw_ptx_integer(parser *p);
bool mw_ptx_room(parser *p, void *items, size_t *capacity, size_t count, size_t item_bytes);

/* symbols.c */
void mw_ptx_declare(parser *p, token name, ptx_operand meaning);
ptx_operand mw_ptx_look_up(const parser *p, token name); /* a PTX_NAME with no name if it is undeclared */
void mw_ptx_close_scope(parser *p, size_t first_symbol, size_t first_operand);

/* declarations.c: reads one if it starts here, but not its semicolon. A parameter's declares one name. */
bool mw_ptx_declaration(parser *p, bool is_parameter, ptx_operand *declared);

/* statements.c */
uint32_t mw_ptx_add_operands(parser *p, const ptx_operand *operands, size_t count);
void mw_ptx_body(parser *p, unsigned nesting);

#endif
