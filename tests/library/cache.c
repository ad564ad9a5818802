/* The tuning cache's file: what it keeps, and what it survives. */
#include "config.h"

#include "base/cache.h"
#include "tap.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRITERS = 16, EACH = 5 };
#define FILE_NAME "made/on/demand"

/* Version 1, as released. */
static const char released[] = "redux-tuning 1\n"
                               "# gpu driver kernel text class variant unroll block run ns step check\n"
                               "Some_GPU 13000 sum.f32 00000000000000ff 7 1 16 256 2 1234 999 6c226691\n";

static struct rdx_cache_entry entry(unsigned size_class)
{
    struct rdx_cache_entry e = {.driver = 13000,
                                .text_hash = 0xff,
                                .size_class = size_class,
                                .kernel = "sum.f32",
                                .best = {{1, 16, 256, 2}},
                                .best_ns = 1234,
                                .step = RDX_SEARCH_DONE};
    rdx_cache_set_field(e.gpu, "Some GPU");
    return e;
}

static bool save(const char *path, unsigned size_class)
{
    const struct rdx_cache_entry e = entry(size_class);
    return rdx_cache_save(path, &e, 1);
}

/* How many entries the file has, or -1 if any of them is not as entry() makes it. */
static int sound_entries(void)
{
    struct rdx_cache cache = {0};
    rdx_cache_read(&cache, FILE_NAME);
    int count = (int)cache.count;
    for (size_t i = 0; i < cache.count; i++) {
        const struct rdx_cache_entry want = entry(cache.entries[i].size_class),
                                     *got = rdx_cache_find(&cache, &want);
        if (!got || memcmp(&got->best, &want.best, sizeof want.best) != 0 || got->best_ns != want.best_ns ||
            got->step != want.step)
            count = -1;
    }
    rdx_cache_free(&cache);
    return count;
}

static void write_file(const void *bytes, size_t size)
{
    FILE *file = fopen(FILE_NAME, "w");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static bool file_is(const char *text)
{
    char found[1024] = "";
    FILE *file = fopen(FILE_NAME, "r");
    if (!file)
        return false;
    found[fread(found, 1, sizeof found - 1, file)] = '\0';
    fclose(file);
    return strcmp(found, text) == 0;
}

static bool damage_is_a_miss(void)
{
    const size_t size = sizeof released - 1;
    bool passed = true;
    for (size_t at = 0; at < size; at++) {
        char changed[sizeof released];
        memcpy(changed, released, sizeof released);
        changed[at] ^= 1;
        write_file(changed, size);
        passed &=
            sound_entries() == (at < strlen(released) - strlen(strstr(released, "\nSome")) || at == size - 1);
        write_file(released, at);
        passed &= sound_entries() == (at == size - 1);
    }
    return passed;
}

static bool garbage_is_replaced(void)
{
    uint64_t noise[4096], seed = 9;
    for (size_t i = 0; i < 4096; i++)
        noise[i] = tap_random(&seed);
    write_file(noise, sizeof noise);
    return sound_entries() == 0 && save(FILE_NAME, 7) && file_is(released);
}

static bool windows_text_is_read(void)
{
    char text[2 * sizeof released] = "\xef\xbb\xbf", *end = text + 3;
    for (const char *c = released; *c; *end++ = *c++)
        if (*c == '\n')
            *end++ = '\r';
    write_file(text, (size_t)(end - text));
    return sound_entries() == 1;
}

static bool children_succeed(void)
{
    bool passed = true;
    for (int status; wait(&status) > 0;)
        passed &= status == 0;
    return passed;
}

static bool writers_merge(void)
{
    unlink(FILE_NAME);
    for (unsigned writer = 0; writer < WRITERS; writer++) {
        if (fork() != 0)
            continue;
        for (unsigned i = 0; i < EACH; i++)
            save(FILE_NAME, writer * EACH + i);
        _exit(0);
    }
    return children_succeed() && sound_entries() == WRITERS * EACH;
}

/* The linker sends the library's calls here, to meet a full disk or to be killed half way. */
static enum { SOUND, DISK_FULL, KILLED } fate;

int __real_fclose(FILE *file);
int __wrap_fclose(FILE *file);
int __wrap_fclose(FILE *file)
{
    if (fate == SOUND || !__fwriting(file))
        return __real_fclose(file);
    if (fflush(file) != 0 || ftruncate(fileno(file), 200) != 0)
        abort();
    if (fate == KILLED)
        raise(SIGKILL);
    __real_fclose(file);
    errno = ENOSPC;
    return EOF;
}

static bool full_disk_loses_nothing(void)
{
    const int before = sound_entries();
    fate = DISK_FULL;
    const bool saved = save(FILE_NAME, 200);
    fate = SOUND;
    return !saved && sound_entries() == before;
}

static bool killed_writer_loses_nothing(void)
{
    const int before = sound_entries();
    if (fork() == 0) {
        fate = KILLED;
        save(FILE_NAME, 200);
        _exit(0);
    }
    return !children_succeed() && sound_entries() == before && save(FILE_NAME, 0);
}

static bool size_limit_does_not_kill(void)
{
    const int before = sound_entries();
    if (fork() == 0)
        _exit(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, 200}) != 0 || save(FILE_NAME, 200));
    return children_succeed() && sound_entries() == before;
}

static bool read_only_folder_is_read(void)
{
    enum { NOBODY = 65534 };
    const int before = sound_entries();
    if (chmod(FILE_NAME, 0444) + chmod("made/on", 0555) + chmod("made", 0755) + chmod(".", 0755) != 0)
        return false;
    if (fork() == 0) /* root could write there all the same */
        _exit((geteuid() == 0 && setuid(NOBODY) != 0) || save(FILE_NAME, 200) || sound_entries() != before);
    return children_succeed() && chmod("made/on", 0700) + chmod(FILE_NAME, 0600) == 0;
}

static bool oldest_make_way(void)
{
    struct rdx_cache cache = {0};
    const struct rdx_cache_entry old = entry(7), newest = entry(8);
    FILE *file = fopen(FILE_NAME, "w");
    for (int i = 0; file && i < RDX_CACHE_MAX_ENTRIES; i++)
        fputs(strstr(released, "Some"), file);
    if (!file || fclose(file) != 0 || !rdx_cache_save(FILE_NAME, &newest, 1))
        return false;
    rdx_cache_read(&cache, FILE_NAME);
    const bool passed = cache.count == RDX_CACHE_MAX_ENTRIES && rdx_cache_find(&cache, &old) &&
                        rdx_cache_find(&cache, &newest);
    rdx_cache_free(&cache);
    return passed;
}

static bool huge_file_is_left_alone(void)
{
    struct stat about;
    return truncate(FILE_NAME, 1 << 30) == 0 && sound_entries() == 0 && !save(FILE_NAME, 7) &&
           stat(FILE_NAME, &about) == 0 && about.st_size == 1 << 30;
}

int main(void)
{
    static const char later[] = "redux-tuning 2\nwhatever comes next\n";
    char folder[] = "/tmp/redux-cache-XXXXXX";
    struct stat about;
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    tap_ok(sound_entries() == 0 && save(FILE_NAME, 7) && file_is(released),
           "a first entry makes the folders and a version 1 file");
    tap_ok(save(FILE_NAME, 7) && save(FILE_NAME, 8) && sound_entries() == 2,
           "an entry replaces its namesake and joins the others");
    tap_ok(damage_is_a_miss(), "a changed bit or a cut anywhere loses at most that line");
    tap_ok(garbage_is_replaced(), "garbage is a miss, and is replaced");
    tap_ok(windows_text_is_read(), "CRLF and a byte order mark do no harm");
    write_file(later, sizeof later - 1);
    tap_ok(sound_entries() == 0 && !save(FILE_NAME, 7) && file_is(later),
           "a later version's file is left alone");
    tap_ok(writers_merge(), "the entries of 16 concurrent writers are all kept");
    tap_ok(full_disk_loses_nothing(), "a full disk leaves the old file");
    tap_ok(killed_writer_loses_nothing(),
           "so does a writer that is killed midway, and the next one succeeds");
    tap_ok(size_limit_does_not_kill(), "a limit on file size does not end the program");
    tap_ok(read_only_folder_is_read(), "a cache in a read-only folder is still read");
    tap_ok(symlink(FILE_NAME, "link") == 0 && save("link", 201) && sound_entries() == WRITERS * EACH + 1,
           "a link is written through");
    tap_ok(mkfifo("pipe", 0600) == 0 && !save("pipe", 1) && stat("pipe", &about) == 0 &&
               S_ISFIFO(about.st_mode),
           "what is not a regular file is never replaced");
    tap_ok(!save(FILE_NAME "/below", 1), "a place that cannot be written is no error");
    tap_ok(oldest_make_way(), "the file never has more than %d entries", RDX_CACHE_MAX_ENTRIES);
    tap_ok(huge_file_is_left_alone(), "a file far beyond that is neither read nor replaced");
    tap_ok(unlink("pipe") + unlink("link") + unlink(FILE_NAME) + rmdir("made/on") + rmdir("made") +
                   rmdir(folder) ==
               0,
           "no temporary file is left behind");
    return tap_done();
}
