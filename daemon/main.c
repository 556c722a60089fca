#include "checkers/perform.h"
#include "worker/sandbox.h"
#include "worker/worker.h"

#include <locale.h>
#include <string.h>

int main(int argc, char **argv)
{
    /* So that ? in a --test pattern matches a character, not a byte. */
    setlocale(LC_CTYPE, "C.UTF-8");
    if (argc == 2 && strcmp(argv[1], WORKER_FLAG) == 0)
        return worker_main();
    if (argc == 2 && strcmp(argv[1], SANDBOX_FLAG) == 0)
        return sandbox_main(perform_job);
    return EXIT_FAILURE;
}
