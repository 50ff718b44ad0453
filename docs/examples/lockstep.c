/* Two yards, each simulated by a process of its own, hand trains to each other in lockstep.
 *
 *     lockstep docs/examples/lockstep
 *
 * No train runs between them in less than LOOK_AHEAD, so each yard can safely play that far before it needs
 * to hear from the other. Each prints its figures, which are those of the single model `both`. */
#include <istra.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const double LOOK_AHEAD = 30; /* minutes */

/* With no `key`, it says that the round is over. */
typedef struct {
    uint64_t key;
    double planned, arrival, wagons;
} Train;

typedef struct {
    const char *model, *flow, *leaving, *entering;
} Yard;

static bool post(int line, Train train)
{
    return send(line, &train, sizeof train, MSG_NOSIGNAL) == sizeof train;
}

/* Announces each train that has set out: its arrival is known from the start of its run. */
static bool send_trains(IstraReplication *replication, Yard yard, int line)
{
    for (const IstraEvent *start; (start = istra_replication_event(replication));) {
        if (strcmp(start->operation, yard.leaving) != 0)
            continue;
        Train train = {start->job.key, start->job.planned, start->time + start->value, 0};
        for (int i = 0; i < start->job.attribute_count; i++)
            if (strcmp(start->job.attributes[i].name, "wagons") == 0)
                train.wagons = start->job.attributes[i].value;
        if (!post(line, train))
            return false;
    }
    return post(line, (Train){0});
}

static bool receive_trains(IstraReplication *replication, Yard yard, int line)
{
    for (Train train; recv(line, &train, sizeof train, MSG_WAITALL) == sizeof train;) {
        if (!train.key)
            return true;
        const IstraAttribute wagons = {"wagons", train.wagons, NULL};
        const IstraJob job = {.flow = yard.flow,
                              .planned = train.planned,
                              .key = train.key,
                              .attribute_count = 1,
                              .attributes = &wagons};
        if (!istra_replication_inject_job(replication, train.arrival, yard.entering, &job))
            return false;
    }
    return false;
}

/* The figures as CSV, or NULL. */
static char *play(IstraReplication *replication, Yard yard, int line)
{
    const double end = istra_replication_end_time(replication);
    for (int round = 1; round * LOOK_AHEAD < end; round++)
        if (!istra_replication_advance(replication, round * LOOK_AHEAD) ||
            !send_trains(replication, yard, line) || !receive_trains(replication, yard, line))
            return NULL;
    IstraResult *result = istra_replication_finish(replication);
    char *figures = result ? istra_result_csv(result, 0) : NULL;
    istra_result_free(result);
    return figures;
}

int main(int argc, char **argv)
{
    static const Yard YARDS[] = {{"east", "east.trains", "east.run", "east.receive"},
                                 {"west", "west.trains", "west.run", "west.receive"}};
    int lines[2];
    if (argc != 2 || chdir(argv[1]) != 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, lines) != 0) {
        fputs("usage: lockstep FOLDER, which holds the models east and west\n", stderr);
        return 2;
    }
    const pid_t child = fork();
    const int side = child == 0;
    close(lines[!side]);

    IstraMessages *messages = istra_messages_new();
    IstraModel *model = istra_model_load(YARDS[side].model, NULL, NULL, messages);
    IstraReplication *replication = model ? istra_replication_new(model, 1, ISTRA_START, messages) : NULL;
    char *figures = replication ? play(replication, YARDS[side], lines[side]) : NULL;
    close(lines[side]);

    int status = 0;
    if (child > 0)
        waitpid(child, &status, 0); /* so that the two do not print at once */
    const bool failed = !figures || status != 0;
    fputs(figures ? figures : "", stdout);
    for (int i = 0; i < istra_messages_count(messages); i++)
        fprintf(stderr, "%s\n", istra_message_text(messages, i));
    istra_free(figures);
    istra_replication_free(replication);
    istra_model_free(model);
    istra_messages_free(messages);
    return failed;
}
