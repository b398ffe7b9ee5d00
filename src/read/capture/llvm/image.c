#include "image.h"

#include <fcntl.h>
#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "encoding.h"

enum {
    SECTION_TABLE_REACH = 64 << 10, /* of Mach-O and PE, from the start of the file */
    NOTE_OF_BUILD_ID = 3,
};

static struct span bytes_of(const struct image *image, const GElf_Shdr *section)
{
    struct cursor file = cursor_over(image->bytes);

    take_bytes(&file, section->sh_offset);
    return take_bytes(&file, section->sh_type == SHT_NOBITS ? 0 : section->sh_size);
}

/* The libelf of macOS has no gelf_getnote. */
static void find_build_id(struct image *image, struct span section)
{
    for (struct cursor notes = cursor_over(section); notes.rest.size > 0;) {
        uint32_t owner_size = take_word(&notes), size = take_word(&notes), type = take_word(&notes);
        struct span owner = take_bytes(&notes, owner_size);

        take_bytes(&notes, -owner_size % WORD);
        struct span text = take_bytes(&notes, size);

        take_bytes(&notes, -size % WORD);
        if (type == NOTE_OF_BUILD_ID && span_equal(owner, SPAN("GNU\0")))
            image->build_id = text;
    }
}

/* Each compiler and linker that had a part signs in ".comment". */
static void find_release(struct image *image, struct span signatures)
{
    const struct span sign = SPAN("clang version ");
    uint32_t release;

    for (const char *at; (at = span_find(signatures, sign));) {
        signatures = span_between(at + sign.size, span_end(signatures));
        if (span_take_u32(&signatures, &release))
            image->release = MAX(image->release, release);
    }
}

static void note_section(struct image *image, const char *name, const GElf_Shdr *section)
{
    struct span bytes = bytes_of(image, section);
    struct image_area area = { section->sh_addr, section->sh_size };

    if (strcmp(name, "__llvm_covmap") == 0) {
        image->file_lists = bytes;
    } else if (strcmp(name, "__llvm_covfun") == 0) {
        image->functions = bytes;
    } else if (strcmp(name, "__llvm_prf_names") == 0) {
        image->names = bytes;
    } else if (strcmp(name, "__llvm_prf_data") == 0) {
        image->layout = bytes;
        image->layout_area = area;
    } else if (strcmp(name, "__llvm_prf_cnts") == 0) {
        image->counters = area;
    } else if (strcmp(name, "__llvm_prf_bits") == 0) {
        image->bits = area;
    } else if (strcmp(name, "__llvm_covnames") == 0) { /* of -profile-correlate=binary */
        image->is_foreign = true;
    } else if (strcmp(name, ".comment") == 0) {
        find_release(image, bytes);
    }
}

/* A file of debugging information has the mapping too, but not the names. */
static bool read_elf(struct image *image)
{
    GElf_Ehdr header;
    GElf_Shdr section;
    size_t names;

    if (!gelf_getehdr(image->elf, &header) || elf_getshdrstrndx(image->elf, &names) != 0 ||
        (header.e_type != ET_EXEC && header.e_type != ET_DYN))
        return false;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(image->elf, at)) && gelf_getshdr(at, &section);) {
        const char *name = elf_strptr(image->elf, names, section.sh_name);

        if (section.sh_type == SHT_NOTE)
            find_build_id(image, bytes_of(image, &section));
        else if (name)
            note_section(image, name, &section);
    }
    image->is_foreign |= header.e_ident[EI_CLASS] != ELFCLASS64 ||
                         header.e_ident[EI_DATA] != ELFDATA2LSB || image->release > NEWEST_RELEASE;
    return image->file_lists.size > 0 && (image->names.size > 0 || image->is_foreign);
}

static bool is_mach_o_or_pe(struct span start)
{
    return span_starts_with(start, SPAN("\xCF\xFA\xED\xFE")) ||
           span_starts_with(start, SPAN("\xCA\xFE\xBA\xBE")) || span_starts_with(start, SPAN("MZ"));
}

static bool map_program(struct image *image, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char magic[SELFMAG];
    struct stat status;
    void *bytes = MAP_FAILED;

    if (descriptor < 0)
        return false;
    if (pread(descriptor, magic, sizeof magic, 0) == sizeof magic &&
        (memcmp(magic, ELFMAG, SELFMAG) == 0 || is_mach_o_or_pe((struct span){ magic, SELFMAG })) &&
        fstat(descriptor, &status) == 0)
        bytes =
            mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes != MAP_FAILED)
        *image = (struct image){ { bytes, (size_t)status.st_size },
                                 .id = file_id_of(&status),
                                 .time = file_time(&status),
                                 .has_links = status.st_nlink > 1 };
    return bytes != MAP_FAILED;
}

bool image_open(struct image *image, const char *path)
{
    bool has_mapping;

    if (!map_program(image, path))
        return false;
    if (is_mach_o_or_pe(image->bytes)) {
        struct span start = { image->bytes.data, MIN(image->bytes.size, SECTION_TABLE_REACH) };

        image->is_foreign = true;
        has_mapping = span_find(start, SPAN("__llvm_covmap")) || span_find(start, SPAN(".lcovmap"));
    } else {
        elf_version(EV_CURRENT);
        image->elf = elf_memory((char *)image->bytes.data, image->bytes.size);
        has_mapping = read_elf(image);
    }
    if (!has_mapping)
        image_close(image);
    return has_mapping;
}

void image_close(struct image *image)
{
    elf_end(image->elf);
    munmap((void *)image->bytes.data, image->bytes.size);
}
