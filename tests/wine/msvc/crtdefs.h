/* Just enough of a C runtime for CUDA's headers. Not Microsoft's. */
#pragma once
#define _CRTIMP
#define _ACRTIMP
#define _DCRTIMP
#define __CRTDECL __cdecl
typedef unsigned long long size_t;
typedef unsigned long long uintptr_t;
typedef long long ptrdiff_t;
typedef long long intptr_t;
typedef long long time_t;
typedef long clock_t;
typedef char *va_list;
typedef struct _iobuf FILE;
#define NULL 0
#ifdef __cplusplus
namespace std
{
template <bool, class T = void> struct enable_if {
};
template <class T> struct enable_if<true, T> {
    typedef T type;
};
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <class T> constexpr bool is_arithmetic_v = true;
template <class A, class B> using _Common_float_type_t = double;
template <class T> T &&forward(T &);
} // namespace std
template <class T> bool signbit(T);
template <class T> bool isinf(T);
template <class T> bool isnan(T);
template <class T> bool isfinite(T);
extern "C" {
#endif
int printf(const char *, ...);
void exit(int);
int fprintf(FILE *, const char *, ...);
FILE *__iob_func(void);
#define stderr ((FILE *)((char *)__iob_func() + 96))
double _j0(double);
double _j1(double);
double _jn(int, double);
double _y0(double);
double _y1(double);
double _yn(int, double);
int atexit(void (*)(void));
unsigned short _byteswap_ushort(unsigned short);
unsigned long _byteswap_ulong(unsigned long);
unsigned long long _byteswap_uint64(unsigned long long);
#ifdef __cplusplus
}
#endif
#ifdef __cplusplus
namespace std
{
using ::fprintf;
using ::printf;
} // namespace std
#endif
