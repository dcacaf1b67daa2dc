// Preloaded into a process, makes each of its syncs take 50 ms longer, as on a busy parallel file system.
#include <sys/syscall.h>
#include <unistd.h>

static int slowly(long call, int file) {
    usleep(50000);
    return syscall(call, file);
}

extern "C" int fsync(int file) { return slowly(SYS_fsync, file); }
extern "C" int fdatasync(int file) { return slowly(SYS_fdatasync, file); }
