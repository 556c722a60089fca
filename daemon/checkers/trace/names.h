/* What a predicate is called in an exported model. */
#pragma once

/* Its own name if neither Promela nor pan.c has another use for it; otherwise one that starts with
 * `Is_`. No name that is kept has a capital, so the model's own names start with one. */
char *trace_name_in_model(const char *name, unsigned index);
