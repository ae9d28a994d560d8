/* Built into the first inputs of the fuzzers for binaries: one module of PTX, a text and a call. */
#include <stdint.h>

int puts(const char *text);
int call(void);

__attribute__((section(".nv_fatbin"), aligned(8)))
const uint32_t code[] = {0xBA55ED50, 0x100001, 48, 0, 1, 48, 0, 0, 0, 0, 0x80005, 90, 0, 0, 0, 0};

__attribute__((section(".nvFatBinSegment"))) struct {
    uint32_t magic, version;
    const void *code, *inputs;
} wrapper = {0x466243b1, 2, code, 0};

int call(void)
{
    return puts("+cuda13.0 /cudart.shm.");
}
