// Linked into each hand-in in C, C++ or Rust, so that a crash names its author's lines.
//
// A crashed process can trust neither its heap nor its other threads. So it only lists the addresses on its
// stack, and then becomes crash_lines.sh, which looks them up and ends as the bot would have ended. It is the
// same process, in the same sandbox. Nothing here runs during play.

#define _GNU_SOURCE
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

// Recursion repeats a few addresses, and all of a full stack would take a second to walk.
enum { MOST_FRAMES = 2000, MOST_ADDRESSES = 48, HEX_BYTES = 2 * sizeof(uintptr_t) + 1, PANIC_STATUS = 101 };
enum { SPARE_BYTES = 64 * 1024 };  // A second stack, for when the first has overflowed.

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));
extern const char _etext[];

static __thread struct {
    int signal, frames, count;
    uintptr_t addresses[MOST_ADDRESSES];
} trace;

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *unused) {
    int is_exact = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact), start = (uintptr_t)&__ehdr_start;
    address -= !is_exact;  // A return address may belong to the line after the call.
    int is_wanted = address >= start && address < (uintptr_t)_etext;
    if (__ehdr_start.e_type == ET_DYN) address -= start;
    for (int i = 0; i < trace.count; i++) is_wanted &= trace.addresses[i] != address;
    if (is_wanted) trace.addresses[trace.count++] = address;
    return ++trace.frames < MOST_FRAMES && trace.count < MOST_ADDRESSES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void walk_stack(void) {
    trace.frames = trace.count = 0;
    _Unwind_Backtrace(note_frame, 0);
}

// It returns only if the script cannot be started. `ending` is a signal's name, or an exit status.
static void become_script(const char *ending) {
    char program[256] = "", addresses[MOST_ADDRESSES * HEX_BYTES + 1], *next = addresses;
    for (int i = 0; i < trace.count; i++) {
        for (int digit = HEX_BYTES - 2; digit >= 0; digit--)
            *next++ = "0123456789abcdef"[trace.addresses[i] >> 4 * digit & 15];
        *next++ = ' ';
    }
    *next = 0;
    // The environment lies just above the stack, where an overrun array may have spoiled it.
    const char *arguments[] = {"sh", SCRIPT, program, ending, addresses, 0}, *environment[] = {SEARCH_PATH, 0};
    if (trace.count && readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        execve("/bin/sh", (char **)arguments, (char **)environment);
}

#ifndef RUST

// A call through a bad pointer leaves no frame to start from, so go back to the call.
static void undo_wild_call(mcontext_t *registers, uintptr_t fault) {
#if defined(__x86_64__)
    if ((uintptr_t)registers->gregs[REG_RIP] != fault) return;
    registers->gregs[REG_RIP] = *(greg_t *)registers->gregs[REG_RSP] - 1;
    registers->gregs[REG_RSP] += sizeof(greg_t);
#elif defined(__aarch64__)
    if (registers->pc == fault) registers->pc = registers->regs[30] - 4;
#endif
}

static const struct {
    int number;
    const char *name;
} fatal[] = {
    {SIGSEGV, "SEGV"}, {SIGBUS, "BUS"}, {SIGABRT, "ABRT"}, {SIGFPE, "FPE"}, {SIGILL, "ILL"}, {SIGTRAP, "TRAP"},
};
enum { FATAL_COUNT = sizeof fatal / sizeof *fatal };

static void on_signal(int number, siginfo_t *info, void *context) {
    if (!trace.signal) {  // Or the walk itself has crashed on a spoiled stack, and what it found must do.
        trace.signal = number;
        if (number == SIGSEGV && info && context)
            undo_wild_call(&((ucontext_t *)context)->uc_mcontext, (uintptr_t)info->si_addr);
        walk_stack();
    }
    for (int i = 0; i < FATAL_COUNT; i++)
        if (fatal[i].number == trace.signal) become_script(fatal[i].name);
    struct sigaction usual = {.sa_handler = SIG_DFL};
    sigaction(trace.signal, &usual, 0);
    raise(trace.signal);
}

static void watch(void) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (int i = 0; i < FATAL_COUNT; i++) sigaction(fatal[i].number, &action, 0);
}

#else  // Rust's runtime has handlers of its own, so the linker sends its panics and its aborts here instead.

_Unwind_Reason_Code __real__Unwind_RaiseException(struct _Unwind_Exception *);
void __real_abort(void);

// The stack is gone by the time that a panic ends the process. RUST_BACKTRACE would read the library's tables
// at each panic, even one that is caught, at the cost of the bot's time and memory.
_Unwind_Reason_Code __wrap__Unwind_RaiseException(struct _Unwind_Exception *panic) {
    walk_stack();
    return __real__Unwind_RaiseException(panic);
}

static void after_panic(int status, void *unused) {
    if (status == PANIC_STATUS) become_script("101");
}

void __wrap_abort(void) {
    stack_t stack;
    sigaltstack(0, &stack);
    if (!(stack.ss_flags & SS_ONSTACK) || stack.ss_size >= SPARE_BYTES) {  // Other threads' spares are too small.
        walk_stack();
        become_script("ABRT");
    }
    __real_abort();
}

static void watch(void) { on_exit(after_panic, 0); }

#endif

// It runs before any code of the bot's, whose own handlers therefore replace ours.
__attribute__((constructor(101))) static void begin(void) {
    static char spare[SPARE_BYTES];
    stack_t stack = {.ss_sp = spare, .ss_size = sizeof spare};
    sigaltstack(&stack, 0);
    watch();
}
