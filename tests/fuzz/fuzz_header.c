/* C headers. */
#include "fuzz.h"

void exercise(const struct input *input)
{
    const char *text = input->text, *crlf = with_crlf(input);
    long number = header_define(text, "CUDA_VERSION");
    ALWAYS(number >= -1 && number == header_define(crlf, "CUDA_VERSION"));
    ALWAYS(number == -1 || strstr(text, "CUDA_VERSION"));

    struct compiler_limits limits = header_compiler_limits(text);
    struct compiler_limits again = header_compiler_limits(crlf);
    ALWAYS(limits.gcc >= 0 && limits.clang >= 0 && (limits.gcc || !limits.enforced));
    ALWAYS(limits.gcc == again.gcc && limits.clang == again.clang &&
           limits.enforced == again.enforced);

    ALWAYS(header_declares_plainly(text, "sinpi") == header_declares_plainly(crlf, "sinpi"));

    struct list functions = {0};
    header_functions(input->arena, text, "cu", "CUDAAPI", &functions);
    EACH (name, functions)
        ALWAYS(str_after(name, "cu") && !strpbrk(name, SPACES "(;"));
}
