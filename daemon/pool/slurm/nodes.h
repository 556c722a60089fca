/* What is known of the nodes on which workers have landed. It does no I/O. */
#pragma once

#include "pool/seat.h"

typedef struct Nodes Nodes;

Nodes *nodes_new(void);
void nodes_free(Nodes *nodes);

/* The memory that all workers on the node share. It lasts as long as `nodes`. */
Machine *nodes_machine(Nodes *nodes, const char *name);

/* Whether the node has passed its examination with exactly these tools. */
bool nodes_is_proven(Nodes *nodes, const char *name, const cJSON *tools);
void nodes_approve(Nodes *nodes, const char *name, const cJSON *tools);
/* Leaves the node alone for an hour, in which it may be mended. */
void nodes_reject(Nodes *nodes, const char *name, const char *cause, gint64 now_us);

/* The names of the rejected nodes, with commas between them. */
char *nodes_excluded(Nodes *nodes, gint64 now_us);
/* Appends {"node", "cause"} for each rejected node. */
void nodes_describe_unfit(Nodes *nodes, gint64 now_us, cJSON *list);
