#include "tests/support/statistics.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS_MAX = 64 };

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double quantile(double *values, int count, double share)
{
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, compare_doubles);
    double place = share * (count - 1);
    return (values[(int)floor(place)] + values[(int)ceil(place)]) / 2;
}

static double rank_of(const double *values, int count, int index)
{
    double rank = 0;
    for (int i = 0; i < count; i++)
        rank += values[i] < values[index] ? 1 : values[i] == values[index] ? 0.5 : 0;
    return rank;
}

double rank_correlation(const double *first, const double *second, int count)
{
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += pow(rank_of(first, count, i) - rank_of(second, count, i), 2);
    return 1 - 6 * squares / (count * (pow(count, 2) - 1));
}

typedef struct {
    void (*job)(void *context, int index);
    void *context;
    int count;
    atomic_int next;
} Work;

static void *work_through(void *argument)
{
    Work *work = argument;
    for (int index; (index = work->next++) < work->count;)
        work->job(work->context, index);
    return NULL;
}

void run_on_all_cores(void (*job)(void *context, int index), void *context, int count)
{
    Work work = {job, context, count};
    pthread_t threads[THREADS_MAX];
    int started = 0;
    while (started + 1 < sysconf(_SC_NPROCESSORS_ONLN) && started < THREADS_MAX &&
           pthread_create(&threads[started], NULL, work_through, &work) == 0)
        started++;
    work_through(&work);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
