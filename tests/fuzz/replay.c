/* Stands in for libFuzzer: gives each named file to the target once. */
#include "targets.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_printerr("%s\n", argv[i]);
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) input = file_read(argv[i], &error);
        g_assert_no_error(error);
        LLVMFuzzerTestOneInput(g_bytes_get_data(input, NULL), g_bytes_get_size(input));
    }
    return 0;
}
