/* Libraries and archives. */
#include "fuzz.h"

void exercise(const struct input *input)
{
    struct bytes bytes = {read_input, input};
    int machine = elf_machine(&bytes);
    ALWAYS(machine >= BINARY_DAMAGED && machine <= UINT16_MAX);
    ALWAYS(input->size >= 64 || machine == BINARY_DAMAGED || machine == BINARY_OTHER);

    struct binary_facts facts = elf_read(input->arena, &bytes);
    ALWAYS(!facts.valid || str_after(input->text, "\177ELF"));
    ALWAYS(facts.needed.count <= 1024);
    EACH (name, facts.needed)
        ALWAYS(memmem(input->text, input->size, name, strlen(name)));
}
