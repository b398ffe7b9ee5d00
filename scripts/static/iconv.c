/* iconv() for the static program. glibc's loads a module for nearly every charset, which a static
 * program cannot count on. This one uses ICU, which libxml2 brings along, and gives UTF-8 only. */
#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <string.h>

#include <unicode/ucnv.h>
#include <unicode/utf8.h>

static size_t fail(int cause)
{
    errno = cause;
    return (size_t)-1;
}

/* ICU forgets a shift state at the end of each piece that it is given. */
static bool has_no_state(const UConverter *converter)
{
    UConverterType type = ucnv_getType(converter);

    return (type >= UCNV_SBCS && type <= UCNV_UTF32_LittleEndian) || type == UCNV_US_ASCII;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */

iconv_t iconv_open(const char *to, const char *from)
{
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = strcmp(to, "UTF-8") == 0 ? ucnv_open(from, &status) : NULL;

    if (!converter || !has_no_state(converter)) {
        ucnv_close(converter);
        return (iconv_t)fail(EINVAL); /* NOLINT(performance-no-int-to-ptr): as POSIX has it */
    }
    ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    return converter;
}

size_t iconv(iconv_t converter, char **in, size_t *in_size, char **out, size_t *room)
{
    while (in && *in && *in_size > 0) {
        UErrorCode status = U_ZERO_ERROR;
        const char *next = *in;
        size_t size = 0;

        if (*room < U8_MAX_LENGTH)
            return fail(E2BIG);
        UChar32 character = ucnv_getNextUChar(converter, &next, *in + *in_size, &status);
        if (U_FAILURE(status)) {
            ucnv_resetToUnicode(converter);
            return fail(status == U_TRUNCATED_CHAR_FOUND ? EINVAL : EILSEQ);
        }
        U8_APPEND_UNSAFE(*out, size, character);
        *in_size -= (size_t)(next - *in);
        *in += next - *in;
        *out += size;
        *room -= size;
    }
    return 0;
}

int iconv_close(iconv_t converter)
{
    ucnv_close(converter);
    return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
