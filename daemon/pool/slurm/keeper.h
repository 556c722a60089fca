/* A small process between the daemon and srun, which sees to it that the allocation ends when the
 * daemon lets go of the worker's stream, by choice or by dying. */
#pragma once

#define KEEPER_FLAG "--keep"

/* The main function of `spind KEEPER_FLAG srun ARGUMENTS...`; it ends as srun does. SIGTERM ends
 * the allocation without giving the worker time to leave by itself. */
int keeper_main(char **command);
