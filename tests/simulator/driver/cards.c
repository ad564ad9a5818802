/* The cards that the simulator can pose as, and which of them the environment asks for. */
#include "config.h"

#include "driver.h"

#include <unistd.h>

#define MIB(count) (UINT64_C(count) << 20)

static const struct card models[] = {{"v100", "Simulated V100", 70, 80, 2048, 96, MIB(16144)},
                                     {"t4", "Simulated T4", 75, 40, 1024, 64, MIB(14912)},
                                     {"a100", "Simulated A100", 80, 108, 2048, 163, MIB(40326)},
                                     {"h100", "Simulated H100", 90, 132, 2048, 227, MIB(80994)}};

struct card cards[MAX_CARDS];
int card_count;
bool has_started;

uint64_t setting(const char *variable, uint64_t otherwise)
{
    const char *text = getenv(variable);
    char *end;
    if (!text || !*text)
        return otherwise;
    const uint64_t value = strtoull(text, &end, 10);
    if (*end || *text < '0' || *text > '9') {
        complain("%s=%s is not a number", variable, text);
        exit(EXIT_FAILURE);
    }
    return value;
}

static struct card model_named(const char *key, size_t length)
{
    for (size_t i = 0; i < COUNT(models); i++)
        if (strlen(models[i].key) == length && strncmp(key, models[i].key, length) == 0)
            return models[i];
    complain("SIMULATE_GPU names '%.*s', which is not v100, t4, a100 or h100", (int)length, key);
    exit(EXIT_FAILURE);
}

static int read_installed(struct card *installed)
{
    const char *list = getenv("SIMULATE_GPU");
    int count = 0;
    for (list = list && *list ? list : "h100"; *list && count < MAX_CARDS; list += *list == ',') {
        const size_t length = strcspn(list, ",");
        struct card *card = &installed[count++];
        *card = model_named(list, length);
        card->memory = setting("SIMULATE_MIB", card->memory >> 20) << 20;
        list += length;
    }
    return count;
}

/* As for a real driver, the list of visible cards ends at the first entry that names none. */
static void *idle(void *unused)
{
    for (;;)
        pause();
    return unused;
}

void start_idle_thread(void)
{
    pthread_t thread;
    if (getenv("SIMULATE_THREADS") && pthread_create(&thread, NULL, idle, NULL) == 0)
        pthread_detach(thread);
}

int start_driver(void)
{
    struct card installed[MAX_CARDS];
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (has_started)
        return SUCCESS;
    start_idle_thread();
    const int count = read_installed(installed);
    for (visible = visible ? visible : "0,1,2,3,4,5,6,7";
         card_count < standin.devices && card_count < count;) {
        char *end;
        const long chosen = strtol(visible, &end, 10);
        if (end == visible || chosen < 0 || chosen >= count)
            break;
        cards[card_count++] = installed[chosen];
        visible = end + (*end == ',');
    }
    has_started = card_count > 0 || standin.devices == 0;
    return has_started ? SUCCESS : NO_DEVICE;
}

int card_attribute(int *value, int attribute, int card)
{
    const struct card *c = &cards[card];
    const struct {
        int attribute;
        unsigned value;
    } attributes[] = {{1, MAX_THREADS},                    /* threads in a block */
                      {8, USUAL_SHARED_BYTES},             /* shared memory of a block */
                      {10, LANES},                         /* threads in a warp */
                      {16, c->multiprocessors},            /* multiprocessors */
                      {39, c->threads_per_multiprocessor}, /* threads in each */
                      {41, true},                          /* unified addressing */
                      {75, c->capability / 10},            /* compute capability: major */
                      {76, c->capability % 10},            /* and minor */
                      {83, true},                          /* managed memory */
                      {89, standin.concurrent_managed},    /* which the host may use while kernels run */
                      {97, c->shared_kib << 10}};          /* shared memory that a block may ask for */
    for (size_t i = 0; i < COUNT(attributes); i++) {
        if (attributes[i].attribute == attribute) {
            *value = (int)attributes[i].value;
            return SUCCESS;
        }
    }
    complain("it does not know the device attribute %d", attribute);
    return INVALID_VALUE;
}
