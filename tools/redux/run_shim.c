/* Fills in the blank shim: see preload/replacement.h. */
#include "config.h"

#include "base/status.h"
#include "run.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct image {
    char *bytes;
    size_t size;
};

static bool holds(struct image image, size_t offset, size_t size)
{
    return offset <= image.size && size <= image.size - offset;
}

/* The first section of a type; `*linked` becomes the contents of the section that it refers to. */
static void *find_section(struct image image, unsigned type, size_t *size, char **linked)
{
    const ElfW(Ehdr) *header = (const void *)image.bytes;
    if (!holds(image, 0, sizeof *header) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        !holds(image, header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr))))
        return NULL;
    const ElfW(Shdr) *sections = (const void *)(image.bytes + header->e_shoff);
    for (const ElfW(Shdr) *s = sections; s < sections + header->e_shnum; s++) {
        if (s->sh_type == type && holds(image, s->sh_offset, s->sh_size) && s->sh_link < header->e_shnum) {
            *size = s->sh_size;
            *linked = image.bytes + sections[s->sh_link].sh_offset;
            return image.bytes + s->sh_offset;
        }
    }
    return NULL;
}

/* Gives the entry its new name, and makes it the only symbol that a lookup can reach. */
static bool export_as(struct image image, const char *entry_name, const char *name)
{
    size_t size = 0;
    char *names;
    Elf32_Word *hash = find_section(image, SHT_HASH, &size, &names);
    ElfW(Sym) *symbols = find_section(image, SHT_DYNSYM, &size, &names), *entry = NULL, *room = NULL;
    for (size_t i = 0; symbols && i < size / sizeof *symbols; i++) {
        if (strcmp(names + symbols[i].st_name, entry_name) == 0)
            entry = &symbols[i];
        if (strncmp(names + symbols[i].st_name, RDX_ROOM_PREFIX, strlen(RDX_ROOM_PREFIX)) == 0)
            room = &symbols[i];
    }
    if (!hash || !entry || !room)
        return false;
    const ElfW(Word) spare = room->st_name;
    room->st_name = entry->st_name;
    entry->st_name = spare;
    memcpy(names + spare, name, strlen(name) + 1);

    Elf32_Word *buckets = hash + 2, *chains = buckets + hash[0];
    for (Elf32_Word b = 0; b < hash[0]; b++)
        buckets[b] = (Elf32_Word)(entry - symbols);
    chains[entry - symbols] = STN_UNDEF;
    return true;
}

static bool fill_in(struct image image, const struct replacement *replacement)
{
    char entry[64];
    char *description = memmem(image.bytes, image.size, RDX_REPLACEMENT_MARK, sizeof RDX_REPLACEMENT_MARK);
    if (!description || !holds(image, (size_t)(description - image.bytes), sizeof replacement->routine))
        return false;
    memcpy(description, &replacement->routine, sizeof replacement->routine);
    snprintf(entry, sizeof entry, RDX_ENTRY_PREFIX "%s", replacement->entry);
    return export_as(image, entry, replacement->routine.name);
}

/* By renaming, since a running program may have the old file mapped. */
static redux_status save(struct image image, const char *path)
{
    char *draft;
    if (asprintf(&draft, "%s.%d", path, (int)getpid()) < 0)
        return rdx_fail(REDUX_ERROR_NO_MEMORY, "out of memory");
    redux_status status = REDUX_OK;
    FILE *file = fopen(draft, "wbx");
    const bool written = file && fwrite(image.bytes, image.size, 1, file) == 1;
    if (!file || fclose(file) != 0 || !written || rename(draft, path) != 0)
        status = rdx_fail(REDUX_ERROR_ARGUMENT, "cannot write %s: %s", path, strerror(errno));
    if (file && status != REDUX_OK)
        unlink(draft);
    free(draft);
    return status;
}

redux_status write_shim(const struct replacement *replacement, const char *blank, const char *path)
{
    struct stat about;
    struct image image = {MAP_FAILED, 0};
    const int file = open(blank, O_RDONLY);
    if (file >= 0 && fstat(file, &about) == 0) {
        image.size = (size_t)about.st_size;
        image.bytes = mmap(NULL, image.size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    }
    if (file >= 0)
        close(file);
    if (image.bytes == MAP_FAILED)
        return rdx_fail(REDUX_ERROR_ARGUMENT, "cannot read %s: %s", blank, strerror(errno));
    redux_status status;
    if (fill_in(image, replacement))
        status = save(image, path);
    else
        status = rdx_fail(REDUX_ERROR_DATA, "%s is damaged, or from another release", blank);
    munmap(image.bytes, image.size);
    return status;
}
