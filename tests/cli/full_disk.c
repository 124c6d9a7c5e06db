/* Preloaded into `motes`, this fills the disk under its drafts and nothing else. A limit on the
 * size of files would also reach drivers that keep their memory in one. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_full(int file) {
    char link[32];
    char path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) < 0 || !strstr(path, "/.motes-")) {
        return 0;
    }
    errno = ENOSPC;
    return 1;
}

ssize_t write(int file, const void *bytes, size_t count) {
    return is_full(file) ? -1 : syscall(SYS_write, file, bytes, count);
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    return is_full(fileno(stream)) ? 0 : fwrite_unlocked(items, size, count, stream);
}
