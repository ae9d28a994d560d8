/* Libraries and archives. */
#include "fuzz.h"

static size_t read_input(const struct bytes *bytes, uint64_t offset, void *out, size_t size)
{
    const struct input *input = bytes->source;
    if (offset >= input->size)
        return 0;
    size = size < input->size - offset ? size : input->size - offset;
    memcpy(out, input->text + offset, size);
    return size;
}

void exercise(const struct input *input)
{
    struct bytes bytes = {read_input, input};
    int machine = elf_machine(&bytes);
    ALWAYS(machine >= BINARY_DAMAGED && machine <= UINT16_MAX);
    ALWAYS(input->size >= 64 || machine == BINARY_DAMAGED || machine == BINARY_OTHER);

    struct binary_facts facts = elf_read(input->arena, &bytes);
    ALWAYS(!facts.valid || str_after(input->text, "\177ELF"));
    ALWAYS(facts.needed.count <= 256);
    EACH (name, facts.needed)
        ALWAYS(memmem(input->text, input->size, name, strlen(name)));
}
