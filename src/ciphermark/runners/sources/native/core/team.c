// A job's threads. They outlive a run, so that no lap pays for a library's per-thread set-up twice, and they make
// their own library objects, which malloc then keeps apart from those of the other workers.
#include "core.h"

#include <pthread.h>

typedef struct {
    Team *team;
    size_t index;
    pthread_t thread;
} Member;

struct Team {
    pthread_mutex_t lock;
    pthread_cond_t started, finished;
    Duty *duty; // NULL tells the members to leave.
    void *context;
    uint64_t round;
    size_t size, busy;
    Status status;
    char reason[REASON_SIZE];
    Member members[];
};

static void *serve_team(void *argument) {
    const Member *member = argument;
    Team *team = member->team;
    pthread_mutex_lock(&team->lock);
    for (uint64_t done = 0;; done++) {
        while (team->round == done)
            pthread_cond_wait(&team->started, &team->lock);
        if (!team->duty) break;
        pthread_mutex_unlock(&team->lock);
        Status status = team->duty(team->context, member->index);
        pthread_mutex_lock(&team->lock);
        if (status != OK && team->status == OK) {
            team->status = status;
            snprintf(team->reason, sizeof team->reason, "%s", last_reason());
        }
        if (!--team->busy) pthread_cond_signal(&team->finished);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

Status team_new(size_t size, Team **result) {
    Team *team = *result = calloc(1, sizeof *team + size * sizeof(Member));
    if (!team) return out_of_memory();
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->started, NULL);
    pthread_cond_init(&team->finished, NULL);
    for (; team->size < size; team->size++) {
        Member *member = &team->members[team->size];
        *member = (Member){.team = team, .index = team->size};
        int error = pthread_create(&member->thread, NULL, serve_team, member);
        if (error) return refuse(FAILED, "cannot start thread %zu: %s", team->size + 1, strerror(error));
    }
    return OK;
}

Status team_run(Team *team, Duty *duty, void *context) {
    if (!team) return duty(context, 0);
    pthread_mutex_lock(&team->lock);
    team->duty = duty;
    team->context = context;
    team->status = OK;
    team->busy = duty ? team->size : 0;
    team->round++;
    pthread_cond_broadcast(&team->started);
    while (team->busy)
        pthread_cond_wait(&team->finished, &team->lock);
    pthread_mutex_unlock(&team->lock);
    return team->status == OK ? OK : refuse(team->status, "%s", team->reason);
}

void team_free(Team *team) {
    if (!team) return;
    team_run(team, NULL, NULL);
    for (size_t i = 0; i < team->size; i++)
        pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->finished);
    pthread_cond_destroy(&team->started);
    pthread_mutex_destroy(&team->lock);
    free(team);
}
