#include "common/base/thread.h"

#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

void thread_ask_for_slice(int slice_us)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t slice_ns, deadline_ns, period_ns;
    } wish = {sizeof wish, .nice = getpriority(PRIO_PROCESS, 0),
              .slice_ns = UINT64_C(1000) * slice_us};
    syscall(SYS_sched_setattr, 0, &wish, 0);
}
