/* Preloaded, it puts the time of day AHEAD_S ahead and leaves the other clocks alone. */
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = syscall(SYS_clock_gettime, clock, now);
    if (result == 0 && clock == CLOCK_REALTIME) now->tv_sec += AHEAD_S;
    return result;
}
