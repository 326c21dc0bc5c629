"""The system calls that student code may make. Every other one fails with EPERM."""

import errno
import fcntl
import os
import socket
import termios

import pyseccomp as seccomp

CLONE_THREAD = 0x10000

_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir umask
    mmap munmap mremap mprotect madvise brk mbind membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep poll ppoll select pselect6
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom sysinfo uname
    getpid gettid getppid getuid geteuid getgid getegid exit exit_group
    pipe pipe2 epoll_create1 epoll_ctl epoll_wait epoll_pwait sendto recvfrom getsockname
"""
_WRITING = "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate"
_ANSWERED = {"clone3": errno.ENOSYS, "fsync": 0, "fdatasync": 0}
# Not F_SETOWN, which aims signals at another process.
_FCNTL = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC)


def syscall_filter(may_write: bool) -> seccomp.SyscallFilter:
    """The seccomp filter, ready to be loaded in a worker."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in (_ALLOWED + (_WRITING if may_write else "")).split():
        allow(name)
    for name, number in _ANSWERED.items():
        rules.add_rule(seccomp.ERRNO(number), name)
    for command in _FCNTL:
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    # Thread pools and asyncio wake themselves through a pipe, or a pair that reaches nothing else.
    kind = seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)
    allow("socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), kind)
    allow("ioctl", seccomp.Arg(1, seccomp.EQ, termios.FIONBIO))
    rules.add_rule(
        seccomp.ERRNO(errno.ENOTTY), "ioctl", seccomp.Arg(1, seccomp.NE, termios.FIONBIO)
    )
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    allow("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # to read a limit, not to set one
    for name, flags in (("open", 1), ("openat", 2)):
        # Early Landlock lets a read-only open truncate the file.
        changing = os.O_ACCMODE | os.O_TRUNC | os.O_CREAT
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, changing, os.O_RDONLY))
        for mode in (os.O_WRONLY, os.O_RDWR) if may_write else ():
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    return rules
