/* A Windows program for the tests to run.
 *   helper with NAME=VALUE... -- COMMAND...   runs the rest of its line, as it is, with those set
 *   helper arguments ...                      prints each, and a NUL
 *   helper line | variable NAME | exit STATUS
 * Under another name it does what the file "<own path>.does" says: hang, flood, crash, leave or,
 * for any other text, print that. */
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

static void print(const wchar_t *text, int with_end)
{
    static char bytes[131072];
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
    fwrite(bytes, 1, (size_t)(size - 1 + with_end), stdout);
}

static HANDLE start(wchar_t *line)
{
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION process;
    if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &process))
        exit(125);
    return process.hProcess;
}

/* Linux would get only the status's last byte, so all of it goes to standard error. */
static int run_with(wchar_t **settings)
{
    for (; wcscmp(*settings, L"--") != 0; settings++) {
        wchar_t *value = wcschr(*settings, L'=');
        *value++ = 0;
        SetEnvironmentVariableW(*settings, *value ? value : NULL);
    }
    DWORD status;
    HANDLE process = start(wcsstr(GetCommandLineW(), L" -- ") + 4);
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    if (status > 255)
        fprintf(stderr, "status %#lx\n", status);
    return status > 255 ? 255 : (int)status;
}

static int act(const char *part, const wchar_t *own)
{
    wchar_t line[2000];
    if (!strncmp(part, "leave", 5)) { /* a child that would touch a file after 3 s */
        swprintf(line, 2000, L"\"%ls\" touch-later \"%ls.alive\"", own, own);
        start(line);
        part += 5;
    }
    if (!strcmp(part, "hang"))
        Sleep(INFINITE);
    while (!strcmp(part, "flood"))
        puts(part);
    if (!strcmp(part, "crash"))
        ExitProcess(STATUS_ACCESS_VIOLATION);
    return puts(part) < 0;
}

int wmain(int count, wchar_t **words)
{
    const wchar_t *mode = count > 1 ? words[1] : L"";
    _setmode(1, _O_BINARY);
    if (!wcscmp(mode, L"touch-later")) {
        Sleep(3000);
        return !_wfopen(words[2], L"w");
    }

    wchar_t own[1000], script[1010];
    char part[200] = {0};
    GetModuleFileNameW(NULL, own, 1000);
    FILE *file = _wfopen(wcscat(wcscpy(script, own), L".does"), L"r");
    if (file && fgets(part, sizeof part, file))
        return act(part, own);

    if (!wcscmp(mode, L"with"))
        return run_with(words + 2);
    if (!wcscmp(mode, L"exit"))
        return (int)wcstoul(words[2], NULL, 0);
    if (!wcscmp(mode, L"line"))
        print(GetCommandLineW(), 0);
    if (!wcscmp(mode, L"variable") && _wgetenv(words[2]))
        print(_wgetenv(words[2]), 0);
    for (int i = 2; !wcscmp(mode, L"arguments") && i < count; i++)
        print(words[i], 1);
    return 0;
}
