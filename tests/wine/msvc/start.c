/* Start-up code and the few symbols that objects built by MSVC expect. The checks are no-ops. */
typedef void (*function)(void);
#pragma section(".CRT$XCA", read)
#pragma section(".CRT$XCZ", read)
__declspec(allocate(".CRT$XCA")) const function first = 0;
__declspec(allocate(".CRT$XCZ")) const function last = 0;
int main(int, char **), __getmainargs(int *, char ***, char ***, int, int *);
void exit(int), _initterm(const function *, const function *), *_onexit(function);
int atexit(function f)
{
    return !_onexit(f);
}
void mainCRTStartup(void)
{
    int count, mode = 0;
    char **arguments, **environment;
    __getmainargs(&count, &arguments, &environment, 0, &mode);
    _initterm(&first, &last);
    exit(main(count, arguments));
}
int _fltused;
#pragma section(".tls", read, write)
#pragma section(".tls$ZZZ", read, write)
__declspec(allocate(".tls")) char _tls_start = 0;
__declspec(allocate(".tls$ZZZ")) char _tls_end = 0;
unsigned _tls_index;
const struct {
    void *start, *end, *index, *callbacks;
    int zeros, flags;
} _tls_used = {&_tls_start, &_tls_end, &_tls_index};
unsigned long long __security_cookie = 1;
__asm__(".text\n.globl __security_check_cookie\n__security_check_cookie: ret\n"
        ".globl __GSHandlerCheck\n__GSHandlerCheck: movl $1, %eax\nret\n"
        "dispatch: jmp *%rax\n.data\n.globl __guard_dispatch_icall_fptr\n"
        "__guard_dispatch_icall_fptr: .quad dispatch\n");
