/* A thread that reads the daemon's messages, so that a cancellation or the daemon's death is
 * noticed while a job runs, and the daemon can send the next job ahead. */
#pragma once

#include "spind/message.h"
#include "worker/gauge.h"

typedef struct Inbox Inbox;

/* It is `remote` if the messages come through srun. It keeps the gauge's cores up to date, and
 * answers pings from it. */
Inbox *inbox_open(int fd, bool remote, Gauge *gauge);
/* Waits for the next job; NULL once the daemon is gone. */
Message *inbox_take(Inbox *inbox);
/* Writes to standard output, in turn with the answers to the daemon's pings. */
void inbox_send(Inbox *inbox, const Message *message);
/* Readable while the job last taken is cancelled. */
int inbox_cancel_fd(const Inbox *inbox);
/* Only after inbox_take has returned NULL. */
void inbox_close(Inbox *inbox);
