// Knowledge is a binary trie with no one-way branches, whose nodes are counted and shared.
#include "sim/check/knowledge.h"

#include <glib.h>
#include <stdbool.h>

struct Knowledge {
    uint64_t key; // in a branch, the bits above `bit` that all its keys have
    uint64_t bit; // the one that picks the child; 0 in a leaf
    union {
        Knowledge *children[2];
        uint64_t time;
    };
    uint32_t references;
};

static Knowledge *retain(Knowledge *node)
{
    if (node)
        node->references++;
    return node;
}

static void release(Knowledge *node)
{
    if (!node || --node->references > 0)
        return;
    for (int side = 0; node->bit && side < 2; side++)
        release(node->children[side]);
    g_free(node);
}

static Knowledge *create(Knowledge contents)
{
    Knowledge *node = g_new(Knowledge, 1);
    *node = contents;
    node->references = 1;
    return node;
}

static uint64_t bits_above(uint64_t key, uint64_t bit)
{
    return key & ~(bit | (bit - 1));
}

static bool has_children(const Knowledge *node, Knowledge *const children[2])
{
    return node->bit && node->children[0] == children[0] && node->children[1] == children[1];
}

// Returns a new reference: to one of the arguments, whenever that holds the other.
static Knowledge *unite(Knowledge *a, Knowledge *b)
{
    if (a == b || !a || !b)
        return retain(a ? a : b);
    if (a->bit < b->bit)
        return unite(b, a);
    if (!a->bit && a->key == b->key)
        return retain(a->time > b->time ? a : b);

    Knowledge *children[2];
    if (!a->bit || bits_above(b->key, a->bit) != a->key) {
        const uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(a->key ^ b->key));
        const bool side = a->key & bit;
        return create((Knowledge){.key = bits_above(a->key, bit),
                                  .bit = bit,
                                  .children = {retain(side ? b : a), retain(side ? a : b)}});
    }
    for (int side = 0; side < 2; side++) {
        Knowledge *below = side == ((b->key & a->bit) != 0) ? b : NULL;
        children[side] = unite(a->children[side], a->bit == b->bit ? b->children[side] : below);
    }
    Knowledge *same = has_children(b, children) ? b : has_children(a, children) ? a : NULL;
    if (!same)
        return create(
            (Knowledge){.key = a->key, .bit = a->bit, .children = {children[0], children[1]}});
    children[0]->references--;
    children[1]->references--;
    return retain(same);
}

uint64_t knowledge_time(const Knowledge *knowledge, uint64_t key)
{
    while (knowledge && knowledge->bit)
        knowledge = knowledge->children[(key & knowledge->bit) != 0];
    return knowledge && knowledge->key == key ? knowledge->time : 0;
}

void knowledge_add(Knowledge **knowledge, uint64_t key, uint64_t time)
{
    if (knowledge_time(*knowledge, key) >= time)
        return;
    Knowledge *leaf = create((Knowledge){.key = key, .time = time});
    knowledge_join(knowledge, leaf);
    release(leaf);
}

void knowledge_join(Knowledge **knowledge, Knowledge *other)
{
    Knowledge *united = unite(*knowledge, other);
    release(*knowledge);
    *knowledge = united;
}

void knowledge_set(Knowledge **knowledge, Knowledge *other)
{
    retain(other);
    release(*knowledge);
    *knowledge = other;
}
