#include "pool/slurm/nodes.h"

#define EXCLUSION_US G_TIME_SPAN_HOUR

typedef struct {
    char *name;
    Machine machine;
    cJSON *proven_tools;
    char *cause;
    gint64 excluded_until_us;
} Node;

struct Nodes {
    GPtrArray *all;
};

static void node_free(void *data)
{
    Node *node = data;
    cJSON_Delete(node->proven_tools);
    g_free(node->name);
    g_free(node->cause);
    g_free(node);
}

Nodes *nodes_new(void)
{
    Nodes *nodes = g_new(Nodes, 1);
    nodes->all = g_ptr_array_new_with_free_func(node_free);
    return nodes;
}

void nodes_free(Nodes *nodes)
{
    g_ptr_array_unref(nodes->all);
    g_free(nodes);
}

static Node *node_named(Nodes *nodes, const char *name)
{
    for (guint i = 0; i < nodes->all->len; i++)
        if (g_strcmp0(((Node *)nodes->all->pdata[i])->name, name) == 0)
            return nodes->all->pdata[i];
    Node *node = g_new0(Node, 1);
    node->name = g_strdup(name);
    g_ptr_array_add(nodes->all, node);
    return node;
}

Machine *nodes_machine(Nodes *nodes, const char *name)
{
    return &node_named(nodes, name)->machine;
}

bool nodes_is_proven(Nodes *nodes, const char *name, const cJSON *tools)
{
    return cJSON_Compare(node_named(nodes, name)->proven_tools, tools, true);
}

void nodes_approve(Nodes *nodes, const char *name, const cJSON *tools)
{
    Node *node = node_named(nodes, name);
    cJSON_Delete(node->proven_tools);
    node->proven_tools = cJSON_Duplicate(tools, true);
}

void nodes_reject(Nodes *nodes, const char *name, const char *cause, gint64 now_us)
{
    Node *node = node_named(nodes, name);
    g_clear_pointer(&node->proven_tools, cJSON_Delete);
    g_free(node->cause);
    node->cause = g_strdup(cause);
    node->excluded_until_us = now_us + EXCLUSION_US;
}

char *nodes_excluded(Nodes *nodes, gint64 now_us)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < nodes->all->len; i++) {
        const Node *node = nodes->all->pdata[i];
        if (now_us < node->excluded_until_us)
            g_string_append_printf(names, "%s%s", names->len ? "," : "", node->name);
    }
    return g_string_free(names, false);
}

void nodes_describe_unfit(Nodes *nodes, gint64 now_us, cJSON *list)
{
    for (guint i = 0; i < nodes->all->len; i++) {
        const Node *node = nodes->all->pdata[i];
        if (now_us >= node->excluded_until_us)
            continue;
        cJSON *entry = json_append_object(list);
        json_set_text(entry, "node", node->name);
        json_set_text(entry, "cause", node->cause);
    }
}
