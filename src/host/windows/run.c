/* A child runs in a job, so that whatever it starts is ended with it. */
#include "host/windows/win32.h"

static HANDLE new_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

/* The child inherits these two handles alone: a caller's other threads may have pipes open too. */
static DWORD start(const wchar_t *program, wchar_t *line, wchar_t *environment, HANDLE output,
                   PROCESS_INFORMATION *process)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE handles[] = {CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                    &inherited, OPEN_EXISTING, 0, NULL),
                        output};
    max_align_t room[16];
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = handles[0],
                                              .hStdOutput = output,
                                              .hStdError = output},
                              .lpAttributeList = (void *)room};
    DWORD flags = CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT |
                  EXTENDED_STARTUPINFO_PRESENT;
    bool started =
        SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &(SIZE_T){sizeof room}) &&
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  handles, sizeof handles, NULL, NULL) &&
        CreateProcessW(program, line, NULL, NULL, TRUE, flags, environment, NULL,
                       &startup.StartupInfo, process);
    DWORD error = started ? 0 : GetLastError();
    CloseHandle(handles[0]);
    return error;
}

struct child run_start(struct host *host, const char *const *argv)
{
    struct arena *arena = host->arena;
    if (host->inspected)
        return (struct child){.problem = "is not run under --inspect-root"};
    host_buffer(host); /* nothing may fail between here and the child's end */
    host_trace(host, "running %s %s", argv[0], str_or(argv[1], ""));

    struct list words = list_of(arena, command_word(arena, path_for_windows(arena, argv[0])));
    EACH_IN (word, argv + 1)
        list_add(arena, &words, command_word(arena, word));
    wchar_t *line = wide_text(arena, list_join(arena, words, " ")), buffer[WIDE_LIMIT];
    wchar_t *environment = environment_block(arena, host->environment);

    HANDLE pipe, output;
    PROCESS_INFORMATION process = {0};
    DWORD error = CreatePipe(&pipe, &output, NULL, 65536) ? 0 : GetLastError();
    if (!error) {
        error = start(wide_path(argv[0], buffer), line, environment, output, &process);
        CloseHandle(output);
        if (error)
            CloseHandle(pipe);
    }
    if (error)
        return (struct child){
            .problem = str_format(arena, "cannot be run (%s)", error_text(arena, error))};

    HANDLE job = new_job();
    AssignProcessToJobObject(job, process.hProcess);
    ResumeThread(process.hThread);
    CloseHandle(process.hThread);
    return (struct child){HandleToLong(process.hProcess), HandleToLong(pipe), HandleToLong(job),
                          NULL};
}

void run_end(void *running)
{
    struct child *child = running;
    if (!child->id)
        return;
    HANDLE process = LongToHandle(child->id);
    TerminateJobObject(LongToHandle(child->job), 1);
    TerminateProcess(process, 1);
    WaitForSingleObject(process, 1000);
    CloseHandle(LongToHandle(child->job));
    CloseHandle(LongToHandle(child->pipe));
    CloseHandle(process);
    child->id = 0;
}

static bool is_interrupted(const struct host *host)
{
    return host->interrupted && *host->interrupted;
}

/* Reads until the child ends: the end of the pipe may come earlier, or never. */
static bool collect(struct host *host, const struct child *child, ULONGLONG deadline)
{
    HANDLE pipe = LongToHandle(child->pipe), process = LongToHandle(child->id);
    DWORD length = 0;
    while (length < READ_LIMIT && GetTickCount64() < deadline && !is_interrupted(host)) {
        bool ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
        DWORD count = 0;
        if (PeekNamedPipe(pipe, NULL, 0, NULL, &count, NULL) && count &&
            ReadFile(pipe, host->buffer + length, READ_LIMIT - length, &count, NULL))
            host->buffer[length += count] = '\0';
        else if (ended)
            return true;
        else
            WaitForSingleObject(process, 5);
    }
    return false;
}

struct output run_finish(struct host *host, struct child *running, int seconds)
{
    struct arena *arena = host->arena;
    struct output output = {.text = host_buffer(host), .problem = running->problem};
    *host->buffer = '\0';
    if (output.problem)
        return output;

    DWORD status = 0;
    ULONGLONG deadline = GetTickCount64() + 1000 * (ULONGLONG)seconds;
    bool ended = collect(host, running, deadline);
    GetExitCodeProcess(LongToHandle(running->id), &status);
    run_end(running);
    if (is_interrupted(host))
        arena_fail(arena, CUDAPROBE_NOT_FOUND, "interrupted");

    output.status = (int)status;
    if (!ended && GetTickCount64() >= deadline)
        output.problem = str_format(arena, "gave no answer in %d seconds", seconds);
    else if (!ended)
        output.problem = str_format(arena, "printed more than %d KiB", READ_LIMIT / 1024);
    else if (status >> 28 == 0xc) /* the system ended it, as for a crash or a missing DLL */
        output.problem = str_format(arena, "was ended with the status 0x%lX", status);
    return output;
}

struct output run_capture(struct host *host, const char *const *argv, int seconds)
{
    struct child child = run_start(host, argv);
    return run_finish(host, &child, seconds);
}
