/* A seccomp filter as the program that the kernel takes. */
#pragma once

#include <glib.h>
#include <seccomp.h>

/* Releases the filter. */
GBytes *filter_program(scmp_filter_ctx filter);
