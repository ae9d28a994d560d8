#include <curand.h>

int curand_matches_its_headers(void)
{
    int version = 0;
    curandGetVersion(&version);
    return version == CURAND_VERSION;
}
