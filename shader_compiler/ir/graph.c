#include "graph.h"

#include <string.h>

enum { BUCKET_BITS = 18, MOST_NODES = 1 << 19 };

graph *graph_create(void)
{
    graph *g = NEW(graph, 1);
    g->buckets = NEW(node *, 1 << BUCKET_BITS);
    g->open_region = &g->stage;
    g->file = current_place.file;
    return g;
}

typedef struct operands {
    node *const *items;
    uint32_t count;
} operands;

static node *new_node(graph *g, opcode op, scalar_kind kind, uint32_t detail, operands given)
{
    if (g->nodes.count == MOST_NODES) fail_too_large();
    const operation *info = &operations[op];
    node *n = allocate(1, sizeof *n + given.count * sizeof(node *));
    *n = (node){.op = op,
                .kind = kind,
                .detail = detail,
                .id = (uint32_t)g->nodes.count,
                .line = current_place.line,
                .graph = g,
                .region = &g->stage,
                .varying = info->form == FORM_INPUT || info->form == FORM_STORED ||
                           info->form == FORM_WRITE || is_batch_call(op)};
    for (uint32_t i = 0; i < given.count; i++) {
        node *argument = given.items[i];
        n->arguments[i] = argument;
        n->varying |= argument->varying;
        if (argument->region->depth > n->region->depth) n->region = argument->region;
    }
    APPEND(g->nodes, n);
    return n;
}

static node *shared_node(graph *g, opcode op, scalar_kind kind, uint32_t detail, operands given)
{
    uint32_t hash = ((uint32_t)op + detail * 251) * 0x9E3779B1;
    for (uint32_t i = 0; i < given.count; i++)
        hash = (hash ^ hash >> 15 ^ given.items[i]->id) * 0x9E3779B1;
    node **bucket = &g->buckets[hash >> (32 - BUCKET_BITS)];
    for (node *n = *bucket; n; n = n->next_in_bucket) {
        bool same = n->op == op && n->kind == kind && n->detail == detail;
        for (uint32_t i = 0; same && i < given.count; i++)
            same = n->arguments[i] == given.items[i];
        if (same) return n;
    }
    node *n = new_node(g, op, kind, detail, given);
    n->next_in_bucket = *bucket;
    return *bucket = n;
}

static node *made_of(graph *g, opcode op, uint32_t detail, operands given)
{
    node *simpler = simplified(g, op, given.items);
    if (simpler) return simpler;
    if (op == OP_SELECT && given.count == 3)
        return shared_node(g, op, given.items[1]->kind, detail, given);
    node *n = shared_node(g, op, operations[op].result, detail, given);
    const bool plain_load = op >= OP_UNIFORM_FLOAT && op <= OP_TABLE && !n->varying;
    g->work += plain_load ? 1 : operations[op].cost;
    return n;
}

node *make(graph *g, opcode op, uint32_t detail, node *const *arguments)
{
    return made_of(g, op, detail, (operands){arguments, operations[op].argument_count});
}

node *leaf(graph *g, opcode op, uint32_t detail)
{
    return shared_node(g, op, operations[op].result, detail, (operands){0});
}

node *unary(opcode op, node *a)
{
    return with_detail(op, 0, a);
}

node *binary(opcode op, node *a, node *b)
{
    return made_of(a->graph, op, 0, (operands){(node *[]){a, b}, 2});
}

node *ternary(opcode op, node *a, node *b, node *c)
{
    return made_of(a->graph, op, 0, (operands){(node *[]){a, b, c}, 3});
}

node *with_detail(opcode op, uint32_t detail, node *a)
{
    return made_of(a->graph, op, detail, (operands){&a, 1});
}

node *constant(graph *g, scalar_kind kind, uint32_t bits)
{
    return shared_node(g, OP_CONSTANT, kind, bits, (operands){0});
}

node *number(graph *g, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return constant(g, FLOAT, bits);
}

node *integer(graph *g, int32_t value)
{
    return constant(g, INTEGER, (uint32_t)value);
}

node *truth(graph *g, bool value)
{
    return constant(g, TRUTH, value ? UINT32_MAX : 0);
}

bool has_bits(const node *n, uint32_t bits)
{
    return n->op == OP_CONSTANT && n->detail == bits;
}

float number_of(const node *n)
{
    float value;
    memcpy(&value, &n->detail, sizeof value);
    return value;
}

bool is_number(const node *n, float value)
{
    return n->op == OP_CONSTANT && number_of(n) == value;
}

node *choose(node *condition, node *if_true, node *if_false)
{
    return ternary(OP_SELECT, condition, if_true, if_false);
}

node *both(node *a, node *b)
{
    return choose(a, b, truth(a->graph, false));
}

node *either(node *a, node *b)
{
    return choose(a, truth(a->graph, true), b);
}

node *add(node *a, node *b)
{
    return binary(OP_ADD, a, b);
}

node *subtract(node *a, node *b)
{
    return binary(OP_SUBTRACT, a, b);
}

node *multiply(node *a, node *b)
{
    return binary(OP_MULTIPLY, a, b);
}

node *divide(node *a, node *b)
{
    return binary(OP_DIVIDE, a, b);
}

node *scaled(node *a, float factor)
{
    return multiply(a, number(a->graph, factor));
}

node *shifted(node *a, float term)
{
    return add(a, number(a->graph, term));
}

node *clamp_integer(node *a, int32_t low, int32_t high)
{
    node *raised = binary(OP_INT_MAX, a, integer(a->graph, low));
    return binary(OP_INT_MIN, raised, integer(a->graph, high));
}

node *table_entry(const uint32_t *words, uint32_t count, node *index)
{
    graph *g = index->graph;
    uint32_t i = 0;
    while (i < g->tables.count && (g->tables.items[i].count != count ||
                                   memcmp(g->tables.items[i].words, words, 4 * (size_t)count) != 0))
        i++;
    if (i == g->tables.count) APPEND(g->tables, (table){words, count});
    return with_detail(OP_TABLE, i, index);
}

void write_out(graph *g, opcode op, uint32_t detail, node *const *arguments)
{
    node *n =
        new_node(g, op, NO_VALUE, detail, (operands){arguments, operations[op].argument_count});
    APPEND(g->writes, n);
}

node *loop_open(graph *g)
{
    node *loop = new_node(g, OP_LOOP, TRUTH, 0, (operands){(node *[]){truth(g, false)}, 1});
    loop->region = g->open_region;
    loop->body = NEW(region, 1);
    *loop->body = (region){.loop = loop, .parent = loop->region, .depth = loop->region->depth + 1};
    g->open_region = loop->body;
    return loop;
}

void loop_close(node *loop, node *again)
{
    loop->arguments[0] = again;
    loop->graph->open_region = loop->region;
}

node *loop_carry(node *loop, node *first)
{
    node *carried =
        new_node(loop->graph, OP_CARRIED, first->kind, 0, (operands){(node *[]){first, first}, 2});
    carried->region = loop->body;
    return carried;
}

node *loop_result(node *loop, node *value, node *needed)
{
    if (value->region != loop->body) return value;
    if (value->op == OP_CARRIED && value->arguments[1] == value) return value->arguments[0];
    node *result = shared_node(loop->graph, OP_RESULT, value->kind, 0,
                               (operands){(node *[]){loop, value, needed}, 3});
    result->region = loop->region;
    return result;
}
