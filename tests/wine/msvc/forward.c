/* Runs the command in "<own path>.front" with this program's arguments appended. */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>
int wmain(void)
{
    static wchar_t line[32768];
    const wchar_t *rest = GetCommandLineW();
    for (int quoted = 0; *rest && (quoted || *rest != L' '); rest++)
        quoted ^= *rest == L'"';
    GetModuleFileNameW(0, line, 1000);
    FILE *front = _wfopen(wcscat(line, L".front"), L"r");
    if (!front || !fgetws(line, 2000, front))
        return 2;
    line[wcscspn(line, L"\r\n")] = 0;
    wcsncat(line, rest, 30000);
    STARTUPINFOW s = {.cb = sizeof s};
    PROCESS_INFORMATION p;
    DWORD status = 1;
    if (!CreateProcessW(0, line, 0, 0, TRUE, 0, 0, 0, &s, &p))
        return 2;
    WaitForSingleObject(p.hProcess, INFINITE);
    GetExitCodeProcess(p.hProcess, &status);
    return (int)status;
}
