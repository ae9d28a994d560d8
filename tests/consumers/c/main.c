#define _GNU_SOURCE
#include "../report.h"

int main(void)
{
    return report();
}
