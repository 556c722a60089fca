/* Turns a job's request into its reply: picks the checker, enters the sandbox where the checker
 * asks for it, and packs what comes out. docs/protocol.md gives both messages. */
#pragma once

#include "worker/job.h"

Message *perform_job(const Site *site, const Message *request);
