#include <curand.h>
#include <stdio.h>

int main(void)
{
    int version = 0;
    curandGetVersion(&version);
    printf("cuRAND %d\n", version);
    return 0;
}
