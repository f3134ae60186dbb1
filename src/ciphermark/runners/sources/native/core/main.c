// Serves requests until the input ends.
#include "core.h"

#include <unistd.h>

static Status find_item(const Command *command, Bytes *item) {
    const char *name;
    List *list;
    uint64_t index = UINT64_MAX;
    TRY(name_field(command, "list", &name));
    TRY(find_list(name, &list));
    TRY(number_field(command, "index", 0, UINT64_MAX, &index));
    if (index >= list->count) return refuse(FAILED, "get needs an index below %zu", list->count);
    *item = list->items[index];
    return OK;
}

static Status find_output(const Command *command, Bytes *output) {
    Job *job;
    if (text_field(command, "list") || text_field(command, "index"))
        return refuse(FAILED, "get takes a job or an item of a list, not both");
    TRY(find_job(text_field(command, "job"), &job));
    TRY(encode_output(job->workers));
    *output = (Bytes){job->workers->message.out.data, job->workers->message.out.size};
    return OK;
}

static Status handle_get(Command *command) {
    TRY(allow_fields(command, (const char *[]){"job", "list", "index", "offset", "length", NULL}));
    Bytes whole = NO_BYTES;
    TRY(text_field(command, "job") ? find_output(command, &whole) : find_item(command, &whole));
    uint64_t offset = 0, length = UINT64_MAX;
    const char *length_text = text_field(command, "length");
    TRY(number_field(command, "offset", 0, UINT64_MAX, &offset));
    if (length_text && strcmp(length_text, "all")) TRY(number_field(command, "length", 0, UINT64_MAX, &length));
    offset = smaller(offset, whole.size);
    fprintf(replies, "ok size=%zu", whole.size);
    reply_bytes(whole.data + offset, smaller(length, whole.size - offset));
    return OK;
}

static Status handle_drop(Command *command) {
    TRY(allow_fields(command, (const char *[]){"job", "list", "all", NULL}));
    if (command->field_count != 1) return refuse(FAILED, "drop takes one of job, list and all");
    if (text_field(command, "job")) {
        Job *job;
        TRY(find_job(command->values[0], &job));
        TRY(drop_job(job));
    } else if (text_field(command, "list")) {
        List *list;
        TRY(find_list(command->values[0], &list));
        TRY(drop_list(list));
    } else {
        if (strcmp(command->values[0], "1")) return refuse(FAILED, "drop takes all=1");
        drop_jobs();
        drop_lists();
    }
    fputs("ok\n", replies);
    return OK;
}

// A handler writes its own `ok`, and writes nothing when it refuses.
static Status dispatch(Command *command) {
    static const struct {
        const char *verb;
        Status (*handle)(Command *);
    } VERBS[] = {{"run", handle_run},   {"put", handle_put},   {"get", handle_get},
                 {"open", handle_open}, {"drop", handle_drop}, {"hello", handle_hello}};
    for (size_t i = 0; i < COUNT(VERBS); i++)
        if (!strcmp(command->verb, VERBS[i].verb)) return VERBS[i].handle(command);
    return refuse(FAILED, "unknown verb '%.64s'", command->verb);
}

static void serve(void) {
    // The kernel starts each process at a random place in a stack page; this alignment undoes that for all calls below.
    _Alignas(PAGE) Command command;
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length;
    while ((length = getline(&line, &capacity, stdin)) > 0 && line[length - 1] == '\n') {
        line[--length] = '\0';
        Status status = parse_command(line, (size_t)length, &command);
        if (status == OK) status = dispatch(&command);
        skip_payload(&command);
        if (feof(stdin)) break;
        if (status != OK) reply_refusal(status);
        if (fflush(replies)) break;
    }
    free(line);
}

int main(int count, char **arguments) {
    static char reply_buffer[64 * 1024];
    bool accelerated = count == 1;
    if (!accelerated && (count > 2 || strcmp(arguments[1], "--accel-off"))) {
        fprintf(stderr, "usage: %s [--accel-off]\n", arguments[0]);
        return 2;
    }
    // Whatever a library prints goes to standard error.
    if (!(replies = fdopen(dup(STDOUT_FILENO), "w")) || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        perror("cannot take over standard output");
        return 1;
    }
    setvbuf(replies, reply_buffer, _IOFBF, sizeof reply_buffer);
    if (adapter_start(accelerated) != OK) {
        fprintf(stderr, "%s\n", last_reason());
        return 1;
    }
    serve();
    drop_jobs();
    drop_lists();
    return 0;
}
