/* Sends GLib's g_message and g_warning to standard error, one line each. */
#pragma once

void log_start(void);
